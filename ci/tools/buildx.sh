# For an engine whose client lacks it.
debian forky amd64 docker-buildx
expose usr/libexec/docker/cli-plugins/docker-buildx
