"""What validation found, as it is stored in the registry."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pinbot.core import formats
from pinbot.core.formats import GATES, NOT_RUN, Document
from pinbot.core.oci.manifest import hex_of
from pinbot.core.validation.inventory import Inventory, PackageChange, compare


@dataclass
class Evidence(Document):
    """One check's verdict on one platform's manifest."""

    FORMAT = formats.EVIDENCE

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


@dataclass
class Summary(Document):
    """Why an image was promoted and what validated it. It stands beside the production digest."""

    FORMAT = formats.SUMMARY

    name: str
    digest: str
    commit: str
    reasons: list[str]
    pinned_digest: str  # of the image that it was compared with
    checks: list[dict[str, Any]]

    @property
    def evidence(self) -> list[Evidence]:
        return [Evidence.from_json(check) for check in self.checks]

    @property
    def gates(self) -> dict[str, Evidence]:
        return {each.platform: each for each in self.evidence if each.check == GATES}

    @cached_property
    def changes(self) -> dict[str, list[PackageChange]]:
        """For each platform on which both it and the pinned image list their packages."""
        return {
            platform: compare(each.pinned_inventory, each.inventory)
            for platform, each in self.gates.items()
            if each.pinned_inventory and each.inventory
        }


def evidence_tag(digest: str, key: str) -> str:
    return formats.EVIDENCE_TAG.format(digest=hex_of(digest), key=key)


def summary_tag(digest: str) -> str:
    return formats.SUMMARY_TAG.format(digest=hex_of(digest))
