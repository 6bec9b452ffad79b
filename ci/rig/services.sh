# shellcheck shell=bash disable=SC2154  # ci/rig.sh sets run_dir
# Daemons. A service NAME keeps NAME.pid, NAME.log and a folder NAME/ under $run_dir.

start_registry() {
    registry_storage=$(mktemp -d "${RIG_STORAGE:-$run_dir}/registry.XXXXXX")
    cat >"$run_dir/registry.yml" <<YAML
version: 0.1
log: {level: error, accesslog: {disabled: true}}
http: {addr: "127.0.0.1:0"}
storage:
  filesystem: {rootdirectory: "$registry_storage"}
  delete: {enabled: true}
YAML
    start_service registry docker-registry serve "$run_dir/registry.yml"
    await_service registry registry_address
    RIG_REGISTRY=$(registry_address)
    export RIG_REGISTRY
    say "started a registry at $RIG_REGISTRY"
}

# The kernel picks the port. The registry would log it only together with every request, which is slow.
registry_address() {
    local socket port
    socket=$(readlink "/proc/$(<"$run_dir/registry.pid")"/fd/* | grep -oP '^socket:\[\K\d+')
    port=$(awk -v socket="$socket" '$10 == socket && $4 == "0A" { print substr($2, 10) }' /proc/net/tcp)
    [[ $port ]] && echo "127.0.0.1:$((16#$port))"
}

# start_service NAME COMMAND...: in a session of its own, out of Ctrl-C's reach.
# The services are Go programs with small heaps, which by default spend much of their time on collecting garbage.
start_service() {
    local home=$run_dir/$1
    mkdir -p "$home"
    # shellcheck disable=SC2016  # the inner shell expands these
    GOGC=400 setsid --fork sh -c 'umask 022; echo $$ >"$0.pid"; exec "$@" >"$0.log" 2>&1' "$home" "${@:2}" </dev/null >/dev/null
    until [[ -s $home.pid ]]; do sleep 0.01; done
}

# await_service NAME PROBE...
await_service() {
    local home=$run_dir/$1 deadline=$((SECONDS + 60))
    until "${@:2}" >/dev/null 2>&1; do
        if ! is_running "$(<"$home.pid")" || ((SECONDS > deadline)); then
            tail -n 20 "$home.log" >&2
            die "the $1 did not start"
        fi
        sleep 0.1
    done
}

# stop_service NAME
stop_service() {
    local home=$run_dir/$1 deadline=$((SECONDS + 30)) pid
    [[ -s $home.pid ]] || return 0
    pid=$(<"$home.pid")
    if is_running "$pid"; then kill "$pid"; fi
    while is_running "$pid"; do
        ((SECONDS < deadline)) || kill -KILL -- "-$pid" || return
        sleep 0.05
    done
}
