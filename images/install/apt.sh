#!/bin/sh
# Installs Debian packages and leaves no package lists in the layer: apt.sh PACKAGE...
set -eu

apt-get update --error-on=any
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
apt-get clean
rm -rf /var/lib/apt/lists/*
