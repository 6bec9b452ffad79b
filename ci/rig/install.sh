# shellcheck shell=bash disable=SC2154  # ci/rig.sh sets root and run_dir
# Installs what is missing. Compilers and libraries come from the system's apt. Daemons are only unpacked into
# the cache, since installing their packages would leave system services running.

install_tools() {
    locked install_system_packages
    locked install_venv

    cached conda-tools conda_forge "act actionlint crane docker-buildx shellcheck"
    link_tools "$RIG_CACHE"/conda-tools/bin/{act,actionlint,crane,shellcheck}

    have docker-registry || debian_tools bookworm docker-registry usr/bin/docker-registry
    cached busybox fetch_busybox
    export RIG_BUSYBOX=$RIG_CACHE/busybox
}

install_renovate() {
    cached nodejs conda_forge nodejs=24
    PATH=$RIG_CACHE/nodejs/bin:$RIG_CACHE/renovate/node_modules/.bin:$PATH
    cached renovate fetch_renovate
}

# Debian 12 has Docker 20.10, so these come from Debian 14. Its runc needs a newer C library than Debian 12 has.
install_engine() {
    debian_tools forky docker.io usr/sbin/dockerd usr/sbin/docker-proxy
    debian_tools forky containerd usr/bin/containerd usr/bin/containerd-shim-runc-v2
    debian_tools forky docker-cli usr/bin/docker
    debian_tools bookworm runc usr/sbin/runc
    debian_tools bookworm tini
    ln -s "$RIG_CACHE/bookworm-tini/usr/bin/tini-static" "$run_dir/bin/docker-init"
    install_buildx
    has_library libseccomp.so.2 || locked apt_install libseccomp2
}

install_buildx() { debian_tools forky docker-buildx usr/libexec/docker/cli-plugins/docker-buildx; }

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

# debian_tools SUITE PACKAGE [FILE...]: unpacks a Debian package, and puts these programs of it on PATH.
debian_tools() {
    cached "$1-$2" unpack_debian "$1" amd64 "$2"
    local file
    for file in "${@:3}"; do link_tools "$RIG_CACHE/$1-$2/$file"; done
}

# unpack_debian SUITE ARCHITECTURE PACKAGE FOLDER
unpack_debian() {
    local suite=$1 arch=$2 package=$3 folder=$4
    local apt=$run_dir/apt-$suite-$arch keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    say "unpacking Debian's $package ($suite, $arch) into $folder"
    if [[ ! -d $apt ]]; then
        mkdir -p "$apt/lists/partial"
        echo "deb [signed-by=$keyring] http://deb.debian.org/debian $suite main" >"$apt/sources.list"
        quietly private_apt "$apt" "$arch" update --error-on=any
    fi
    quietly private_apt "$apt" "$arch" download "$package"
    dpkg-deb --extract "$apt/$package"_*.deb "$folder"
}

# private_apt FOLDER ARCHITECTURE ARGUMENT...: apt-get with its sources, lists and downloads in FOLDER, as any user.
private_apt() {
    env --chdir="$1" apt-get \
        -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$1/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$1" \
        -o APT::Architecture="$2" -o APT::Architectures="$2" -o Acquire::Languages=none "${@:3}"
}

fetch_busybox() {
    local folder=$1 arch
    for arch in amd64 arm64; do
        unpack_debian bookworm "$arch" busybox-static "$folder/package"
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
