"""The repositories that `prune` may delete from, and those that it has to read."""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import stamp_time, template_of
from pinbot.errors import UsageError


class Places:
    def __init__(self, configs: Sequence[Config], names: Collection[str]) -> None:
        """Takes the work tree's INI, then that of each base. The repositories of all their images are read."""
        self.listed: dict[Repository, Reference] = {}
        self.production: set[Repository] = set()
        self.templates: set[str] = set()
        self.beside: dict[Repository, set[Repository]] = defaultdict(set)  # itself, and its images' other store
        self._selected: set[Repository] = set()
        for config in configs:
            for name in config.recipes:
                if _is_stamped(config, name):
                    self._add(config, name, is_selected=name in names and config is configs[0])
        self._selected -= {repository for config in configs for repository in _followed(config)}

    def prunable(self, *, production: bool) -> set[Repository]:
        return self._selected if production else self._selected - self.production

    def _add(self, config: Config, name: str, *, is_selected: bool) -> None:
        recipe, pin = config.recipes[name], config.pinned.get(name)
        own = [Reference(recipe.staging)] if recipe.staging else []
        with contextlib.suppress(UsageError):  # it has none yet
            own.append(config.production(name))
            self.production.add(own[-1].repository)
        for store in own:
            self.listed.setdefault(store.repository, store)
            self.beside[store.repository].update(each.repository for each in own)
            if is_selected:
                self._selected.add(store.repository)
        self.templates.add(recipe.tag)
        if pin and stamp_time(pin.tag):  # a group's tags come from its variable
            self.templates.add(template_of(pin.tag))


def _followed(config: Config) -> Iterator[Repository]:
    for name, recipe in config.recipes.items():
        if recipe.follow and (name in config.pinned or recipe.production):
            yield config.source(name).repository


def _is_stamped(config: Config, name: str) -> bool:
    """Any other pin is of an image that others publish, or has tags that are not pinbot's."""
    recipe, pin = config.recipes[name], config.pinned.get(name)
    return not recipe.follow and bool(recipe.dockerfile or (pin and stamp_time(pin.tag)))
