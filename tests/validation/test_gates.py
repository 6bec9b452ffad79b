"""The checks that every image gets, on real images. The tables of cases are in tests/unit/gates."""

import random

from validation import software
from validation.candidates import NEW, Case, Image, evidence, gates, prepare, problems, take
from validation.software import nvcc

from support import images, tables
from support.images.layers import busybox, pack
from support.project import INI

BOTH = "linux/amd64", "linux/arm64"


def elf(machine):
    """The start of an executable for a machine, by its number in the ELF header."""
    return b"\x7fELF\x02\x01\x01".ljust(16, b"\0") + b"\x02\0" + machine.to_bytes(2, "little") + bytes(200), 0o755


def test_binaries_must_be_of_the_platforms_architecture(project):
    arm = ("linux/arm64",)
    on_path = {"PATH": "/opt/conda/bin:/gone/bin:/tag/bin:/bin"}
    linked = pack({"opt/conda-24/bin/python": elf(62)}, links={"opt/conda": "conda-24"})
    cases = {
        "mislabelled": Case("checks: never", Image(platforms=arm, busybox="amd64")),
        "download": Case(candidate=Image({"usr/local/bin/bazel": elf(62)}, platforms=arm)),
        "conda": Case(candidate=Image(env=on_path, layers=(linked,), platforms=arm)),
        "sysroot": Case(candidate=Image({"opt/sysroot/bin/ls": elf(183), "usr/local/bin/tests/arm": elf(183)})),
        "multilib": Case(candidate=Image({"usr/local/bin/old-compiler": elf(3)})),
    }
    prepare(project, cases, "[check never]\nrun: true")

    result = take(project, "bump", code=1)

    assert problems(gates(result)) == {
        "mislabelled": "it is labelled linux/arm64, but its binaries are amd64 (/bin/sh)",
        "download": "it is labelled linux/arm64, but its binaries are amd64 (/usr/local/bin/bazel)",
        "conda": "it is labelled linux/arm64, but its binaries are amd64 (/opt/conda/bin/python)",
        "sysroot": "",
        "multilib": "",
    }
    assert "never" not in evidence(result, "mislabelled")
    assert [name for name, pin in project.proposed.items() if pin] == ["sysroot", "multilib"]
    assert images.tags_of(project.host, f"{project.namespace}/mislabelled") == []


def test_a_platform_that_this_machine_cannot_run_is_not_a_verdict(project):
    unheard_of = Image({"bin/sh": elf(0xFFFE)}, platforms=("linux/mips64le",), busybox=False)
    prepare(project, {"ci": Case(candidate=unheard_of)})

    result = take(project, "validate")

    assert "did not run: this machine cannot run linux/mips64le" in result.err
    assert "there is no evidence for built-in gates" in take(project, "promote", code=1).err


def test_the_gates_judge_what_the_probe_finds_in_real_containers(project):
    toolkit = Image(nvcc("12.4.131", "sm_75", "sm_90"))
    broken = Image(layers=(busybox("amd64"), pack({"bin/sh": b"not a program"})), busybox=False)
    cases = {
        "accepted": Case("cuda: 12.4.1\ncuda_archs: sm_75, sm_90", toolkit),
        "refused": Case("cuda: 12.4\ncuda_archs: sm_75, sm_99", toolkit),
        "runtime": Case("cuda: 12.4", Image({"usr/local/cuda/lib64/libcudart.so.12.4.127": ""})),
        "future": Case("cuda: 19.0\ncuda_archs: sm_70", Image(nvcc("19.0.1", "sm_70"))),
        "driver": Case("runner: r550", Image(env={"NVIDIA_REQUIRE_CUDA": "cuda>=12.6"})),
        "no_shell": Case(candidate=Image(busybox=False)),
        "broken_pin": Case(pinned=broken),
    }
    prepare(project, cases, "[runner r550]\ndriver: 550.54.14")

    result = take(project, "validate", code=1)

    assert problems(gates(result)) == dict.fromkeys(cases, "") | {
        "refused": "it cannot compile for sm_99: nvcc fatal : Unsupported gpu architecture 'sm_99'",
        "driver": "it needs driver 560.28.03 or newer; runner r550 has driver 550.54.14 (CUDA 12.4)",
    }
    assert "pinbot has no facts on CUDA 19.0; nvcc will judge" in result.err
    assert "no working /bin/sh, so its tools' versions are unknown" in result.err


def test_plan_refuses_an_architecture_that_the_facts_rule_out(project, proxy):
    recipes = {
        "fermi": "cuda: 11.7\ncuda_archs: sm_20",
        "volta": "cuda: 13.0\ncuda_archs: sm_75, sm_70",
        "hopper": "cuda: 11.7\ncuda_archs: sm_90",
        "family": "cuda: 12.8\ncuda_archs: sm_100f",
        "fine": "cuda: 12.8\ncuda_archs: sm_50, sm_90a, sm_120",
    }
    sections = "".join(f"[image {name}]\ndockerfile: gpu/Dockerfile\n{lines}\n" for name, lines in recipes.items())
    project.configure(sections, {"gpu/Dockerfile": "FROM @BASE@\n"}, pins="".join(f"{name}:\n" for name in recipes))

    plan = project.pinbot("plan", "--json", code=1, env=project.without_engine())
    bump = project.pinbot("bump", "volta", code=1, env=project.without_engine())

    assert {name: image["reasons"][0] for name, image in plan.images.items()} == {
        "fermi": "CUDA 11.7 cannot compile for sm_20: CUDA 9.0 dropped sm_20",
        "volta": "CUDA 13.0 cannot compile for sm_70: CUDA 13.0 dropped sm_70",
        "hopper": "CUDA 11.7 cannot compile for sm_90: sm_90 needs CUDA 11.8 or newer",
        "family": "CUDA 12.8 cannot compile for sm_100f: sm_100f needs CUDA 12.9 or newer",
        "fine": "it has no pin yet",
    }
    assert "take it out of cuda_archs" in bump.err
    assert proxy.writes == []


def test_max_size_holds_and_a_tighter_one_voids_the_evidence(project):
    prepare(project, {"ci": Case("max_size: 5MB", Image({"noise": random.Random(0).randbytes(2_000_000)}))})
    take(project, "validate")
    project.commit({INI: project.read().replace("5MB", "2MB")})

    assert "there is no evidence for built-in gates" in take(project, "promote", code=1).err
    result = take(project, "validate", code=1)

    staged = f"{project.registry}/staging/ci"
    (child,) = images.manifest_of(f"{staged}:{NEW}")["manifests"]
    size = sum(layer["size"] for layer in images.manifest_of(f"{staged}@{child['digest']}")["layers"]) / 1e6
    assert problems(gates(result))["ci"] == f"it is {size:.1f} MB compressed, {size - 2:.1f} MB over max_size (2.0 MB)"
    assert "ci: gate max_size on linux/amd64 failed: it is" in result.err
    assert "help: if that is meant, write 'waive: max_size' in its recipe" in result.err
    assert f"; to look inside it: pinbot run ci --candidate --platform linux/amd64 --tag {NEW}" in result.err


def test_waived_gates_lead_the_pull_request_and_hold_only_while_they_are_waived(project, github):
    noise = {"noise": random.Random(0).randbytes(2_000_000)}
    candidate = Image(noise | nvcc("13.0.88") | {"usr/local/bin/tool": elf(183)})
    waive = "waive: max_size, platforms, architecture, cuda_archs"
    recipe = f"max_size: 1MB\ncuda: 13.0\ncuda_archs: sm_70\n{waive}"
    prepare(project, {"ci": Case(recipe, candidate, Image(platforms=BOTH))})
    ini = project.read()
    validated = take(project, "validate")

    project.commit({INI: ini.replace("waive: max_size,", "waive:")})
    assert "there is no evidence for built-in gates" in take(project, "promote", code=1).err
    project.commit({INI: ini.replace("waive: max_size,", "waive: max-size,")})
    assert "did you mean 'max_size'?" in take(project, "plan", code=2).err
    project.commit({INI: ini.replace("platforms,", "")})
    assert "lacks linux/arm64" in take(project, "plan", code=1).images["ci"]["reasons"][0]
    project.commit({INI: ini})
    summary = project.root.with_name("summary.md")
    take(project, "bump", env={"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(summary)})

    assert "passed (native): platforms, architecture, max_size, cuda_archs waived" in validated.err
    assert "with 4 waived gates" in summary.read_text().splitlines()[0]
    verdict, _, waived = github.pulls[0].body.splitlines()[:3]
    assert verdict == "**The gates passed, with 4 waived gates.**"
    assert waived.startswith("- **Waived**: gate `") and "gate `platforms`: it lacks linux/arm64" in waived


def test_python_packages_are_compared_with_the_pinned_images(project):
    def image(numpy, torch, legacy, build):
        wheels = f"legacy {legacy} absent", "numba 0.58.0 numpy<2", f"numpy {numpy}", f"torch {torch}"
        return Image(software.wheels(*wheels) | nvcc("12.8.93") | tables.conda("faiss", "1.9.0", build))

    pinned = image("1.26.4", "2.8.0+cu128", "1.0", "cuda128_h1_0")
    prepare(project, {"ci": Case("", image("2.1.0", "2.8.0+cpu", "1.1", "cpu_h2_0"), pinned)})

    found = gates(take(project, "validate", code=1))

    assert problems(found)["ci"] == (
        "it is a CUDA image whose packages may have lost their CUDA builds: "
        "torch 2.8.0+cu128 became torch 2.8.0+cpu, "
        "faiss 1.9.0 cuda128_h1_0 became faiss 1.9.0 cpu_h2_0"
    )
    (warning,) = found["ci"]["warnings"]
    assert warning.startswith(
        "newly broken Python dependencies: numba 0.58.0 requires numpy<2, and /opt/venv has numpy 2.1.0"
    )
    assert "legacy" not in warning


def test_a_wheel_that_newly_overwrites_another_fails(project):
    site = "/opt/venv/lib/python3.11/site-packages"
    gpu = tables.wheel("onnxruntime-gpu", "1.22.0", {"onnxruntime/state.so": "CUDA"}, site=site)
    both = Image(gpu | tables.wheel("onnxruntime", "1.22.0", {"onnxruntime/state.so": "CPU"}, site=site))
    prepare(project, {"new": Case("", both, Image(gpu)), "known": Case("", both, both)})

    assert problems(gates(take(project, "validate", code=1))) == {
        "new": "packages overwrite each other: onnxruntime 1.22.0 and onnxruntime-gpu 1.22.0 both install "
        f"{site}/onnxruntime/state.so",
        "known": "",
    }
