#!/usr/bin/env bash
# Runs a command with a real Docker engine, a real registry and arm64 emulation, then stops what it started.
#
#   ci/rig.sh [--with-renovate] COMMAND...
#
# The command gets:
#   PATH           .venv/bin, docker, dockerd, docker-registry, act, actionlint, crane and shellcheck
#   DOCKER_HOST    your engine if it answers, else a private one (which needs root or sudo)
#   DOCKER_CONFIG  a private folder, with buildx and no credentials
#   RIG_REGISTRY   host and port of an empty registry on loopback
#   RIG_BUSYBOX    a folder of static busybox binaries, named amd64 and arm64 (they run only as `busybox`)
#   RIG_CACHE      the download cache, which is safe to delete between runs
#
# Rigs can run side by side, and a rig inside a rig reuses the outer one.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/install.sh"
source "$root/ci/rig/services.sh"
source "$root/ci/rig/emulation.sh"

children_of() { grep -ls "^PPid:\s*$1$" /proc/[0-9]*/status | cut -d/ -f3 || true; }

terminate_tree() {
    local children child
    children=$(children_of "$1")
    kill "$1" 2>/dev/null || true
    for child in $children; do terminate_tree "$child"; done
}

# `unshare` passes no signal on.
terminate_child() { children_of "$1" | xargs --no-run-if-empty kill 2>/dev/null || true; }

# run_command terminate_tree|terminate_child COMMAND...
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

tear_down() {
    trap '' INT TERM HUP PIPE
    set +e
    stop_services
    release_emulation
    rm -rf "$run_dir"
}

arguments=("$@")
with_renovate=false
if [[ ${1-} == --with-renovate ]]; then
    with_renovate=true
    shift
fi
[[ $# -gt 0 && $1 != -* ]] || die "usage: ci/rig.sh [--with-renovate] COMMAND..."
[[ $(uname -sm) == "Linux x86_64" ]] || die "the rig needs Linux on x86-64"

if [[ ${RIG_ROOT-} == "$root" ]]; then
    if $with_renovate; then install_renovate; fi
    exec "$@"
fi

# With a private engine, root's rig is the first process of a PID namespace. The tests kill builds and containers;
# there they see no other process of the machine's, and the kernel ends whatever outlives the rig.
if ((EUID == 0 && $$ != 1)) && ! engine_answers; then
    run_command terminate_child unshare --pid --fork --mount-proc "$root/ci/rig.sh" "${arguments[@]}"
    exit
fi

export RIG_ROOT=$root RIG_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pinbot
unset RIG_REGISTRY # It may be that of another checkout's rig.
mkdir -p "$RIG_CACHE"

# Not $TMPDIR: this holds the engine's images, which are large, and its sockets, whose paths must be short.
run_dir=$(mktemp -d /var/tmp/pinbot-rig.XXXXXX)
trap tear_down EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

mkdir "$run_dir/bin"
PATH=$root/.venv/bin:$run_dir/bin:$PATH:/usr/sbin:/sbin

install_tools
if $with_renovate; then install_renovate; fi
hold_emulation
provide_engine
start_registry
run_command terminate_tree "$@"
