# Debian 12 has Docker 20.10, so this comes from Debian 14, whose runc needs a newer C library than Debian 12 has.
debian forky amd64 docker.io docker-cli docker-buildx containerd
debian bookworm amd64 runc tini
expose usr/sbin/{dockerd,docker-proxy,runc} usr/bin/{docker,containerd,containerd-shim-runc-v2}
expose usr/libexec/docker/cli-plugins/docker-buildx
ln -s "$folder/usr/bin/tini-static" "$folder/bin/docker-init"
