"""The gates `linking`, `cuda_libraries` and `programs`. tests/differential compares the search with real loaders."""

import pytest
from unit.gates.samples import judged, probe, problems, recipe

from pinbot.core.contents.linking import load_all
from pinbot.core.contents.table import FILE, Elf, Entry
from pinbot.core.validation import gates
from pinbot.core.validation.gates.gate import Facts
from pinbot.core.validation.inventory import Probe
from pinbot.errors import Refusal
from pinbot.util import limits
from support.tables import contents, debs, link, wheel

LOADER, LIB, SITE = (
    "/lib64/ld-linux-x86-64.so.2",
    "/usr/lib/x86_64-linux-gnu",
    "/usr/local/lib/python3.11/site-packages",
)
TAG = "cpython-311-x86_64-linux-gnu.so"


def library(*needed, **more):
    return Elf("amd64", needed=needed, **more)


def program(*needed, **more):
    return library(*needed, interpreter=LOADER, **more)


SYSTEM = {
    LOADER: library(),
    f"{LIB}/libc.so.6": library(),
    "/bin/sh": program("libc.so.6"),
    "/usr/local/bin/python3": program("libc.so.6"),
}


def image(files, **env):
    found = contents(SYSTEM | files, env)
    found.image.config["architecture"] = "amd64"
    return found


def verdict(candidate, pinned):
    candidate, pinned = (image(each) if isinstance(each, dict) else each for each in (candidate, pinned))
    return judged(contents=candidate, pinned_contents=pinned)


def lacking(files, **env):
    return sorted({fault.library for process in load_all(image(files, **env)).values() for fault in process.faults})


def module(*needed, package="pkg", site=SITE, name=f"_C.{TAG}", **more):
    return wheel(package, "1.0", {f"{package}/{name}": library(*needed, **more)}, site=site)


def ninja(version, glibcxx, provided="GLIBCXX_3.4.19"):
    needs = program("libstdc++.so.6", needed_versions=(("libstdc++.so.6", glibcxx),))
    runtime = {f"{LIB}/libstdc++.so.6": library(defined_versions=("GLIBCXX_3.4", provided))}
    return debs(("ninja", version, {"/usr/bin/ninja": needs}), ("libstdc++6", provided[-2:], runtime))


def ssl(*files):
    users = {f"/usr/bin/{name}": program("libcurl.so.4") for name in ("curl", "git")}
    return debs(("net", "1", users | {f"{LIB}/libcurl.so.4": library("libssl.so.3")}), ("libssl3", "3.0", dict(files)))


@pytest.mark.parametrize(
    ("candidate", "pinned", "said"),
    [
        (
            ninja("1.11", "GLIBCXX_3.4.21"),
            ninja("1.10", "GLIBCXX_3.4"),
            f"/usr/bin/ninja (ninja 1.11) needs GLIBCXX_3.4.21, which {LIB}/libstdc++.so.6 (libstdc++6 19) lacks "
            "[changed: the pinned image's /usr/bin/ninja (ninja 1.10)]",
        ),
        (
            ninja("1.11", "GLIBCXX_3.4.21"),
            ninja("1.11", "GLIBCXX_3.4.21", "GLIBCXX_3.4.21"),
            f"lacks [changed: the pinned image's {LIB}/libstdc++.so.6 (libstdc++6 21)]",
        ),
        (
            ssl(),
            ssl((f"{LIB}/libssl.so.3", library())),
            "/usr/bin/curl (net 1), like 1 other file, needs libssl.so.3, which the loader does not find "
            f"(through {LIB}/libcurl.so.4) [gone: the pinned image's {LIB}/libssl.so.3 (libssl3 3.0)]",
        ),
        (ssl((f"{LIB}/libssl.so.3", "")), {}, "(libssl3 3.0), which is damaged: it is not an ELF file"),
        ({"/usr/bin/cut": Elf("amd64", damage="it ends early")}, {}, "/usr/bin/cut (no package) is damaged: it ends"),
        ({"/usr/bin/tool": library(interpreter="/lib/ld-musl-x86_64.so.1")}, {}, "needs /lib/ld-musl-x86_64.so.1"),
        (module("libGL.so.1"), {}, f"{SITE}/pkg/_C.{TAG} (pkg 1.0) needs libGL.so.1"),
        (
            image({"/usr/bin/tool": program("libx.so"), "/opt/libx.so": library()}),
            image({"/usr/bin/tool": program("libx.so"), "/opt/libx.so": library()}, LD_LIBRARY_PATH="/opt"),
            "[the loader's search has changed]",
        ),
    ],
)
def test_a_new_fault_names_the_file_its_package_and_what_changed(candidate, pinned, said):
    assert said in problems(verdict(candidate, pinned))

    old, unpinned = verdict(candidate, candidate), verdict(candidate, None)
    assert problems(old) == problems(unpinned) == "" and old.warnings == []
    assert unpinned.warnings[0].startswith("it has files that do not load, with no pinned image to compare: /")


TORCH = wheel("torch", "2.9", {"torch/lib/libtorch.so": library("libcudart.so.13")})
CUDART = wheel("nvidia-cuda-runtime", "13.0", {"nvidia/lib/libcudart.so.13.0": library(soname="libcudart.so.13")})
VENV = {"/venv/pyvenv.cfg": "", "/venv/bin/python3": link("/usr/local/bin/python3")}
IN_VENV = "/venv/lib/python3.11/site-packages"
CONDA = {"/opt/conda/bin/python3.11": program(rpath=("$ORIGIN/../lib",)), "/opt/conda/lib/libx.so": library()}
IN_CONDA = "/opt/conda/lib/python3.11/site-packages"
NEEDS_V2 = module("libgomp.so.1", needed_versions=(("libgomp.so.1", "V2"),))
GOMP_V1 = {f"{LIB}/libgomp.so.1": library(defined_versions=("V1",))}


@pytest.mark.parametrize(
    ("files", "missing"),
    [
        (module("libcuda.so.1", "libnvidia-ml.so.1", "libnvcuvid.so.1", "libcudart.so.12"), ["libcudart.so.12"]),
        (module("libtorch.so") | TORCH | CUDART, []),
        (module("libtorch.so") | TORCH, ["libcudart.so.13"]),
        (module("libtorch.so", site=IN_VENV) | VENV | TORCH | CUDART, []),
        (module("libx.so") | VENV | module(name="libx.so", site=IN_VENV), ["libx.so"]),
        (module("libx.so", site=IN_VENV) | VENV | wheel("mkl", "1", {"../../libx.so": library()}, site=IN_VENV), []),
        (module("libx.so") | module("libx.so", package="first", rpath=("/opt",)) | {"/opt/libx.so": library()}, []),
        (module("libx.so") | {"/opt/libx.so": library()}, ["libx.so"]),
        (module("libx.so", site=IN_CONDA) | CONDA, []),
        (module("libx.so", site=IN_CONDA, runpath=("$ORIGIN",)) | CONDA, ["libx.so"]),
        (module("libx.so", site="/pkgs/x/lib/python3.11/site-packages") | {"/pkgs/x/info/index.json": ""}, []),
        (module("libx.so", site="/app/vendor"), ["libx.so"]),
        (NEEDS_V2 | GOMP_V1, ["libgomp.so.1"]),
        (NEEDS_V2 | GOMP_V1 | module(package="first", name="libgomp.so.1", defined_versions=("V2",)), []),
        (NEEDS_V2 | {f"{LIB}/libgomp.so.1": library()}, []),
        (
            module("libx.so", name="_plain.so") | module("liby.so", package="abi", name="_m.abi3.so"),
            ["libx.so", "liby.so"],
        ),
        (module("libnvinfer.so.10", name="libproviders_tensorrt.so"), []),
        ({f"/usr/local/lib/python3.11/lib-dynload/_sqlite3.{TAG}": library("libsqlite3.so.0")}, ["libsqlite3.so.0"]),
        ({f"{SITE}/debugpy/attach_arm.so": Elf("arm64", needed=("libx.so",))}, []),
        ({"/opt/tool": program("libx.so")}, []),
        ({"/usr/bin/tool": program("libx.so"), "/etc/ld.so.conf": "/opt # x", "/opt/libx.so": library()}, []),
        ({"/usr/bin/tool": program("libx.so"), "/etc/ld.so.conf": "include /etc/ld.so.conf"}, ["libx.so"]),
        ({"/usr/bin/tool": program("libx.so", rpath=("/opt/$LIB",)), f"/opt{LIB[4:]}/libx.so": library()}, []),
        (
            {
                "/usr/bin/java": link("/jdk/bin/java"),
                "/jdk/bin/java": program("libjli.so", rpath=("$ORIGIN/../lib",)),
                "/jdk/lib/libjli.so": library(),
            },
            [],
        ),
    ],
)
def test_what_counts_as_found(files, missing):
    assert lacking(files) == missing


def test_ld_preload_gives_a_library_to_all():
    files = NEEDS_V2 | GOMP_V1 | {"/opt/new.so": library(soname="libgomp.so.1", defined_versions=("V2",))}

    assert lacking(files, LD_PRELOAD="/gone.so /opt/new.so") == []


def test_lib64_is_a_default_folder_only_without_multiarch():
    files = {"/usr/bin/tool": program("libx.so"), "/usr/lib64/libx.so": library(), "/lib64/libc.so.6": library()}

    assert lacking(files) == ["libx.so"]
    assert lacking(files | {f"{LIB}/libc.so.6": ""}) == []


def tools(**needs):
    return {f"/usr/bin/{name}": program(*needed.split()) for name, needed in needs.items()}


@pytest.mark.parametrize(
    ("pinned", "candidate", "is_new"),
    [
        (
            module("libtbb.so.2", name=f"tbbpool.{TAG}"),
            module("libtbb.so.12", name="tbbpool.abi3.so", site=SITE.replace("3.11", "3.13")),
            False,
        ),
        (module("libgfortran-040039e1.so.5.0.0"), module("libgfortran-daac5196-0352e75f.so.5"), False),
        (module("libcudart.faf08d9a.so.13"), module("libcudart.45e7f3ed.so.13"), False),
        (
            module("libcutensor.so.2", name=f"cutensor.{TAG}"),
            module("libcutensor.so.2", "libcutensorMg.so.2", name=f"_cutensor.{TAG}"),
            False,
        ),
        (tools(wish8="libX11.so.6"), tools(wish9="libX11.so.6"), False),
        (module("libGL.so.1", name="QtGui.so"), module("libGL.so.1", name="QtQuick.so"), False),
        (module("libGL.so.1"), module("libGL.so.1", package="other"), True),
        (module("libx.so", name="a.so") | module(), module("libx.so", name="a.so") | module("libx.so"), True),
        (tools(a="libx.so"), tools(a="libx.so liby.so"), True),
        (tools(a="libx.so"), tools(a="libx.so", b="libx.so"), True),
        (tools(cc12="libx.so", cc13=""), tools(cc12="libx.so", cc13="libx.so"), True),
    ],
)
def test_a_fault_stays_old_from_one_release_to_the_next(pinned, candidate, is_new):
    assert bool(problems(verdict(candidate, pinned))) == is_new


def test_an_image_that_takes_too_long_to_follow_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LOADER_STEPS", 100)

    with pytest.raises(Refusal, match="takes over 100 steps"):
        lacking({"/usr/bin/tool": program(*(f"lib{number}.so" for number in range(50)))})


STUBS, COMPAT = "/cuda/lib64/stubs", "/cuda/compat"
DRIVER = Entry(FILE, size=30_000_000, elf=library(soname="libcuda.so.1"))
TOOLKIT = debs(
    ("driver-dev", "12", {f"{STUBS}/libcuda.so": library()}), ("compat", "12", {f"{COMPAT}/libcuda.so.1": DRIVER})
)
STUB = "a stub would hide the driver: "


def cudart(*majors):
    return {f"/cuda-{each}/libcudart.so.{each}.1": library(soname=f"libcudart.so.{each}") for each in majors}


@pytest.mark.parametrize(
    ("files", "path", "problem", "warning"),
    [
        (cudart(12), "/cuda/lib64", "", ""),
        ({}, f"/gone:{STUBS}", f"{STUB}the loader takes {STUBS}/libcuda.so (driver-dev 12)", ""),
        ({"/etc/ld.so.conf": STUBS}, "", f"{STUB}the loader takes {STUBS}/libcuda.so (driver-dev 12)", ""),
        ({f"{LIB}/libcuda.so.1": link(f"{STUBS}/libcuda.so")}, "", f"{STUB}the loader takes {LIB}/libcuda.so.1", ""),
        ({"/opt/libcuda.so.1": library()}, "/opt", f"{STUB}the loader takes /opt/libcuda.so.1", ""),
        (module("libcuda.so", runpath=(STUBS,)), "", f"{STUB}{SITE}/pkg/_C.{TAG} (pkg 1.0) takes {STUBS}/", ""),
        ({f"{LIB}/libcuda.so.1": DRIVER, f"{LIB}/libcuda.so": ""}, "", "", ""),
        ({}, COMPAT, "", f"a compat driver would hide the host's: the loader takes {COMPAT}/libcuda.so.1 (compat 12)"),
        (
            cudart(12, 13),
            "",
            "",
            "CUDA library: /cuda-12/libcudart.so.12.1 (no package) and /cuda-13/libcudart.so.13.1",
        ),
    ],
)
def test_cuda_libraries_tells_only_of_what_is_new(files, path, problem, warning):
    candidate = image(TOOLKIT | files, LD_LIBRARY_PATH=path)

    new, old, unpinned = (verdict(candidate, pinned) for pinned in (TOOLKIT, candidate, None))

    assert problems(new).startswith(problem) and bool(new.problems) == bool(problem)
    assert warning in "".join(new.warnings) and bool(new.warnings) == bool(warning)
    assert old.problems == old.warnings == unpinned.problems == []
    assert bool(unpinned.warnings) == bool(problem or warning)


SHELL = debs(("dash", "0.5", {"/bin/sh": Elf("amd64")}))
GONE = "its shell is gone: the pinned image has /bin/sh (dash 0.5)"
UNKNOWN = "it has no working /bin/sh, so its tools' versions are unknown"


@pytest.mark.parametrize(
    ("candidate", "pinned", "problem", "warnings"),
    [
        ({"/bin/sh": link("dash")}, SHELL, GONE, ["1 program left the PATH: /bin/sh (dash 0.5)"]),
        ({"/bin/sh": Entry(FILE, 0o755)}, SHELL, GONE, []),
        (SHELL, SHELL, "", [UNKNOWN]),
        ({}, None, "", [UNKNOWN]),
        ({}, {}, "", []),
    ],
)
def test_a_shell_that_did_not_run_fails_only_if_it_is_gone(candidate, pinned, problem, warnings):
    now, before = contents(candidate), None if pinned is None else contents(pinned)

    found = gates.judge_only(["programs"], Facts(recipe(), "linux/amd64", now.image, now, before))

    assert (problems(found), found.warnings) == (problem, warnings)


def test_tools_that_cannot_be_asked_are_not_taken_for_removed():
    python = contents({"/usr/bin/python3": "#!/bin/bash"} | wheel("six", "1"))

    def changes(found):
        asked = probe(**{"tool python3": "Python 3.11.2"})
        return [change.name for change in judged("", found, asked, contents=python, pinned_contents=python).changes]

    assert changes(Probe()) == [] and changes(probe()) == ["python3"]


VENV = {"/opt/venv/pyvenv.cfg": "home = /usr/bin", "/opt/venv/bin/python": link("/usr/bin/python3")}


@pytest.mark.parametrize(
    ("files", "fault"),
    [
        (VENV | {"/usr/bin/python3": "#!/bin/sh"}, ""),
        (VENV, "/opt/venv/bin/python leads to no program"),
        ({"/opt/venv/pyvenv.cfg": ""}, "/opt/venv/bin/python is missing"),
        (wheel("jedi", "1", {"jedi/samples/pyvenv.cfg": ""}), ""),
    ],
)
def test_a_venv_that_newly_has_no_interpreter_fails(files, fault):
    found = verdict(files, {})

    assert problems(found) == (fault and f"a venv has no interpreter: {fault}")
    assert found.failed_gates == (["programs"] if fault else [])
    assert problems(verdict(files, files)) == ""


def test_what_a_finding_only_counts_is_in_the_evidence():
    found = verdict({}, {f"/usr/bin/{name}": "#!/bin/sh" for name in "abcdefg"})

    assert found.warnings[0].endswith("/usr/bin/e (no package) and 2 more (see 'unlisted' in --json)")
    assert found.to_brief_json()["unlisted"] == ["/usr/bin/f (no package)", "/usr/bin/g (no package)"]


def test_programs_that_left_the_path_are_a_warning_and_renamed_ones_come_last():
    pinned = tools(cc12="", moved="") | debs(("git", "2.39", {"/usr/bin/scalar": "#!/bin/sh"}))

    found = verdict(tools(cc14="") | {"/usr/local/bin/moved": program(), "/usr/bin/scalar": "text"}, pinned)

    assert problems(found) == ""
    assert found.warnings == ["2 programs left the PATH: /usr/bin/scalar (git 2.39), /usr/bin/cc12 (no package)"]
