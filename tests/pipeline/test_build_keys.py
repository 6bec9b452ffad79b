"""The keys `git` and `build_retries`, and `{commit}`, with real builds."""

import subprocess

import pytest

from support.project import INI


def test_a_build_gets_the_commit_and_its_tags_and_nothing_else_of_the_clone(project, tmp_path):
    dockerfile = "FROM @BASE@\nARG AT\nENV AT=$AT\nCOPY .git /src/.git\nCOPY version /src/\n"
    recipe = "[image ci]\ndockerfile: Dockerfile\ngit: yes\nargs: AT=at-{commit}"
    project.configure(recipe, {"Dockerfile": dockerfile, "version": "1\n", "private": "hunter2"}, pins="ci:")
    project.git("tag", "old")
    project.commit()
    project.git("tag", "--annotate", "--message=One", "v1.0")
    project.commit()
    project.git("tag", "nightly")
    head = project.commit()
    origin, project.root = project.root, tmp_path / "clone"
    subprocess.run(
        ["git", "clone", "--depth=1", "--no-tags", origin.as_uri(), project.root], env=project.env, check=True
    )
    project.git("config", "include.path", str(origin / ".git/config"))  # for its user
    project.git("config", "http.extraheader", "Authorization: hunter2")

    project.pinbot("bump", "--here")

    run = "docker", "run", "--rm", "--network=none", project.pins()["ci"]
    assert project.docker(*run[1:], "sh", "-c", "echo $AT") == f"at-{head}\n"
    archive = subprocess.check_output([*run, "tar", "-c", "src"], env=project.env)
    subprocess.run(["tar", "-xC", tmp_path], input=archive, check=True)
    assert b"hunter2" not in archive and str(tmp_path).encode() not in archive and b"pinbot-" not in archive

    def built(*args):
        return project.git("-C", str(tmp_path / "src"), *args)

    for asked in (["describe"], ["describe", "--tags"], ["rev-parse", "HEAD"], ["ls-files"]):
        assert built(*asked) == project.git("-C", str(origin), *asked)
    assert built("tag").split() == ["nightly", "v1.0"] and built("describe", "--dirty").endswith("-dirty")
    assert "blob" not in built("cat-file", "--batch-all-objects", "--batch-check")
    assert not project.pinbot("plan", "--json").json["changed"]  # the commit has moved

    project.commit({".dockerignore": ".git\n"})
    assert ".dockerignore leaves out the .git" in project.pinbot("plan", code=1).out
    project.commit({".dockerignore": "", "Dockerfile": "FROM @BASE@\n", INI: project.read().replace("git: yes", "")})
    assert "git removed" in project.pinbot("plan").out


@pytest.mark.parametrize(("key", "code", "retries"), [("", 0, 1), ("build_retries: 0", 1, 0)])
def test_a_step_that_fails_once_is_tried_again(project, key, code, retries):
    once = f"RUN --mount=type=cache,target=/c ! mkdir /c/{project.namespace}"
    project.with_images("ci", recipe=f"network: none\n{key}", files={"images/ci/Dockerfile": f"FROM @BASE@\n{once}\n"})

    assert project.pinbot("build", code=code).err.count("is retried (1 of 1): process") == retries
