#!/bin/sh
# Installs conda-forge's CUDA compiler and runtime library: cuda.sh MAJOR.MINOR PREFIX
set -eu
version=$1 prefix=$2

# Behind a proxy that re-signs HTTPS, the build secret `ca` holds the certificates to trust.
if [ -s /run/secrets/ca ]; then
    export SSL_CERT_FILE=/run/secrets/ca PIP_CERT=/run/secrets/ca
fi

installer=$(mktemp -d)
python3 -m pip install --no-cache-dir --root-user-action=ignore --target "$installer" py-rattler==0.30.0
PYTHONPATH=$installer python3 "$(dirname "$0")/conda_forge.py" "$prefix" \
    "cuda-version=$version" cuda-nvcc-impl cuda-cudart-dev
rm -rf "$installer"
