# shellcheck shell=bash
# Running a command so that signals reach it.

# A zombie does not count: in a container, nothing may ever reap it.
is_running() { grep -qs '^State:\s*[^ZX[:space:]]' "/proc/$1/status"; }

children_of() { grep -ls "^PPid:\s*$1$" /proc/[0-9]*/status | cut -d/ -f3 || true; }

terminate_tree() {
    local children child
    children=$(children_of "$1")
    kill "$1" 2>/dev/null || true
    for child in $children; do terminate_tree "$child"; done
}

# Neither sudo nor unshare passes a signal on, so this goes down to the first process of the namespace.
terminate_namespace() {
    local pid=$1
    while [[ $pid ]] && ! grep -qsx unshare "/proc/$pid/comm"; do pid=$(children_of "$pid"); done
    for pid in $(children_of "$pid"); do as_root kill "$pid" || true; done
}

# run_command terminate_tree|terminate_namespace COMMAND...
# The command is a background job only so that a SIGTERM can reach it; Ctrl-C reaches it from the terminal.
# Either way it gets to clean up while the services still run.
run_command() {
    env --default-signal=INT,QUIT "${@:2}" <&0 &
    local terminate=$1 pid=$!
    trap : INT
    trap '"$terminate" $pid' TERM HUP
    while is_running "$pid"; do wait "$pid" || true; done
    wait "$pid"
}

# on_exit FUNCTION: runs it however the script ends, and lets nothing interrupt it.
on_exit() {
    # shellcheck disable=SC2064  # the name is known now
    trap "trap '' INT TERM HUP PIPE; set +e; $1" EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
}
