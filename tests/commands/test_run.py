"""`run` gives a developer CI's environment."""

import os
import shlex

import pytest


@pytest.fixture
def pinned(push, pin):
    push("ci:1", busybox=True)
    pin(ci="ci:1")


def test_runs_in_the_current_folder_with_its_streams_and_exit_code(project, pinned, tmp_path):
    project.write({"src/input": "from the repository\n"})
    (tmp_path / "typed").write_text("from standard input\n")
    script = 'cat /version; echo; cat input -; pwd; echo "$1" >&2; test -t 1 || exit 42'

    with (tmp_path / "typed").open() as typed:
        result = project.pinbot("run", "ci", "--", "sh", "-c", script, "--", "--help", code=42, cwd="src", stdin=typed)

    assert result.out == f"1\nfrom the repository\nfrom standard input\n{project.root / 'src'}\n"
    assert result.err.endswith("--help\n") and project.containers() == []


def test_files_are_the_callers_whatever_the_images_user_and_entrypoint(project):
    dockerfile = 'FROM @BASE@\nUSER 4321:4321\nENTRYPOINT ["false"]\nENV CUDA_VERSION=12.4\n'
    project.with_images("ci", files={"images/ci/Dockerfile": dockerfile})
    project.pinbot("build")

    # As a CUDA image, it is also offered a GPU, and has to start where there is none.
    project.pinbot("run", "ci", "--candidate", "--", "sh", "-c", 'touch made "$HOME/.cache"')

    made = (project.root / "made").stat()
    assert (made.st_uid, made.st_gid) == (os.getuid(), os.getgid())


def test_a_terminal_gets_a_shell_on_a_terminal(pinned, on_terminal):
    code, shown = on_terminal("run", "ci", typed="test -t 0 && echo $((6 * 7))nd; exit 5\n")

    assert code == 5 and "42nd" in shown


def test_a_failed_validation_shows_the_command_that_reproduces_it(project):
    check = '[check unit]\nrun: echo "$WHO has $(cat /version) on $PINBOT_PLATFORM"; exit 9\nenv: WHO=the candidate'
    project.with_images("ci", recipe="checks: unit", more=check)
    assert "run 'pinbot build ci'" in project.pinbot("run", "ci", "--candidate", code=1).err

    said = project.pinbot("bump", code=1).err
    command = shlex.split(said[said.index("pinbot run ci --candidate") :].splitlines()[0])

    project.write({"images/ci/version": "2\n", "notes": ""})
    reproduced = project.pinbot(*command[1:], code=9)

    assert reproduced.out == "the candidate has 1 on linux/amd64\n"
    assert "the candidate is built from the committed files, without your changes\n" in reproduced.err
    assert "has no pin yet" in project.pinbot("run", "ci", code=1).err


def test_an_image_for_another_platform_runs_emulated(project, push, pin):
    push("ci:1", platform="linux/arm64", busybox=True)
    pin(ci="ci:1")

    assert project.pinbot("run", "ci", "--", "uname", "-m").out == "aarch64\n"
    assert "ci has no linux/amd64" in project.pinbot("run", "ci", "--platform", "linux/amd64", code=2).err


def test_a_linked_work_tree_with_an_awkward_name_comes_with_its_git_folder(project, pinned):
    project.git("worktree", "add", "--detach", "../my tree, 2")

    result = project.pinbot("run", "ci", "--", "sh", "-c", 'cat "$(cut -c9- .git)/HEAD"', cwd="../my tree, 2")

    assert result.out.strip() == project.git("rev-parse", "HEAD")


def test_an_earlier_pin_or_a_tag_in_production_runs_with_variables_and_volumes(project, push, pin, pinned, tmp_path):
    push("ci:2", busybox=True)
    pin(ci="ci:2")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/file").write_text("mounted")
    flags = "-e", "GIVEN=a b", "-e", "MINE", "--env", "UNSET", "-e", "HOME=/home", "-v", "../data:/data:ro"
    script = 'echo $(cat /version) "$GIVEN" $MINE ${UNSET-unset} $HOME $(cat /data/file)'

    earlier = project.pinbot("run", "ci", "--at", "HEAD~", *flags, "--", "sh", "-c", script, env={"MINE": "mine"})

    assert earlier.out == "1 a b mine unset /home mounted\n"
    assert project.pinbot("run", "ci", "--tag", "1", "--", "cat", "/version").out.strip() == "1"
    assert "nowhere" in project.pinbot("run", "ci", "--at", "nowhere", code=2).err
    assert "each name an image" in project.pinbot("run", "ci", "--at", "HEAD", "--tag", "1", code=2).err


def test_says_what_to_do_when_it_cannot_start(project, pinned):
    assert "start Docker" in project.pinbot("run", "ci", code=3, env=project.without_engine()).err
    assert "put '--' before the command" in project.pinbot("run", "ci", "make", code=2).err
    assert "has no check 'unit'" in project.pinbot("run", "ci", "--check", "unit", code=2).err
    assert "staging/ci:2 does not exist" in project.pinbot("run", "ci", "--tag", "2", code=1).err
