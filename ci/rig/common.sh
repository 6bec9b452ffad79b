# shellcheck shell=bash
# Helpers for the scripts in ci/.

export RIG_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pinbot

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

# locked NAME COMMAND...: runs it while no other process holds the lock of that name.
locked() {
    mkdir -p "$RIG_CACHE/locks"
    (
        flock --nonblock 9 || { say "waiting for another process to install $1" && flock 9; }
        "${@:2}"
    ) 9>"$RIG_CACHE/locks/$1"
}

# cached NAME COMMAND...: has COMMAND fill `$folder`, which is $RIG_CACHE/NAME, unless an earlier run finished that.
cached() {
    [[ -e $RIG_CACHE/$1/.complete ]] || locked "$1" fill_cache "$RIG_CACHE/$1" "${@:2}"
}

fill_cache() {
    local folder=$1
    [[ ! -e $folder/.complete ]] || return 0
    rm -rf "$folder"
    mkdir -p "$folder"
    "${@:2}"
    touch "$folder/.complete"
}

checksum() { cksum | cut -d' ' -f1; }
