# Runs inside an image and prints its tools' versions, for pinbot.core.validation.inventory to read.
# The first argument names the tools, and the rest are GPU architectures to try nvcc on. It needs only the shell.

section() { printf '\n@@pinbot %s\n' "$*"; }
exec 2>/dev/null
cd / || exit
PATH=$PATH:/usr/local/cuda/bin:/opt/rocm/bin

for tool in $1; do
    said=$("$tool" --version 2>&1) && section tool "$tool" && printf '%s\n' "$said"
done
shift

if command -v nvcc >/dev/null; then
    echo '__global__ void probe() {}' >/tmp/pinbot-probe.cu
    for arch in "$@"; do
        section arch "$arch"
        nvcc "-arch=$arch" -cubin -o /tmp/pinbot-probe.cubin /tmp/pinbot-probe.cu 2>&1 && echo accepted
    done
fi
section end
