"""A user's git config changes nothing that pinbot reads from git."""

import os
import subprocess

import pytest

from pinbot.project.history import History
from pinbot.project.location import Location
from pinbot.services.git.repository import Git

SETTINGS = [
    "log.showRoot=false",
    "log.follow=true",
    "color.ui=always",
    "color.grep=always",
    "grep.patternType=fixed",
    "i18n.logOutputEncoding=ISO-8859-1",
    "i18n.commitEncoding=ISO-8859-1",
    "diff.orderFile=missing",
    "diff.renames=false",
    "merge.renames=false",
    "submodule.recurse=true",
    "format.pretty=oneline",
    "core.abbrev=5",
    "status.branch=true",
    "status.showUntrackedFiles=no",
]
INI = "# Enough text that git sees a rename.\n" * 5 + "[pins]\napp: registry.test/app:{}\n"


def git(folder, *args):
    identity = "-c", "user.name=A", "-c", "user.email=a@example.com"
    subprocess.run(["git", *identity, *args], cwd=folder, check=True, capture_output=True)


def commit(folder, path, text, message="Bump"):
    (folder / path).write_text(text)
    git(folder, "add", path)
    git(folder, "commit", "--message", message)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    git(folder, "init", "--initial-branch=main")
    commit(folder, "old.ini", INI.format(1))
    git(folder, "switch", "--create", "topic")
    commit(folder, "old.ini", INI.format(2))
    git(folder, "switch", "main")
    git(folder, "mv", "old.ini", "new.ini")
    git(folder, "commit", "--message", "Déplacer\n\nTrailer: yes")
    git(folder, "init", "inner")
    commit(folder / "inner", "copy", "registry.test/app:1")
    git(folder, "submodule", "add", "./inner")
    (folder / "untracked").touch()
    return folder


def readings(folder):
    repository = Git(folder)
    return {
        "history": History(Location(str(folder / "new.ini")), repository).of("app"),
        "of a path": repository.log("--", "new.ini"),
        "with a trailer": repository.log("--grep=^Trailer: "),
        "copies": repository.files_holding(["registry.test/app"]),
        "uncommitted": repository.uncommitted(),
        "merge": repository.merge("main", "topic"),
        "new commit": repository.commit(repository.head.tree, [], "Déplacer", ("A", "a@example.com"), time=1),
    }


@pytest.mark.parametrize("setting", SETTINGS)
def test_git_reads_the_same_under_any_setting(clone, setting, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    expected = readings(clone)
    assert all(expected.values())
    git(tmp_path, "config", "--file=config", *setting.split("="))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert readings(clone) == expected


def test_a_replaced_object_is_read_as_the_remote_has_it(tmp_path):
    git(tmp_path, "init")
    commit(tmp_path, "file", "first")
    commit(tmp_path, "file", "second")
    git(tmp_path, "replace", "--graft", "HEAD")
    assert len(Git(tmp_path).log()) == 2
