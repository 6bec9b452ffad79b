"""What reaches a build, and what the person watching it sees."""

import os
import pty

from support import images
from support.faults import Reply
from support.project import INI


def inside(project, name, *command):
    return project.docker("run", "--rm", "--network=none", project.proposed[name], *command)


def test_a_secret_reaches_the_build_and_neither_the_image_nor_the_log(project):
    dockerfile = "FROM @BASE@\nRUN --mount=type=secret,id=pip cat /run/secrets/pip && wc -c </run/secrets/pip >/size\n"
    recipe, secret = "network: none\nsecrets: id=pip,env=PIP_TOKEN", "planted-0123456789"
    project.with_images("ci_cpu", recipe=recipe, files={"images/ci_cpu/Dockerfile": dockerfile})
    assert "secret 'pip': $PIP_TOKEN is not set" in project.pinbot("bump", code=2).err

    result = project.pinbot("bump", env={"PIP_TOKEN": secret})

    assert inside(project, "ci_cpu", "cat", "/size").strip() == str(len(secret))
    logs = "".join(log.read_text() for log in (project.root / ".git/pinbot/logs").iterdir())
    assert "/run/secrets/pip" in logs
    assert secret not in result.out + result.err + logs + str(images.config_of(project.proposed["ci_cpu"]))


def test_a_job_that_lacks_the_planners_receipts_masks_secrets_too(project, tmp_path):
    dockerfile = "FROM @BASE@\nRUN --mount=type=secret,id=pip cat /run/secrets/pip; test -s /run/secrets/pip\n"
    recipe, secret = "network: none\nsecrets: id=pip,env=PIP\nbuild_flags: --no-cache", "planted-0123456789"
    project.with_images("ci_cpu", recipe=recipe, files={"images/ci_cpu/Dockerfile": dockerfile})
    project.pinbot("build", env={"PIP": secret})
    (plan := tmp_path / "plan.json").write_text(project.pinbot("plan", "--json").out)

    again = project.pinbot("build", "--plan", plan, env={"PIP": secret, "PINBOT_RECEIPTS": str(tmp_path / "other")})

    logs = "".join(log.read_text() for log in (project.root / ".git/pinbot/logs").iterdir())
    assert "so it is built again" in again.err and secret not in again.err + logs


def test_variants_get_their_own_arguments_and_can_share_a_repository(project):
    recipes = """
        [template python]
        dockerfile: Dockerfile
        network: none
        args: NOTE=it's $HOME; "quoted"

        [image ci_py{python}_{libc}]
        extends: python
        matrix.python: 312, 313
        matrix.libc: gnu, musl
        exclude: python=312 libc=musl
        args: PYTHON={python}
        args.musl: NOTE=small
        production: @REGISTRY@/python
        tag: {python}-{libc}-{stamp}
    """
    dockerfile = 'FROM @BASE@\nARG PYTHON\nARG NOTE\nRUN echo "$PYTHON $NOTE" >/made\n'
    project.configure(recipes, {"Dockerfile": dockerfile})

    project.pinbot("bump", "--jobs", 3)

    assert {name: inside(project, name, "cat", "/made") for name in project.proposed} == {
        "ci_py312_gnu": '312 it\'s $HOME; "quoted"\n',
        "ci_py313_gnu": '313 it\'s $HOME; "quoted"\n',
        "ci_py313_musl": "313 small\n",
    }
    assert project.proposed["ci_py313_musl"].startswith(f"{project.registry}/python:313-musl-")


def test_a_build_uses_the_base_that_was_planned(project, tmp_path):
    def push_base(release):
        images.push_image(project.host, f"{project.namespace}/base", "1", busybox=True, files={"release": release})

    push_base(b"planned")
    project.with_images("ci_cpu", files={"images/ci_cpu/Dockerfile": "ARG BASE=@REGISTRY@/base:1\nFROM ${BASE}\n"})
    (tmp_path / "plan.json").write_text(project.pinbot("plan", "--json").out)
    push_base(b"pushed since")

    project.pinbot("bump", "--plan", tmp_path / "plan.json")

    assert inside(project, "ci_cpu", "cat", "/release") == "planned"


def test_files_that_git_ignores_do_not_reach_the_image(project):
    files = {"images/ci_cpu/Dockerfile": "FROM @BASE@\nCOPY . /context\n", ".gitignore": "*.key\n"}
    project.with_images("ci_cpu", files=files | {"images/ci_cpu/deploy.key": "private"})

    project.pinbot("bump")

    assert inside(project, "ci_cpu", "ls", "/context").split() == ["Dockerfile", "version"]


def test_missing_push_access_is_found_before_the_build(project, proxy):
    project.with_images("ci_cpu", "ci_lint")
    proxy.read_only = "ci-cpu|staging/ci_lint"

    result = project.pinbot("bump", code=3, env=project.without_engine())

    assert f"{project.namespace}/ci-cpu" in result.err and f"{project.namespace}/staging/ci_lint" in result.err
    assert "could not be reached" not in result.err


def test_a_push_that_the_registry_fails_is_unknown_and_not_a_failed_build(project, proxy):
    project.with_images("ci_cpu")
    proxy.intercept = lambda request: Reply(403) if request.method == "PUT" and "/manifests/" in request.path else None

    assert "could not finish" in project.pinbot("build", code=3).err


def test_a_base_without_the_platform_is_refused_before_any_build(project):
    images.push_image(project.host, f"{project.namespace}/base", "1", busybox=True)
    files = {"images/ci_arm/Dockerfile": "FROM @REGISTRY@/base:1\n"}
    project.with_images("ci_arm", recipe="platforms: linux/arm64", files=files)

    result = project.pinbot("build", code=1)

    assert "has no linux/arm64, only linux/amd64" in result.err and "started" not in result.err
    assert project.pinbot("plan", "--json", code=1).images["ci_arm"]["action"] == "refused"


def test_no_engine(project):
    project.with_images("ci_cpu")

    assert "help: start Docker" in project.pinbot("bump", code=3, env=project.without_engine()).err
    assert project.git("branch", "--list", "pinbot/*") == ""


def test_a_missing_dockerfile(project):
    project.with_images("ci_cpu")
    project.commit({INI: project.read().replace("ci_cpu/Dockerfile", "ci-cpu/Dockerfile")})
    line = project.read().splitlines().index("dockerfile: images/ci-cpu/Dockerfile") + 1

    result = project.pinbot("bump", code=2)

    assert f"error: {INI}:{line}: " in result.err and "did you mean 'images/ci_cpu/Dockerfile'?" in result.err


def test_progress_is_live_on_a_terminal_and_plain_elsewhere(project):
    project.with_images("ci_cpu", "ci_lint")
    plain = project.pinbot("build", "ci_lint").err

    screen, terminal = pty.openpty()
    with project.start("build", "ci_cpu", stderr=terminal, env={"TERM": "xterm"}) as build:
        os.close(terminal)
        drawn = b""
        with open(screen, "rb", buffering=0) as output:
            try:
                while block := output.read(4096):
                    drawn += block
            except OSError:  # how Linux says that the other end has closed
                pass

    assert build.returncode == 0
    assert b"build ci_cpu (linux/amd64)" in drawn and b"\x1b[?25l" in drawn
    assert drawn.rindex(b"\x1b[?25h") > drawn.rindex(b"\x1b[?25l")  # the cursor is given back
    assert "build ci_lint (linux/amd64): [2/2] COPY version /version\n" in plain and "\x1b" not in plain
