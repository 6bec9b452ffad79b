# It asks pinbot itself, so it never falls behind the installed version.
_pinbot() {
    local word="${COMP_WORDS[COMP_CWORD]}" before="${COMP_WORDS[COMP_CWORD - 1]}" command="" index choices=""
    local -a file
    for ((index = 1; index < COMP_CWORD; index++)); do
        case ${COMP_WORDS[index]} in
        --) return ;;
        -f | --file) file=(-f "${COMP_WORDS[++index]}") ;;
        -*) ;;
        *) command=${command:-${COMP_WORDS[index]}} ;;
        esac
    done
    case $before:$command:$word in
    -f:* | --file:* | --plan:* | --base-dir:*) return ;; # the shell offers files
    *:*:-*) choices=$(pinbot ${command:+"$command"} --help 2>/dev/null | sed -n 's/^  \(-.*\)/\1/p' | sed 's/  .*//' | grep -o -e '--[a-z-]*') ;;
    *::*) choices=$(pinbot --help | sed -n '/^commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') ;;
    *:completion:*) choices="bash zsh" ;;
    *:list:* | *:check:* | *:init:*) ;;
    # Only plain names: compgen expands what it is given, and an INI may come from anyone.
    *) choices=$(pinbot "${file[@]}" list 2>/dev/null | sed -n 's/^\([A-Za-z0-9_.-]*\)  .*/\1/p') ;;
    esac
    # shellcheck disable=SC2207
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _pinbot pinbot
