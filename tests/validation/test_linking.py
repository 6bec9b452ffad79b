"""Programs that no longer load, or are gone, in real images. The tables of cases are in tests/unit/gates."""

import subprocess
from pathlib import Path

from validation.candidates import Case, Image, gates, prepare, problems, take

from support.images.layers import pack

LOADER, LIBC = "/lib64/ld-linux-x86-64.so.2", "/lib/x86_64-linux-gnu/libc.so.6"


def compiled(folder, name, source, *flags):
    subprocess.run(["gcc", "-o", name, *flags, "-xc", "-"], input=source, text=True, cwd=folder, check=True)
    return (folder / name).read_bytes(), 0o755


def library(folder, version):
    (folder / "versions").write_text(f"{version} {{ global: *; }};")
    return compiled(folder, "libx.so", "void f(void) {}", "-shared", "-Wl,--version-script=versions")


def test_what_newly_does_not_load_or_is_gone_stops_a_bump_or_leads_its_pull_request(project, github, tmp_path):
    old, new = library(tmp_path, "X_1"), library(tmp_path, "X_2")
    ninja = compiled(tmp_path, "ninja", "void f(void); int main() { f(); }", "-Wl,--no-as-needed", "-L.", "-lx")
    glibc = pack({path: (Path(path).read_bytes(), 0o755) for path in (LOADER, LIBC)} | {"usr/bin/ninja": ninja})
    sound, broken = (Image({"usr/lib/libx.so": each}, layers=(glibc,)) for each in (new, old))
    stubs = {"cuda/stubs/libcuda.so": new}
    cases = {
        "version": Case("", broken, sound),
        "waived": Case("waive: linking", broken, sound),
        "old": Case("", broken, broken),
        "first": Case("", broken),
        "stubs": Case("", Image(stubs, {"LD_LIBRARY_PATH": "/cuda/stubs"}), Image(stubs)),
        "shell": Case("", Image(busybox=False), Image()),
        "dropped": Case("", Image(), Image({"usr/bin/git": "#!/bin/sh"})),
    }
    prepare(project, cases)

    done = take(project, "bump", code=1)
    found = gates(done)

    lacks = "/usr/bin/ninja (no package) needs X_2, which /usr/lib/libx.so (no package) lacks"
    changed = "changed: the pinned image's /usr/lib/libx.so (no package)"
    assert problems(found) == dict.fromkeys(cases, "") | {
        "version": f"it has files that do not load: {lacks} [{changed}]",
        "stubs": "a stub would hide the driver: the loader takes /cuda/stubs/libcuda.so (no package)",
        "shell": "its shell is gone: the pinned image has /bin/sh (no package)",
    }
    assert "pinbot run" not in done.images["shell"]["error"]["help"]
    assert found["old"]["warnings"] == []
    assert found["first"]["warnings"] == [f"it has files that do not load, with no pinned image to compare: {lacks}"]
    first_screen = "\n".join(github.pulls[0].body.splitlines()[:12])
    assert "in `waived`: gate `linking`" in first_screen
    assert "in `dropped`: 1 program left the PATH: /usr/bin/git" in first_screen
