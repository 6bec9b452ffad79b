# Emulates arm64.
debian bookworm amd64 qemu-user-static
expose usr/bin/qemu-aarch64-static
