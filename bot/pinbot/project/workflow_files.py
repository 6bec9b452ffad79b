"""Finds the workflows that pinbot wrote. It knows them by their header, whatever they are called."""

import hashlib
import os
import posixpath
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from pinbot.core.formats import TagShape
from pinbot.errors import Place, UsageError
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.github.address import WORKFLOWS

KINDS = BUMP, IMAGES, WAVES, ALIASES, AUTOMERGE, UPGRADE = "bump", "images", "waves", "aliases", "automerge", "upgrade"
SETUP = ".github/actions/pinbot-setup/action.yml"

# Projects have these lines committed, so none may change. The earlier releases' have no version and no checksum.
_VERSION = "1"
_HEADER = TagShape(
    "# Written by pinbot (v{version} {kind}{ini} {checksum:.8}). Do not edit: `pinbot init --update` rewrites it.",
    version=r"\d+",
    kind=r"\w+",
    ini="(?: for .+)?",
)
_EARLIER_HEADERS = {
    "# Builds the CI images whose inputs changed, validates and promotes them, and proposes their pins.": BUMP,
    "# Builds and validates the CI images that a pull request changes. It promotes and proposes nothing.": IMAGES,
    "# Points the images' aliases, such as `latest`, at the pins that are merged.": ALIASES,
    "# Turns auto-merge off when a person pushes to pinbot's pull request. GitHub would leave it on.": AUTOMERGE,
    "# Looks for newer versions of base images and of CUDA, and proposes those that build and pass.": UPGRADE,
}
_ACTION = re.compile(r"uses: (?:&pinbot (\S+)|(\S+)/actions/prepare(@\S+)?)")
CRON = re.compile(r"^ +(- cron:.*)\n", re.MULTILINE)
_EARLIER_INI = re.compile(r"""^\s*PINBOT_FILE: *["']?(.*?)["']?(?: +#.*)?$""", re.MULTILINE)


@dataclass(frozen=True)
class WorkflowFile:
    name: str
    kind: str
    ini: str  # empty for the usual one
    preamble: str  # comments above the header, such as a licence
    body: str
    checksum: str  # of the body as it was written; empty if an earlier release wrote it
    is_of_later_release: bool = False


class WorkflowFolder:
    def __init__(self, location: Location) -> None:
        self.root = Path(location.root)
        self.ini_path = ini = Path(os.path.relpath(location.path, location.root)).as_posix()
        usual = next((path for path in USUAL_PATHS if path == ini or (self.root / path).exists()), "")
        self.ini = "" if ini == usual else ini
        self.has_usual_ini = bool(usual)
        paths = sorted((self.root / WORKFLOWS).glob("*.y*ml"))
        self.texts = {path.name: _read(path) for path in paths if path.is_file()}
        self.generated = [file for name, text in self.texts.items() if (file := _parse(name, text))]
        self.own = {file.kind: file for file in self.generated if (file.ini or usual or ini) == ini}  # of this INI
        self.setup = _read(self.root / SETUP) if (self.root / SETUP).is_file() else None


def with_header(kind: str, ini: str, body: str) -> str:
    """Return a workflow's text: the line that marks it as pinbot's, and its body."""
    header = _HEADER.format(version=_VERSION, kind=kind, ini=f" for {ini}" if ini else "", checksum=checksum(body))
    return f"{header}\n{body}"


def checksum(body: str) -> str:
    """Return a hash of a body, less what a project may change: the schedule, and the version of pinbot's action."""
    body = CRON.sub("", body)
    repository, at, _ = action_in(body).partition("@")
    ours = (f"uses: {repository}@", f"uses: {repository}/") if at else ()
    lines = [line.partition("@")[0] if line.lstrip(" -").startswith(ours) else line for line in body.splitlines()]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]


def action_in(body: str) -> str:
    """Return the `--action` that a workflow was written with, or "" if it uses none."""
    found = _ACTION.search(body)
    action = found[1] or found[2] + (found[3] or "") if found else ""
    return "./" if action == "." else action


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError as error:
        raise UsageError(str(error.strerror).lower(), "check the file's permissions", Place(str(path))) from None


def _parse(name: str, text: str) -> WorkflowFile | None:
    """Return a workflow's parts, or None if the comments at its top do not say that pinbot wrote it."""
    lines = text.splitlines(keepends=True)
    for number, line in enumerate(takewhile(lambda line: line.lstrip()[:1] in ("#", ""), lines)):
        preamble = "".join(lines[:number])
        if header := _HEADER.parse(line.rstrip()):
            ini, body = header["ini"].removeprefix(" for "), "".join(lines[number + 1 :])
            is_later = header["version"] != _VERSION or header["kind"] not in KINDS
            return WorkflowFile(name, header["kind"], ini, preamble, body, header["checksum"], is_later)
        if kind := _EARLIER_HEADERS.get(line.rstrip()):
            named = _EARLIER_INI.search(text)
            ini = posixpath.normpath(named[1]) if named else ""
            return WorkflowFile(name, kind, ini, preamble, "".join(lines[number:]), "")
    return None
