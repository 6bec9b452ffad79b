"""The repositories that `prune` may delete from, and those that it has to read."""

from __future__ import annotations

import contextlib
from collections.abc import Collection, Iterator, Sequence

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import stamp_time, template_of
from pinbot.errors import UsageError


class Places:
    def __init__(self, configs: Sequence[Config], names: Collection[str]) -> None:
        """Takes the work tree's INI, then that of each base."""
        self.listed: dict[Repository, Reference] = {}
        self.production: set[Repository] = set()
        self.templates: set[str] = set()
        self._selected: list[set[Repository]] = []  # those of each image
        for config in configs:
            for name, recipe in config.recipes.items():
                # Children are read too, since they keep their parents.
                if (name in names or recipe.parents) and _is_stamped(config, name):
                    self._add(config, name, is_selected=name in names and config is configs[0])
        self._followed = {repository for config in configs for repository in _followed(config)}

    def prunable(self, *, production: bool) -> set[Repository]:
        own = {repository for repositories in self._selected for repository in repositories} - self._followed
        return own if production else own - self.production

    def beside(self, repository: Repository) -> set[Repository]:
        """Itself, and the staging or production repositories of its images."""
        return {each for repositories in self._selected if repository in repositories for each in repositories}

    def _add(self, config: Config, name: str, *, is_selected: bool) -> None:
        recipe, pin = config.recipes[name], config.pinned.get(name)
        own = [Reference(recipe.staging)] if recipe.staging else []
        with contextlib.suppress(UsageError):  # it has none yet
            own.append(config.production(name))
            self.production.add(own[-1].repository)
        self.listed = {each.repository: each for each in own} | self.listed
        if is_selected:
            self._selected.append({each.repository for each in own})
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
