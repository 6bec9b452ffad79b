# It asks pinbot itself, so it never falls behind the installed version.
_pinbot() {
    local word="${COMP_WORDS[COMP_CWORD]#=}" command="" index choices="" given=""
    local -a file typed
    for ((index = 0; index < COMP_CWORD; index++)); do # bash splits --flag=value into three words
        [[ ${COMP_WORDS[index]} == "=" ]] || typed+=("${COMP_WORDS[index]}")
    done
    local before="${typed[${#typed[@]} - 1]}"
    for ((index = 1; index < ${#typed[@]}; index++)); do
        case ${typed[index]} in
        --) return ;;
        -f | --file) file=(-f "${typed[++index]}") ;;
        --at | --against | --to | --tag | --platform | --check) ((++index)) ;;
        -*) ;;
        *) given=${command:+yes} command=${command:-${typed[index]}} ;;
        esac
    done
    case $before:$command:$word in
    -f:* | --file:* | --plan:* | --base-dir:*) return ;; # the shell offers files
    --at:* | --against:* | --to:*) choices=$(git for-each-ref --format='%(refname:short)' 2>/dev/null | grep -x '[A-Za-z0-9_./-]*') ;;
    --platform:*) choices="linux/amd64 linux/arm64" ;;
    --tag:*) choices=newest ;;
    --jobs:* | --check:* | --runner:*) ;;
    *:*:-*) choices=$(pinbot ${command:+"$command"} --help 2>/dev/null | sed -n 's/^  \(-.*\)/\1/p' | sed 's/  .*//' | grep -o -e '--[a-z-]*') ;;
    *::*) choices=$(pinbot --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') ;;
    *:completion:*) choices="bash zsh" ;;
    *:list:* | *:check:* | *:init:*) ;;
    *)
        case $given:$command in yes:get | yes:set | yes:history | yes:diff | yes:run | yes:rollback) return ;; esac
        # Only plain names: compgen expands what it is given, and an INI may come from anyone.
        choices=$(pinbot "${file[@]}" list 2>/dev/null | sed -n 's/^\([A-Za-z0-9_.-]*\)  .*/\1/p')
        ;;
    esac
    # shellcheck disable=SC2207
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _pinbot pinbot
