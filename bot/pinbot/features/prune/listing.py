"""What a repository holds, as far as pruning goes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import own_settings, stored_settings
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import stamp_time

_PARENT = formats.PARENT_KEY.format(name="")


@dataclass(frozen=True)
class StoredBuild:
    """What pinbot's labels say. An image that someone else builds on one of pinbot's inherits them."""

    name: str
    platform: str
    fingerprint: str  # a builder stage has none of its own
    time: int
    source: str  # the address of its git repository; empty if that is not on GitHub
    settings: Mapping[str, str]

    @classmethod
    def of(cls, labels: Mapping[str, str], platform: str) -> StoredBuild | None:
        time = stamp_time(labels.get(formats.STAMP_LABEL, ""))
        if not time:
            return None
        fingerprint = labels.get(formats.FINGERPRINT_LABEL, "")
        name = labels.get(formats.TITLE_LABEL, "")
        source = labels.get(formats.SOURCE_LABEL, "").lower()
        settings = stored_settings(labels.get(formats.INPUTS_LABEL, ""))
        return cls(name, platform, fingerprint, time, source, settings)

    @property
    def identity(self) -> str:
        """Tells it from other builds, under whichever digest an engine knows it."""
        return f"{self.fingerprint} {self.platform} {self.time}"

    @property
    def built_on(self) -> dict[str, str]:
        """The settings that hold the digests of its bases and parents."""
        own = own_settings(self.settings)
        return {key: value for key, value in self.settings.items() if key not in own}

    @property
    def parents(self) -> frozenset[str]:
        return frozenset(digest for key, digest in self.settings.items() if key.startswith(_PARENT))


@dataclass(frozen=True)
class Stored:
    """A manifest or an index."""

    digest: str
    tags: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    subject: str = ""  # what it refers to, as a signature does
    sizes: Mapping[str, int] = field(default_factory=dict)  # of itself and of its blobs, by digest
    build: StoredBuild | None = None
    is_joined: bool = False  # an index in the very bytes that pinbot writes for these children
    promoter: str = ""  # of a summary that tells: the `project_id` of the git repository that wrote it


@dataclass(frozen=True)
class Listing:
    """Every manifest that a tag or a pin leads to."""

    repository: Reference
    is_production: bool
    manifests: Mapping[str, Stored]
    must_keep_a_tag: bool = False  # the registry does not let the last one go
