"""Makes an INI's workflows, those that are missing or all that pinbot wrote, and finds a person's edits in them."""

import difflib
import json
import os
import posixpath
import re
import zlib
from importlib import metadata
from itertools import pairwise

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.features.init import templates
from pinbot.project.bases import Bases
from pinbot.project.location import Location
from pinbot.project.workflow_files import (
    ALIASES,
    BUMP,
    CRON,
    IMAGES,
    KINDS,
    SETUP,
    UPGRADE,
    WorkflowFile,
    WorkflowFolder,
    action_in,
    checksum,
    with_header,
)
from pinbot.project.workflow_needs import WorkflowNeeds, branch_filter
from pinbot.services.git.repository import Git
from pinbot.services.github.address import WORKFLOWS

_ACTION = re.compile(r"\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./-]+")
_SCHEDULES = {BUMP: "17 2 * * *", ALIASES: "47 2 * * *", UPGRADE: "43 4 * * 1"}
_SECRETS = "PINBOT_REGISTRY_USER", "PINBOT_REGISTRY_PASSWORD", "PINBOT_SECOND_PASSWORD", "PINBOT_SUBMODULES_TOKEN"
# How the lines start that earlier releases filled in from the INI. A person may have added to the first three.
_LISTS = "branches:", "paths:", "PINBOT_REGISTRY: ${{ vars.PINBOT_REGISTRY ||"
_FILLED = (
    *_LISTS,
    *("name: Bump images", "name: Images", "name: Move aliases", "name: Upgrade images", "name: Guard auto-merge"),
    *("name: Turn auto-merge off", "group: pinbot-", "PINBOT_FILE:", "startsWith(github.event.pull_request.head.ref"),
    *("command: bases --dispatch", "command: upgrade --dispatch", "#       uses: ./", "#       container:"),
)


class Workflows:
    def __init__(self, location: Location, config: Config, action: str | None, *, upgrades: bool) -> None:
        self._config = config
        self._folder = WorkflowFolder(location)
        self._ini = location.in_repository
        self._git = Git(location.root)
        self._needs = WorkflowNeeds(config, self._folder)
        self._own = self._folder.own
        self._is_of_earlier_release = not all(file.checksum for file in self._own.values())
        self._given_action = action
        used = (action_in(file.body) for file in (*self._own.values(), *self._folder.generated))
        self._old_action = next(filter(None, used), "")
        self._action = action or self._old_action or _installed_from()
        wanted = {*self._needs.kinds, *self._own, *([UPGRADE] if upgrades else [])}
        self._names = {kind: self._file_name(kind) for kind in KINDS if kind in wanted}
        self.notes: list[str] = []
        self.new: dict[str, str] = {}  # by path
        self.edits: dict[str, list[str]] = {}  # a person's, in the files that `new` would replace

    def add_missing(self) -> None:
        """Make the files that do not exist."""
        self.notes += [f"{WORKFLOWS}/{file.name} exists, and is left as it is" for file in self._own.values()]
        if not self._is_of_earlier_release:  # new files would not work with those
            self._make([kind for kind in self._names if kind not in self._own])

    def update(self) -> None:
        """Make all the files anew, and find a person's edits in those that exist."""
        if not self._own:
            raise UsageError(f"pinbot has written no workflow for {self._ini}", "run 'pinbot init --workflow'")
        self._make(list(self._names))
        if self._is_of_earlier_release and "@" in self._action and not self._given_action:
            self.notes.append(f"warning: {self._action} must be this release of pinbot; if not, add --action")

    def _make(self, kinds: list[str]) -> None:
        if kinds and any(file.is_of_later_release for file in self._own.values()):
            raise UsageError("a later release of pinbot wrote the workflows", "use that release")
        if kinds and not _ACTION.fullmatch(self._action):
            help = "add --action OWNER/pinbot@COMMIT, or --action ./PATH for a copy inside this repository"
            raise UsageError("the workflow needs to know where pinbot's action is", help)
        if BUMP in kinds and BUMP not in self._own:
            self._refuse_second_bump()
        bodies = {kind: templates.fill(f"{kind}.yml", self._values(kind)) for kind in kinds}
        for kind, body in bodies.items():
            name, old = self._names[kind], self._own.get(kind)
            text = (old.preamble if old else "") + with_header(kind, self._folder.ini, body)
            if text != self._folder.texts.get(name):
                self.new[f"{WORKFLOWS}/{name}"] = text
            if old and (edits := edits_in(old, bodies, self._git, self._old_action)):
                self.edits[f"{WORKFLOWS}/{name}"] = edits
        if self._folder.setup is None:
            self.new[SETUP] = templates.read("setup.yml")

    def _refuse_second_bump(self) -> None:
        """Refuse to write a bump's workflow beside one that has lost its header. Both would run each night."""
        generated = {file.name for file in self._folder.generated}
        for name, text in self._folder.texts.items():
            if name not in generated and "/actions/bump" in text:
                help = "put its first comment back, or delete the file"
                raise UsageError(f"{WORKFLOWS}/{name} runs a bump, and has lost pinbot's header", help)

    def _file_name(self, kind: str) -> str:
        """Return the name of the INI's workflow of this kind, or else a name that is free."""
        if kind in self._own:
            return self._own[kind].name
        longer = "-".join([kind, *re.findall(r"[a-z0-9]+", posixpath.splitext(self._ini)[0].lower())])
        stems = [kind, longer, *(f"{longer}-{number}" for number in range(2, len(self._folder.texts) + 2))]
        if self._folder.ini and self._folder.has_usual_ini:  # the plain name is kept for the usual INI
            stems.remove(kind)
        names = (f"{stem}.yml" for stem in stems)
        return next(name for name in names if not os.path.lexists(self._folder.root / WORKFLOWS / name))

    def _values(self, kind: str) -> dict[str, str | bool | list[str] | None]:
        settings, needs, ini = self._config.settings, self._needs, self._folder.ini
        repository, at, ref = self._action.partition("@")
        parts = "prepare", "bump", "images", "wave"
        host = self._staging_host()
        schedule = CRON.findall(self._own[kind].body) if kind in self._own else []
        secrets = dict.fromkeys([*_SECRETS, *needs.variables, *needs.build_secrets])
        return {
            "action": self._action,
            "schedule": schedule or [f'- cron: "{_SCHEDULES.get(kind)}"'],
            **{f"{part}_action": f"{repository.rstrip('/')}/actions/{part}{at}{ref}" for part in parts},
            **{f"{other}_file": name for other, name in self._names.items()},
            "stem": posixpath.splitext(self._names[kind])[0],
            "title": f" ({re.sub(r'[^A-Za-z0-9./_-]+', '-', ini)})" if ini else "",
            "file": json.dumps(ini, ensure_ascii=False) if ini else None,
            "bases": json.dumps(needs.branches or [branch_filter(self._default_branch())]),
            "branch": settings.branch.replace("'", "''"),
            "paths": json.dumps(needs.paths),
            "pin_paths": json.dumps(needs.pin_paths),
            "registry": "format('ghcr.io/{0}', github.repository)" if host == "ghcr.io" else f"'{host}'",
            "variables": [f"SET_{name}: ${{{{ vars.{name} || secrets.{name} }}}}" for name in needs.variables],
            "public_variables": [f"SET_{name}: ${{{{ vars.{name} }}}}" for name in needs.variables],
            "build_secrets": [f"SET_{name}: ${{{{ secrets.{name} }}}}" for name in needs.build_secrets],
            "signing_secrets": [f"{name}: ${{{{ secrets.{name} }}}}" for name in needs.signing_secrets],
            "secrets": [f"{name}:" for name in secrets if name != "GITHUB_TOKEN"],
            "artifacts": None if needs.uses_artifacts else "false",
            "alerts": settings.alerts,
            "staging_branch": settings.staging_branch,
            "constraints": any(recipe.constraints for recipe in self._config.recipes.values()),
            "signs": settings.signing.is_on,
            "runs_alone": not self._is_called_for_pull_requests(self._names[IMAGES]),
            "bump_needs_id_token": needs.bump_needs_id_token,
            "setup_needs_id_token": needs.setup_needs_id_token,
            "read_anchor": "" if needs.setup_needs_id_token else " &read",
        }

    def _is_called_for_pull_requests(self, name: str) -> bool:
        call = re.compile(rf"""^ +uses: +["']?\./{re.escape(f"{WORKFLOWS}/{name}")}""", re.MULTILINE)
        return any(call.search(text) and "pull_request" in text for text in self._folder.texts.values())

    def _staging_host(self) -> str:
        for recipe in self._config.recipes.values():
            if recipe.staging:
                return Reference(recipe.staging).repository.host
        raise UsageError(
            "the workflows need a staging repository to build into",
            "add --staging 'HOST/OWNER/{dashed}-staging' --production 'HOST/OWNER/{dashed}', or set both in [pinbot]",
        )

    def _default_branch(self) -> str:
        return Bases(self._git, [], remote=lambda: None).default or "main"


def _installed_from() -> str:
    """Return OWNER/REPOSITORY@COMMIT, if pinbot was installed from a repository on GitHub."""
    records = (package.read_text("direct_url.json") for package in metadata.distributions(name="pinbot"))
    origin = json.loads(next(filter(None, records), "{}"))
    repository = re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", ""))
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"{repository[1]}@{commit}" if repository and commit else ""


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
