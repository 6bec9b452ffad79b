"""Writes a new `.git` for a build. No remote, login, setting, hook or file content of the clone is in it."""

import os
from pathlib import Path

from pinbot.services.git.repository import Git


def write_git_folder(git: Git, commit: str, folder: Path) -> None:
    """Make `folder` a repository at `commit`, with its list of files, its ancestors and its nearest tags."""
    # `git describe` takes the nearest annotated tag, and with --tags the nearest of any kind.
    nearest = {git.text("describe", "--abbrev=0", *flags, commit, ok=(0, 128)) for flags in ((), ("--tags",))}
    tags = {ref: git.text("rev-parse", ref) for ref in sorted(f"refs/tags/{name}" for name in nearest if name)}
    listing = "rev-list", "--objects", "--no-object-names"
    history = git.run(*listing, "--filter=tree:0", commit, *tags).stdout
    trees = git.run(*listing, "--filter=blob:none", "--no-walk", commit).stdout
    pack = git.run("pack-objects", "--stdout", stdin=history + trees).stdout

    new, own = Git(folder), folder / ".git"
    new.env = {"GIT_DIR": str(own), "GIT_WORK_TREE": ".", "GIT_INDEX_FILE": str(own / "index")}
    new.env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    new.run("init", "--template=", f"--object-format={git.text('rev-parse', '--show-object-format')}")
    new.run("index-pack", "--stdin", stdin=pack)
    for ref, target in (tags | {"HEAD": commit}).items():
        new.run("-c", "core.logAllRefUpdates=false", "update-ref", "--no-deref", ref, target)
    new.run("read-tree", commit)
