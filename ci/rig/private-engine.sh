#!/usr/bin/env bash
# Root's part of the rig, and the first process of its namespaces. It starts dockerd, runs the command as the owner of
# RUN_DIR and with the environment saved there, and cleans up. Only ci/rig.sh calls it.
#
#   private-engine.sh RUN_DIR classic|containerd disk|memory COMMAND...
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/processes.sh"
source "$root/ci/rig/services.sh"
(($$ == 1)) || die "a private engine runs only in a PID namespace; start it with ci/rig.sh"

run_dir=$1 store=$2 medium=$3
shift 3
home=$run_dir/engine storage=$run_dir/storage socket=unix://$run_dir/docker.sock
user=$(stat --format=%u "$run_dir") group=$(stat --format=%g "$run_dir")
PATH=$run_dir/engine-programs:$PATH:/usr/sbin:/sbin

prepare_namespaces() {
    # dockerd would use the machine's containerd, whose processes are outside the namespace.
    mkdir -p /run/containerd
    mount -t tmpfs tmpfs /run/containerd
    # In a new network namespace, loopback is down.
    grep -qs 127.0.0.1 /proc/net/fib_trie || ip link set lo up
}

# For the engine's images, and the registry's.
prepare_storage() {
    mkdir "$storage"
    if [[ $medium == memory ]]; then mount -t tmpfs tmpfs "$storage"; fi
    chmod 1777 "$storage"
}

# With no bridge and no firewall rules, a container has the host's network or none.
# The cgroups are not left to systemd, for which the namespace's process ids would name other processes.
start_engine() {
    local snapshotter=false
    if [[ $store == containerd ]]; then snapshotter=true; fi
    echo "{\"features\": {\"containerd-snapshotter\": $snapshotter}}" >"$run_dir/daemon.json"
    start_service engine dockerd --config-file "$run_dir/daemon.json" --host "$socket" --group "$group" \
        --data-root "$storage/engine" --exec-root "$home/run" --pidfile "$home/dockerd.pid" \
        --exec-opt native.cgroupdriver=cgroupfs \
        --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false
    await_service engine docker --host "$socket" version
}

stop_engine() {
    stop_service engine
    # dockerd leaves its handle on the host's network mounted.
    findmnt --list --noheadings --output TARGET | grep -F "$run_dir/" | sort --reverse | xargs -rn1 umount --lazy
    rm -rf "$home" "$storage"
}

on_exit stop_engine
prepare_namespaces
prepare_storage
start_engine
# shellcheck disable=SC2016  # the inner shell expands these
run_command terminate_tree setpriv --reuid="$user" --regid="$group" --init-groups \
    env --ignore-environment bash -c 'source "$0" && rm "$0" && exec "$@"' "$run_dir/environment" "$@"
