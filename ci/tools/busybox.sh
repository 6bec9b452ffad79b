# Static binaries for the tests' images, named after their architectures. They run only as `busybox`.
for arch in amd64 arm64; do
    debian bookworm "$arch" busybox-static
    mv "$folder/bin/busybox" "$folder/bin/$arch"
done
