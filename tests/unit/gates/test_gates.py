"""Each gate's verdicts, and waiving them. The wheels gate has a file of its own."""

import pytest
from unit.gates.samples import image, judged, probe, problems, recipe

from pinbot.core.contents.table import Elf
from pinbot.core.validation import gates
from pinbot.core.validation.gates.image import lacking_platforms
from pinbot.core.validation.inventory import Probe
from pinbot.errors import UsageError
from support.tables import contents, wheel

BOTH = ["linux/amd64", "linux/arm64"]
RUNTIME = {"/usr/local/cuda/lib64/libcudart.so.12.4.127": ""}
OFFICIAL = "cuda>=12.6 brand=tesla,driver>=470,driver<471 brand=tesla,driver>=535,driver<536"
RUNNERS = """
[runner r535]\ndriver: 535.54.03
[runner r550]\ndriver: 550.54.14
[runner r580]\ndriver: 580.65.06
[runner r610]\ndriver: 610.57.04
[runner r615]\ndriver: 615.71.09
[runner r990]\ndriver: 990.1
[runner tesla535]\ndriver: 535.54.03\nbrand: Tesla
[check elsewhere]\nrun: true\nrunner: r550
"""


@pytest.mark.parametrize(
    ("lines", "pinned", "lacking"),
    [
        ("", BOTH, ["linux/arm64"]),
        ("platforms: linux/amd64, linux/arm64", [], ["linux/arm64"]),
        ("platforms: linux/amd64", BOTH, []),
        ("", [], []),
    ],
)
def test_a_platform_may_be_missing_only_if_the_recipe_dropped_it(lines, pinned, lacking):
    assert lacking_platforms(recipe(lines), ["linux/amd64"], pinned) == lacking


@pytest.mark.parametrize(
    ("platform", "path", "found", "passes"),
    [
        ("linux/arm64", "/bin/sh", "amd64", False),
        ("linux/arm64", "/usr/local/bin/bazel", "amd64", False),
        ("linux/arm64", "/usr/local/bin/old", "arm", True),
        ("linux/amd64", "/usr/local/bin/old", "386", True),
        ("linux/amd64", "/bin/sh", "386", False),
        ("linux/amd64", "/bin/sh", "amd64", True),
    ],
)
def test_binaries_must_be_of_the_platforms_architecture(platform, path, found, passes):
    said = problems(judged(platform=platform, contents=contents({path: Elf(found)})))

    assert said == ("" if passes else f"it is labelled {platform}, but its binaries are {found} ({path})")


@pytest.mark.parametrize(
    ("lines", "found", "files", "problem"),
    [
        ("cuda: 12.4.1", probe(nvcc="12.4.131"), {}, ""),
        ("cuda: 12.4", probe(), RUNTIME, ""),
        ("cuda: 12.4", probe(nvcc="12.6.85"), RUNTIME, "it has CUDA 12.6, and its recipe says 12.4"),
        ("cuda: 12.4", probe(), {}, "it has no CUDA toolkit, and its recipe says 12.4"),
    ],
)
def test_the_toolkit_must_be_the_recipes_version_whatever_the_image_claims(lines, found, files, problem):
    assert problems(judged(lines, found, contents=contents(files), image=image(CUDA_VERSION="12.4.1"))) == problem


@pytest.mark.parametrize(
    ("answers", "problem"),
    [
        ({"arch sm_75": "nvcc warning : this is deprecated\naccepted"}, ""),
        ({"arch sm_75": "nvcc fatal   : Unsupported"}, "it cannot compile for sm_75: nvcc fatal : Unsupported"),
        ({"arch sm_75": ""}, "it cannot compile for sm_75: it failed"),
        ({}, "it cannot compile for sm_75: there is no nvcc"),
    ],
)
def test_the_images_own_nvcc_judges_each_architecture(answers, problem):
    assert problems(judged("cuda_archs: sm_75", probe(**answers))) == problem


@pytest.mark.parametrize(
    ("requirement", "lines", "problem"),
    [
        (OFFICIAL, "runner: r550", "it needs driver 560.28.03 or newer; runner r550 has driver 550.54.14 (CUDA 12.4)"),
        (OFFICIAL, "runner: r580", ""),
        ("cuda>=13.3", "runner: r610", ""),
        ("cuda>=13.4", "runner: r610", "it needs driver 615 or newer; runner r610 has driver 610.57.04 (CUDA 13.3)"),
        ("cuda>=13.4", "runner: r615", ""),
        ("cuda>=13.5", "runner: r615", "it needs driver 620 or newer; runner r615 has driver 615.71.09 (CUDA 13.4)"),
        (OFFICIAL, "runner: tesla535", ""),
        (
            OFFICIAL,
            "runner: r535",
            "it needs driver 560.28.03 or newer; runner r535 has driver 535.54.03 (CUDA 12.2), "
            "which would do if its 'brand' were tesla",
        ),
        (
            "cuda>=13.0",
            "runner: r580\nchecks: elsewhere",
            "it needs driver 580.65.06 or newer; runner r550 has driver 550.54.14 (CUDA 12.4)",
        ),
    ],
)
def test_the_runners_driver_must_meet_the_images_requirement(requirement, lines, problem):
    assert problems(judged(lines + RUNNERS, image=image(NVIDIA_REQUIRE_CUDA=requirement))) == problem


@pytest.mark.parametrize(
    ("env", "problem"),
    [
        ({"CUDA_VERSION": "12.6.3"}, "it needs driver 560.28.03 or newer"),
        ({"CUDA_VERSION": "13", "NVIDIA_REQUIRE_CUDA": ""}, "it needs driver 580.65.06 or newer"),
        ({"CUDA_VERSION": "12.4.1"}, ""),
        ({"CUDA_VERSION": "12.6.3", "NVIDIA_REQUIRE_CUDA": "cuda>=12.0"}, ""),
        ({"CUDA_VERSION": "cu126"}, "it needs a driver that meets 'cuda>=cu126'"),
        ({"CUDA_VERSION": "latest"}, "it needs a driver that meets 'cuda>=latest'"),
        ({"NVIDIA_REQUIRE_CUDA": "cuda>=12.0", "NVIDIA_REQUIRE_DRIVER": "driver>=570"}, "it needs a driver that meets"),
        ({"NVIDIA_REQUIRE_ARCH": "arch>=7.0"}, "cannot tell whether it starts"),
        ({"NVIDIA_REQUIRE_JETPACK": "csv-mounts=all", "NVIDIA_REQUIRE_JETPACK_HOST_MOUNTS": "base-only"}, ""),
        ({"NVIDIA_REQUIRE_CUDA": OFFICIAL, "NVIDIA_DISABLE_REQUIRE": "1"}, ""),
        ({"NVIDIA_REQUIRE_CUDA": "cuda>=12.6", "NVIDIA_DISABLE_REQUIRE": "tRUE"}, "it needs driver 560.28.03"),
    ],
)
def test_the_requirements_are_those_that_nvidias_runtime_finds(env, problem):
    found = judged("runner: r550" + RUNNERS, image=image(**env))

    assert problems(found).startswith(problem) and bool(found.problems) == bool(problem) and found.warnings == []


def test_a_requirement_past_the_facts_blocks_until_it_is_waived():
    future = image(NVIDIA_REQUIRE_CUDA="cuda>=19.0")

    assert problems(judged("runner: r990" + RUNNERS, image=future)) == (
        "cannot tell whether it starts: it needs a driver for CUDA 19.0; runner r990 has driver 990.1. "
        "If you know that it does, write 'waive: driver'"
    )
    assert problems(judged("runner: r990\nwaive: driver" + RUNNERS, image=future)) == ""


@pytest.mark.parametrize(
    ("size", "is_local", "problem", "warning"),
    [
        (2_000_000, False, "", ""),
        (3_500_000, False, "it is 3.5 MB compressed, 1.5 MB over max_size (2.0 MB)", ""),
        (2_000_000, True, "", ""),
        (3_500_000, True, "", "max_size (2.0 MB compressed) cannot be judged here"),
    ],
)
def test_max_size_is_of_compressed_layers(size, is_local, problem, warning):
    found = judged("max_size: 2MB", image=image(size), is_local=is_local)

    assert problems(found) == problem
    assert "".join(found.warnings).partition(":")[0] == warning


def test_an_image_with_no_shell_passes_with_a_warning():
    found = judged(found=Probe())

    assert problems(found) == "" and found.warnings == ["it has no working /bin/sh, so its tools' versions are unknown"]


def test_only_newly_broken_python_dependencies_are_a_warning():
    def image_with(legacy, numpy):
        needy = wheel("legacy", legacy, requires=["absent"]) | wheel("numba", "0.58", requires=["numpy<2"])
        return contents(needy | wheel("numpy", numpy))

    assert judged(contents=image_with("1.1", "2.1"), pinned_contents=image_with("1.0", "1.26")).warnings == [
        "newly broken Python dependencies: numba 0.58 requires numpy<2, and /usr/local has numpy 2.1"
    ]


def test_a_damaged_record_is_a_warning_even_if_the_pinned_image_has_it():
    damaged = contents({"/lib/apk/db/installed": "P:musl\n"})

    assert judged(contents=damaged, pinned_contents=damaged).warnings == [
        "some packages are unknown, as their records cannot be read: /lib/apk/db/installed (it lacks 'V')"
    ]


def failing_every_gate(waive):
    faults = wheel("torch", "2.9.0+cu130", {"x.py": "a"}) | wheel("b", "1", {"x.py": "b"})
    faults |= {"/usr/bin/env": Elf("arm64", needed=("libgone.so",)), "/bin/sh": "#!", "/lib/libcuda.so": Elf("amd64")}
    return judged(
        f"waive: {waive}\ncuda: 12.4\ncuda_archs: sm_75\nmax_size: 1MB\nrunner: r550{RUNNERS}",
        Probe(),
        image=image(2_000_000, NVIDIA_REQUIRE_CUDA=OFFICIAL),
        lacking_platforms=["linux/arm64"],
        contents=contents(faults),
        pinned_contents=contents({"/bin/sh": Elf("amd64")}),
    )


@pytest.mark.parametrize("gate", gates.GATES)
def test_a_waiver_turns_that_gates_failure_into_a_warning_and_no_others(gate):
    strict, lenient = failing_every_gate(""), failing_every_gate(gate.upper())

    (problem,) = set(strict.problems) - set(lenient.problems)
    assert lenient.result == "failed" and lenient.waived == {gate: [problem]}
    assert lenient.warnings == [f"{gate} is waived: {problem}"]


def test_only_a_gate_that_fails_counts_as_waived():
    assert problems(failing_every_gate(", ".join(gates.GATES))) == ""
    assert judged("waive: max_size").waived == {}


def test_an_unknown_gate_is_refused_with_the_nearest_name():
    with pytest.raises(UsageError, match=r"images.ini:4: \[image ci\] waive: there is no gate 'wheel'") as refused:
        gates.require_known([recipe("waive: driver, wheel")])

    assert refused.value.help == "did you mean 'wheels'?"
