"""Which images a change reaches, and how `plan` says so. tests/unit/test_planning.py has the tables of cases."""

import shutil
import time

import pytest

from support import images
from support.project import INI

RECIPES = """
    [image ci_cpu]
    dockerfile: images/cpu/Dockerfile
    context: images
    args: PYTHON=3.12

    [image ci_lint]
    dockerfile: images/lint/Dockerfile
    context: images
"""
FILES = {
    "images/cpu/Dockerfile": "FROM @REGISTRY@/base:1\nARG PYTHON\nCOPY install/compilers.sh install/common.sh /\n",
    "images/lint/Dockerfile": "FROM @BASE@\nCOPY install/common.sh /\n",
    "images/install/compilers.sh": "echo compilers\n",
    "images/install/common.sh": "echo common\n",
    "images/install/unused.sh": "echo unused\n",
}


def push_base(project, content):
    images.push_image(project.host, f"{project.namespace}/base", "1", busybox=True, files={"release": content})


def stale(project, *args, **options):
    planned = project.pinbot("plan", "--json", *args, **options).images
    return {name: "; ".join(image["reasons"]) for name, image in planned.items() if image["action"] != "current"}


@pytest.fixture
def up_to_date(project):
    push_base(project, b"first")
    project.configure(RECIPES, FILES, pins="ci_cpu:\nci_lint:")
    project.pinbot("bump")
    project.merge()


def test_names_the_input_that_changed_for_just_the_images_that_it_reaches(project, up_to_date, tmp_path):
    common = "images/install/common.sh changed"
    project.commit({"images/install/unused.sh": "", "README.md": ""})
    # Nor do times count, or the place of the checkout.
    shutil.copytree(project.root, tmp_path / "elsewhere", copy_function=shutil.copy)
    assert stale(project, cwd=tmp_path / "elsewhere/images") == {}

    push_base(project, b"second")
    base = f"base image {project.registry}/base:1 changed"
    assert stale(project) == {"ci_cpu": base}

    project.commit({"images/install/common.sh": "", INI: project.read().replace("3.12", "3.13")})
    assert stale(project) == {
        "ci_cpu": f"argument PYTHON changed from '3.12' to '3.13'; {base}; {common}",
        "ci_lint": common,
    }


def test_rebuilds_only_what_is_committed_and_stale(project, up_to_date):
    before = project.pins()
    project.write({"notes.txt": "not an input"})
    assert "Nothing to do" in project.pinbot("bump").out

    project.write({"images/install/compilers.sh": "echo newer compilers\n"})
    assert stale(project) == {"ci_cpu": "images/install/compilers.sh changed"}
    for command in ("build", "bump"):
        assert "not committed: images/install/compilers.sh" in project.pinbot(command, code=2).err

    project.commit()
    result = project.pinbot("bump")

    assert "build ci_lint" not in result.err
    assert project.proposed["ci_lint"] == before["ci_lint"] and project.proposed["ci_cpu"] != before["ci_cpu"]
    assert "images/install/compilers.sh changed" in result.out


def test_a_pinned_image_that_is_gone_comes_back_from_staging_and_a_deleted_base_is_an_error(project, up_to_date):
    images.delete(project.pins()["ci_lint"])
    assert stale(project) == {"ci_lint": "its pinned image is gone"}
    assert "build ci_lint" not in project.pinbot("bump").err
    assert images.digest_of(project.proposed["ci_lint"])

    images.delete(f"{project.registry}/base:1")
    result = project.pinbot("bump", code=1, env=project.without_engine())

    assert f"its base image {project.registry}/base:1 does not exist" in result.err
    assert "images/cpu/Dockerfile:1" in result.err


def test_a_pin_from_before_pinbot_is_stale_and_keeps_its_form(project):
    images.push_image(project.host, f"{project.namespace}/ci-cpu", "by-hand", busybox=True)
    project.with_images("ci_cpu")
    project.pinbot("set", "ci_cpu", f"{project.registry}/ci-cpu:by-hand")
    project.commit()
    assert stale(project) == {"ci_cpu": "its pinned image has no stored inputs"}

    project.pinbot("bump")

    assert "@" not in project.proposed["ci_cpu"] and "by-hand" not in project.proposed["ci_cpu"]


def test_a_held_image_is_left_alone(project):
    project.with_images("ci_cpu", recipe="hold: waiting for LLVM 22")

    result = project.pinbot("bump", "--force", env=project.without_engine())

    assert "waiting for LLVM 22" in result.out and "Nothing to do" in result.out


def test_an_image_that_copies_its_own_pin_comes_to_rest(project):
    files = {"Dockerfile": "FROM @BASE@\nCOPY . /repository\n", "Jenkinsfile": "none yet\n"}
    project.configure("[image ci_cpu]\ndockerfile: Dockerfile", files, settings="copies: Jenkinsfile", pins="ci_cpu:")
    project.pinbot("bump")
    project.merge()
    project.commit({"Jenkinsfile": f"image '{project.pins()['ci_cpu']}'\n"})
    project.pinbot("bump")
    project.merge()

    assert project.pins()["ci_cpu"] in project.read("Jenkinsfile")
    assert stale(project) == {}


def test_a_change_keeps_the_layers_before_it_and_force_and_max_age_do_not(project):
    def bump(*args):
        """Return what a RUN step wrote, which it would never write again."""
        project.pinbot("bump", *args)
        project.merge()
        return project.docker("run", "--rm", "--network=none", project.pins()["ci_cpu"], "cat", "/made")

    dockerfile = "FROM @BASE@\nRUN cat /proc/sys/kernel/random/uuid >/made # @REGISTRY@\nCOPY version /\n"
    project.with_images("ci_cpu", recipe="network: none\nmax_age: 30d", files={"images/ci_cpu/Dockerfile": dockerfile})
    first = bump()
    assert stale(project) == {}
    project.change("ci_cpu", 2)
    assert bump() == first
    forced = bump("--force")
    assert forced != first

    project.commit({INI: project.read().replace("max_age: 30d", "max_age: 1s")})
    time.sleep(2)

    assert "older than max_age" in stale(project)["ci_cpu"]
    assert bump() not in (first, forced)
