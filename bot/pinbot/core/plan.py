"""A plan: all that stages on different machines must agree on."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field
from enum import StrEnum

from pinbot.core.evidence import Document
from pinbot.core.reference import Reference
from pinbot.core.tags import stamp_time
from pinbot.errors import Place, UsageError

VERSION = 1


class Action(StrEnum):
    BUILD = "build"
    TAKE = "take"  # an image that something else pushed to staging
    RETAG = "retag"  # unchanged, but its group takes a new tag
    PROPOSED = "proposed"
    CURRENT = "current"
    MANUAL = "manual"  # it has no Dockerfile, so it moves only with --tag
    HELD = "held"
    DECLINED = "declined"
    REFUSED = "refused"
    UNKNOWN = "unknown"  # a look-up failed


@dataclass
class Item(Document):
    """What is to become of one image."""

    name: str
    action: Action = Action.CURRENT
    reasons: list[str] = field(default_factory=list)
    help: str = ""
    pin: str = ""
    pinned_digest: str = ""  # empty if there is no pin, or its image is gone
    proposed: str = ""  # what the open proposal moves it to
    platforms: list[str] = field(default_factory=list)

    # To take or retag:
    source: str = ""
    tag: str = ""

    # To build:
    args: dict[str, dict[str, str]] = field(default_factory=dict)  # by platform
    bases: dict[str, str] = field(default_factory=dict)  # to their digests
    parents: dict[str, str] = field(default_factory=dict)  # to their images, or "" for one that moves too
    settings: dict[str, str] = field(default_factory=dict)  # every input but files and parents
    files_hash: str = ""
    fingerprint: str = ""  # empty until its parents are built
    to_build: list[str] = field(default_factory=list)  # the platforms that staging lacks
    no_cache: bool = False
    not_before: int = 0  # builds in staging that are older do not count
    uncommitted: list[str] = field(default_factory=list)

    @property
    def moves(self) -> bool:
        return self.action in (Action.BUILD, Action.TAKE, Action.RETAG)

    @property
    def is_new(self) -> bool:
        """Whether it moves to an image that has to be validated."""
        return self.action in (Action.BUILD, Action.TAKE)

    @property
    def selection(self) -> str:
        """The words that choose this candidate on a command line."""
        return f"{self.name} --tag {self.tag}" if self.action == Action.TAKE else self.name

    @property
    def moving_parents(self) -> list[str]:
        return [name for name, image in self.parents.items() if not image] if self.action == Action.BUILD else []

    @property
    def baseline(self) -> Reference | None:
        return Reference.parse(self.pin).at(self.pinned_digest) if self.pinned_digest else None

    def decide(self, action: Action, *reasons: str, help: str = "") -> Item:
        self.action, self.reasons, self.help = action, list(reasons), help
        return self


@dataclass
class Plan(Document):
    commit: str
    branch_commit: str  # the tip of the bot's branch, if a person's commits on it are merged into the tree
    tree: str
    stamp: str
    images: list[Item]  # parents first
    version: int = VERSION

    @property
    def changed(self) -> bool:
        return any(item.moves for item in self.images)

    def to_json(self) -> dict[str, object]:
        return asdict(self) | {"changed": self.changed}

    @classmethod
    def parse(cls, data: bytes, file: str) -> Plan:
        try:
            plan = cls.from_json(document := json.loads(data))
            plan.images = [Item.from_json(item | {"action": Action(item["action"])}) for item in document["images"]]
            commits_are_sound = re.fullmatch(r"[0-9a-f]+", plan.commit + plan.branch_commit + plan.tree)
            if plan.version == VERSION and commits_are_sound and stamp_time(plan.stamp):
                return plan
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise UsageError(
            "this is not a plan that this release can read", "make one with 'pinbot plan --json'", Place(file)
        )
