#!/usr/bin/env bash
# Installs this checkout and its locked dependencies into a virtual environment, and prints the folder.
#
#   ci/venv.sh                        .venv, with the tools for development
#   ci/venv.sh --runtime              .venv, with at least what pinbot needs to run
#   ci/venv.sh --python 3.12|newest   one in the cache, on a Python from conda-forge
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
source "$root/ci/rig/common.sh"
source "$root/ci/rig/packages.sh"

venv=$root/.venv python="" lock=dev compile=--compile
case $* in
"") ;;
--runtime) lock=runtime ;;
"--python "*)
    python=$("$root/ci/tool.sh" "python-$2")/python
    venv=$RIG_CACHE/venv-$2-$(checksum <<<"$root $python")
    compile=--no-compile # which is most of the installation's time, for modules that few tests load
    ;;
*) die "usage: ci/venv.sh [--runtime | --python 3.12|newest]" ;;
esac

inputs() { sha256sum "$root/requirements/$1.lock" "$root/pyproject.toml"; }

is_current() { [[ $(inputs "$1") == "$(cat "$venv/.inputs" 2>/dev/null)" ]]; }

is_recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

makes_venvs() { "$1" -c 'import ensurepip' 2>/dev/null; }

# The distribution's build is optimised, and starts pinbot about 15% sooner than one that was compiled in place.
default_python() {
    if is_recent /usr/bin/python3 && makes_venvs /usr/bin/python3; then echo /usr/bin/python3; else echo python3; fi
}

install() {
    if is_current dev || is_current "$lock"; then return; fi
    python=${python:-$(default_python)}
    is_recent "$python" || die "python3 must be 3.11 or newer"
    makes_venvs "$python" || apt_install python3-venv
    say "installing pinbot and requirements/$lock.lock into $venv"
    [[ -x $venv/bin/pip ]] || quietly "$python" -m venv "$venv"
    quietly "$venv/bin/pip" install "$compile" --require-hashes -r "$root/requirements/$lock.lock"
    local options=(--no-deps)
    if [[ $lock == dev ]]; then options+=(--no-build-isolation); fi # which has a locked setuptools
    quietly "$venv/bin/pip" install "${options[@]}" --editable "$root"
    inputs "$lock" >"$venv/.inputs"
}

locked "venv-$(checksum <<<"$venv")" install
echo "$venv"
