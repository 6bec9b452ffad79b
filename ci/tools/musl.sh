# musl's loader, bin/ld-musl, with which pinbot's model of it is compared.
debian bookworm amd64 musl
mkdir -p "$folder/bin"
cp "$folder/lib/x86_64-linux-musl/libc.so" "$folder/bin/ld-musl"
