"""Checks that need a GPU, and evidence that adds up over machines. The engine here has no GPU to give."""

import copy

from validation.candidates import NEW, Case, Image, evidence, junit, prepare, prepare_checks, take
from validation.relay import EngineRelay

from support import images
from support.project import INI

NVIDIA = b'"DeviceRequests": [{"Driver": "", "Count": -1, "DeviceIDs": [], "Capabilities": [["gpu"]]'
AMD = b'"Devices": [{"PathOnHost": "/dev/kfd"', b'{"PathOnHost": "/dev/dri"'


def clone(project, name):
    """Another machine's checkout. It shares only the registry."""
    other = copy.copy(project)
    other.root = project.root.with_name(name)
    project.git("clone", "--quiet", ".", str(other.root))
    return other


def ran(result):
    return [line.split(": ")[1] for line in result.err.splitlines() if line.endswith(": started")]


def test_a_check_that_needs_a_gpu_has_not_run_without_one(project):
    prepare_checks(project, {"kernel": "run: true\ngpu: yes", "unit": "run: true"})

    validated = take(project, "validate")
    bumped = take(project, "bump", code=1)

    assert "check kernel on linux/amd64 did not run: it needs a GPU, and this machine has none" in validated.err
    assert "ci cannot be promoted yet" in validated.err and validated.images["ci"]["result"] == "incomplete"
    assert [evidence(validated)[name]["result"] for name in ("kernel", "unit")] == ["not run", "passed"]
    assert "there is no evidence for check kernel on linux/amd64 (it needs a GPU" in bumped.err
    assert "on a machine that can; evidence from several adds up" in bumped.err
    assert images.tags_of(project.host, f"{project.namespace}/ci") == []
    assert project.containers() == []


def test_an_optional_one_does_not_block_and_is_the_first_thing_said(project):
    prepare_checks(project, {"kernel": "run: false\ngpu: optional"})

    body = take(project, "bump").json["pull_request"]["body"]

    verdict, _, note = body.splitlines()[:3]
    assert verdict == "**1 check passed, 1 did not run.**"
    assert note == "- **Not run**: check `kernel`: it needs a GPU, and this machine has none for it"


def test_each_image_asks_for_its_vendors_devices(project):
    cases = {
        "cuda": Case("checks: kernel", Image(env={"NVIDIA_VISIBLE_DEVICES": "all"})),
        "rocm": Case("checks: kernel", Image(env={"ROCM_PATH": "/opt/rocm"})),
        "either": Case("checks: kernel"),
        "emulated": Case("checks: kernel", Image(platforms=("linux/arm64",))),
        "cpu": Case("checks: unit", Image(env={"NVIDIA_VISIBLE_DEVICES": "all"})),
    }
    prepare(project, cases, "[check kernel]\nrun: true\ngpu: yes\n[check unit]\nrun: true")

    def asked(name):
        with EngineRelay() as relay:
            take(project, "validate", name, env=relay.env)
        return NVIDIA in relay.sent, all(device in relay.sent for device in AMD)

    assert {name: asked(name) for name in cases} == {
        "cuda": (True, False),
        "rocm": (False, True),
        "either": (True, True),
        "emulated": (False, False),
        "cpu": (False, False),
    }


def test_an_engine_that_ignores_the_request_has_given_no_gpu(project):
    prepare_checks(project, {"kernel": "run: true\ngpu: yes"}, Image(env={"CUDA_VERSION": "12.4"}))

    with EngineRelay(lambda piece: piece.replace(b'"DeviceRequests"', b'"UnknownSetting"')) as relay:
        result = take(project, "validate", env=relay.env)

    assert NVIDIA in relay.sent
    assert evidence(result)["kernel"]["result"] == "not run"


def test_an_engine_that_fails_in_a_check_leaves_no_verdict(project):
    prepare_checks(project, {"unit": f"run: echo '{junit(a='passed')}' >$PINBOT_OUT/a.xml\nresults: junit"})

    with EngineRelay(lambda piece: None if b"archive?path=%2Fpinbot%2Fout" in piece else piece) as relay:
        result = take(project, "validate", code=3, env=relay.env)

    assert "the Docker engine could not read files from a container" in result.err
    assert "there is no evidence for check unit" in take(project, "promote", code=1).err
    assert project.containers() == []


def test_evidence_from_several_machines_adds_up(project):
    checks = {"unit": "run: true", "big": "run: true\nrunner: large"}
    prepare_checks(project, checks, Image(platforms=("linux/amd64", "linux/arm64")), settings="[runner large]")
    arm, large = clone(project, "arm"), clone(project, "large")

    here = take(project, "validate", "--platform", "linux/amd64", "--runner", "default")
    there = take(arm, "validate", "--platform", "linux/arm64")
    refused = take(project, "promote", code=1)
    last = take(large, "validate", "--runner", "large")
    body = take(project, "bump", env=project.without_engine()).json["pull_request"]["body"]

    assert ran(here) == ["built-in gates on linux/amd64", "check unit on linux/amd64"]
    assert ran(there) == [f"{check} on linux/arm64" for check in ("built-in gates", "check unit", "check big")]
    assert "there is no evidence for check big on linux/amd64\n" in refused.err
    assert ran(last) == ["check big on linux/amd64"]
    assert "| big | linux/amd64 | passed (native) |" in body and "| big | linux/arm64 | passed (emulated) |" in body


def test_evidence_holds_only_for_what_it_covered(project):
    checks = {"plain": "run: true", "compared": "run: echo 1\nmetric.time: (\\d+)\nlimit.time: <= 2x"}
    prepare_checks(project, checks, pinned=Image())
    take(project, "validate")

    def lacking():
        said = take(project, "promote", code=1).err.partition("there is no evidence for ")[2].splitlines()[0]
        project.git("reset", "--quiet", "--hard", commit)
        return said.replace(" on linux/amd64", "")

    commit = project.git("rev-parse", "HEAD")
    project.commit({"tests/new.sh": ""})
    assert lacking() == "check plain, check compared"
    project.commit({INI: project.read().replace("run: true", "run: test 1")})
    assert "check plain" in lacking()
    other = Image({"other": ""}).push(project.host, f"{project.namespace}/ci", "other")
    project.pinbot("set", "ci", f"{project.registry}/ci@{other['digest']}")
    project.commit()
    assert lacking() == "built-in gates, check compared"
    assert ran(take(project, "validate", env=project.without_engine())) == []
    Image({"pushed": "again"}).push(project.host, f"{project.namespace}/staging/ci", NEW)
    assert lacking() == "built-in gates, check plain, check compared"


def test_a_failure_is_tried_again_and_a_pass_is_not(project):
    prepare_checks(project, {"unit": "run: true", "mirror": "run: test $MIRROR = up\nenv: MIRROR=${MIRROR}"})

    take(project, "validate", code=1, env={"MIRROR": "down"})
    result = take(project, "validate", env={"MIRROR": "up"})

    assert ran(result) == ["check mirror on linux/amd64"]
    assert "check unit on linux/amd64: passed (native), earlier" in result.err


def test_a_misspelt_runner_is_an_error(project):
    prepare_checks(project, {"unit": "run: true"}, settings="[runner large]")

    assert "did you mean 'large'?" in take(project, "validate", "--runner", "larg", code=2).err
