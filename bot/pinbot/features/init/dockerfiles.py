"""Finds a repository's Dockerfiles, names their images, and tells which are for CI."""

import posixpath
import re
from collections.abc import Collection

from pinbot.features.init.files import CI_FILE, OwnFiles, is_auxiliary
from pinbot.features.init.notes import Notes

_DOCKERFILE = re.compile(r"(?:Docker|Container)file(?:[._-](?P<after>[\w.-]+))?|(?P<before>[\w.-]+)\.Dockerfile", re.I)
_FROM = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*FROM[ \t]", re.I | re.M)
_NOT_DOCKERFILES = (".dockerignore", ".md", ".py", ".sh", ".in", ".j2", ".orig", ".bak")
_NAMED_FOR_CI = re.compile(r"(?<![a-z])ci(?![a-z])|(?<![a-z])citest|^\.(?:\w+ci|buildkite|jenkins)/", re.IGNORECASE)


def find_dockerfiles(files: OwnFiles, notes: Notes) -> dict[str, str]:
    """Return an image's name for the path of each Dockerfile."""
    found = {}
    for path in files.paths:
        folder, file = posixpath.split(path)
        match = _DOCKERFILE.fullmatch(file)
        if not match or file.endswith(_NOT_DOCKERFILES) or not _FROM.search(files.read(path)):  # dockerfile_test.go
            continue
        if not path.isprintable():
            notes.say(f"skipped {path}: an INI cannot hold its name, which is not plain UTF-8")
            continue
        written = match["after"] or match["before"] or posixpath.basename(folder) or files.git.root.name
        found[path] = image_name(written)
    return found


def reasons_to_skip(files: OwnFiles, paths: Collection[str]) -> dict[str, str]:
    """Return why, for each Dockerfile that seems not to be for CI. At least one always remains."""
    auxiliary = [path for path in paths if is_for_another_use(path)]
    built = _paths_in_ci_files(files, paths)
    if built:
        others = [path for path in paths if path not in built and (path in auxiliary or not _NAMED_FOR_CI.search(path))]
        return dict.fromkeys(others, "CI names other Dockerfiles")
    if len(auxiliary) == len(paths):
        return {}
    return dict.fromkeys(auxiliary, "among tests, examples, docs or other projects' code")


def is_for_another_use(path: str) -> bool:
    """Return whether a file is among tests, docs and the like, and not in a folder that is named for CI."""
    folder, file = posixpath.split(path)
    if file.lower() in ("dockerfile", "containerfile") and "/" in folder:
        folder = posixpath.dirname(folder)  # in images/docs/Dockerfile, `docs` is only its name
    return (is_auxiliary(f"{folder}/") or path.startswith(".devcontainer/")) and not _NAMED_FOR_CI.search(path)


def image_name(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_") or "image"


def stem(name: str) -> str:
    """Return what `ci_gpu`, `ci-gpu` and `gpu` have in common, since they name one image."""
    return name.replace("-", "_").removeprefix("ci_")


def _paths_in_ci_files(files: OwnFiles, paths: Collection[str]) -> set[str]:
    texts = files.small_texts(filter(CI_FILE.fullmatch, files.paths)).values()
    # pinbot's own workflows name only what is adopted already.
    text = "\n".join(text for text in texts if "pinbot" not in text)
    words = {word.removeprefix("./") for word in re.findall(r"[\w./-]+", re.sub(r"#.*", "", text))}
    # "Dockerfile" alone is as likely to be prose.
    return {path for path in paths if path in words and path != "Dockerfile"}
