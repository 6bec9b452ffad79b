"""Checks that need a GPU, and evidence that adds up over machines. The engine here has no GPU to give."""

import copy
import hashlib

from validation.candidates import NEW, Case, Image, evidence, junit, prepare, prepare_checks, take
from validation.relay import EngineRelay
from validation.software import apks, tool

from support import images, tools
from support.project import INI

NVIDIA = b'"DeviceRequests":[{"Driver":"","Count":-1,"DeviceIDs":null,"Capabilities":[["gpu"]]'
AMD = b'"Devices":[{"PathOnHost":"/dev/kfd"', b'{"PathOnHost":"/dev/dri"'


def clone(project, name):
    """Another machine's checkout. It shares only the registry and the receipts."""
    project.env["PINBOT_RECEIPTS"] = str(project.root / ".git/pinbot/receipts")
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
    assert verdict == "**0 checks passed, 1 did not run.**"
    assert note == "- **Not run**: check `kernel`: it needs a GPU, and this machine has none for it"


def test_an_optional_one_blocks_once_it_has_failed_on_any_machine(project):
    prepare_checks(project, {"kernel": "run: test $DEVICE = 0\ngpu: optional\nenv: DEVICE=${DEVICE:-none}"})

    def with_a_gpu(piece):  # /dev/null passes for one
        return piece.replace(b'"DeviceRequests"', b'"UnknownSetting"').replace(b"/dev/nv*", b"/dev/nu*")

    with EngineRelay(with_a_gpu) as relay:
        take(project, "validate", code=1, env=relay.env | {"DEVICE": "1"})
        refused = take(project, "bump", code=1)
        passed = take(project, "validate", env=relay.env | {"DEVICE": "0"})

    assert "check kernel on linux/amd64 failed" in refused.err
    assert "check kernel on linux/amd64: passed (NVIDIA GPU)" in passed.err
    assert evidence(take(project, "promote"))["kernel"]["result"] == "not run"  # not with these variables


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


def test_a_failure_is_tried_again_and_a_pass_only_with_other_values(project):
    checks = {"unit": "run: true", "close": "run: echo 0.5\nmetric.e: (.+)\nlimit.e: <= ${TOLERANCE:-1e-4}"}
    prepare_checks(project, checks)

    take(project, "validate", env={"TOLERANCE": "1"})
    take(project, "validate", code=1)
    again = take(project, "bump", code=1)

    assert ran(again) == ["check close on linux/amd64"]
    assert "check unit on linux/amd64: passed (native), earlier" in again.err


def test_a_checkout_that_lacks_a_submodule_has_not_run_the_check(project, tmp_path):
    library = copy.copy(project)
    library.root = tmp_path / "library"
    project.git("clone", "--quiet", ".", str(library.root))
    library.git("config", "user.name", "A maintainer")
    library.git("config", "user.email", "maintainer@example.com")
    library.commit({"broken": ""})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "vendor")
    prepare_checks(project, {"unit": "run: test ! -e vendor/broken", "other": "run: true\nsubmodules: no"})
    bare = clone(project, "bare")

    partial = take(bare, "bump", code=1)
    whole = take(project, "validate", code=1)

    assert [evidence(partial)[name]["result"] for name in ("unit", "other")] == ["not run", "passed"]
    assert "did not run: the checkout lacks vendor; run 'git submodule update --init --recursive'" in partial.err
    assert ran(whole) == ["check unit on linux/amd64"]
    for checkout in (project, bare):
        assert "check unit on linux/amd64 failed" in take(checkout, "promote", code=1).err


def test_nor_has_one_that_lacks_the_content_of_an_lfs_file(project):
    content = b"weights"
    name = hashlib.sha256(content).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize {len(content)}\n"
    files = {".gitattributes": "model filter=lfs\n", "model": pointer}
    prepare_checks(
        project, {"unit": "run: grep weights model", "own": "run: grep oid model\nsubmodules: no"}, files=files
    )

    on_pointer = take(project, "validate")
    project.env["PATH"] = tools.path("git-lfs")
    project.write({f".git/lfs/objects/{name[:2]}/{name[2:4]}/{name}": content})

    assert [evidence(on_pointer)[name]["result"] for name in ("unit", "own")] == ["not run", "passed"]
    assert "did not run: the checkout lacks model; run 'git lfs pull'" in on_pointer.err
    assert evidence(take(project, "bump"))["unit"]["result"] == "passed"


def test_a_failed_check_names_what_changed_wherever_the_gates_ran(project):
    def image(gcc, zlib):
        return Image(tool("gcc", f"gcc {gcc}") | apks({"zlib": zlib, "same": "1"}))

    checks = {"unit": "run: gcc | grep 12.2\nrunner: large"}
    prepare_checks(project, checks, image("14.2.0", "1.3"), image("12.2.0", "1.2"), settings="[runner large]")

    before_gates = take(project, "validate", "--runner", "large", code=1)
    take(clone(project, "other"), "validate", "--runner", "default")
    after_gates = take(project, "validate", "--runner", "large", code=1)
    refused = take(project, "promote", code=1, env=project.without_engine())

    for result in (before_gates, after_gates, refused):
        first_line = result.images["ci"]["error"]["message"].splitlines()[0]
        assert first_line.endswith("; changed since the pinned image: gcc 12.2.0 → 14.2.0, zlib 1.2 → 1.3")


def test_a_misspelt_runner_is_an_error(project):
    prepare_checks(project, {"unit": "run: true"}, settings="[runner large]")

    assert "did you mean 'large'?" in take(project, "validate", "--runner", "larg", code=2).err
