"""Finds a repository's Dockerfiles, names their images, and tells which are for CI."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection

from pinbot.features.init.notes import Notes
from pinbot.features.init.tree import WorkTree, is_aside

_DOCKERFILE = re.compile(r"(?:Docker|Container)file(?:[._-](?P<after>[\w.-]+))?|(?P<before>[\w.-]+)\.Dockerfile", re.I)
_FROM = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*FROM[ \t]", re.I | re.M)
_NOT_DOCKERFILES = (".dockerignore", ".md", ".py", ".sh", ".in", ".j2", ".orig", ".bak")
CI_FILE = re.compile(
    r"\.(?:github/workflows|circleci|buildkite|gitlab)/.*|\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile"
)
_NAMED_FOR_CI = re.compile(r"(?<![a-z])ci(?![a-z])|(?<![a-z])citest", re.IGNORECASE)


def find_dockerfiles(work: WorkTree, notes: Notes) -> dict[str, str]:
    """The name of an image for each path."""
    found = {}
    for path in work.paths:
        folder, file = posixpath.split(path)
        match = _DOCKERFILE.fullmatch(file)
        if not match or file.endswith(_NOT_DOCKERFILES):
            continue
        if not _FROM.search(work.read(path)):  # such as dockerfile_test.go
            continue
        if not path.isprintable():
            notes.say(f"skipped {path}: an INI cannot hold its name, which is not plain UTF-8")
            continue
        written = match["after"] or match["before"] or posixpath.basename(folder) or work.git.root.name
        found[path] = image_name(written)
    return found


def not_for_ci(work: WorkTree, paths: Collection[str]) -> dict[str, str]:
    """Why each of some Dockerfiles seems to be for something else. At least one always remains."""
    aside = [path for path in paths if _is_in_side_folder(path) and not _NAMED_FOR_CI.search(path)]
    built = _named_by_ci(work, paths)
    if built:
        others = [path for path in paths if path not in built and (path in aside or not _NAMED_FOR_CI.search(path))]
        return dict.fromkeys(others, "CI names other Dockerfiles")
    if len(aside) == len(paths):
        return {}
    return dict.fromkeys(aside, "among tests, examples, docs or other projects' code")


def image_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_") or "image"


def stem(name: str) -> str:
    """`ci_gpu`, `ci-gpu` and `gpu` are one image."""
    return name.replace("-", "_").removeprefix("ci_")


def _is_in_side_folder(path: str) -> bool:
    """The folder that gives an image its name, as in images/docs/Dockerfile, does not count."""
    folder, file = posixpath.split(path)
    if file.lower() in ("dockerfile", "containerfile") and "/" in folder:
        folder = posixpath.dirname(folder)
    return is_aside(f"{folder}/") or path.startswith(".devcontainer/")


def _named_by_ci(work: WorkTree, paths: Collection[str]) -> set[str]:
    texts = [work.text(path) for path in work.small(filter(CI_FILE.fullmatch, work.paths))]
    # pinbot's own workflows name only what is adopted already.
    text = "\n".join(each for each in texts if "pinbot" not in each)
    words = {word.removeprefix("./") for word in re.findall(r"[\w./-]+", re.sub(r"#.*", "", text))}
    # "Dockerfile" alone is as likely to be prose.
    return {path for path in paths if path in words and path != "Dockerfile"}
