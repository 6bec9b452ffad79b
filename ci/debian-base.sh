#!/usr/bin/env bash
# Makes a Debian 12 base image without pulling one, pushes it to the rig's registry and prints its name.
# It needs root or sudo, the first time.
#
#   ci/rig.sh ci/debian-base.sh ARCHITECTURE...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/packages.sh"
[[ -v RIG_REGISTRY && $# -gt 0 && $1 != -* ]] || die "usage: ci/rig.sh ci/debian-base.sh ARCHITECTURE..."

bootstrap() {
    local arch=$1
    apt_install mmdebstrap debian-archive-keyring
    say "making a Debian 12 file system for $arch in $folder"
    # Slim, like debian:12-slim, and dpkg does not wait for a disk that a container does not outlive.
    quietly as_root mmdebstrap --variant=apt --architectures="$arch" --skip=check/qemu \
        --dpkgopt='force-unsafe-io' \
        --dpkgopt='path-exclude=/usr/share/doc/*' \
        --dpkgopt='path-include=/usr/share/doc/*/copyright' \
        --dpkgopt='path-exclude=/usr/share/locale/*' \
        --dpkgopt='path-exclude=/usr/share/man/*' \
        bookworm "$folder/rootfs.tar"
}

image=$RIG_REGISTRY/debian:12
parts=()
for arch; do
    cached "debian-$arch" bootstrap "$arch"
    quietly docker buildx build --platform "linux/$arch" --tag "$image-$arch" --push \
        --file - "$RIG_CACHE/debian-$arch" <<<$'FROM scratch\nADD rootfs.tar /\nCMD ["bash"]'
    parts+=("$image-$arch")
done
quietly docker buildx imagetools create --tag "$image" "${parts[@]}"
echo "$image"
