# shellcheck shell=bash
# arm64 emulation. The kernel has one table of emulators, so rigs share their entry: each holds a shared lock
# while it runs, and the last one out removes the entry. Entries that others made are used and left alone.

binfmt=/proc/sys/fs/binfmt_misc
binfmt_entry=pinbot-aarch64
binfmt_lock=/run/lock/pinbot-emulation

hold_emulation() {
    (umask 022 && mkdir -p "$binfmt_lock" 2>/dev/null) || as_root mkdir -p "$binfmt_lock"
    exec {binfmt_fd}<"$binfmt_lock"
    flock --shared "$binfmt_fd"
    [[ -e $binfmt/register ]] || as_root mount -t binfmt_misc binfmt_misc "$binfmt"
    emulates_arm64 || register_emulator
}

release_emulation() {
    [[ -v binfmt_fd ]] || return 0
    if flock --exclusive --nonblock "$binfmt_fd" && [[ -e $binfmt/$binfmt_entry ]]; then
        echo -1 | as_root tee "$binfmt/$binfmt_entry" >/dev/null
    fi
    flock --unlock "$binfmt_fd"
}

# Only an entry with the F flag works inside a container.
emulates_arm64() { grep -qsPz '(?s)^enabled.*\nflags: \w*F' "$binfmt"/*aarch64*; }

register_emulator() {
    have qemu-aarch64-static || use_tools qemu
    say "registering arm64 emulation"
    # The header of a 64-bit, little-endian ELF executable for machine 0xb7.
    local magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
    local mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'
    local rule
    rule=":$binfmt_entry:M::$magic:$mask:$(realpath "$(command -v qemu-aarch64-static)"):F"
    # The write fails if another rig has just made the entry.
    as_root tee "$binfmt/register" <<<"$rule" >/dev/null || emulates_arm64 || die "cannot register arm64 emulation"
}
