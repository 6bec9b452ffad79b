"""The main job, from a change to a proposal."""

import json

from support import images
from support.project import INI

TVM = """
    # The images that CI runs in.

    [jenkins]
    ci_cpu: @REGISTRY@/tlcpack/ci-cpu:20230308-070109-9d732d0fa
    ci_gpu: @REGISTRY@/tlcpack/ci-gpu:20230308-070109-9d732d0fa
    ci_lint: @REGISTRY@/tlcpack/ci-lint:20221013-060115-61c9742ea

    [pinbot]
    staging: @REGISTRY@/tlcpackstaging/{name}
"""


def test_takes_a_new_image_to_a_pull_request(project, github):
    commit = project.with_images(
        "ci_cpu",
        recipe="platforms: linux/amd64, linux/arm64\nchecks: smoke",
        # By its path: under emulation, busybox's shell cannot start its own applets.
        more='[check smoke]\nrun: test "$(/bin/cat /version)" = 1',
    )

    result = project.pinbot("bump")

    (pull,) = github.pulls
    pin = project.proposed["ci_cpu"]
    tagged, _, digest = pin.partition("@")
    assert tagged.startswith(f"{project.registry}/ci-cpu:") and tagged.endswith(f"-{commit[:9]}")
    assert images.digest_of(tagged) == digest == images.digest_of(tagged.replace("ci-cpu", "staging/ci_cpu"))
    for platform, machine in (("linux/amd64", "x86_64"), ("linux/arm64", "aarch64")):
        ran = project.pinbot(
            "run", "ci_cpu", "--tag", tagged.rpartition(":")[2], "--platform", platform, "--", "uname", "-m"
        )
        assert ran.out == f"{machine}\n"
    assert pull.html_url in result.out
    assert "it has no pin yet" in pull.body
    assert "| smoke | linux/arm64 | passed (emulated) |" in pull.body
    assert project.git("status", "--porcelain") == "" and project.git("rev-parse", "HEAD") == commit
    assert project.containers() == []


def test_sets_the_standard_labels(project, github):
    commit = project.with_images("ci_cpu")
    project.pinbot("bump")

    labels = images.config_of(project.proposed["ci_cpu"])["config"]["Labels"]

    assert labels["org.opencontainers.image.revision"] == commit
    assert labels["org.opencontainers.image.source"] == f"{github.url}/acme/widgets"
    assert f":{labels['org.opencontainers.image.version']}@" in project.proposed["ci_cpu"]
    assert "images/ci_cpu/version" in json.loads(labels["dev.pinbot.inputs"])["files"]


def test_a_second_run_writes_nothing_and_needs_no_engine(project, proxy, github):
    project.with_images("ci_cpu")
    project.pinbot("bump")
    writes = len(proxy.writes), len(github.writes)

    waiting = project.pinbot("bump", "--json", env=project.without_engine())
    project.merge()
    merged = project.pinbot("bump", "--json", env=project.without_engine())

    assert (waiting.json["changed"], waiting.images["ci_cpu"]["result"]) == (False, "proposed")
    assert (merged.json["changed"], merged.images["ci_cpu"]["result"]) == (False, "current")
    assert (len(proxy.writes), len(github.writes)) == writes


def test_without_github_leaves_a_branch_and_prints_the_text(project):
    project.with_images("ci_cpu")

    result = project.pinbot("bump")

    assert "# Bump ci_cpu to " in result.out and "built-in gates" in result.out
    assert project.git("diff", "--name-only", "main", "pinbot/bump") == INI
    assert project.pins() == {"ci_cpu": ""}


def test_takes_an_image_that_something_else_built(project):
    old, new = "20230308-070109-9d732d0fa", "20230318-060139-2ff41c615"
    images.push_image(project.host, f"{project.namespace}/tlcpack/ci-gpu", old, busybox=True)
    staged = images.push_image(
        project.host, f"{project.namespace}/tlcpackstaging/ci_gpu", new, busybox=True, files={"new": b""}
    )
    project.commit({"ci/jenkins/docker-images.ini": TVM})

    project.pinbot("bump", "ci_gpu", "--tag", new)

    before = project.read("ci/jenkins/docker-images.ini")
    after = project.git("show", "pinbot/bump:ci/jenkins/docker-images.ini") + "\n"
    assert after == before.replace(f"ci-gpu:{old}", f"ci-gpu:{new}")
    assert project.git("diff", "--shortstat", "main", "pinbot/bump").split(", ")[0] == " 1 file changed"
    assert images.digest_of(f"{project.registry}/tlcpack/ci-gpu:{new}") == staged["digest"]


def test_a_failed_image_keeps_its_pin_while_the_others_go_on(project):
    broken = "FROM @BASE@\nRUN seq 100 && echo the mirror is $((400 + 4)) && false\n"
    project.with_images("ci_bad", "ci_good", recipe="network: none", files={"images/ci_bad/Dockerfile": broken})

    result = project.pinbot("bump", code=1)

    assert project.proposed["ci_bad"] == "" and project.proposed["ci_good"]
    assert "the mirror is 404" in result.err
    log = result.err.split("the whole log: ")[1].splitlines()[0]
    assert " 50\n" in open(log).read() and " 50\n" not in result.err  # noqa: SIM115


def test_stages_run_one_at_a_time_reach_the_same_result(project):
    project.with_images("ci_cpu")

    assert "staging has no build" in project.pinbot("validate", code=1).err
    project.pinbot("build")
    assert "there is no evidence for built-in gates" in project.pinbot("promote", code=1).err
    assert images.tags_of(project.host, f"{project.namespace}/ci-cpu") == []
    project.pinbot("validate")
    assert "has not been promoted" in project.pinbot("propose", code=1).err
    project.pinbot("promote", env=project.without_engine())
    project.pinbot("propose", env=project.without_engine())

    assert images.digest_of(project.proposed["ci_cpu"])


def test_platform_jobs_that_finish_together_give_one_index(project, tmp_path):
    project.with_images("ci_cpu", recipe="platforms: linux/amd64, linux/arm64")
    plan = tmp_path / "plan.json"
    plan.write_text(project.pinbot("plan", "--json").out)

    jobs = [project.start("build", "--plan", plan, "--platform", each) for each in ("linux/amd64", "linux/arm64")]
    assert [job.communicate() and job.returncode for job in jobs] == [0, 0]
    project.pinbot("validate", "--plan", plan, "--platform", "linux/amd64")
    assert "built-in gates on linux/arm64" in project.pinbot("promote", "--plan", plan, code=1).err
    project.pinbot("validate", "--plan", plan, "--platform", "linux/arm64")
    project.pinbot("promote", "--plan", plan)
    project.pinbot("propose", "--plan", plan)

    pin = project.proposed["ci_cpu"]
    assert json.loads(plan.read_text())["stamp"] in pin
    assert [entry["platform"]["architecture"] for entry in images.manifest_of(pin)["manifests"]][:2] in (
        ["amd64", "arm64"],
        ["amd64", "unknown"],  # where BuildKit adds attestations
    )
    assert images.config_of(pin, "linux/arm64")["architecture"] == "arm64"


def test_a_plan_is_refused_at_another_commit(project, tmp_path):
    project.with_images("ci_cpu")
    (tmp_path / "plan.json").write_text(project.pinbot("plan", "--json").out)
    project.change("ci_cpu", 2)

    assert "the plan is for commit" in project.pinbot("build", "--plan", tmp_path / "plan.json", code=2).err


def test_a_dry_run_writes_nothing(project, proxy, github):
    project.with_images("ci_cpu")

    result = project.pinbot("bump", "--dry-run", env=project.without_engine())

    assert "it has no pin yet" in result.out
    assert proxy.writes == github.writes == []
