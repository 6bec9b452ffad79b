#!/usr/bin/env bash
# Installs tools into the cache, unless they are there, and prints their folders of programs as PATH lists them.
#
#   PATH=$(ci/tool.sh crane node):$PATH
#
# A tool is a file in ci/tools/, whose commands fill `$folder/bin` with the help of ci/rig/packages.sh.
# A changed file is installed anew.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/packages.sh"
[[ $# -gt 0 && $1 != -* ]] || die "usage: ci/tool.sh NAME..."

folders=()
for name; do
    recipe=$root/ci/tools/$name.sh
    [[ -e $recipe ]] || die "there is no tool '$name'; add $recipe"
    version=$name-$(grep -v '^#' "$recipe" | checksum)
    cached "$version" source "$recipe" >&2
    folders+=("$RIG_CACHE/$version/bin")
done
IFS=:
echo "${folders[*]}"
