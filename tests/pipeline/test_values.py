"""Values from data files, keys that vary by platform, and many images, through the real command."""

import pytest
from validation.candidates import Case, Image, prepare, take

from support import images

RECIPES = """
    [image ci_{tool}]
    dockerfile: Dockerfile
    matrix.tool: {file:versions.yaml#keys(tools)}
    args: VERSION={file:versions.yaml#tools.{tool}}
"""
DOCKERFILE = "FROM @BASE@\nARG VERSION\nENV VERSION=$VERSION\n"


def versions(gh="2.9", yq="4.0", comment=""):
    return {"versions.yaml": f"# {comment}\ntools:\n  gh: {gh}\n  yq: {yq}\n"}


def to_build(project, *flags):
    planned = project.pinbot("plan", "--json", *flags).images
    return {name: image["reasons"] for name, image in planned.items() if image["action"] == "build"}


def built_with(pin):
    return next(each for each in images.config_of(pin)["config"]["Env"] if each.startswith("VERSION="))


def test_editing_a_value_rebuilds_the_images_that_use_it(project):
    project.configure(RECIPES, {"Dockerfile": DOCKERFILE, **versions()})
    project.pinbot("bump")
    project.merge()
    before = project.pins()

    project.write(versions(gh="2.10", comment="only the values count"))
    reasons = {"ci_gh": ["argument VERSION changed from '2.9' to '2.10' (versions.yaml#tools.gh)"]}
    assert to_build(project, "--changed") == reasons
    assert "commit these before building: versions.yaml" in project.pinbot("plan").err
    assert "not committed: versions.yaml" in project.pinbot("bump", code=2).err

    project.commit()
    assert project.pinbot("bump", "--json").images["ci_gh"]["reasons"] == reasons["ci_gh"]
    assert built_with(project.proposed["ci_gh"]) == "VERSION=2.10"
    assert project.proposed["ci_yq"] == before["ci_yq"]

    # A person's commit on the bot's branch counts, though the work tree does not have it.
    project.git("switch", "--quiet", "pinbot/bump")
    project.commit(versions(gh="2.10", yq="4.1", comment="only the values count"))
    project.git("switch", "--quiet", "main")
    assert to_build(project) == {"ci_yq": ["argument VERSION changed from '4.0' to '4.1' (versions.yaml#tools.yq)"]}


def test_a_pin_without_stored_inputs_is_compared_with_the_values_of_its_time(project, registry):
    for tool in ("gh", "yq"):
        images.push_image(registry, f"{project.namespace}/ci-{tool}", "1")
    pins = "ci_gh: @REGISTRY@/ci-gh:1\nci_yq: @REGISTRY@/ci-yq:1"
    moved = project.configure(RECIPES, {"Dockerfile": DOCKERFILE, **versions()}, pins=pins)
    project.commit(versions(yq="5"))

    reason = f"argument VERSION changed from '4.0' to '5' (versions.yaml#tools.yq) since its pin moved in {moved[:9]}"
    assert to_build(project, "--changed") == {"ci_yq": [reason]}


def test_each_platform_needs_its_own_checks_and_architectures(project):
    recipe = "checks: unit\nchecks.linux/arm64: neon\nrunner.linux/arm64: arm\n"
    sections = "[check unit]\nrun: true\n[check neon]\nrun: test $(uname -m) = aarch64\n[runner arm]\n"
    both = Image(platforms=("linux/amd64", "linux/arm64"))
    archs = Case("cuda_archs.linux/arm64: 8.7\nwaive: cuda_archs", both)
    prepare(project, {"ci": Case(recipe, both), "gpu": archs}, sections)

    def ran(result):
        return [(each["check"], each["platform"]) for each in result.images["ci"]["checks"]]

    first = take(project, "validate", "--runner", "default")
    assert ran(first) == [("built-in gates", "linux/amd64"), ("unit", "linux/amd64")]
    (warning,) = [line for line in first.err.splitlines() if "sm_87" in line]
    assert warning.startswith("warning: gpu: built-in gates on linux/arm64")
    gaps = take(project, "promote", "ci", code=1).err
    assert "check neon on linux/arm64" in gaps and "amd64" not in gaps
    assert ("neon", "linux/arm64") in ran(take(project, "validate", "ci", "--runner", "arm"))
    take(project, "promote", "ci")


@pytest.fixture
def many(project):
    recipe = """
        [image ci_{cu}_{number}]
        dockerfile: Dockerfile
        platforms: linux/amd64
        cuda: 13.0, 19.0
        matrix.number: {file:matrix.json}
        cuda_archs.cu130: sm_70
    """
    project.configure(recipe, {"Dockerfile": DOCKERFILE, "matrix.json": str(list(range(16)))})
    return project


def test_many_images_fit_a_screen_and_each_trouble_is_told_once(many, tmp_path):
    summary = tmp_path / "summary.md"

    plan = many.pinbot("plan", code=1, env={"GITHUB_STEP_SUMMARY": str(summary)})

    _, refused, to_build = (" ".join(line.split()) for line in plan.out.splitlines())
    assert refused.startswith("ci_cu130_* (16) refused - CUDA 13.0 cannot compile for sm_70")
    assert to_build == "ci_cu190_* (16) build linux/amd64 it has no pin yet"
    assert [line.partition(":")[0] for line in plan.err.splitlines()] == ["warning", "error", "help"]
    assert plan.err.count(" and 13 more: ") == 2
    assert summary.read_text().count("it has no pin yet") == 1 + 16
    assert len(many.pinbot("plan", "--json", code=1).images) == 32
    assert len(many.pinbot("status").out.splitlines()) == 3
    assert many.pinbot("check", code=1).out.count("cannot compile for sm_70") == 1


def test_an_image_that_is_not_built_or_compared_is_told_once(project, closed_port):
    names = ("a", "b", "c", "d")
    recipe = "[image {x}]\ndockerfile: Dockerfile\nmatrix.x: a, b, c, d"
    project.configure(recipe, {"Dockerfile": DOCKERFILE})

    (unbuilt,) = project.pinbot("list", "--candidate", "--or-pin").err.splitlines()
    assert "a, b, c and 1 more: it is not built for this tree" in unbuilt

    project.configure(recipe, pins="\n".join(f"{name}: {closed_port}/acme/{name}:1{name}" for name in names))
    (unread,) = [line for line in project.pinbot("try", "--dry-run", *names).err.splitlines() if "warning" in line]
    assert "a, b, c and 1 more: the pin cannot be read" in unread
