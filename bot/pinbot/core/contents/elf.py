"""Reads what the loader reads of an ELF file, while the file streams past once.

The dynamic section says where the names of libraries and versions are, and mostly comes after them. So a small file is
held whole, and of a large one the blocks that hold those tables or may yet turn out to.
"""

import contextlib
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from pinbot.core.contents.kernels import KernelScanner
from pinbot.core.contents.table import Elf
from pinbot.core.oci.platforms import elf_architecture
from pinbot.util import limits

MAGIC = b"\x7fELF"

_BLOCK = 1 << 20
_HELD_WHOLE = 16 * _BLOCK
_HELD_PER_SEGMENT = 16 * _BLOCK  # compressed, on the chance that it holds a table
_NEARBY = 1 << 16  # more than a dynamic section, a table of versions or a name takes

_ET_EXEC, _ET_DYN = 2, 3
_EM_CUDA, _EM_AMDGPU = 190, 224
_PT_LOAD, _PT_DYNAMIC, _PT_INTERP, _PF_X = 1, 2, 3, 1
_SHT_STRTAB, _SHT_NOBITS, _SHT_VERDEF, _SHT_VERNEED, _SHF_CODE = 3, 8, 0x6FFFFFFD, 0x6FFFFFFE, 6
_DT_NEEDED, _DT_STRTAB, _DT_STRSZ, _DT_SYMENT, _DT_SONAME, _DT_RPATH, _DT_RUNPATH = 1, 5, 10, 11, 14, 15, 29
_DT_NULL, _DT_VERDEF, _DT_VERNEED, _VER_FLG_WEAK = 0, 0x6FFFFFFC, 0x6FFFFFFE, 2

_Span = tuple[int, int]  # an offset and a length


class _Damage(Exception):
    """A part of the file cannot be read."""


class _Segment(NamedTuple):
    kind: int
    flags: int
    offset: int
    address: int
    size: int


class ElfReader:
    """Takes a file of a known size, in chunks of any length."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kernels = KernelScanner()
        self._pending: list[memoryview] = []
        self._room = _BLOCK  # what the pending block lacks
        self._count = 0  # of the blocks that have passed
        self._blocks: dict[int, bytes] = {}
        self._compressed: dict[int, bytes] = {}
        self._held: Counter[int | None] = Counter()  # compressed bytes, by their segment's offset; None for tables
        self._likely: list[_Span] = []

    def feed(self, chunk: bytes) -> None:
        self._kernels.feed(chunk)
        rest = memoryview(chunk)
        while len(rest) >= self._room:
            self._blocks[self._count] = b"".join([*self._pending, rest[: self._room]])
            rest, self._pending, self._room = rest[self._room :], [], _BLOCK
            if self._size > _HELD_WHOLE and self._count > 1:
                self._keep_or_drop(self._count - 1)
            self._count += 1
        self._pending.append(rest)
        self._room -= len(rest)

    def finish(self) -> Elf | None:
        """Return what the file needs and gives. An object file, a debug file and a GPU's code are no programs: None."""
        self._blocks[self._count] = b"".join(self._pending)
        header = self._blocks[0][:64]
        if not header.startswith(MAGIC):
            return None
        found = Elf(elf_architecture(header) or "")
        try:
            file = _File(self._read)
            if kernels := self._kernels.found:
                unlinked = file.section("__nv_relfatbin")  # the device linker's inputs, with code for every GPU
                linked = [name for name, ends in kernels.items() if any(end not in unlinked for end in ends)]
                found = found._replace(kernels=tuple(sorted(linked)))
            return file.describe(found, self._size) if file.is_program else None
        except _Damage as damage:
            return found._replace(damage=str(damage))

    def _keep_or_drop(self, index: int) -> None:
        """Compress a block if it is wanted or may be, and else forget it."""
        start, tables, guess = index * _BLOCK, list(self._likely), None
        with contextlib.suppress(_Damage):  # what has not passed yet tells nothing
            file = _File(self._read)
            guess = self._guess(file, start) if file.is_loadable else None
            tables.extend(file.table_spans())
            guess = None
        is_table = any(offset < start + _BLOCK and start < offset + length for offset, length in tables)
        block = self._blocks.pop(index)
        may_be_table = guess is not None and self._held[guess] < _HELD_PER_SEGMENT
        if (is_table or may_be_table) and self._held.total() < limits.ELF_HELD_BYTES:
            import zstandard

            # A copy, or it would keep a buffer of the block's size.
            self._compressed[index] = bytes(memoryview(zstandard.compress(block, 1)))
            self._held[None if is_table else guess] += len(self._compressed[index])

    def _guess(self, file: "_File", start: int) -> int | None:
        """Return the offset of the segment whose tables a block may hold.

        Linkers put them at the start of the file or of a segment of data. patchelf moves them to a new last segment.
        """
        try:
            segments = file.segments()
        except _Damage:  # patchelf has moved the program headers too, so the dynamic section is known by its look
            position = (self._blocks[self._count - 1] + self._blocks[self._count]).find(file.dynamic_mark)
            if position >= 0:
                self._likely = [*self._likely[-8:], (start + position - _NEARBY, 2 * _NEARBY)]
            return file.sections_span[0] if start + _BLOCK > file.sections_span[0] else 0
        if start < _HELD_WHOLE:
            return 0
        data = [each for each in segments if each.kind == _PT_LOAD and not (each.flags & _PF_X and each.offset)]
        here = [segment.offset for segment in data if start - segment.size < segment.offset < start + _BLOCK]
        return max(here, default=None)

    def _read(self, offset: int, length: int) -> bytes:
        """Return a part of the file, or less of it at the file's end."""
        pieces = []
        end = min(offset + length, self._size)
        while offset < end:
            index, within = divmod(offset, _BLOCK)
            if index in self._compressed and index not in self._blocks:
                import zstandard

                if len(self._blocks) > 8:
                    del self._blocks[next(held for held in self._blocks if held in self._compressed)]
                self._blocks[index] = zstandard.decompress(self._compressed[index])
            piece = self._blocks.get(index, b"")[within : within + end - offset]
            if not piece:
                raise _Damage("its tables are too large or too scattered to be read in one pass")
            pieces.append(piece)
            offset += len(piece)
        return b"".join(pieces)


class _File:
    """The structures of an ELF file, each read when it is asked for."""

    def __init__(self, read: Callable[[int, int], bytes]) -> None:
        self._read = read
        self._work = 0
        word, order = read(4, 2).ljust(2)
        if word not in (1, 2) or order not in (1, 2):
            raise _Damage("its header is not valid")
        self._is_64, self._order = word == 2, "<" if order == 1 else ">"
        kind, machine, _, phoff, shoff, phnum, shnum, self._names_index = self._unpack("16xHH4xNNN8xH2xHH", 0)
        self.is_loadable = kind in (_ET_EXEC, _ET_DYN) and machine not in (_EM_CUDA, _EM_AMDGPU)
        self._segments_span = phoff, phnum * (56 if self._is_64 else 32)
        self.sections_span = shoff, shnum * (64 if self._is_64 else 40)
        self.dynamic_mark = struct.pack(self._format("NN"), _DT_SYMENT, 24 if self._is_64 else 16)

    @property
    def is_program(self) -> bool:
        """Whether it has code for the loader. A debug file has a program's headers, and its code is left out."""
        return self.is_loadable and not any(row[1:3] == (_SHT_NOBITS, _SHF_CODE) for row in self._sections())

    def describe(self, found: Elf, size: int) -> Elf:
        """Return `found` with all that the loader reads."""
        segments = self.segments()
        loaded = [segment for segment in segments if segment.kind == _PT_LOAD and segment.size]
        if not loaded:
            raise _Damage("it has nothing to load")
        if any(segment.offset + segment.size > size for segment in loaded):
            raise _Damage("it is cut short")
        for segment in segments:
            if segment.kind == _PT_INTERP:
                found = found._replace(interpreter=self._string(segment.offset))
        if not (entries := self._dynamic()):
            return found
        tags = dict(entries)
        strings = self._offset_of(tags.get(_DT_STRTAB, -1))

        def name(index: int) -> str:
            return self._string(strings + index)

        return found._replace(
            soname=name(tags[_DT_SONAME]) if _DT_SONAME in tags else "",
            needed=tuple(name(value) for tag, value in entries if tag == _DT_NEEDED),
            rpath=tuple(name(tags[_DT_RPATH]).split(":")) if _DT_RPATH in tags else (),
            runpath=tuple(name(tags[_DT_RUNPATH]).split(":")) if _DT_RUNPATH in tags else (),
            needed_versions=tuple(
                (name(library), name(version))
                for at, (library, first) in self._chain("4xIII", self._table(tags, _DT_VERNEED))
                for _, (flags, version) in self._chain("4xH2xII", at + first)
                if not flags & _VER_FLG_WEAK
            ),
            defined_versions=tuple(
                name(*self._unpack("I", at + first))
                for at, (first,) in self._chain("12xII", self._table(tags, _DT_VERDEF))
            ),
        )

    def table_spans(self) -> Iterator[_Span]:
        """Yield the parts of the file that `describe` reads, as far as they are known. Raise _Damage at the rest."""
        yield self._segments_span
        yield self.sections_span[0] - _NEARBY, self.sections_span[1] + _NEARBY  # with the names, which come first
        # Go's linker puts the section headers first, and the tables in the middle.
        for _, kind, flags, offset, size in self._sections():
            if flags and kind in (_SHT_STRTAB, _SHT_VERDEF, _SHT_VERNEED):
                yield offset, size
        yield from ((each.offset, _NEARBY) for each in self.segments() if each.kind in (_PT_DYNAMIC, _PT_INTERP))
        if tags := dict(self._dynamic()):
            yield self._offset_of(tags.get(_DT_STRTAB, -1)), tags.get(_DT_STRSZ, 0)
            yield from ((self._offset_of(tags[tag]), _NEARBY) for tag in (_DT_VERDEF, _DT_VERNEED) if tag in tags)

    def segments(self) -> list[_Segment]:
        if self._is_64:
            return [_Segment(*row) for row in self._rows("IIQQ8xQ16x", *self._segments_span)]
        return [_Segment(row[0], row[4], *row[1:4]) for row in self._rows("III4xI4xI4x", *self._segments_span)]

    def section(self, name: str) -> range:
        """Return the offsets of a section's bytes, or none."""
        rows = self._sections()
        with contextlib.suppress(_Damage, IndexError):
            for index, _, _, offset, size in rows:
                if self._string(rows[self._names_index][3] + index) == name:
                    return range(offset, offset + size)
        return range(0)

    def _sections(self) -> list[tuple[int, int, int, int, int]]:
        """Return each section's name, type, flags, offset and size, if readable: the loader does without them."""
        with contextlib.suppress(_Damage):
            rows = self._rows("IINNNN8xNN", *self.sections_span)
            return [(name, kind, flags, offset, size) for name, kind, flags, _, offset, size, *_ in rows]
        return []

    def _dynamic(self) -> list[tuple[int, int]]:
        """Return the tags and values of the dynamic section."""
        found = [segment for segment in self.segments() if segment.kind == _PT_DYNAMIC]
        rows = self._rows("NN", found[-1].offset, min(found[-1].size, _NEARBY)) if found else []
        return [(tag, value) for tag, value in takewhile(lambda row: row[0] != _DT_NULL, rows)]

    def _table(self, tags: dict[int, int], tag: int) -> int | None:
        return self._offset_of(tags[tag]) if tag in tags else None

    def _offset_of(self, address: int) -> int:
        for segment in reversed(self.segments()):
            if segment.kind == _PT_LOAD and 0 <= address - segment.address < segment.size:
                return segment.offset + address - segment.address
        raise _Damage("its dynamic section points outside it")

    def _chain(self, layout: str, offset: int | None) -> Iterator[tuple[int, list[int]]]:
        """Yield the offset and fields of each record of a list, whose last field is the distance to the next."""
        while offset is not None:
            *fields, step = self._unpack(layout, offset)
            yield offset, fields
            offset = offset + step if step else None

    def _string(self, offset: int) -> str:
        for length in (128, _NEARBY):
            text, end, _ = self._take(offset, length).partition(b"\0")
            if end:
                return text.decode(errors="surrogateescape")
        raise _Damage("a name in it has no end")

    def _unpack(self, layout: str, offset: int) -> tuple[int, ...]:
        return self._rows(layout, offset, struct.calcsize(self._format(layout)))[0]

    def _rows(self, layout: str, offset: int, length: int) -> list[tuple[int, ...]]:
        row = struct.Struct(self._format(layout))
        data = self._take(offset, length - length % row.size)
        if len(data) < length - length % row.size:
            raise _Damage("it is cut short")
        return list(row.iter_unpack(data))

    def _take(self, offset: int, length: int) -> bytes:
        self._work += length + 128
        if self._work > limits.ELF_TABLE_BYTES:
            raise _Damage("its tables are too long")
        return self._read(offset, length)

    def _format(self, layout: str) -> str:
        """Return a format for `struct`, in which N stands for a word of the file's own width."""
        return self._order + layout.replace("N", "Q" if self._is_64 else "I")
