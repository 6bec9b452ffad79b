"""Divides all that differs between two images into changes, each of which can be put back by itself."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pinbot.core.contents.differences import changed_paths, changes_that_matter, settings_of
from pinbot.core.contents.linking import load_all
from pinbot.core.contents.managers import packages_in
from pinbot.core.contents.table import FOLDER, PIP, Contents, FileTable, Package
from pinbot.util.grouping import grouped
from pinbot.util.parallel import once_property
from pinbot.util.text import one_line

_PATHS_KEPT = 100


@dataclass(frozen=True, eq=False)
class Change:
    """A package in the older image and in the newer, either of which may lack it."""

    source: str
    environment: str = ""
    name: str = ""
    old: Package | None = None
    new: Package | None = None


FILES, CONFIG = Change("files"), Change("config")  # the files that no package owns, and the image's config
Trial = frozenset[Change]  # the changes that it has; the others are put back


class Changes:
    def __init__(self, old: Contents, new: Contents) -> None:
        self._old, self._new = old, new
        before, after = ({package.key: package for package in side.packages} for side in (old, new))
        self._packages = {key: Change(*key, before.get(key), after.get(key)) for key in before | after}
        paths = changed_paths(old.files, new.files)
        # A folder that only one image has comes and goes with what is in it.
        self._implied = {posixpath.dirname(path) for path in paths} - (old.files.entries.keys() & new.files.entries)
        self._by_path = {path: self._owner(path) for path in paths if path not in self._implied}
        self.all = sorted(set(self._by_path.values()), key=lambda each: (each.source, each.environment, each.name))
        self.all += [CONFIG] if settings_of(old.image) != settings_of(new.image) else []

    def _owner(self, path: str) -> Change:
        """Return the change that a path goes with. Of several owners, one with another version comes first."""
        changes = [self._packages[owner.key] for owner in self._new.owners_of(path) + self._old.owners_of(path)]
        return min(changes, key=lambda change: str(change.old) == str(change.new), default=FILES)

    def contents(self, trial: Trial) -> Contents:
        """Return the newer image with all but these changes put back."""
        old, new = self._old.files.entries, self._new.files.entries
        back = {path for path, change in self._by_path.items() if change not in trial}
        entries = {path: entry for path, entry in new.items() if path not in back and path not in self._implied}
        entries |= {path: old[path] for path in back if path in old}
        for path in self._by_path.keys() & entries:
            while path := path.rpartition("/")[0]:
                if path not in entries or entries[path].kind != FOLDER:
                    entries[path] = new[path] if path in new and new[path].kind == FOLDER else old[path]
        image, files = self._new.image, FileTable(entries)
        settings = (image if CONFIG in trial else self._old.image).settings
        return Contents(replace(image, config=image.config | {"config": settings}), files, packages_in(files))

    def conflicts(self, trial: Trial) -> list[Trial]:
        """Return the changes involved in each need that is met in both images, and not in a trial."""
        if recorded := [tie for tie in self._ties(trial) if tie & trial and tie - trial]:
            return recorded
        faults = _faults(self.contents(trial)) - self._known_faults
        return [frozenset(change for name in fault for change in self._by_name.get(name, [])) for fault in faults]

    def _ties(self, trial: Trial) -> Iterator[Trial]:
        """Yield the changes that go together by the records of dpkg, apk and conda, or because Python has moved."""
        yield self._moved_python
        for change in self.all:
            side = "new" if change in trial else "old"
            package: Package | None = getattr(change, side)
            for requirement in package.requires if package and change.source != PIP else ():
                other = self._packages.get((change.source, change.environment, re.split("[ :<=>~]", requirement)[0]))
                if other in self.all and (needed := getattr(other, side)):
                    is_bound = needed.version in requirement and (side == "new" or ">" not in requirement)
                    if is_bound or not (other.old and other.new):
                        yield frozenset([change, other])

    @once_property
    def _moved_python(self) -> Trial:
        """Packages that have moved to another Python or environment, and what decides which one is run."""
        before, after = (
            {(p.environment, p.python) for p in side.packages if p.python} for side in (self._old, self._new)
        )
        homes = before ^ after if before - after and after - before else set()
        moved = [c for c in self.all if any(p and (p.environment, p.python) in homes for p in (c.old, c.new))]
        pythons = [change for path, change in self._by_path.items() if re.search(r"/bin/python[\d.]*$", path)]
        return frozenset([*moved, *pythons, CONFIG] if moved else []).intersection(self.all)

    @once_property
    def _known_faults(self) -> set[tuple[str, ...]]:
        return _faults(self._old) | _faults(self._new)

    @once_property
    def _by_name(self) -> dict[str, list[Change]]:
        """The changes by what a fault may name: a path, a library or a Python package."""
        names = [(name, change) for path, change in self._by_path.items() for name in (path, posixpath.basename(path))]
        return grouped([*names, *((f"{PIP} {change.name}", change) for change in self.all if change.source == PIP)])

    def to_json(self, change: Change) -> dict[str, Any]:
        """Return a change as evidence stores it."""
        if change is CONFIG:
            return {"source": change.source}
        if change is FILES:
            paths = changes_that_matter(self._old.files, self._new.files, ())
            own = [one_line(path, 1000) for path in paths if self._by_path.get(path) is FILES]
            return {"source": change.source, "paths": own[:_PATHS_KEPT], "files": len(own)}
        old, new = (package.version if package else "" for package in (change.old, change.new))
        fields = {"source": change.source, "name": change.name, "old": old, "new": new}
        return {key: one_line(value) for key, value in (fields | {"environment": change.environment}).items()}


def _faults(contents: Contents) -> set[tuple[str, ...]]:
    """Return the names in each of an image's unmet needs."""
    from pinbot.core.contents.requirements import unmet_requirements  # `bisect --help` loads no library

    unmet = unmet_requirements(contents, contents.image.config.get("architecture", ""))
    faults = (fault for process in load_all(contents).values() for fault in process.faults)
    return {(fault.needer, fault.library, fault.taken, fault.version) for fault in faults} | {
        (f"{PIP} {needer}", f"{PIP} {needed}") for needer, needed in unmet
    }
