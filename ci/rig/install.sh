# shellcheck shell=bash disable=SC2154  # ci/rig.sh sets root and run_dir
# Installs what is missing. Compilers and libraries come from the system's apt. Daemons are only unpacked into
# the cache, since installing their packages would leave system services running.

install_tools() {
    locked install_system_packages
    locked install_venv

    cached conda-tools conda_forge "act actionlint crane docker-buildx shellcheck"
    link_tools "$RIG_CACHE"/conda-tools/bin/{act,actionlint,crane,shellcheck}

    have docker-registry || debian_tools docker-registry usr/bin/docker-registry
    cached busybox fetch_busybox
    export RIG_BUSYBOX=$RIG_CACHE/busybox
}

install_renovate() {
    cached nodejs conda_forge nodejs=24
    PATH=$RIG_CACHE/nodejs/bin:$RIG_CACHE/renovate/node_modules/.bin:$PATH
    cached renovate fetch_renovate
}

install_docker() {
    debian_tools docker.io usr/sbin/{dockerd,runc} usr/bin/{containerd,containerd-shim-runc-v2}
    ln -s "$RIG_CACHE/docker.io/usr/bin/tini-static" "$run_dir/bin/docker-init"
    have docker || link_tools "$RIG_CACHE/docker.io/usr/bin/docker"
    has_library libdevmapper.so.1.02.1 || locked apt_install libdevmapper1.02.1
    has_library libseccomp.so.2 || locked apt_install libseccomp2
}

install_system_packages() {
    local missing=() tool
    for tool in cmake g++ git make mmdebstrap; do
        have "$tool" || missing+=("$tool")
    done
    python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
    [[ -e /etc/ssl/certs/ca-certificates.crt ]] || missing+=(ca-certificates)
    [[ -e /usr/include/gtest/gtest.h ]] || missing+=(libgtest-dev)
    [[ -e /usr/share/keyrings/debian-archive-keyring.gpg ]] || missing+=(debian-archive-keyring)
    ((${#missing[@]} == 0)) || apt_install "${missing[@]}"
}

install_venv() {
    local venv=$root/.venv inputs
    inputs=$(sha256sum "$root/requirements/dev.lock" "$root/pyproject.toml")
    [[ $inputs != "$(cat "$venv/.inputs" 2>/dev/null)" ]] || return 0

    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || die "python3 must be 3.11 or newer"
    say "installing pinbot and requirements/dev.lock into $venv"
    [[ -x $venv/bin/pip ]] || quietly python3 -m venv "$venv"
    quietly "$venv/bin/pip" install --require-hashes -r "$root/requirements/dev.lock"
    quietly "$venv/bin/pip" install --no-deps --no-build-isolation -e "$root"
    echo "$inputs" >"$venv/.inputs"
}

apt_install() {
    have dpkg || die "install your distribution's equivalents of these Debian packages, then run again: $*"
    say "installing with apt: $*"
    quietly as_root apt-get update
    quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

has_library() { [[ $(ldconfig -p) == *"$1 "* ]]; }

link_tools() { ln -s "$@" "$run_dir/bin"; }

# debian_tools PACKAGE FILE...: puts programs from a Debian 12 package, or from its dependencies, on PATH.
debian_tools() {
    cached "$1" unpack_debian amd64 "$1"
    local file
    for file in "${@:2}"; do link_tools "$RIG_CACHE/$1/$file"; done
}

unpack_debian() {
    local arch=$1 package=$2 folder=$3
    say "unpacking Debian's $package for $arch into $folder"
    quietly mmdebstrap --mode=chrootless --variant=extract --skip=check/qemu,check/chrootless \
        --architectures="$arch" --include="$package" bookworm "$folder"
}

fetch_busybox() {
    local folder=$1 arch
    for arch in amd64 arm64; do
        unpack_debian "$arch" busybox-static "$folder/package"
        mv "$folder/package/bin/busybox" "$folder/$arch"
        rm -rf "$folder/package"
    done
}

fetch_renovate() {
    say "installing npm's renovate into $1"
    quietly npm install --prefix "$1" --no-audit --no-fund --ignore-scripts renovate
}

conda_forge() {
    local specs folder=$2
    read -ra specs <<<"$1"
    say "installing conda-forge's ${specs[*]} into $folder"
    quietly "$root/.venv/bin/python" "$root/images/install/conda_forge.py" "$folder" "${specs[@]}"
}
