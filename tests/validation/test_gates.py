"""The checks that every image gets."""

import random

from validation import software
from validation.candidates import NEW, Case, Image, evidence, gates, prepare, problems, take
from validation.software import nvcc

from support import images
from support.images.layers import busybox, pack

BOTH = "linux/amd64", "linux/arm64"


def elf(machine):
    """The start of an executable for a machine, by its number in the ELF header."""
    return b"\x7fELF\x02\x01\x01".ljust(16, b"\0") + b"\x02\0" + machine.to_bytes(2, "little") + bytes(200), 0o755


def with_python(*wheels, files=None):
    return Image(software.wheels(*wheels) | (files or {}), software.PYTHON_ENV, (software.python(),))


def test_a_platform_may_be_missing_only_if_the_recipe_dropped_it(project):
    cases = {
        "lost": Case(pinned=Image(platforms=BOTH)),
        "short": Case("platforms: linux/amd64, linux/arm64"),
        "dropped": Case("platforms: linux/amd64", pinned=Image(platforms=BOTH)),
    }
    prepare(project, cases)

    result = take(project, "validate", code=1)

    assert "lacks linux/arm64" in result.images["lost"]["error"]["message"]
    assert "lacks linux/arm64" in result.images["short"]["error"]["message"]
    assert result.images["dropped"]["result"] == "validated"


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


def test_an_image_with_no_shell_passes_with_a_warning(project):
    prepare(project, {"ci": Case(candidate=Image(busybox=False))})

    assert "no working /bin/sh, so its packages are unknown" in take(project, "validate").err


def test_a_pinned_image_that_cannot_start_does_not_block_its_replacement(project):
    broken = Image(layers=(busybox("amd64"), pack({"bin/sh": b"not a program"})), busybox=False)
    prepare(project, {"ci": Case(pinned=broken)})

    assert problems(gates(take(project, "validate"))) == {"ci": ""}


def test_the_toolkit_must_be_the_recipes_version(project):
    cases = {
        "same": Case("cuda: 12.4.1", Image(nvcc("12.4.131"))),
        "runtime": Case("cuda: 12.4", Image({"usr/local/cuda/lib64/libcudart.so.12.4.127": ""})),
        "other": Case("cuda: 12.4", Image(nvcc("12.6.85"))),
        "claimed": Case("cuda: 12.4", Image(env={"CUDA_VERSION": "12.4.1"})),
    }
    prepare(project, cases)

    assert problems(gates(take(project, "validate", code=1))) == {
        "same": "",
        "runtime": "",
        "other": "it has CUDA 12.6, and its recipe says 12.4",
        "claimed": "it has no CUDA toolkit, and its recipe says 12.4",
    }


def test_wheels_must_be_for_the_toolkits_major_version(project):
    fitting = "torchvision 0.21.0+cu124", "nvidia-cudnn-cu12 9.1.0", "cupy-cuda12x 13.3.0", "torchaudio 2.9.0+cpu"
    foreign = "torch 2.9.0+cu130", "jax-cuda13-plugin 0.8.0", "nvidia-cuda-runtime 13.0.48", "cupy-cuda11x 13.3.0"
    image = with_python(*fitting, *foreign, files=nvcc("12.9.86"))
    prepare(project, {"ci": Case("cuda: 12.9", image)})

    assert problems(gates(take(project, "validate", code=1)))["ci"] == (
        "it is a CUDA 12.9 image with wheels for another major version: "
        "cupy-cuda11x 13.3.0, jax-cuda13-plugin 0.8.0, nvidia-cuda-runtime 13.0.48, torch 2.9.0+cu130"
    )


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


def test_the_images_own_nvcc_judges_each_architecture(project):
    cases = {
        "accepted": Case("cuda: 12.4\ncuda_archs: sm_75, sm_90", Image(nvcc("12.4.131", "sm_75", "sm_90"))),
        "refused": Case("cuda: 12.4\ncuda_archs: sm_75, sm_99", Image(nvcc("12.4.131", "sm_75"))),
        "runtime": Case("cuda_archs: sm_75", Image({"usr/local/cuda/lib64/libcudart.so.12.4.127": ""})),
    }
    prepare(project, cases)

    assert problems(gates(take(project, "validate", code=1))) == {
        "accepted": "",
        "refused": "it cannot compile for sm_99: nvcc fatal : Unsupported gpu architecture 'sm_99'",
        "runtime": "it cannot compile for sm_75: there is no nvcc",
    }


def test_a_toolkit_newer_than_the_facts_is_a_warning(project):
    prepare(project, {"ci": Case("cuda: 19.0\ncuda_archs: sm_70", Image(nvcc("19.0.1", "sm_70")))})

    result = take(project, "validate")

    assert "pinbot has no facts on CUDA 19.0; nvcc will judge" in result.err
    assert problems(gates(result)) == {"ci": ""}


def test_the_runners_driver_must_meet_the_images_requirement(project):
    def needing(requirement, recipe, **env):
        return Case(recipe, Image(env={"NVIDIA_REQUIRE_CUDA": requirement, **env}))

    official = "cuda>=12.6 brand=tesla,driver>=470,driver<471 brand=tesla,driver>=535,driver<536"
    cases = {
        "too_old": needing(official, "runner: r550"),
        "recent": needing(official, "runner: r580"),
        "by_brand": needing(official, "runner: tesla535"),
        "no_brand": needing(official, "runner: r535"),
        "of_a_check": needing("cuda>=13.0", "runner: r580\nchecks: elsewhere"),
        "disabled": needing(official, "runner: r550", NVIDIA_DISABLE_REQUIRE="1"),
        "future": needing("cuda>=19.0", "runner: r990"),
    }
    drivers = {"r535": "535.54.03", "r550": "550.54.14", "r580": "580.65.06", "r990": "990.1"}
    sections = "".join(f"[runner {name}]\ndriver: {driver}\n" for name, driver in drivers.items())
    sections += "[runner tesla535]\ndriver: 535.54.03\nbrand: Tesla\n[check elsewhere]\nrun: true\nrunner: r550\n"
    prepare(project, cases, sections)

    found = gates(take(project, "validate", code=1))

    assert problems(found) == {
        "too_old": "it needs driver 560.28.03 or newer; runner r550 has driver 550.54.14 (CUDA 12.4)",
        "recent": "",
        "by_brand": "",
        "no_brand": "it needs driver 560.28.03 or newer; runner r535 has driver 535.54.03 (CUDA 12.2), "
        "which would do if its 'brand' were tesla",
        "of_a_check": "it needs driver 580.65.06 or newer; runner r550 has driver 550.54.14 (CUDA 12.4)",
        "disabled": "",
        "future": "",
    }
    assert "cannot tell whether it starts: it needs a driver for CUDA 19.0" in found["future"]["warnings"][0]


def test_max_size_holds_and_a_tighter_one_voids_the_evidence(project):
    prepare(project, {"ci": Case("max_size: 5MB", Image({"noise": random.Random(0).randbytes(2_000_000)}))})
    take(project, "validate")
    project.commit({"ci/docker-images.ini": project.read().replace("5MB", "2MB")})

    assert "there is no evidence for built-in gates" in take(project, "promote", code=1).err
    result = take(project, "validate", code=1)

    staged = f"{project.registry}/staging/ci"
    (child,) = images.manifest_of(f"{staged}:{NEW}")["manifests"]
    size = sum(layer["size"] for layer in images.manifest_of(f"{staged}@{child['digest']}")["layers"]) / 1e6
    assert problems(gates(result))["ci"] == f"it is {size:.1f} MB compressed, {size - 2:.1f} MB over max_size (2.0 MB)"
    assert f"help: to look inside it: pinbot run ci --candidate --platform linux/amd64 --tag {NEW}" in result.err


def test_only_newly_broken_python_dependencies_are_a_warning(project):
    pinned = with_python("legacy 1.0 absent", "numba 0.58.0 numpy<2", "numpy 1.26.4")
    candidate = with_python("legacy 1.1 absent", "numba 0.58.0 numpy<2", "numpy 2.1.0")
    prepare(project, {"ci": Case("", candidate, pinned)})

    result = take(project, "bump")

    (warning,) = gates(result)["ci"]["warnings"]
    assert warning.startswith("newly broken Python dependencies: numba 0.58.0 has requirement numpy<2")
    assert "legacy" not in warning
    assert "**Warning**: newly broken Python dependencies: numba" in result.json["pull_request"]["body"]
    assert "`numpy` 1.26.4 → 2.1.0" in result.json["pull_request"]["body"]
