# shellcheck shell=bash disable=SC2154  # ci/rig.sh sets root and run_dir
# Choosing an engine: the one that answers, or a private one.

# Fails if no engine answers.
image_store() {
    local status
    docker version >/dev/null 2>&1 && status=$(docker info --format '{{.DriverStatus}}' 2>/dev/null) || return
    if [[ $status == *io.containerd.snapshotter* ]]; then echo containerd; else echo classic; fi
}

# engine_suits any|classic|containerd
engine_suits() {
    local store
    store=$(image_store) && [[ $1 == any || $1 == "$store" ]]
}

use_running_engine() {
    local buildx
    DOCKER_HOST=${DOCKER_HOST:-$(docker context inspect --format '{{.Endpoints.docker.Host}}')}
    buildx=$(docker info --format '{{range .ClientInfo.Plugins}}{{if eq .Name "buildx"}}{{.Path}}{{end}}{{end}}')
    [[ $buildx ]] || buildx=$("$root/ci/tool.sh" buildx)/docker-buildx
    configure_client "$buildx"
    RIG_IMAGE_STORE=$(image_store)
    export RIG_IMAGE_STORE
    say "using Docker $(docker version --format '{{.Server.Version}}') at $DOCKER_HOST"
}

# configure_client BUILDX
configure_client() {
    export DOCKER_HOST DOCKER_CONFIG=$run_dir/docker-config
    unset DOCKER_CONTEXT BUILDX_BUILDER BUILDX_CONFIG
    mkdir -p "$DOCKER_CONFIG/cli-plugins"
    ln -s "$(realpath "$1")" "$DOCKER_CONFIG/cli-plugins/docker-buildx"
}

# with_private_engine any|classic|containerd disk|memory COMMAND...
# The tests kill builds and containers. In a PID namespace they see no other process of the machine's, and the kernel
# ends whatever outlives the rig.
with_private_engine() {
    local store=${1/any/classic} launcher=(unshare --pid --fork --mount-proc)
    if ((EUID != 0)); then
        have sudo || die "no Docker engine answers, and starting a private one needs root or sudo"
        launcher=(sudo "${launcher[@]}")
    fi
    # A dockerd without a bridge deletes docker0, even if that belongs to another engine.
    if [[ -e /sys/class/net/docker0 ]]; then
        [[ $1 != any ]] || die "this machine has a Docker engine that does not answer; start it, or join the 'docker' group"
        say "this machine has an engine of its own, so the private one gets no network but loopback"
        launcher+=(--net)
    fi

    apt_install libseccomp2
    use_tools engine
    DOCKER_HOST=unix://$run_dir/docker.sock
    configure_client "$(command -v docker-buildx)"
    ln -s "$(dirname "$(command -v dockerd)")" "$run_dir/engine-programs"
    export RIG_STORAGE=$run_dir/storage
    # sudo would drop most of the environment.
    export -p >"$run_dir/environment"
    say "starting a private Docker engine with the $store image store"
    run_command terminate_namespace "${launcher[@]}" "$root/ci/rig/private-engine.sh" "$run_dir" "$store" "${@:2}"
}

# An engine that outlives the rig would keep the images of a registry that is gone.
forget_images() {
    docker image ls --digests --format '{{.Repository}}:{{.Tag}}\n{{.Repository}}@{{.Digest}}' |
        grep "^$RIG_REGISTRY/[^<]*$" |
        xargs --no-run-if-empty docker image rm >/dev/null 2>&1
}
