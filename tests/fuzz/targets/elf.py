"""Any file gets an answer from the ELF reader, which does not depend on how it is cut into chunks."""

import struct

from pinbot.core.contents.elf import ElfReader

FAT_BINARY = struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 72)
KERNEL = struct.pack("<HHIQ12xI8xQ24x", 2, 0x101, 64, 8, 90, 1 << 20)
STRINGS = b"\0libc.so.6\0GLIBC_2.34\0$ORIGIN:/lib\0".ljust(40, b"\0")


def library(order, word):
    """One that has each table that the reader follows, at a multiple of 128 bytes."""

    def pack(layout, *fields):
        return struct.pack(order + layout.replace("N", word), *fields)

    def segment(kind, offset, size):
        fields = (
            (kind, 4, offset, offset, 0, size, size, 8) if word == "Q" else (kind, offset, offset, 0, size, 0, 4, 8)
        )
        return pack("IINNNNNN", *fields)

    identity = b"\x7fELF" + bytes([1 + (word == "Q"), 1 + (order == ">"), 1]) + bytes(9)
    parts = [
        identity + pack("HHINNN8xH6x", 3, 62, 1, 0, 128, 0, 2),
        segment(1, 0, 768) + segment(2, 256, 128),
        pack("14N", 1, 1, 5, 384, 10, 40, 14, 1, 29, 22, 0x6FFFFFFE, 512, 0x6FFFFFFC, 544),
        STRINGS,
        pack("HHIIIIHHII", 1, 1, 1, 16, 0, 0, 0, 2, 11, 0) + pack("HHHHIIIII", 1, 0, 2, 1, 0, 20, 0, 11, 0),
        FAT_BINARY + KERNEL,
    ]
    return b"".join(part.ljust(128, b"\0") for part in parts) + bytes(256)


SEEDS = [library(order, word) for order in "<>" for word in "QI"]
WORDS = [FAT_BINARY, KERNEL, b"\0", b"\1", b"\2", b"\x10\0\0\0", b"\xff" * 4, b"\xff" * 8, bytes(8)]


def read(data, chunk):
    reader = ElfReader(len(data))
    for start in range(0, len(data), chunk):
        reader.feed(data[start : start + chunk])
    return reader.finish()


def run(data):
    found = read(data, 1 << 20)
    assert found == read(data, 37)
    if data in SEEDS:
        assert found.needed_versions == (("libc.so.6", "GLIBC_2.34"),) and found.kernels == ("sm_90a",)
