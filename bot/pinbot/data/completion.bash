
# Each of these prints the choices that start with $1. Only plain names get through, since compgen
# expands what it is given, and an INI or a branch may come from anyone.
_pinbot_pins() {
    local index file=()
    for ((index = 1; index < COMP_CWORD - 1; index++)); do
        case ${COMP_WORDS[index]} in
        -f | --file) file=(-f "${COMP_WORDS[index + 1]}") ;;
        esac
    done
    compgen -W "$(pinbot "${file[@]}" list 2>/dev/null | sed -n 's/^\([A-Za-z0-9_.-]*\)  .*/\1/p')" -- "$1"
}
_pinbot_revisions() {
    compgen -W "$(git for-each-ref --format='%(refname:short)' 2>/dev/null | grep -x '[A-Za-z0-9_./-]*')" -- "$1"
}
_pinbot_platforms() { compgen -W "linux/amd64 linux/arm64" -- "$1"; }
_pinbot_tags() { compgen -W newest -- "$1"; }

# bash splits --flag=value into three words, and shtab would take the "=" for the value.
_pinbot() {
    local word typed=()
    for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
        [[ $word == "=" ]] || typed+=("$word")
    done
    local COMP_WORDS=("${typed[@]}" "${COMP_WORDS[COMP_CWORD]#=}") COMP_CWORD=${#typed[@]}
    _shtab_pinbot
}
complete -o default -F _pinbot pinbot
