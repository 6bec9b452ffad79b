# cosign 2, which stores a signature under a tag.
debian trixie amd64 cosign
expose usr/bin/cosign
