"""Tells what a person has changed in a workflow that pinbot wrote."""

import difflib
import re
import zlib
from itertools import pairwise

from pinbot.features.init import templates
from pinbot.project.workflow_files import WorkflowFile, checksum
from pinbot.services.git.repository import Git
from pinbot.services.github.address import WORKFLOWS

# How the lines start that earlier releases filled in from the INI. A person may have added to the first three.
_LISTS = "branches:", "paths:", "PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY ||"
_FILLED = (
    *_LISTS,
    *("name: Bump images", "name: Images", "name: Move aliases", "name: Upgrade images", "name: Guard auto-merge"),
    *("name: Turn auto-merge off", "group: pinbot-", "PINBOT_FILE:", "startsWith(github.event.pull_request.head.ref"),
    *("command: bases --dispatch", "command: upgrade --dispatch", "#       uses: ./", "#       container:"),
)


def edits_in(file: WorkflowFile, new_bodies: dict[str, str], git: Git, action: str) -> list[str]:
    """Return a person's changes as lines to show. `new_bodies` is the update, by kind, and `action` the file's own."""
    new_body = new_bodies[file.kind]
    if not file.checksum:
        return _edits_of_earlier(file, "".join(new_bodies.values()), action)
    if checksum(file.body) == file.checksum or file.body == new_body:
        return []
    written = _as_committed(file, git) or new_body
    lines = list(difflib.unified_diff(written.splitlines(), file.body.splitlines(), lineterm="", n=1))[2:]
    return lines if checksum(written) == file.checksum else [*lines, "(this includes what the update would change)"]


def _as_committed(file: WorkflowFile, git: Git) -> str:
    """Return the body as pinbot wrote it, if it was committed so, or else ""."""
    path = f"{WORKFLOWS}/{file.name}"
    for commit in git.log(f"-S{file.checksum}", "--", path) if git.has_commits() else []:
        text = (git.read(commit.id, path) or b"").decode(errors="replace").replace("\r\n", "\n")
        body = text.partition(file.checksum)[2].partition("\n")[2]
        if checksum(body) == file.checksum:
            return body
    return ""


def _edits_of_earlier(file: WorkflowFile, update: str, action: str) -> list[str]:
    """Return the lines that no earlier release wrote, and the places where some that they wrote are missing."""
    known = set(templates.read("earlier.txt").split())
    lines = [(number, line) for number, line in enumerate(file.body.splitlines(), 1) if line.strip()]
    edits = []
    for (_, above), (number, line) in pairwise([*lines, (lines[-1][0] + 1, "")]):
        where = f"line {number + len(file.preamble.splitlines())}"
        values = re.findall(r"""["']([^"']*)["']""", line) if line.lstrip().startswith(_LISTS) else []
        # The update keeps the schedule, and the signing key under the name that the INI gives.
        if ("secrets." in line or "- cron:" in line) and line in update.splitlines():
            continue
        if fingerprint(action, line) not in known or not all(value in update for value in values):
            edits.append(f"{where}: {line}")
        elif fingerprint(action, above) in known and fingerprint(action, above, line) not in known:
            edits.append(f"{where}: lines were removed or moved above this one")
    return edits


def fingerprint(action: str, *lines: str) -> str:
    """Return a hash of consecutive lines, less what was filled in. earlier.txt has those of the earlier releases."""
    crc = zlib.crc32("\n".join(_shape(line, action) for line in lines).encode())
    return f"{crc:08x}"


def _shape(line: str, action: str) -> str:
    if line.lstrip(" -").startswith("uses:") and action in line.split():
        return "uses: pinbot"
    return next((start for start in _FILLED if line.lstrip().startswith(start)), line.rstrip())
