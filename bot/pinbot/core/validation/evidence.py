"""What validation found, as it is stored in the registry."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from pinbot.core import formats
from pinbot.core.formats import GATES, NOT_RUN, Document
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.validation.inventory import Inventory, PackageChange, compare
from pinbot.util.parallel import once_property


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
    roster: str = ""  # every test that a passing check had, as roster.py writes it
    counts: dict[str, int] = field(default_factory=dict)  # of tests, by what became of them
    tests: dict[str, list[str]] = field(default_factory=dict)  # the first names of those worth showing
    metrics: dict[str, dict[str, Any]] = field(default_factory=dict)  # "value", and any "limit" and "pinned"
    links: list[list[str]] = field(default_factory=list)  # label and address: the staging commit, then its checks
    sizes: dict[str, int] = field(default_factory=dict)  # compressed: "image", "pinned", and "new" to pull; or "local"
    inventory: Inventory = field(default_factory=dict)
    pinned_inventory: Inventory = field(default_factory=dict)
    waived: dict[str, list[str]] = field(default_factory=dict)  # by gate, the problems that did not block
    command: list[str] = field(default_factory=list)  # a check's, with its shell
    provenance: dict[str, str] = field(default_factory=dict)  # of the run that stored it

    @property
    def waivers(self) -> list[str]:
        """The warnings that stand for `waived`."""
        return [f"{gate} is waived: {problem}" for gate, problems in self.waived.items() for problem in problems]

    @property
    def changes(self) -> list[PackageChange] | None:
        """Of the gates' evidence. None unless both it and the pinned image list their packages."""
        return compare(self.pinned_inventory, self.inventory) if self.pinned_inventory and self.inventory else None

    def to_brief_json(self) -> dict[str, Any]:
        """For a command's output: without the fields that can run to megabytes."""
        bulky = "inventory", "pinned_inventory", "roster"
        return {name: value for name, value in self.to_json().items() if name not in bulky}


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
    provenance: dict[str, str] = field(default_factory=dict)  # of the promotion
    promoter: str = ""  # the `project_id` of the git repository that promoted it
    rules: list[str] = field(default_factory=list)  # a hash of each check and set of gates that it passed

    @property
    def evidence(self) -> list[Evidence]:
        return [Evidence.from_json(check) for check in self.checks]

    @property
    def gates(self) -> dict[str, Evidence]:
        return {each.platform: each for each in self.evidence if each.check == GATES}

    @once_property
    def changes(self) -> dict[str, list[PackageChange]]:
        """For each platform on which both it and the pinned image list their packages."""
        found = {platform: each.changes for platform, each in self.gates.items()}
        return {platform: changes for platform, changes in found.items() if changes is not None}


def project_id(remote_url: str) -> str:
    """A hash of a git repository's host and path, which is the same over SSH and HTTP, and with any login."""
    address = re.sub(r"^(\w+://)?([^/]*@)?|(\.git)?/*$", "", remote_url.lower())
    return hash_of(re.sub(r":(\d+(?=/))?/*", "/", address, count=1))


def evidence_tag(digest: str, key: str) -> str:
    return formats.EVIDENCE_TAG.format(digest=hex_of(digest), key=key)


def summary_tag(digest: str) -> str:
    return formats.SUMMARY_TAG.format(digest=hex_of(digest))
