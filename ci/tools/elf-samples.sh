# patchelf, and C libraries of each word size and byte order, in usr/TRIPLE/lib.
debian bookworm amd64 patchelf libc6-i386-cross libc6-powerpc-cross libc6-s390x-cross
expose usr/bin/patchelf
