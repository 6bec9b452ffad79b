# Runs inside an image and prints what it holds, for pinbot.core.validation.inventory to read.
# The arguments are GPU architectures to try nvcc on. It relies on little but the shell.

section() { printf '\n@@pinbot %s\n' "$*"; }
have() { command -v "$1" >/dev/null; }
exec 2>/dev/null
cd / || exit
PATH=$PATH:/usr/local/cuda/bin:/opt/rocm/bin

section dpkg
# shellcheck disable=SC2016
have dpkg-query && dpkg-query -W -f '${Package} ${Version} ${Status}\n'
section rpm
have rpm && rpm -qa --qf '%{NAME} %{VERSION}-%{RELEASE}\n'
section apk
cat /lib/apk/db/installed

python=$(command -v python3 || command -v python)
if [ -n "$python" ]; then
    section pip
    "$python" -c 'from importlib.metadata import distributions
for each in distributions(): print("%s==%s" % (each.metadata["Name"], each.version))' ||
        "$python" -m pip list --format=freeze
    section broken
    "$python" -m pip check
fi

section conda
nvcc=$(command -v nvcc)
for prefix in /opt/* /opt/*/envs/* /usr/local "${python%/bin/*}" "${nvcc%/bin/*}" "$CONDA_PREFIX"; do
    for record in "$prefix"/conda-meta/*.json; do
        [ -f "$record" ] && echo "${record##*/}"
    done
done

for tool in gcc g++ clang nvcc hipcc rustc cmake ninja python3; do
    have $tool && section tool $tool && $tool --version 2>&1
done
section libraries
for folder in /usr/local/cuda/lib64 /usr/lib/* /usr/lib64 "${CONDA_PREFIX:-/opt/conda}/lib"; do
    for library in "$folder"/libcudart.so.*.*.* "$folder"/libcudnn.so.*.*.*; do
        [ -e "$library" ] && echo "$library"
    done
done
section cudnn
for folder in /usr/include /usr/include/* /usr/local/cuda/include "${nvcc%/bin/*}/include"; do
    for header in "$folder"/cudnn*.h; do
        [ -f "$header" ] && grep 'define CUDNN_' "$header"
    done
done

if [ -n "$nvcc" ]; then
    echo '__global__ void probe() {}' >/tmp/pinbot-probe.cu
    for arch in "$@"; do
        section arch "$arch"
        nvcc "-arch=$arch" -cubin -o /tmp/pinbot-probe.cubin /tmp/pinbot-probe.cu 2>&1 && echo accepted
    done
fi
section end
