"""What git and the INI say: which images must stay and why, and which repositories `prune` may delete from."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.config.config import Config
from pinbot.core.formats import CACHE_TAG
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.reference import Reference, Repository
from pinbot.core.oci.tags import stamp_time, template_of
from pinbot.errors import UsageError
from pinbot.features.prune.listing import StoredBuild
from pinbot.util.parallel import once_property

PINNED = "pinned"
PROPOSED = "proposed"
PREVIOUS = "the pin before today's"
ROLLED_BACK = "rolled back"
RECENT = "pinned within keep"
MENTIONED = "mentioned in an INI"
FOREIGN = "has an alias, or a tag that is not pinbot's"
OTHER_PROJECT = "built for another project"
OTHER_PROMOTER = "promoted by another project"
UNKNOWN_PROMOTER = "it is not known who promoted it"
NOT_SELECTED = "not selected"
IN_USE = "used by a container"
YOUNG = "younger than keep"
CACHE = "the latest layer cache"
BASELINE = "the results of a pinned image"
FAILURE = "the latest reason for an alert"
REUSABLE = "a bump would reuse it"
LAST_TAG = "the registry keeps the last tag"
CHILD = "its parent's rollback would take it"
PARENT = "another image is built on it"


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
                return Hold(OTHER_PROJECT, build.source)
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
        for config in configs:
            for name in config.recipes:
                if _is_stamped(config, name):
                    self._add(config, name, is_selected=name in names and config is configs[0])
        self._selected -= {repository for config in configs for repository in _followed(config)}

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


def _followed(config: Config) -> Iterator[Repository]:
    """Yield the repositories of the images that others publish, and that this INI follows."""
    for name, recipe in config.recipes.items():
        if recipe.follow and (name in config.pinned or recipe.production):
            yield config.source(name).repository


def _is_stamped(config: Config, name: str) -> bool:
    """Whether pinbot builds or promotes an image under stamped tags, rather than others publishing it."""
    recipe, pin = config.recipes[name], config.pinned.get(name)
    return not recipe.follow and bool(recipe.dockerfile or (pin and stamp_time(pin.tag)))
