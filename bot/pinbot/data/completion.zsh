
_pinbot_pins() {
    # The whole line, since $words starts at the command and -f may come before that.
    local -a typed=(${(Q)${(z)BUFFER}}) file pins
    local index
    for ((index = 1; index <= $#typed; index++)); do
        case $typed[index] in
        -f | --file) file=(-f "$typed[index + 1]") ;;
        --file=*) file=("$typed[index]") ;;
        esac
    done
    pins=(${(f)"$(pinbot "${file[@]}" list 2>/dev/null | sed -n 's/^\([A-Za-z0-9_.-]*\)  .*/\1/p')"})
    compadd "$@" -a pins
}
_pinbot_revisions() {
    local -a revisions=(${(f)"$(git for-each-ref --format='%(refname:short)' 2>/dev/null)"})
    compadd "$@" -a revisions
}
