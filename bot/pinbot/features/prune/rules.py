"""What git and the INI say: which images must stay and why, and which repositories `prune` may delete from."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.formats import CACHE_TAG
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import stamp_time, template_of
from pinbot.errors import UsageError
from pinbot.features.prune.bundles import StoredBuild
from pinbot.util.parallel import once_property

# The reasons that several rules give.
PINNED = "pinned"
ROLLED_BACK = "rolled back"
FOREIGN = "has an alias, or a tag that is not pinbot's"
NOT_SELECTED = "not selected"
YOUNG = "younger than keep"
CACHE = "the latest layer cache"


class Hold(NamedTuple):
    """Why an image is spared."""

    reason: str
    where: str = ""  # such as "branch main"


class BaseTip(NamedTuple):
    """The latest commit of a base branch or a pull request, at which a bump may reuse builds."""

    pins: Collection[Reference]
    builds: Collection[str]  # the digests of those that have its files and arguments, on whatever base images


@dataclass(frozen=True)
class Rules:
    since: float  # what is stamped at this time or later is young
    source: str  # as `StoredBuild.source` has it
    names: Collection[str]  # all the INI's images
    templates: Collection[str] = ()  # of their tags
    pins: dict[Reference, Hold] = field(default_factory=dict)
    mentions: dict[str, Hold] = field(default_factory=dict)  # stamps and digests, from files that do not parse
    once_pinned: Collection[str] = ()  # the tags and digests that they ever had on a base branch
    branches: Collection[str] = ()
    base_tips: Sequence[BaseTip] = ()
    promoter: str = ""  # this repository's `project_id`
    unselected: Collection[str] = ()  # the images that the command line leaves out

    def why_not_ours(self, builds: Collection[StoredBuild], *, is_ours: bool = False) -> Hold | None:
        """Return why these builds are not this INI's to delete, or None. `is_ours` skips the check of their source."""
        for build in builds:
            if build.source != self.source and not is_ours:
                return Hold("built for another project", build.source)
            if build.name not in self.names:
                return Hold(NOT_SELECTED)
        return None

    def is_live_cache(self, tag: str) -> bool:
        """Whether the tag is the layer cache of the base branches, or of another branch that still exists."""
        cache = CACHE_TAG.parse(tag)
        return cache is not None and tag.removesuffix(cache["platform"]) in self._live_cache_prefixes

    @once_property
    def holds_by_version(self) -> dict[str, Hold]:
        """The hold on each pinned or mentioned tag and digest, in whatever repository."""
        return {**self.mentions, **{pin.version: hold for pin, hold in reversed(self.pins.items())}}

    @once_property
    def _live_cache_prefixes(self) -> set[str]:
        owners = [*self.names, *([name, branch] for name in self.names for branch in self.branches)]
        return {CACHE_TAG.format(name_hash=hash_of(owner), platform="") for owner in owners}


class Places:
    """The repositories that `prune` may delete from, and those that it has to read."""

    def __init__(self, configs: Sequence[Config], names: Collection[str]) -> None:
        """`configs` has the work tree's INI, then those of the base branches. `names` are the selected images."""
        self.listed: dict[Repository, Reference] = {}
        self.production: set[Repository] = set()
        self.templates: set[str] = set()
        self.beside: dict[Repository, set[Repository]] = defaultdict(set)  # itself, and its images' other store
        self._selected: set[Repository] = set()
        followed = set()
        for config in configs:
            for name, recipe in config.recipes.items():
                pin = config.pinned.get(name)
                is_stamped = recipe.dockerfile or (pin and stamp_time(pin.tag))  # pinbot builds or promotes it
                if recipe.follow and (pin or recipe.production):
                    followed.add(config.source(name).repository)
                elif is_stamped and not recipe.follow:
                    self._add(config, name, is_selected=name in names and config is configs[0])
        self._selected -= followed  # others publish there

    def prunable(self, *, production: bool) -> set[Repository]:
        """Return the selected images' staging repositories, and with `production` those too."""
        return self._selected if production else self._selected - self.production

    def _add(self, config: Config, name: str, *, is_selected: bool) -> None:
        recipe, pin = config.recipes[name], config.pinned.get(name)
        own = [Reference(recipe.staging)] if recipe.staging else []
        with contextlib.suppress(UsageError):  # it has none yet
            own.append(config.production(name))
            self.production.add(own[-1].repository)
        for store in own:
            self.listed.setdefault(store.repository, store)
            self.beside[store.repository].update(other.repository for other in own)
            if is_selected:
                self._selected.add(store.repository)
        self.templates.add(recipe.tag)
        if pin and stamp_time(pin.tag):  # a group's tags come from its variable
            self.templates.add(template_of(pin.tag))
