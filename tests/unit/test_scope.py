"""The names of the bot's branches, and the trailer that says what a commit is for."""

import itertools
import subprocess

from pinbot.core.bases import Scope
from pinbot.core.trailers import PinsOrigin, origin_in, origin_trailer

BASES = ["main", "release", "release/1.0", "release-1.0", "release/1.0/x", "a.lock.b", "c++", "é", "x" * 300, ""]
INIS = ["a/b.ini", "a-b.ini", "a/b.cfg", "my images.ini", ".ci/x.lock.ini", "-", "caf\udce9.ini"]
SCOPES = [Scope.of(base, ini, is_usual=False) for base, ini in itertools.product(BASES, INIS)]
SCOPES += [Scope.of(base, "ci/docker-images.ini", is_usual=True) for base in BASES]


def test_a_name_tells_its_base_and_ini():
    assert Scope("release/1.0", "").branch("pinbot/bump") == "pinbot/bump-release-1.0-595c7d"
    assert Scope("main", "docs/images.ini").branch("bot") == "bot-main-docs-images-916208"


def test_git_can_hold_all_the_names_at_once(tmp_path):
    def git(*args, stdin=""):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *args]
        return subprocess.run(command, cwd=tmp_path, input=stdin, text=True, check=True, capture_output=True).stdout

    names = ["pinbot/bump", *(scope.branch("pinbot/bump") for scope in SCOPES)]
    git("init")
    commit = git("commit-tree", "-m", "A commit", git("write-tree").strip()).strip()

    git("update-ref", "--stdin", stdin="".join(f"create refs/heads/{name} {commit}\n" for name in names))

    assert len(git("branch").splitlines()) == len(names)


def test_a_commit_gives_back_its_scope():
    for origin in (PinsOrigin(scope, fork) for scope in SCOPES for fork in ("", "a" * 40)):
        assert origin_in(f"Bump\n\n{origin_trailer(origin)}\n") == origin
    assert origin_in("Bump\n\nPinbot-Tree: 1\n") is None
