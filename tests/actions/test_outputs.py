"""What commands write for GitHub Actions."""

import base64
import gzip
import json
import re
import subprocess
import sys

import pytest

from support import images
from support.project import INI


@pytest.fixture
def step(project, tmp_path):
    """Runs a command as a step. The result also has its `outputs` and `summary`."""

    def step(*args, **options):
        files = {"GITHUB_OUTPUT": tmp_path / "outputs", "GITHUB_STEP_SUMMARY": tmp_path / "summary"}
        for file in files.values():
            file.write_text("")
        env = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": project.root, **files}
        result = project.pinbot(*args, env=env, **options)
        written = re.findall(r"^([\w-]+)<<(\w+)\n(.*?)\n\2$", files["GITHUB_OUTPUT"].read_text(), re.M | re.S)
        result.outputs = {name: value for name, _, value in written}
        result.summary = files["GITHUB_STEP_SUMMARY"].read_text()
        return result

    return step


def jobs(step):
    return json.loads(step("plan").outputs["matrix"])


def test_pins(project, step):
    project.configure("", pins="ci_cpu: @BASE@")

    assert step("get", "ci_cpu").outputs["ref"] == project.base
    assert json.loads(step("list").outputs["pins"]) == {"ci_cpu": project.base}


def test_the_bases_are_those_that_exist_and_a_refused_dispatch_says_what_the_token_lacks(project, github, step):
    head = project.configure("", settings="base: main, gone, release/*")
    for branch in ("release/1.0", "release/1.0-fixes/typo", "feature"):
        github.git("branch", branch, head)
    project.git("switch", "--quiet", "--create", "feature")
    github.permissions.remove("actions")

    result = step("bases", "--json", "--dispatch", "bump.yml", code=3)

    assert result.json == ["main", "release/1.0"] and "the base branch gone does not exist" in result.err
    assert result.outputs == {"on-base": "false", "other-bases": "true"}
    assert "cannot start bump.yml on release/1.0" in result.err and "'actions: write'" in result.err


def test_a_bump_tells_whether_anything_changed_and_where(project, github, step):
    project.with_images("ci_cpu")

    first, second = step("bump"), step("bump")

    url = github.pulls[0].html_url
    assert first.outputs == {"changed": "true", "pull-request-url": url}
    assert second.outputs == {"changed": "false", "pull-request-url": url}
    assert f"({url})" in first.summary and "::group::build ci_cpu (linux/amd64)" in first.err
    assert jobs(step) == {}


def test_a_failure_is_in_the_summary_and_on_the_pins_line_and_its_text_stays_text(project, step):
    check = "[check loud]\nrun: echo '::add-mask::x' && echo '  ::stop-commands::x' && echo '##[error]x' && exit 7"
    project.with_images("ci_cpu", recipe="checks: loud", more=check)

    result = step("bump", code=1)

    assert "1 of 1 images failed" in result.summary and "it exited with 7" in result.summary
    assert f"::error file={INI},line=2::ci_cpu: " in result.err and "add-mask" in result.err
    commands = re.findall(r"^\s*::([\w-]+)", result.out + result.err, re.M)
    assert set(commands) == {"group", "endgroup", "error"} and "##[" not in result.out + result.err


def test_a_wrong_ini_is_annotated_and_in_the_summary(project, step):
    project.commit({INI: "[image ci_cpu]\nplatform: linux/arm64\n"})

    result = step("plan", code=2)

    assert f"::error file={INI},line=2::" in result.err and "did you mean 'platforms'?" in result.summary


def test_each_platform_and_check_goes_to_its_runner(project, step):
    runners = """
        [runner graviton]
        labels: self-hosted, arm64
        platform: linux/arm64

        [runner gpu]
        labels: self-hosted, gpu
        platform: linux/amd64

        [check kernel]
        run: true
        runner: gpu
    """
    recipe = "platforms: linux/amd64, linux/arm64\nrunner: graviton\nchecks: kernel"
    project.with_images("ci_gpu", recipe=recipe, more=runners)

    found = [(wave, job["platform"], job["runs-on"]) for wave, each in jobs(step).items() for job in each]

    assert sorted(found) == [
        ("checks", "linux/amd64", ["self-hosted", "gpu"]),
        ("wave-1", "linux/amd64", ["ubuntu-24.04"]),
        ("wave-1", "linux/arm64", ["self-hosted", "arm64"]),
    ]


def test_a_hosted_runner_is_told_to_emulate_only_what_it_cannot_run(project, step):
    recipe = "[image ci]\ndockerfile: Dockerfile\nplatforms: linux/amd64, linux/arm/v7, linux/s390x"
    project.configure(recipe, {"Dockerfile": "FROM scratch\n"})

    assert [job["platform"] for job in jobs(step)["wave-1"] if job.get("emulated")] == ["linux/s390x"]


def test_the_packed_plan_holds_no_secret_and_the_next_job_puts_it_back(project, step):
    def build(**env):
        env |= {"PINBOT_INPUT_COMMAND": "build", "PINBOT_INPUT_PLAN": packed, "GITHUB_ACTIONS": "true"}
        action = [sys.executable, "-m", "pinbot.action"]
        return subprocess.run(action, cwd=project.root, env=project.env | env, capture_output=True, text=True)

    mirror = 'mirror.internal/"of-acme"'
    files = {
        ".github/workflows/bump.yml": "env:\n  STAGE: ${{ secrets.STAGE }}\n",
        "images/ci/Dockerfile": "FROM scratch AS stage-of-acme\nARG M\nLABEL mirror=$M\nCOPY version /\n",
    }
    project.with_images("ci", recipe="args: M=${MIRROR:-none}\ntarget: ${STAGE:-}", files=files)
    project.env |= {"MIRROR": mirror, "STAGE": "stage-of-acme"}
    packed = step("plan").outputs["plan"]

    assert b"of-acme" not in gzip.decompress(base64.b64decode(packed))
    assert "made with the secret $STAGE, which this job lacks" in build(STAGE="").stderr
    assert "${MIRROR} is not what the plan was made with" in build(MIRROR="").stderr
    assert build().returncode == 0
    assert step("plan", "--json").images["ci"]["to_build"] == []


def test_more_than_256_jobs_are_grouped(project, step):
    values = ", ".join(map(str, range(150)))
    recipe = f"[image ci_{{n}}]\ndockerfile: Dockerfile\nmatrix.n: {values}\nplatforms: linux/amd64, linux/arm64"
    project.configure(recipe, {"Dockerfile": "FROM @BASE@\n"})

    planned = step("plan").outputs

    wave = json.loads(planned["matrix"])["wave-1"]
    work = [(name, job["platform"]) for job in wave for name in job["images"].split()]
    assert len(wave) <= 254 and len(work) == len(set(work)) == 300
    assert len(planned["plan"]) < 128_000  # what an environment variable holds


def test_a_chain_longer_than_the_workflows_waves_is_refused(project, step):
    recipes = "[image ci_0]\ndockerfile: Dockerfile\nargs: BASE=@BASE@\n"
    recipes += "".join(f"[image ci_{n + 1}]\ndockerfile: Dockerfile\nargs: BASE={{image:ci_{n}}}\n" for n in range(4))
    project.configure(recipes, {"Dockerfile": "ARG BASE\nFROM $BASE\n"})

    assert "ci_4 ends a chain of more than 4 images" in step("plan", code=2).err
    assert len(json.loads(step("plan", "ci_3").outputs["matrix"])) == 4


def test_a_job_asks_for_much_disk_unless_the_images_size_is_known(project, step):
    def needs():
        return {job["images"]: job["disk"] for job in jobs(step)["wave-1"]}

    project.with_images("ci_cpu")
    assert needs() == {"ci_cpu": 100}
    project.pinbot("bump")
    project.merge()

    project.change("ci_cpu", 2)
    assert needs() == {"ci_cpu": 5} and step("try", "--dry-run").outputs["disk"] == "5"

    images.push_image(project.host, f"{project.namespace}/devel", "1", busybox=True)
    project.commit({"images/ci_cpu/Dockerfile": "FROM @REGISTRY@/devel:1\n"})
    assert needs() == {"ci_cpu": 100}

    project.commit({INI: f"{project.read()}max_size: 3GB\n"})
    assert needs() == {"ci_cpu": 28}
