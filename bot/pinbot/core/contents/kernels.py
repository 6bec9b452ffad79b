"""Finds which GPUs a file has code for, from the headers of the fat binaries that nvcc embeds, as in `.nv_fatbin`.

A header is never compressed, though the code behind it may be.
"""

import struct

_MARK = struct.pack("<IHH", 0xBA55ED50, 1, 16)  # a fat binary's magic number, version and header size
_FAT_BINARY = struct.Struct("<8xQ")  # the size of its entries
_ENTRY = struct.Struct("<H2xIQ12xI8xQ")  # kind, header size, size of the code, architecture, flags
_KINDS = {1: "compute", 2: "sm"}
_SUFFIXES = {1 << 20: "a", 1 << 21: "f"}
_ARCHITECTURES = range(10, 1000)


class KernelScanner:
    """Takes a file in chunks. Section headers come last, so it knows a fat binary by its first bytes."""

    def __init__(self) -> None:
        self.found: dict[str, tuple[int, int]] = {}  # first and last offset of "sm_90a", or "compute_80" for PTX
        self._offset = 0  # of `_rest`, in the file
        self._rest = b""  # the start of a header that the last chunk cut
        self._skip = 0  # bytes of code that are yet to pass
        self._left = 0  # bytes of the current fat binary after those

    def feed(self, chunk: bytes) -> None:
        data, at = self._rest + chunk, self._skip
        while at + _ENTRY.size <= len(data):
            if self._left:
                at += self._read_entry(data, at)
            elif data.startswith(_MARK, at):
                (self._left,) = _FAT_BINARY.unpack_from(data, at)
                at += _FAT_BINARY.size
            else:
                mark = data.find(_MARK, at)
                at = mark if mark >= 0 else len(data) - len(_MARK)
        self._rest, self._skip = data[at:], max(at - len(data), 0)
        self._offset += len(data) - len(self._rest)

    def _read_entry(self, data: bytes, at: int) -> int:
        """Note an entry's architecture, and return its length. What is no entry ends the fat binary."""
        kind, header, code, architecture, flags = _ENTRY.unpack_from(data, at)
        if header < _ENTRY.size or header + code > self._left:
            self._left = 0
            return 0
        if kind in _KINDS and architecture in _ARCHITECTURES:
            suffix = next((suffix for flag, suffix in _SUFFIXES.items() if flags & flag), "")
            name, offset = f"{_KINDS[kind]}_{architecture}{suffix}", self._offset + at
            self.found[name] = self.found.get(name, [offset])[0], offset
        self._left -= header + code
        return int(header + code)
