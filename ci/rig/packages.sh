# shellcheck shell=bash disable=SC2154  # the caller sets root, and `cached` sets folder
# Where programs come from. Only `apt_install` needs root; the others fill `$folder`.

# apt_install PACKAGE...: those of the system's packages that are missing.
apt_install() {
    local missing=() package
    have dpkg || die "the rig needs Debian or Ubuntu, to install: $*"
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    say "installing with apt: ${missing[*]}"
    locked apt quietly as_root apt-get update
    locked apt quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends "${missing[@]}"
}

# conda_forge SPEC...
conda_forge() {
    local venv
    venv=$("$root/ci/venv.sh")
    say "installing conda-forge's $* into $folder"
    quietly "$venv/bin/python" "$root/images/install/conda_forge.py" "$folder" "$@"
}

# pypi SPEC...
pypi() {
    say "installing PyPI's $* into $folder"
    quietly python3 -m venv "$folder"
    quietly "$folder/bin/pip" install "$@"
}

# npm_install SPEC...: their programs need the tool `node` as well.
npm_install() {
    local node
    node=$("$root/ci/tool.sh" node)
    say "installing npm's $* into $folder"
    PATH=$node:$PATH quietly npm install --global --prefix "$folder" --no-audit --no-fund --ignore-scripts "$@"
}

# debian SUITE ARCHITECTURE PACKAGE...: unpacks just these packages, without what they depend on.
debian() {
    local suite=$1 arch=$2 keyring=/usr/share/keyrings/debian-archive-keyring.gpg apt
    say "unpacking Debian's ${*:3} ($suite, $arch) into $folder"
    if [[ ! -e $keyring ]]; then # as on Ubuntu, whose own archive has it
        cached debian-keyring unpack_with_apt debian-archive-keyring
        keyring=$RIG_CACHE/debian-keyring$keyring
    fi
    apt=$(mktemp -d)
    echo "deb [signed-by=$keyring] http://deb.debian.org/debian $suite main" >"$apt/sources.list"
    cat >"$apt/apt.conf" <<CONFIG
Dir::Etc::SourceList "$apt/sources.list";
Dir::Etc::SourceParts "/dev/null";
APT::Architecture "$arch";
APT::Architectures { "$arch"; };
CONFIG
    APT_CONFIG=$apt/apt.conf unpack_with_apt "${@:3}"
    rm -rf "$apt"
}

# unpack_with_apt PACKAGE...: with package lists of its own, so that any user can.
unpack_with_apt() {
    local downloads=$folder/downloads package
    local apt_get=(env --chdir="$downloads" apt-get -o Acquire::Languages=none)
    apt_get+=(-o Dir::State::Lists="$downloads/lists" -o Dir::State::Status=/dev/null -o Dir::Cache="$downloads")
    mkdir -p "$downloads/lists/partial"
    quietly "${apt_get[@]}" update --error-on=any
    quietly "${apt_get[@]}" download "$@"
    for package in "$downloads"/*.deb; do dpkg-deb --extract "$package" "$folder"; done
    rm -rf "$downloads"
}

# expose FILE...: puts these programs of `$folder` in its bin/.
expose() {
    local file
    mkdir -p "$folder/bin"
    for file; do ln -s "$folder/$file" "$folder/bin"; done
}
