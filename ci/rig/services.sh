# shellcheck shell=bash disable=SC2154  # ci/rig.sh sets run_dir
# The engine and the registry. A service NAME keeps NAME.pid, NAME.log and its data in NAME/, under $run_dir.

engine_answers() { docker version >/dev/null 2>&1; }

provide_engine() {
    local buildx
    if engine_answers; then
        DOCKER_HOST=${DOCKER_HOST:-$(docker context inspect --format '{{.Endpoints.docker.Host}}')}
        buildx=$(docker info --format '{{range .ClientInfo.Plugins}}{{if eq .Name "buildx"}}{{.Path}}{{end}}{{end}}')
        say "using the Docker engine at $DOCKER_HOST"
        use_engine "$DOCKER_HOST" "$buildx"
    else
        start_engine
    fi
}

# use_engine HOST [BUILDX]
use_engine() {
    export DOCKER_HOST=$1 DOCKER_CONFIG=$run_dir/docker-config
    unset DOCKER_CONTEXT BUILDX_BUILDER BUILDX_CONFIG
    mkdir -p "$DOCKER_CONFIG/cli-plugins"
    ln -s "${2:-$RIG_CACHE/conda-tools/bin/docker-buildx}" "$DOCKER_CONFIG/cli-plugins/docker-buildx"
}

# The private engine has no bridge and no firewall rules, so a container has the host's network or none.
start_engine() {
    # With --bridge=none, dockerd deletes docker0, even if that belongs to another engine.
    [[ ! -e /sys/class/net/docker0 ]] ||
        die "this machine has a Docker engine that does not answer; start it, or join the 'docker' group"
    if ! have docker || ! have dockerd; then install_docker; fi

    say "starting a private Docker engine"
    local home=$run_dir/engine
    use_engine "unix://$run_dir/docker.sock"
    echo '{}' >"$run_dir/daemon.json"
    start_service engine as_root dockerd --config-file "$run_dir/daemon.json" \
        --host "$DOCKER_HOST" --group "$(id -g)" --containerd-namespace "${run_dir##*/}" \
        --data-root "$home/data" --exec-root "$home/run" --pidfile "$home/dockerd.pid" \
        --bridge=none --iptables=false --ip-forward=false --ip-masq=false
    await_service engine docker version
}

start_registry() {
    cat >"$run_dir/registry.yml" <<YAML
version: 0.1
log: {level: info}
http: {addr: "127.0.0.1:0"}
storage:
  filesystem: {rootdirectory: "$run_dir/registry"}
  delete: {enabled: true}
YAML
    start_service registry command docker-registry serve "$run_dir/registry.yml"
    await_service registry registry_address
    RIG_REGISTRY=$(registry_address)
    export RIG_REGISTRY
    say "started a registry at $RIG_REGISTRY"
}

# The kernel picks the port, and the registry logs it.
registry_address() { grep -oP -m1 'listening on \K[0-9.:]+' "$run_dir/registry.log"; }

# An engine that outlives the rig would keep the images of a registry that is gone.
forget_images() {
    docker image ls --digests --format '{{.Repository}}:{{.Tag}}\n{{.Repository}}@{{.Digest}}' |
        grep "^$RIG_REGISTRY/[^<]*$" |
        xargs --no-run-if-empty docker image rm >/dev/null 2>&1
}

stop_services() {
    if [[ -v RIG_REGISTRY && ! -e $run_dir/engine.pid ]]; then forget_images; fi
    stop_service registry command
    stop_service engine as_root
}

# start_service NAME as_root|command COMMAND...: in a session of its own, out of Ctrl-C's reach.
start_service() {
    local home=$run_dir/$1
    mkdir "$home"
    # shellcheck disable=SC2016  # the inner shell expands these
    "$2" env PATH="$PATH" setsid --fork \
        sh -c 'umask 022; echo $$ >"$0.pid"; exec "$@" >"$0.log" 2>&1' "$home" "${@:3}" </dev/null >/dev/null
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

# stop_service NAME as_root|command
stop_service() {
    local home=$run_dir/$1 deadline=$((SECONDS + 30)) pid
    [[ -s $home.pid ]] || return 0
    pid=$(<"$home.pid")
    if is_running "$pid"; then "$2" kill "$pid"; fi
    while is_running "$pid"; do
        ((SECONDS < deadline)) || "$2" kill -KILL -- "-$pid" || return
        sleep 0.05
    done
    # dockerd leaves its handle on the host's network mounted.
    findmnt --list --noheadings --output TARGET | grep -F "$home/" | sort --reverse |
        while read -r mount; do "$2" umount --lazy "$mount"; done
    "$2" rm -rf "$home"
}
