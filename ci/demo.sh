#!/usr/bin/env bash
# Takes the images in images/ from their Dockerfiles to a pull request, in a scratch clone of HEAD.
#
#   ci/demo.sh         the CPU image and the CUDA 12.4 image
#   ci/demo.sh --all   also CUDA 13.0, ARM (emulated) and ROCm
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

case $* in
"") images=(ci_cpu ci_gpu_cu124) architectures=(amd64) ;;
--all) images=(ci_cpu ci_gpu_cu124 ci_gpu_cu130 ci_arm ci_rocm) architectures=(amd64 arm64) ;;
*)
    echo "usage: ci/demo.sh [--all]" >&2
    exit 2
    ;;
esac

[[ ${RIG_ROOT-} == "$root" ]] || exec "$root/ci/rig.sh" "$root/ci/demo.sh" "$@"

step() { printf '\n==> %s\n' "$*"; }

fail() {
    echo "demo: error: $*" >&2
    exit 1
}

show() {
    echo "\$ $*" >&2
    "$@"
}

step "Make a Debian base image, so that nothing has to be pulled"
DEBIAN_BASE=$("$root/ci/debian-base.sh" "${architectures[@]}")
export DEBIAN_BASE PINBOT_REGISTRY=$RIG_REGISTRY/demo BUILD_NETWORK=host
echo "$DEBIAN_BASE"

step "Make a scratch clone, with no remote"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PINBOT_FILE GH_TOKEN "${!GITHUB_@}"
export GIT_CONFIG_GLOBAL=/dev/null GIT_PAGER=cat
cd "$scratch"
git init --quiet --initial-branch=main
git config user.name "pinbot demo"
git config user.email demo@example.com
git pull --quiet --update-shallow "$root" HEAD
git log --oneline -1

step "Build, validate, promote and propose"
show pinbot bump "${images[@]}"

step "The proposed commit"
show git diff --unified=1 main pinbot/bump
proposed=$(git rev-parse pinbot/bump)
for image in "${images[@]}"; do
    pin=$(pinbot get "$image" --at pinbot/bump)
    crane digest "$pin" >/dev/null || fail "the proposed pin of $image does not resolve"
done

step "A second run has nothing to do"
show pinbot bump "${images[@]}"
report=$(pinbot bump --json "${images[@]}")
python -c 'import json, sys; sys.exit(json.load(sys.stdin)["changed"])' <<<"$report" ||
    fail "a repeated run found something to do"
[[ $(git rev-parse pinbot/bump) == "$proposed" ]] || fail "a repeated run moved the branch"

step "Done in ${SECONDS}s"
if [[ ! -e /dev/nvidiactl && ! -e /dev/kfd ]]; then
    echo "This machine has no GPU. Kernels were compiled, but the check that runs one did not run."
fi
