# CNCF Distribution. Installing the package would leave a system service running.
debian bookworm amd64 docker-registry
expose usr/bin/docker-registry
