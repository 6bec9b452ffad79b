"""A plan: all that stages on different machines must agree on."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Self

from pinbot.core import formats
from pinbot.core.graph import Graph
from pinbot.core.inputs.fingerprint import is_built_from
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time
from pinbot.core.upgrade import Upgrade
from pinbot.errors import PinbotError, Place, ServiceError, UsageError


class Action(StrEnum):
    BUILD = "build"
    TAKE = "take"  # an image that something else pushed to staging
    RETAG = "retag"  # unchanged, but its group takes a new tag
    VALIDATE = "validate"  # it waits in the proposal, and has not passed today's checks and gates
    PROPOSED = "proposed"
    CURRENT = "current"
    MANUAL = "manual"  # it has no Dockerfile, so it moves only with --tag
    HELD = "held"
    DECLINED = "declined"
    REFUSED = "refused"
    UNKNOWN = "unknown"  # a look-up failed


@dataclass(frozen=True)
class ImagePlan:
    """What is to become of one image."""

    name: str
    action: Action = Action.CURRENT
    reasons: list[str] = field(default_factory=list)
    help: str = ""
    pin: str = ""
    pinned_digest: str = ""  # empty if there is no pin, or its image is gone
    proposed: str = ""  # what the open proposal moves it to
    platforms: list[str] = field(default_factory=list)

    # To take, validate or retag:
    source: str = ""
    tag: str = ""

    # To build:
    args: dict[str, dict[str, str]] = field(default_factory=dict)  # by platform
    bases: dict[str, str] = field(default_factory=dict)  # to their digests
    settled_parents: dict[str, str] = field(default_factory=dict)  # those that stay, to their images
    moving_parents: list[str] = field(default_factory=list)  # those that this plan moves too
    settings: dict[str, str] = field(default_factory=dict)  # every input but files and parents
    written: dict[str, str] = field(default_factory=dict)  # what to show for those with values from the environment
    files_hash: str = ""
    own_hash: str = ""  # of all but bases and parents, by which a stage knows that it has the same values
    fingerprint: str = ""  # empty until its parents are built
    to_build: list[str] = field(default_factory=list)  # the platforms that staging lacks
    no_cache: bool = False
    forced: bool = False
    not_before: int = 0  # builds in staging that are older do not count
    refresh: bool = False  # the build is for age or a moved base alone, so with the pinned content it moves nothing
    refreshed: int = 0  # when a refresh last gave the pinned content, if that image itself is past max_age
    uncommitted: list[str] = field(default_factory=list)
    commit: str = ""  # the one that holds its inputs, if the plan's does not

    @property
    def moves(self) -> bool:
        return self.action in (Action.BUILD, Action.TAKE, Action.VALIDATE, Action.RETAG)

    @property
    def is_new(self) -> bool:
        """Whether the pin moves to an image that has to be validated."""
        return self.action in (Action.BUILD, Action.TAKE, Action.VALIDATE)

    @property
    def parents(self) -> dict[str, str]:
        """Each parent's image, or "" for one that moves too."""
        return dict(sorted((self.settled_parents | dict.fromkeys(self.moving_parents, "")).items()))

    @property
    def baseline(self) -> Reference | None:
        """The pinned image, which the candidate is compared with."""
        return Reference.parse(self.pin).at(self.pinned_digest) if self.pinned_digest else None

    def built_on(self, moving: Mapping[str, str]) -> dict[str, str]:
        """Return the fingerprint settings for its base images' and parents' digests. `moving` has parents' new ones."""
        parents = {name: Reference.parse(image).digest for name, image in self.settled_parents.items()} | dict(moving)
        settings = {formats.BASE_KEY.format(image=image): digest for image, digest in self.bases.items()}
        return settings | {formats.PARENT_KEY.format(name=name): digest for name, digest in parents.items()}

    def is_refresh_of(self, image: Image | None) -> bool:
        """Return whether this build has the same files, arguments and settings as `image`, on whatever base images."""
        return is_built_from(image, self.settings, self.files_hash)

    def decided(self, action: Action, *reasons: str, help: str = "") -> Self:
        """Return a copy with this action, and the reasons for it."""
        return replace(self, action=action, reasons=list(reasons), help=help)

    def stopped_by(self, error: PinbotError) -> Self:
        """Return a copy that is unknown after a service's error, and refused after any other."""
        action = Action.UNKNOWN if isinstance(error, ServiceError) else Action.REFUSED
        return self.decided(action, str(error), help=error.help)

    def to_json(self) -> dict[str, Any]:
        """Return the item with `${NAME}` for each value from the environment."""

        def shown(name: str, platform: str) -> str:
            own = self.written.get(formats.PLATFORM_ARGUMENT_KEY.format(name=name, platform=platform))
            return own or self.written.get(formats.ARGUMENT_KEY.format(name=name), self.args[platform][name])

        args = {platform: {name: shown(name, platform) for name in names} for platform, names in self.args.items()}
        item = replace(self, args=args, settings=self.settings | self.written)
        return formats.to_json(item, formats.PLAN_IMAGE_FIELDS)

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        fields = formats.known_fields(document, formats.PLAN_IMAGE_FIELDS)
        parents = dict(fields.pop("parents", {}))
        fields["action"] = Action(fields["action"])
        fields["settled_parents"] = {name: image for name, image in parents.items() if image}
        fields["moving_parents"] = [name for name, image in parents.items() if not image]
        return cls(**fields)


@dataclass(frozen=True)
class Plan(formats.Document):
    FORMAT = formats.PLAN

    commit: str
    branch_commit: str  # the tip of the bot's branch, if a person's commits on it are merged into the tree
    tree: str
    stamp: str
    images: list[ImagePlan]  # parents first
    base: str = ""
    here: bool = False  # the pins are to be committed on the checked-out branch
    branch: str = ""  # with `here`, that branch
    upgrades: list[Upgrade] | None = None  # those whose edits the tree has; none for a plan that is not `upgrade`'s
    source_commit: str = ""  # the commit of `tree`: `commit` itself, or one that was made on it

    @property
    def new_upgrades(self) -> list[Upgrade]:
        """The upgrades that no earlier run has proposed."""
        return [upgrade for upgrade in self.upgrades or [] if not upgrade.is_proposed]

    @property
    def changed(self) -> bool:
        return any(item.moves for item in self.images)

    def graph(self, whole: Graph) -> Graph:
        """Return `whole` cut to this plan: a child waits only for parents that it is built on, or validated again."""
        parents = {item.name: item.moving_parents if item.action == Action.BUILD else [] for item in self.images}
        again = {item.name for item in self.images if item.action == Action.VALIDATE}
        parents = {name: [*own, *filter(again.__contains__, whole.parents(name))] for name, own in parents.items()}
        return Graph(parents, whole.groups, [upgrade.images for upgrade in self.new_upgrades])

    def to_json(self) -> dict[str, Any]:
        images = [item.to_json() for item in self.images]
        listed = [formats.to_json(upgrade, formats.PLAN_UPGRADE_FIELDS) for upgrade in self.upgrades or []]
        upgrades = None if self.upgrades is None else listed
        return super().to_json() | {"images": images, "upgrades": upgrades, "changed": self.changed}

    @classmethod
    def parse(cls, data: bytes, file: str) -> Self:
        try:
            document = json.loads(data)
            plan = replace(cls.from_json(document), images=[ImagePlan.from_json(item) for item in document["images"]])
            if plan.upgrades is not None:
                plan = replace(plan, upgrades=[Upgrade.from_json(entry) for entry in document["upgrades"]])
            commits_are_sound = re.fullmatch(r"[0-9a-f]+", plan.commit + plan.branch_commit + plan.tree)
            if commits_are_sound and stamp_time(plan.stamp):
                return plan
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise UsageError(
            "this is not a plan that this release can read", "make one with 'pinbot plan --json'", Place(file)
        )
