"""`init` adopts a repository as it is."""

import configparser

import pytest
import yaml

from support.project import INI

JENKINS_INI = "ci/jenkins/docker-images.ini"
STAMP = "20260105-101500-0a1b2c3d"
TVM = {
    JENKINS_INI: f"""
        # Read by the CI scripts.
        [jenkins]
        ci_tag: {STAMP}
        ci_arm: @REGISTRY@/pack/ci-arm:%(ci_tag)s
        ci_cpu: @REGISTRY@/pack/ci-cpu:%(ci_tag)s
        ci_gpu: @REGISTRY@/pack/ci-gpu:%(ci_tag)s
    """,
    "ci/scripts/fallback.py": 'STAGING = "@REGISTRY@/packstaging"\n',
    "docker/Dockerfile.ci_arm": "FROM @BASE@\nCOPY install/core.sh /install/\n",
    "docker/Dockerfile.ci_cpu": "FROM @BASE@\nCOPY install/core.sh /install/\n",
    "docker/Dockerfile.ci_gpu": "FROM @BASE@\nCOPY install/core.sh install/cuda.sh /install/\n",
    "docker/Dockerfile.demo_android": "FROM @BASE@\n",
    "docker/install/core.sh": "echo core\n",
    "docker/install/cuda.sh": "echo cuda\n",
}
REPOSITORIES = "--staging", "localhost:5000/staging/{name}", "--production", "localhost:5000/{dashed}"


def parsed(text):
    parser = configparser.ConfigParser()
    parser.read_string(text)
    return {title: dict(parser[title]) for title in parser.sections()}


def test_a_repository_laid_out_as_tvms_reaches_a_plan_in_two_commands(project, push):
    for name, platform in {"arm": "linux/arm64", "cpu": "linux/amd64", "gpu": "linux/amd64"}.items():
        push(f"pack/ci-{name}:{STAMP}", platform=platform)
    project.commit(TVM)
    before = project.read(JENKINS_INI)

    said = project.pinbot("init").out
    images = project.pinbot("plan", "--json").images

    assert {name: (image["action"], image["platforms"]) for name, image in images.items()} == {
        "ci_arm": ("build", ["linux/arm64"]),
        "ci_cpu": ("build", ["linux/amd64"]),
        "ci_gpu": ("build", ["linux/amd64"]),
    }
    assert images["ci_gpu"]["reasons"] == ["its pinned image has no stored inputs"]
    after = project.read(JENKINS_INI)
    assert after.startswith(before) and project.git("status", "--porcelain") == f" M {JENKINS_INI}"
    assert parsed(after) == parsed(before) | {
        "pinbot": {"staging": f"{project.registry}/packstaging/{{name}}"},
        **{f"image {name}": {"dockerfile": f"docker/Dockerfile.{name}"} for name in images},
    }
    assert "skipped docker/Dockerfile.demo_android" in said

    # From then on, a script reaches only the images that copy it, and the variable is all that moves.
    project.commit()
    project.pinbot("bump")
    assert project.git("diff", "--numstat", "main", "pinbot/bump") == f"1\t1\t{JENKINS_INI}"
    project.merge()
    project.commit({"docker/install/cuda.sh": "echo a newer cuda\n"})
    actions = {name: image["action"] for name, image in project.pinbot("plan", "--json").images.items()}
    assert actions == {"ci_arm": "retag", "ci_cpu": "retag", "ci_gpu": "build"}


def test_writes_no_name_that_is_not_utf_8(project):
    project.write(dict.fromkeys(["caf\udce9/Dockerfile", "cpu/Dockerfile"], "FROM scratch\n"))

    assert "cannot name a repository" in project.pinbot("init", "--staging", "caf\udce9", code=2).err
    assert r"skipped caf\xe9/Dockerfile" in project.pinbot("init", *REPOSITORIES).out
    assert parsed(project.read())["pins"] == {"cpu": ""}


def test_keeps_every_byte_and_follows_the_line_ends(project):
    before = b"\xef\xbb\xbf; ours\r\n[Images]\r\n  CI_GPU = localhost:5000/pack/ci-gpu:1  # for now"
    project.write({INI: before, "images/gpu/Dockerfile": "FROM scratch\n"})

    project.pinbot("init")

    assert (project.root / INI).read_bytes() == before + (
        b"\r\n\r\n[pinbot]\r\nstaging: localhost:5000/pack/{dashed}-staging\r\n"
        b"\r\n[image ci_gpu]\r\ndockerfile: images/gpu/Dockerfile\r\n"
    )


@pytest.mark.parametrize("astray", ["packstaging/c_x", "pack/a-x"])
def test_a_pin_in_staging_or_in_anothers_repository_gets_its_own(project, astray):
    pins = f"a_x: localhost:1/pack/a-x:1\nb_x: localhost:1/pack/b-x:1\nc_x: localhost:1/{astray}:1\n"
    project.write(dict.fromkeys(["Dockerfile.a_x", "Dockerfile.c_x"], "FROM scratch\n"))
    project.commit({INI: f"[pins]\n{pins}", "run.sh": "localhost:1/pack/a-x:1"})

    said = project.pinbot("init").out

    assert parsed(project.read())["image c_x"]["production"] == "localhost:1/pack/c-x"
    assert "run.sh may hold copies of pins" in said


def test_writes_the_workflow_but_never_over_one(project):
    project.commit({"images/cpu/Dockerfile": "FROM scratch\n"})
    path = ".github/workflows/bump.yml"

    project.pinbot("init", *REPOSITORIES, "--workflow", "--action", "acme/pinbot@v1")

    workflow = yaml.safe_load(project.read(path))
    assert workflow[True]["push"] == {"branches": ["main"], "paths": [INI, "images/cpu/**"]}  # YAML reads `on` as true
    assert "acme/pinbot/actions/bump@v1" in [step.get("uses") for step in workflow["jobs"]["plan"]["steps"]]
    edited = project.read(path).replace("images/cpu", "images/gpu")
    project.write({path: edited})
    assert "is left as it is" in project.pinbot("init", "--workflow").out and project.read(path) == edited
    assert "it lacks the path images/cpu/**" in project.pinbot("doctor", code=None).out


def test_an_empty_pin_that_is_added_later_goes_beside_the_others(project):
    project.commit(TVM)
    project.pinbot("init")
    project.write({JENKINS_INI: project.read(JENKINS_INI).replace("ci_arm:", "demo_android:\nci_arm:")})

    project.pinbot("init")

    assert parsed(project.read(JENKINS_INI))["image demo_android"]["production"].endswith("/pack/demo-android")
    assert project.pinbot("plan", "demo_android", "--json").json["changed"]


def test_try_follows_init_with_no_commit_and_no_registry(project, closed_port):
    project.write(
        {
            "docker/Dockerfile.cpu": "ARG BASE=notset\nFROM ${BASE}\nCOPY . /src\n",
            "versions.yaml": "BASE: @BASE@\n",
            "ci/tags.yml": f"{closed_port}/acme/cpu: 1.0\n",
        }
    )

    project.pinbot("init")
    project.pinbot("try")

    assert project.base in project.pinbot("run", "cpu", "--local", "--", "cat", "/src/versions.yaml").out


def test_a_base_that_an_argument_names_is_mended_with_args(project):
    dockerfile = "ARG CUDA=notset\nARG OTHER\nARG BASE=@REGISTRY@/cuda:${CUDA}-devel\nFROM ${BASE}\n"
    project.commit({"gpu.Dockerfile": dockerfile})

    assert "nothing gives CUDA, OTHER a value" in project.pinbot("init", *REPOSITORIES).out
    assert "set CUDA, BASE under the recipe's 'args'" in project.pinbot("plan", code=1).err
