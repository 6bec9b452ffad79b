"""The inputs that pinbot finds in a Dockerfile."""

import json
import subprocess

import pytest

from support import images

CONTEXT = ("a.sh", "b.sh", "A.SH", "with space.sh", "lib/one.py", "lib/two.txt", "lib/deep/three.py", "docs/guide.md")


def commit(project, dockerfile, recipe="", files=None):
    context = {f"context/{path}": path for path in CONTEXT}
    recipes = f"[image ci]\ndockerfile: Dockerfile\ncontext: context\nnetwork: none\n{recipe}"
    project.configure(recipes, {"Dockerfile": dockerfile, **context, **(files or {})}, pins="ci:")


def inputs(project):
    """Those that `plan` sees as changed when every file of the context is."""
    project.write({f"context/{path}": "changed" for path in CONTEXT})
    return {path.removeprefix("context/") for path in project.pinbot("plan", "--json").images["ci"]["uncommitted"]}


@pytest.mark.parametrize(
    ("instructions", "expected"),
    [
        ("copy a.sh b.sh /", {"a.sh", "b.sh"}),
        ("COPY --chown=1:1 *.sh /", {"a.sh", "b.sh", "with space.sh"}),
        ('ADD ["with space.sh", "/"]', {"with space.sh"}),
        ("COPY ./lib/deep/ /lib", {"lib/deep/three.py"}),
        ("COPY a.sh \\\n# b.sh\n  lib/*.py /", {"a.sh", "lib/one.py"}),
        ("ARG SCRIPT=\nCOPY ${SCRIPT:-b.sh} /", {"b.sh"}),
        ("ARG GIVEN=b\nENV DIR=lib\nCOPY $GIVEN.sh $DIR/two.txt /", {"a.sh", "lib/two.txt"}),
        ("RUN --mount=type=bind,source=docs,target=/docs true", {"docs/guide.md"}),
        ("RUN --mount=type=cache,target=/lib true", set()),
        ("RUN --mount=target=/all true", set(CONTEXT)),
        ("RUN <<END\nCOPY b.sh /\nEND\nCOPY a.sh /", {"a.sh"}),
        ("COPY $SET_BY_THE_BASE /", set(CONTEXT)),  # when in doubt, all
        ("COPY a.sh /\nFROM scratch\nCOPY b.sh /", {"b.sh"}),
        ("COPY a.sh /\nFROM scratch\nCOPY --from=0 /b.sh /", {"a.sh"}),
    ],
)
def test_finds_the_files_that_are_read(project, instructions, expected):
    commit(project, f"FROM @BASE@\n{instructions}\n", "args: GIVEN=a")

    assert inputs(project) == expected


def test_reads_a_dockerfile_as_windows_saves_it(project):
    text = f"\ufeff# escape=`\nFROM {project.base}\nCOPY a.sh `\n  b.sh /\n"
    commit(project, text.replace("\n", "\r\n").encode())

    project.pinbot("bump")

    assert inputs(project) == {"a.sh", "b.sh"}


def test_covers_the_images_that_the_target_uses(project):
    for name in ("tools", "mounted"):
        images.push_image(project.host, f"{project.namespace}/{name}", "1", files={name: b""})
    dockerfile = """
        ARG VERSION=1
        FROM @REGISTRY@/never-pushed:1 AS unused
        FROM @REGISTRY@/tools:${VERSION} AS tools
        FROM @BASE@ AS wanted
        COPY --from=tools /tools /
        COPY --from=@REGISTRY@/mounted:1 /mounted /
        FROM unused
    """
    commit(project, dockerfile, "target: wanted")

    bases = project.pinbot("plan", "--json").images["ci"]["bases"]
    project.pinbot("build")

    assert bases == {name: images.digest_of(name) for name in bases}
    assert set(bases) == {project.base, f"{project.registry}/tools:1", f"{project.registry}/mounted:1"}


@pytest.mark.parametrize(
    ("dockerfile", "code", "message"),
    [
        ("ARG BASE\nFROM $BASE\n", 1, "Dockerfile:2: cannot tell which image '$BASE' is"),
        ("FROM @BASE@\nRUN <<END\n", 1, "Dockerfile:2: <<END is never closed"),
        ("# nothing\n", 1, "the Dockerfile has no FROM"),
        ("FROM @BASE@\nCOPY absent.sh /\n", 1, "Dockerfile:2: 'absent.sh' is not in the repository"),
        pytest.param("#" * 1_000_001, 1, "larger than 1 MB", id="too large"),
    ],
)
def test_says_what_it_cannot_read(project, dockerfile, code, message):
    commit(project, dockerfile)

    assert message in project.pinbot("plan", code=code).err


@pytest.mark.parametrize(
    "patterns", ["a.sh\n/docs/", "**/*.py\n!lib/deep/*", "*\n!lib/*.py\n# a.sh\n![ab].sh\nb.?h", "lib\n!lib/deep/*.py"]
)
def test_ignores_just_the_files_that_buildkit_does(project, tmp_path, patterns):
    commit(project, "FROM scratch\nCOPY . /\n", files={"context/.dockerignore": patterns + "\n.dockerignore\n"})
    build = ["docker", "buildx", "build", "--file=Dockerfile", f"--output={tmp_path}/kept", "context"]
    subprocess.run(build, cwd=project.root, env=project.env, check=True, capture_output=True)
    kept = {path for path in CONTEXT if (tmp_path / "kept" / path).exists()}

    assert set() < kept < set(CONTEXT)
    assert inputs(project) == kept


def test_a_dockerfiles_own_ignore_file_replaces_the_contexts(project):
    files = {"context/.dockerignore": "a.sh\n", "Dockerfile.dockerignore": "b.sh\n"}
    commit(project, "FROM @BASE@\nCOPY ?.sh /\n", files=files)

    project.pinbot("bump")

    stored = json.loads(images.config_of(project.proposed["ci"])["config"]["Labels"]["dev.pinbot.inputs"])
    assert set(stored["files"]) == {"Dockerfile", "context/a.sh"}
    assert project.docker("run", "--rm", "--network=none", project.proposed["ci"], "cat", "/a.sh") == "a.sh"
