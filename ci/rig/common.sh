# shellcheck shell=bash
# Helpers for the rig and the demo.

say() { echo "rig: $*" >&2; }

die() {
    say "error: $*"
    exit 2
}

have() { command -v "$1" >/dev/null; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        die "need root or sudo to run: $*"
    fi
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    tail -n 30 <<<"$output" >&2
    die "failed: $*"
}

# Runs a command while no other rig installs anything.
locked() {
    (
        flock --nonblock 9 || { say "waiting for another rig to finish installing" && flock 9; }
        "$@"
    ) 9<"$RIG_CACHE"
}

# cached NAME COMMAND...: has `COMMAND... FOLDER` fill $RIG_CACHE/NAME, unless an earlier run finished that.
cached() {
    [[ -e $RIG_CACHE/$1/.complete ]] || locked fill_cache "$RIG_CACHE/$1" "${@:2}"
}

fill_cache() {
    local folder=$1
    [[ ! -e $folder/.complete ]] || return 0
    rm -rf "$folder"
    mkdir -p "$folder"
    "${@:2}" "$folder"
    touch "$folder/.complete"
}
