"""What a builder stage is given stays out of all that is published, and the guard agrees with BuildKit."""

import json
import random
import string

import pytest

from support import images
from support.planted import Planted

BUILDER = """
    FROM @BASE@ AS tools
    ARG K URL
    COPY unreleased-source.c /src/
    RUN --mount=type=secret,id=npmrc echo "fetching $URL with $K and $(cut -d= -f2 /run/secrets/npmrc)" && ENDING
    FROM @BASE@ AS other
    RUN echo @REGISTRY@ >/made
    FROM @BASE@
    COPY --from=tools /bin/busybox /tool
    COPY --from=other /made /made
    COPY version /version
"""
RECIPE = """
    network: none
    secrets: id=npmrc,src=${HOME}/.npmrc
    checks: named
    args:
        K=${DEPLOY}
        URL=https://${MIRROR_LOGIN}@mirror.invalid/simple
"""
CHECK = """
    [check named]
    env: KEY=${DEPLOY}
    run:
        echo "<testsuite><testcase name='ok'/>" >$PINBOT_OUT/unit.xml
        echo "<testcase name='login[$KEY]'><failure/></testcase></testsuite>" | tee -a $PINBOT_OUT/unit.xml
        false
    results: junit
    known_failures: *login*
"""
SOURCE = "images/ci_cpu/unreleased-source.c"


def plant(planted, project, seed):
    rng = random.Random(seed)
    key, login, token = ("".join(rng.choices(string.ascii_letters + string.digits, k=20)) for _ in range(3))
    planted.env |= {"DEPLOY": key, "MIRROR_LOGIN": login}
    (project.root.parent / ".npmrc").write_text(f"//mirror.invalid/:_authToken={token}\n")
    planted.values |= {key, login, token}


def configure(project, ending):
    files = {"images/ci_cpu/Dockerfile": BUILDER.replace("ENDING", ending), SOURCE: "1"}
    project.with_images("ci_cpu", recipe=RECIPE, more=CHECK, files=files)


def test_no_value_is_published_as_the_values_change(project, proxy, github, tmp_path):
    planted, plan = Planted(project, proxy, github, tmp_path), tmp_path / "plan.json"
    configure(project, "true")
    plant(planted, project, seed=1)
    plan.write_text(planted.pinbot("plan", "--json").out)

    plant(planted, project, seed=2)
    refused = planted.pinbot("build", "--plan", plan, code=2)
    plant(planted, project, seed=1)
    first = planted.pinbot("bump", "--plan", plan)
    project.merge()
    plant(planted, project, seed=3)
    rotated = planted.pinbot("plan", "--json").images["ci_cpu"]
    project.commit({SOURCE: "2"})
    edited = planted.pinbot("plan")
    planted.pinbot("bump")
    shown = planted.pinbot("show", "ci_cpu", "--json").json["inputs"]

    assert "${DEPLOY}" in refused.err and "not what the plan was made with" in refused.err
    assert "fetching https://${MIRROR_LOGIN}@mirror.invalid/simple with ${DEPLOY} and ***" in first.err
    assert "login[${DEPLOY}]" in "".join(text for _, text in planted.in_registry())
    assert rotated["reasons"] == ["the value of ${DEPLOY} or ${MIRROR_LOGIN} changed"]
    assert rotated["args"]["linux/amd64"]["K"] == shown["settings"]["argument K"] == "${DEPLOY}"
    assert f"{SOURCE} changed" in edited.out and "images/ci_cpu/version" in shown["files"]
    assert not [place for place, text in planted.in_registry() if "unreleased" in text]
    assert not [tag for tag in images.tags_of(project.base.partition("/")[0], planted.staging) if "-stage-" in tag]
    assert planted.leaks() == []


def test_a_failing_run_prints_no_value(project, proxy, github, tmp_path):
    planted = Planted(project, proxy, github, tmp_path)
    configure(project, "false")
    plant(planted, project, seed=4)

    result = planted.pinbot("bump", "--json", code=1)

    assert "with ${DEPLOY} and ***" in result.images["ci_cpu"]["error"]["message"]
    assert planted.leaks() == []


def test_try_pushes_nothing(project):
    cache, output = f"{project.registry}/cache", f"{project.registry}/output"
    flags = f"--cache-to type=registry,ref={cache} --output=type=registry,name={output}:1 --shm-size 1g"
    project.with_images("ci_cpu", recipe=f"build_flags: {flags}")

    project.pinbot("try", "ci_cpu")

    assert not any(images.tags_of(project.host, f"{project.namespace}/{name}") for name in ("cache", "output"))


USES = {
    "undeclared": "FROM @BASE@\nRUN true",
    "declared": "FROM @BASE@\nARG K",
    "above_from": "ARG K\nFROM @BASE@\nRUN true",
    "in_builder": "FROM @BASE@ AS b\nARG K\nRUN true\nFROM @BASE@\nCOPY --from=b /bin/busybox /x",
    "in_earlier_stage": "FROM @BASE@ AS b\nARG K\nRUN true\nFROM b",
    "in_unused_stage": "FROM @BASE@ AS b\nARG K\nFROM @BASE@\nRUN true",
    "through_default": "ARG K\nARG URL=https://$K@host\nFROM @BASE@\nARG URL",
    "through_trigger": "FROM @BASE@ AS b\nONBUILD ARG K\nFROM b",
    "through_base_trigger": "FROM @REGISTRY@/onbuild:1",
    "builder_on_base_trigger": "FROM @REGISTRY@/onbuild:1 AS b\nFROM @BASE@\nCOPY --from=b /bin/busybox /x",
}


@pytest.mark.long
def test_the_guard_refuses_just_what_buildkit_records(project):
    value = "planted-4f9c27d1"
    project.write({"onbuild/Dockerfile": "FROM @BASE@\nONBUILD ARG K\n"})
    project.docker("buildx", "build", "--push", f"--tag={project.registry}/onbuild:1", project.root / "onbuild")
    files = {f"images/{name}/Dockerfile": text + "\nCOPY version /\n" for name, text in USES.items()}
    project.with_images(*USES, recipe="args: K=${DEPLOY}", files=files)

    def is_recorded(name):
        tag, folder = f"{project.registry}/{name}", project.root / "images" / name
        project.docker("buildx", "build", "--load", "--network=none", f"--build-arg=K={value}", f"--tag={tag}", folder)
        return value in project.docker("history", "--no-trunc", tag)

    plan = project.pinbot("plan", "--json", env={"DEPLOY": value}, code=1)

    refused = {name for name, image in plan.images.items() if image["action"] == "refused"}
    assert refused == set(filter(is_recorded, USES)) and len(refused) == 5
    assert "secrets: id=K,env=DEPLOY" in plan.err and value not in plan.err + json.dumps(plan.json)
