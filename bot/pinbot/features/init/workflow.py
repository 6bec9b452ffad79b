"""Fills in the workflows that an INI lacks: for bumps, for pull requests, and for aliases, auto-merge and upgrades."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.config.settings import Settings, Signing
from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.project.bases import Bases
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.cosign import PASSWORD
from pinbot.services.git.repository import Git
from pinbot.services.github.address import WORKFLOWS
from pinbot.util.text import first_few

_COSIGN_INSTALLER = "sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2"
_ACTION = re.compile(r"\./[\w./-]*|[\w.-]+/[\w./-]+@[\w./-]+")
_USED_ACTION = re.compile(r"uses: &pinbot (\S+)")
_NAMED_INI = re.compile(r"""^\s*PINBOT_FILE: *["']?(.*?)["']?(?: +#.*)?$""", re.MULTILINE)


class _Kind(NamedTuple):
    stem: str  # of its template, and of its file if that name is free
    step: str  # tells a workflow of this kind, whatever it has been renamed to


_BUMP = _Kind("bump", "command: propose")
_IMAGES = _Kind("images", "command: validate --collect")
_ALIASES = _Kind("aliases", "command: alias")
_AUTOMERGE = _Kind("automerge", "command: disarm")
_UPGRADE = _Kind("upgrade", "command: upgrade")


class Workflows:
    def __init__(self, location: Location, config: Config, action: str | None, *, upgrades: bool = False) -> None:
        self._root = Path(location.root)
        self._ini = location.in_repository
        self._config = config
        self._usual_ini = next((path for path in USUAL_PATHS if path == self._ini or (self._root / path).exists()), "")
        files = sorted((self._root / WORKFLOWS).glob("*.y*ml"))
        self._present = {file.name: file.read_text(errors="replace") for file in files if file.is_file()}
        self.notes: list[str] = []
        self.new: dict[str, str] = {}  # by path

        has_aliases = any(recipe.aliases for recipe in config.recipes.values())
        optional = {_ALIASES: has_aliases, _AUTOMERGE: bool(config.settings.automerge), _UPGRADE: upgrades}
        kinds = [_BUMP, _IMAGES, *(kind for kind, is_wanted in optional.items() if is_wanted)]
        missing = [kind for kind in kinds if not self._has_workflow(kind)]
        chosen = action or _installed_from() or self._action_in_use()
        if missing and not _ACTION.fullmatch(chosen):
            help = "add --action OWNER/pinbot@COMMIT, or --action ./PATH for a copy inside this repository"
            raise UsageError("the workflow needs to know where pinbot's action is", help)
        for kind in missing:
            stem = self._free_file_stem(kind)
            self.new[f"{WORKFLOWS}/{stem}.yml"] = _fill(
                f"{kind.stem}.yml", self._slot_values(stem, chosen), config.settings
            )

    def _has_workflow(self, kind: _Kind) -> bool:
        """Return whether the INI has a workflow of this kind. If so, add notes on what that workflow lacks."""
        for name, text in self._present.items():
            is_of_kind = kind.step in text or (kind == _BUMP and name == "bump.yml")
            if kind == _BUMP and f"{_UPGRADE.step} --dispatch" in text:
                continue  # it proposes too
            if is_of_kind and self._ini_of(text) == self._ini:
                self.notes.append(f"{WORKFLOWS}/{name} exists, and is left as it is")
                if kind == _BUMP:
                    self.notes += _shortcomings(text, self._config.settings)
                if kind in (_BUMP, _UPGRADE) and self._config.settings.alerts and "issues: write" not in text:
                    self.notes.append("it cannot raise alerts; for one that can, delete it and run this again")
                return True
        return False

    def _action_in_use(self) -> str:
        """Return the action that the existing workflows use, or "" unless they agree on one."""
        used = {action for text in self._present.values() for action in _USED_ACTION.findall(text)}
        return used.pop() if len(used) == 1 else ""

    def _ini_of(self, workflow: str) -> str:
        named = _NAMED_INI.search(workflow)
        return posixpath.normpath(named[1]) if named else self._usual_ini or self._ini

    def _free_file_stem(self, kind: _Kind) -> str:
        words = re.findall(r"[a-z0-9]+", posixpath.splitext(self._ini)[0].lower())
        longer = "-".join([kind.stem, *words])
        stems = [kind.stem, longer, *(f"{longer}-{number}" for number in range(2, len(self._present) + 2))]
        if self._usual_ini not in ("", self._ini):  # the plain name is kept for the usual INI
            stems.remove(kind.stem)
        return next(stem for stem in stems if not os.path.lexists(self._root / WORKFLOWS / f"{stem}.yml"))

    def _slot_values(self, stem: str, action: str) -> dict[str, str]:
        recipes = self._config.recipes
        host = self._staging_host()
        is_usual = self._ini == self._usual_ini
        return {
            "action": action,
            "stem": stem,
            "title": "" if is_usual else f" ({re.sub(r'[^A-Za-z0-9./_-]+', '-', self._ini)})",
            "bases": json.dumps([_branch_filter(base) for base in self._base_branches()]),
            "branch": self._config.settings.branch.replace("'", "''"),
            "paths": json.dumps(self._path_filters()),
            "pin_paths": json.dumps([_path_filter(path) for path in (self._ini, *self._config.data_files)]),
            "registry": "format('ghcr.io/{0}', github.repository)" if host == "ghcr.io" else f"'{host}'",
            "env": "" if is_usual else f"\n  PINBOT_FILE: {json.dumps(self._ini, ensure_ascii=False)}",
            "example": next((name for name in recipes if name.isidentifier()), "NAME"),
            **_signing_lines(self._config.settings.signing),
        }

    def _staging_host(self) -> str:
        for recipe in self._config.recipes.values():
            if recipe.staging:
                return Reference(recipe.staging).repository.host
        raise UsageError(
            "the workflows need a staging repository to build into",
            "add --staging 'HOST/OWNER/{dashed}-staging' --production 'HOST/OWNER/{dashed}', or set both in [pinbot]",
        )

    def _base_branches(self) -> list[str]:
        listed = self._config.settings.bases
        return listed or [Bases(Git(self._root), listed, remote=lambda: None).default or "main"]

    def _path_filters(self) -> list[str]:
        """Return path filters for the INI, its data files, and the outermost folders that images are built from."""
        folders = set()
        for recipe in self._config.recipes.values():
            if recipe.dockerfile:
                folders |= {recipe.context, posixpath.dirname(recipe.dockerfile) or ".", *recipe.contexts.values()}
        if "." in folders:
            return ["**"]
        outermost = [
            folder for folder in sorted(folders) if not any(folder.startswith(f"{other}/") for other in folders)
        ]
        files = self._ini, *sorted(self._config.data_files)
        return [*map(_path_filter, files), *(f"{_path_filter(folder)}/**" for folder in outermost)]


def _signing_lines(signing: Signing) -> dict[str, str]:
    """Return what signing adds to a job, by slot: its permission, its step that installs cosign, and an `env`."""
    lines = dict.fromkeys(("id_token", "cosign", "signing_env"), "")
    if not signing.is_on:
        return lines
    lines["cosign"] = f"      - uses: {_COSIGN_INSTALLER}"
    if not signing.key:
        lines["id_token"] = "      id-token: write # keyless signing"
    elif signing.key.is_file or signing.key.variable:
        secrets = [
            f"\n          {name}: ${{{{ secrets.{name} }}}}" for name in (PASSWORD, signing.key.variable) if name
        ]
        lines["signing_env"] = "        env:" + "".join(secrets)
    return lines


def _path_filter(path: str) -> str:
    """Return the filter pattern that matches only this path."""
    return re.sub(r"^!|[*?+[\\]", r"\\\g<0>", path)


def _branch_filter(base: str) -> str:
    """Return the filter pattern for an entry of `base`. To GitHub, `+` and `?` repeat the character before them."""
    return re.sub(r"^!|\+", r"\\\g<0>", base).replace("?", "*")


def _shortcomings(bump: str, settings: Settings) -> Iterator[str]:
    """Yield a note for each thing that the INI asks for, and the text of a bump's workflow lacks."""
    unlisted = [base for base in settings.bases if json.dumps(_branch_filter(base))[1:-1] not in bump]
    if unlisted:
        yield f"a push to {first_few(unlisted)} does not start it; add that to its 'branches'"
    if settings.signing.is_on and "cosign" not in bump:
        yield "it has no cosign, which 'sign' needs; delete it and run this again"


def _fill(template: str, values: dict[str, str], settings: Settings) -> str:
    """Return a template's text, with a value in place of each `@@NAME@@`.

    On a line of its own, `@@NAME.yml@@` is a part that the workflows share.
    The lines between `@@if NAME@@` and `@@end@@` are only for a project that has that setting.
    """
    text = _read_with_includes(template)
    text = re.sub(r"(?s)@@if (\w+)@@\n(.*?)@@end@@\n", lambda part: part[2] if getattr(settings, part[1]) else "", text)
    # Linters refuse an anchor that nothing uses, as in a workflow of one job.
    text = re.sub(r"- &(\w+)\n +", lambda anchor: anchor[0] if f"*{anchor[1]}" in text else "- ", text)
    text = re.sub(r"(?m)^@@(\w+)@@\n", lambda line: line[0] if values[line[1]] else "", text)  # no empty lines
    return re.sub(r"@@(\w+)@@", lambda slot: values[slot[1]], text)


def _read_with_includes(template: str) -> str:
    text = (resources.files("pinbot") / "data" / template).read_text()
    return re.sub(r"@@([\w-]+\.yml)@@\n", lambda slot: _read_with_includes(slot[1]), text)


def _installed_from() -> str:
    """Return OWNER/REPOSITORY@COMMIT, if pinbot was installed from a repository on GitHub."""
    records = (package.read_text("direct_url.json") for package in metadata.distributions(name="pinbot"))
    origin = json.loads(next(filter(None, records), "{}"))
    repository = re.search(r"github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", ""))
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"{repository[1]}@{commit}" if repository and commit else ""
