"""Works out what `init` adds to an INI, from the Dockerfiles and pins that a repository has."""

from __future__ import annotations

import os
import posixpath
import re
from functools import partial
from pathlib import Path

from pinbot.core.config.config import Config
from pinbot.core.config.conventions import looks_like_staging, repository_for, usual_repository
from pinbot.core.inputs.context import select
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.ignore import Rules
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.core.pins.edits import add_sections, set_values
from pinbot.core.pins.ini import Ini
from pinbot.errors import Refusal, UsageError
from pinbot.project import data_files
from pinbot.project.location import USUAL_PATHS, Location
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Git
from pinbot.services.github.address import address_of
from pinbot.util.text import some

_DOCKERFILE = re.compile(r"(?:Docker|Container)file(?:[._-](?P<after>[\w.-]+))?|(?P<before>[\w.-]+)\.Dockerfile", re.I)
_FROM = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*FROM[ \t]", re.I | re.M)
_NOT_DOCKERFILES = (".dockerignore", ".md", ".py", ".sh", ".in", ".j2", ".orig", ".bak")


class Adoption:
    def __init__(self, location: Location, staging: str | None, production: str | None) -> None:
        for given in filter(None, (staging, production)):
            if not given.isprintable():
                raise UsageError(f"'{given}' cannot name a repository", "give one line of plain text")
        self._git = Git(location.root)
        self._ini_path = location.in_repository
        self._tree = self._git.work_tree()
        ini = location.read() if os.path.exists(location.path) else Ini(b"", location.shown)
        read = partial(data_files.from_work_tree, self._git)
        self._old = old = Config(ini, os.environ, read=read)
        self._usual = usual_repository(old.pinned)
        self.notes: list[str] = []

        dockerfiles = self._dockerfiles()
        if not dockerfiles and not old.recipes:
            raise Refusal(
                "the repository has no Dockerfile and no pin", "add a Dockerfile, such as images/cpu/Dockerfile"
            )
        new_pins = {name: "" for name in dockerfiles if name not in old.recipes}
        settings = {} if ini.of_kind("pinbot") else self._settings(staging, production, bool(new_pins))
        sections = {"pinbot": settings} if settings else {}
        for section in ini.of_kind("pinbot"):
            for key, template in (("staging", staging), ("production", production)):
                if template and (key not in section.entries or section.entries[key].value != template):
                    raise UsageError("the INI has a [pinbot] section already", f"set '{key}' there", section.place)
        sections |= {f"image {name}": self._recipe(name, path) for name, path in dockerfiles.items()}
        self.config = Config(add_sections(set_values(old.pins, new_pins).ini, sections), os.environ, read=read)
        self.is_changed = bool(sections)
        self._suggest_copies()

    def _dockerfiles(self) -> dict[str, str]:
        """The Dockerfile for each image that has no recipe yet."""
        old = self._old
        used = {recipe.dockerfile for recipe in old.recipes.values()}
        sections = {section.place for section in old.ini.of_kind("image")}
        described = {name for name, recipe in old.recipes.items() if recipe.place in sections}
        # A folder with an INI of its own is another project, such as a copy of pinbot.
        inis = [path for path in self._tree.files if path.endswith(f"/{USUAL_PATHS[0]}") and path != self._ini_path]
        others = tuple(path.removesuffix(USUAL_PATHS[0]) for path in inis)
        paths = [path for path in sorted(self._tree.files) if path not in used and not path.startswith(others)]
        named = {path: name for path in paths if (name := self._name_of(path))}
        # A pin takes a Dockerfile of a similar name only where there is none of its own.
        by_stem = {_stem(name): name for name in old.recipes if name not in named.values()}
        found: dict[str, list[str]] = {}
        unmatched = []
        for path, own in named.items():
            name = own if own in old.recipes else by_stem.get(_stem(own), own)
            if name in described:
                continue
            # Where there are pins, a Dockerfile without one is someone's demo or release image.
            if old.pinned and name not in old.recipes:
                unmatched.append(path)
            else:
                found.setdefault(name, []).append(path)
        for name, paths in found.items():
            if len(paths) > 1:
                self.notes.append(f"skipped {name}: it could be {' or '.join(paths)}; write its recipe by hand")
        if unmatched:
            self.notes.append(f"skipped {some(unmatched, 8)}: to adopt one, add an empty pin of its name and run again")
        return {name: paths[0] for name, paths in found.items() if len(paths) == 1}

    def _name_of(self, path: str) -> str | None:
        folder, file = posixpath.split(path)
        if not (match := _DOCKERFILE.fullmatch(file)) or file.endswith(_NOT_DOCKERFILES):
            return None
        if not _FROM.search((self._git.root / path).read_bytes()):  # such as dockerfile_test.go
            return None
        if not path.isprintable():
            self.notes.append(f"skipped {path}: an INI cannot hold its name, which is not plain UTF-8")
            return None
        name = match["after"] or match["before"] or posixpath.basename(folder) or self._git.root.name
        return re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")

    def _recipe(self, name: str, path: str) -> dict[str, str]:
        self.notes.append(f"{name}: {path}")
        recipe = {"dockerfile": path}
        if (context := self._context(path)) != (posixpath.dirname(path) or "."):
            recipe["context"] = context
        old = self._old
        is_homeless = old.ini.of_kind("pinbot") and name not in old.pinned  # else the new [pinbot] gives it one
        if self._usual and not old.recipes[name].production and (is_homeless or self._is_astray(name, self._usual)):
            recipe["production"] = repository_for(self._usual, name).name
        return recipe

    def _is_astray(self, name: str, usual: str) -> bool:
        """Whether a pin points at staging or at another image's repository, which its builds must not go to."""
        if not (pin := self._old.pinned.get(name)) or pin.name == repository_for(usual, name).name:
            return False
        return looks_like_staging(pin) or any(pin.name == repository_for(usual, each).name for each in self._old.pinned)

    def _context(self, path: str) -> str:
        """The nearest folder, from the Dockerfile's own upwards, that has all that it copies."""
        own = posixpath.dirname(path) or "."
        try:
            sources = Dockerfile((self._git.root / path).read_bytes(), path).needs({}, "", DEFAULT_PLATFORM).sources
        except Refusal as error:
            self.notes.append(f"{error}; {error.help}")
            return own
        for folder in (own, *map(str, Path(own).parents)):
            try:
                select(self._tree, folder, sources, Rules())
            except Refusal:
                continue
            return folder
        self.notes.append(f"{path} copies files that no folder above it has; set its 'context'")
        return own

    def _settings(self, staging: str | None, production: str | None, has_new_pins: bool) -> dict[str, str]:
        pins, usual = self._old.pinned, self._usual
        address = address_of(Remote(self._git).url)
        on_github = (
            f"ghcr.io/{address.repository.lower()}" if address and address.server == "https://github.com" else ""
        )
        if not staging and usual:
            # A sibling namespace counts only if the repository names it: it might be a stranger's.
            namespace = usual.rpartition("/")[0]
            is_named = namespace and self._git.files_holding([f"{namespace}staging"])
            staging = f"{namespace}staging/{{name}}" if is_named else f"{usual}-staging"
        staging = staging or (on_github and f"{on_github}/staging/{{name}}")
        if has_new_pins or not pins or len(pins) < len(self._old.recipes):
            production = production or usual or (on_github and f"{on_github}/{{dashed}}")
        if not staging or (not production and not pins):
            self.notes.append(
                "a bump also needs repositories: run 'pinbot init' again with "
                "--staging 'HOST/staging/{name}' --production 'HOST/{dashed}', or set the two under [pinbot]"
            )
        settings = {key: template for key, template in (("staging", staging), ("production", production)) if template}
        self.notes += [f"{key}: {template}" for key, template in settings.items()]
        return settings

    def _suggest_copies(self) -> None:
        if self.is_changed and self.config.pinned and not self.config.settings.copies:
            holders = self._git.files_holding([f"{pin.name}:" for pin in self.config.pinned.values()])
            if others := [path for path in holders if path != self._ini_path]:
                self.notes.append(f"{some(others, 8)} may hold copies of pins; add 'copies: A, B' under [pinbot]")


def _stem(name: str) -> str:
    """`ci_gpu`, `ci-gpu` and `gpu` are one image."""
    return name.replace("-", "_").removeprefix("ci_")
