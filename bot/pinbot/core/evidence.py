"""What validation found, as it is stored in the registry."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

from pinbot.core.inventory import Change, Inventory, compare
from pinbot.core.manifest import hex_of

VERSION = 1
PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"
# The built-in checks. No [check NAME] can have a space in its name.
GATES, STAGING_CI = "built-in gates", "staging CI"


@dataclass
class Document:
    """Versioned JSON. Fields that a later release adds are passed over."""

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        return cls(**{each.name: document[each.name] for each in fields(cls) if each.name in document})


@dataclass
class Evidence(Document):
    """One check's verdict on one platform's manifest."""

    check: str
    platform: str = ""
    digest: str = ""
    result: str = NOT_RUN
    commit: str = ""
    where: str = ""  # "native", "emulated", "NVIDIA GPU" or "AMD GPU"
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # of tests, by what became of them
    tests: dict[str, list[str]] = field(default_factory=dict)  # the first names of those worth showing
    metrics: dict[str, dict[str, Any]] = field(default_factory=dict)  # "value", and any "limit" and "pinned"
    links: list[list[str]] = field(default_factory=list)  # label and address: the staging commit, then its checks
    sizes: dict[str, int] = field(default_factory=dict)  # compressed: "image", "pinned", and "new" to pull
    inventory: Inventory = field(default_factory=dict)
    pinned_inventory: Inventory = field(default_factory=dict)
    version: int = VERSION


@dataclass
class Summary(Document):
    """Why an image was promoted and what validated it. It stands beside the production digest."""

    name: str
    digest: str
    commit: str
    reasons: list[str]
    pinned_digest: str  # of the image that it was compared with
    checks: list[dict[str, Any]]
    version: int = VERSION

    @property
    def evidence(self) -> list[Evidence]:
        return [Evidence.from_json(check) for check in self.checks]

    @property
    def gates(self) -> dict[str, Evidence]:
        return {each.platform: each for each in self.evidence if each.check == GATES}

    @cached_property
    def changes(self) -> dict[str, list[Change]]:
        """For each platform on which both it and the pinned image list their packages."""
        return {
            platform: compare(each.pinned_inventory, each.inventory)
            for platform, each in self.gates.items()
            if each.pinned_inventory and each.inventory
        }


def evidence_tag(digest: str, key: str) -> str:
    return f"evidence-{hex_of(digest)[:40]}-{key[:40]}"


def summary_tag(digest: str) -> str:
    return f"summary-{hex_of(digest)}"
