"""The ELF reader agrees with pyelftools and cuobjdump, on what real linkers, patchelf and nvcc make."""

import random
import re
import struct
import subprocess
import tracemalloc
from pathlib import Path

import pytest
import zstandard
from elftools.elf.elffile import ELFFile

from pinbot.core.contents.elf import ElfReader
from pinbot.core.contents.table import Elf
from support import tools

MB = 1 << 20
SOURCE = '#include <stdio.h>\nint main() { return puts("hello"); }\n'


def read(data, chunk=70_001):
    reader = ElfReader(len(data))
    for start in range(0, len(data), chunk):
        reader.feed(data[start : start + chunk])
    return reader.finish()


def by_pyelftools(path, architecture="amd64"):
    """It goes by the sections, which the reader does without."""
    with path.open("rb") as stream:
        file = ELFFile(stream)
        tags = [tag for section in file.iter_sections("SHT_DYNAMIC") for tag in section.iter_tags()]
        needs, definitions = (
            [version for section in file.iter_sections(kind) for version in section.iter_versions()]
            for kind in ("SHT_GNU_verneed", "SHT_GNU_verdef")
        )

        def names(kind):
            return tuple(name for tag in tags if hasattr(tag, kind) for name in getattr(tag, kind).split(":"))

        return Elf(
            architecture,
            interpreter="".join(segment.get_interp_name() for segment in file.iter_segments("PT_INTERP")),
            soname="".join(names("soname")),
            needed=names("needed"),
            rpath=names("rpath"),
            runpath=names("runpath"),
            needed_versions=tuple((need.name, version.name) for need, versions in needs for version in versions),
            defined_versions=tuple(next(versions).name for _, versions in definitions),
        )


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def compiled(folder, *flags, source=SOURCE):
    (folder / "source.c").write_text(source)
    run(folder, "gcc", "source.c", "-o", "made", *flags)
    return folder / "made"


def test_the_machines_libraries_and_a_wheels():
    folders = Path("/usr/lib/x86_64-linux-gnu"), Path(zstandard.__file__).parent
    paths = [path for folder in folders for path in folder.glob("*.so*") if not path.is_symlink()]
    paths = [path for path in sorted(paths) if path.is_file() and 10_000 < path.stat().st_size < 30 * MB]
    for path in [*paths[:: len(paths) // 60 + 1], *paths[-2:], Path("/bin/sh")]:
        assert read(path.read_bytes())._replace(kernels=()) == by_pyelftools(path), path


@pytest.mark.parametrize(("triple", "architecture"), [("i686", "386"), ("powerpc", ""), ("s390x", "s390x")])
def test_other_word_sizes_and_byte_orders(triple, architecture):
    path = tools.folder("elf-samples").parent / f"usr/{triple}-linux-gnu/lib/libc.so.6"

    found = read(path.read_bytes())

    assert found == by_pyelftools(path, architecture) and found.needed_versions and found.defined_versions


def moved_program_headers(data):
    """Newer releases of patchelf leave them at the end."""
    (offset,), (number,) = struct.unpack_from("<Q", data, 32), struct.unpack_from("<H", data, 56)
    return data[:32] + struct.pack("<Q", len(data)) + data[40:] + data[offset : offset + 56 * number]


def test_a_large_library_is_read_in_little_memory_wherever_its_tables_are(tmp_path):
    (tmp_path / "noise").write_bytes(random.Random(1).randbytes(24 * MB))
    sections = ".text", ".text", ".rodata", ".rodata", ".data"
    source = SOURCE + "".join(rf'asm(".section {name}\n.incbin \"noise\"\n.text");' for name in sections)
    path = compiled(tmp_path, "-shared", "-fPIC", "-Wl,-rpath,/old,--disable-new-dtags", source=source)
    patchelf = tools.folder("elf-samples") / "patchelf"

    for edit in ([], ["--set-rpath", "$ORIGIN/../other.libs:/opt/lib"], ["--add-needed", "libadded.so.1"] * 9):
        run(tmp_path, patchelf, *edit, path)
        data, expected = path.read_bytes(), by_pyelftools(path)
        tracemalloc.start()
        found = read(data)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()

        assert found == expected and peak < 64 * MB
        if not edit:
            assert read(moved_program_headers(data)) == expected
    assert "libadded.so.1" in found.needed and found.runpath == ("$ORIGIN/../other.libs", "/opt/lib")


def test_a_weak_need_is_no_need(tmp_path):
    path = compiled(tmp_path)
    with path.open("rb") as stream:
        first_version = ELFFile(stream).get_section_by_name(".gnu.version_r")["sh_offset"] + 16
    data = bytearray(path.read_bytes())
    data[first_version + 4] = 2  # VER_FLG_WEAK

    assert read(bytes(data)).needed_versions == by_pyelftools(path).needed_versions[1:] != ()


def test_objects_and_debug_files_are_no_programs_and_a_static_one_needs_nothing(tmp_path):
    assert read(compiled(tmp_path, "-c").read_bytes()) is None
    assert read(compiled(tmp_path, "-static").read_bytes()) == Elf("amd64")
    run(tmp_path, "objcopy", "--only-keep-debug", compiled(tmp_path, "-g"), "debug")
    assert read((tmp_path / "debug").read_bytes()) is None


def test_a_damaged_file_says_so(tmp_path):
    whole = compiled(tmp_path).read_bytes()

    for length in (4, 40, 200, 5000):
        assert read(whole[:length]).damage
    assert read(whole[:-100]) == read(whole)  # the loader needs no section headers


def by_cuobjdump(path):
    dump = run(path.parent, tools.folder("nvcc") / "cuobjdump", path)
    listed = re.findall(r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)", dump)
    return sorted(f"{'sm' if kind == 'elf' else 'compute'}_{arch}" for kind, arch in listed)


def test_kernels_are_those_that_cuobjdump_lists(tmp_path):
    nvcc = tools.folder("nvcc") / "nvcc"
    (tmp_path / "kernel.cu").write_text("__global__ void add(float *x) { x[threadIdx.x] += 1; }\n")
    builds = {
        "--no-compress": {"75": "sm_75", "80": "[sm_86,compute_80]"},
        "-Xfatbin=-compress-all": {"90a": "[sm_90a,compute_90a]", "100f": "[sm_100f,compute_100f]"},
    }
    for compression, targets in builds.items():
        flags = [f"-gencode=arch=compute_{virtual},code={code}" for virtual, code in targets.items()]
        run(tmp_path, nvcc, "kernel.cu", "-c", "-Xcompiler=-fPIC", compression, *flags)
        run(tmp_path, "gcc", "-shared", "kernel.o", "-o", "lib.so")
        expected = by_cuobjdump(tmp_path / "lib.so")

        assert expected == sorted(re.findall(r"\w+", " ".join(targets.values())))
        for chunk in (7, 4096, MB):
            assert list(read((tmp_path / "lib.so").read_bytes(), chunk).kernels) == expected

    run(tmp_path, nvcc, "kernel.cu", "-cubin")
    assert read((tmp_path / "kernel.cubin").read_bytes()) is None


def test_the_device_runtime_and_its_many_architectures_do_not_pass_for_a_librarys_own_kernels(tmp_path):
    """A kernel that launches another needs that runtime. All of it stays in the file, beside what was linked."""
    (tmp_path / "kernel.cu").write_text("__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n")
    (tmp_path / "padding.c").write_text(f"char padding[{20 * MB}] = {{1}};\n")
    flags = "-shared", "-Xcompiler=-fPIC", "-rdc=true", "-gencode=arch=compute_89,code=sm_89"
    run(tmp_path, tools.folder("nvcc") / "nvcc", "kernel.cu", "padding.c", *flags, "-o", path := tmp_path / "lib.so")
    assert "sm_75" in run(tmp_path, tools.folder("nvcc") / "cuobjdump", "-all", "-lelf", path)

    for edit in ([], ["--set-rpath", "$ORIGIN/../other.libs"]):
        run(tmp_path, tools.folder("elf-samples") / "patchelf", *edit, path)
        assert list(read(path.read_bytes()).kernels) == by_cuobjdump(path) == ["sm_89"]
