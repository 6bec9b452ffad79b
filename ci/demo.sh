#!/usr/bin/env bash
# Takes the images in images/ from their Dockerfiles to a pull request, in a scratch clone of HEAD.
# Then a package's new release breaks a rebuild, and pinbot names it and holds it back.
#
#   ci/demo.sh         the CPU image and the CUDA 12.4 image
#   ci/demo.sh --all   also CUDA 13.0, ARM (emulated) and ROCm
#
# The base image is $DEBIAN_BASE, or debian:12-slim. With an engine that can pull it, `ci/demo.sh` needs no root.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

case $* in
"") images=(ci_cpu ci_gpu_cu124) architectures=(amd64) rig=(--bare) ;;
--all) images=(ci_cpu ci_gpu_cu124 ci_gpu_cu130 ci_arm ci_rocm) architectures=(amd64 arm64) rig=(--bare --emulation) ;;
*)
    echo "usage: ci/demo.sh [--all]" >&2
    exit 2
    ;;
esac

[[ ${RIG_ROOT-} == "$root" ]] || exec "$root/ci/rig.sh" "${rig[@]}" "$root/ci/demo.sh" "$@"

step() { printf '\n==> %s\n' "$*"; }

fail() {
    echo "demo: error: $*" >&2
    exit 1
}

show() {
    echo "\$ $*" >&2
    "$@"
}

resolves() { docker buildx imagetools inspect "$1" >/dev/null 2>&1; }

step "Get a Debian base image"
if [[ ${DEBIAN_BASE-} ]]; then
    resolves "$DEBIAN_BASE" || fail "cannot read $DEBIAN_BASE; correct or unset DEBIAN_BASE"
elif [[ $DOCKER_HOST != "${RIG_PRIVATE_ENGINE-}" ]] && resolves debian:12-slim; then
    DEBIAN_BASE=debian:12-slim
else
    # This needs root, as a private engine did, and no registry but the rig's.
    DEBIAN_BASE=$("$root/ci/debian-base.sh" "${architectures[@]}")
fi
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
    resolves "$pin" || fail "the proposed pin of $image does not resolve"
done

step "A second run has nothing to do"
show pinbot bump "${images[@]}"
report=$(pinbot bump --json "${images[@]}")
python -c 'import json, sys; sys.exit(json.load(sys.stdin)["changed"])' <<<"$report" ||
    fail "a repeated run found something to do"
[[ $(git rev-parse pinbot/bump) == "$proposed" ]] || fail "a repeated run moved the branch"

step "A small Python image on the CPU image, from before markupsafe 2.1"
base=$(pinbot get ci_cpu --at pinbot/bump)
mkdir "$scratch/jinja" && cd "$scratch/jinja"
git init --quiet --initial-branch=main
git config user.name "pinbot demo"
git config user.email demo@example.com
cat >Dockerfile <<END
FROM $base
ARG NEWEST
COPY constraints.txt /
RUN --mount=type=secret,id=ca pip install --cert /run/secrets/ca --break-system-packages --no-build-isolation \\
    -c /constraints.txt jinja2==2.11.3 \$NEWEST
END
cat >docker-images.ini <<END
[pins]
docs:

[image docs]
dockerfile: Dockerfile
staging: $PINBOT_REGISTRY/staging/docs
production: $PINBOT_REGISTRY/docs
network: host
secrets: id=ca,src=${SSL_CERT_FILE:-/etc/ssl/certs/ca-certificates.crt}
args: NEWEST=markupsafe<=2.0.1 six<=1.15.0 idna<=3.2
constraints: constraints.txt
checks: templates

[check templates]
run: python3 -c 'import jinja2'
END
touch constraints.txt
git add . && git commit --quiet -m "Add an image"
show pinbot bump >/dev/null
git merge --quiet pinbot/bump

step "markupsafe 2.1 comes out, and breaks the rebuild"
sed -i 's/NEWEST=.*/NEWEST=markupsafe<=2.1.0 six<=1.16.0 idna<=3.3/' docker-images.ini # stands for the passing of time
git commit --quiet -am "Let newer releases in"
show pinbot bump 2>&1 | tee "$scratch/bump.log"
grep -q "Culprit: markupsafe 2.0.1 → 2.1.0" "$scratch/bump.log" || fail "the culprit was not named"
show git diff --unified=0 main pinbot/bump

step "Done in ${SECONDS}s"
if [[ ! -e /dev/nvidiactl && ! -e /dev/kfd ]]; then
    echo "This machine has no GPU. Kernels were compiled, but the check that runs one did not run."
fi
