"""What git and the INI say about the images that must stay, and the reasons that `prune` gives."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pinbot.core.formats import CACHE_TAG
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.reference import Reference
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
        """Return why these builds are not this INI's to delete, if so. `is_ours` overrules their source label."""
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
