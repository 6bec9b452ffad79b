"""Knows pinbot's own tags again, and cosign's."""

from __future__ import annotations

import re
from collections.abc import Collection

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.oci.platforms import slug
from pinbot.core.oci.tags import STAMP
from pinbot.features.prune.listing import StoredBuild

_HASH = "[0-9a-f]{64}"
_INPUTS = re.compile(formats.INPUTS_TAG.format(own_hash=_HASH, platform="(.+)"))
_BUILD = re.compile(formats.BUILD_TAG.format(fingerprint=f"({_HASH})", platform="(.+)"))
_CACHE = re.compile("cache-[0-9a-f]{12}-(.+)")
_STAGE = re.compile("-stage-[0-9a-f]{8}$")
_BASELINE = re.compile("baseline-([0-9a-f]{40})-[0-9a-f]{40}")
_EVIDENCE = re.compile("evidence-([0-9a-f]{40})-[0-9a-f]{40}")
_SUMMARY = re.compile(f"summary-({_HASH})(?:-[0-9a-f]{{40}}|-none)?")
_FAILURE = re.compile("failure-[0-9a-f]{12}-.+")
_COSIGN = re.compile(rf"sha256-({_HASH})\.(?:sig|att|sbom)")
_REFERRERS = re.compile(f"sha256-({_HASH})")
_HANDLE = re.compile(formats.PRUNING_TAG.format(digest=_HASH))
_STAMP_LENGTHS = range(23, 57)

KEY_LENGTH = 40  # the digits of a digest that every attachment's tag has


def key_of(digest: str) -> str:
    return hex_of(digest)[:KEY_LENGTH]


def attached_to(tag: str) -> str:
    """The key of the digest whose document or signature a tag names. Else empty."""
    found = _document(tag) or _COSIGN.fullmatch(tag)
    return found[1][:KEY_LENGTH] if found else ""


def lists_referrers_of(tag: str) -> str:
    """Likewise for the tag that stands in for the referrers API."""
    found = _REFERRERS.fullmatch(tag)
    return found[1][:KEY_LENGTH] if found else ""


def is_document(tag: str) -> bool:
    return bool(_document(tag))


def _document(tag: str) -> re.Match[str] | None:
    return _EVIDENCE.fullmatch(tag) or _SUMMARY.fullmatch(tag) or _BASELINE.fullmatch(tag)


def is_summary(tag: str) -> bool:
    return bool(_SUMMARY.fullmatch(tag))


def is_baseline(tag: str) -> bool:
    return bool(_BASELINE.fullmatch(tag))


def is_failure(tag: str) -> bool:
    return bool(_FAILURE.fullmatch(tag))


def is_of_build(tag: str, build: StoredBuild) -> bool:
    """Whether it is one of the tags that a build, or one of its stages, is pushed under."""
    platform = slug(build.platform)
    tag, is_stage = _STAGE.subn("", tag)
    shared = _INPUTS.fullmatch(tag) or _CACHE.fullmatch(tag)
    if shared:
        return bool(is_stage) or shared[1] == platform  # a stage may run on the builder's platform
    own = _BUILD.fullmatch(tag)
    return own is not None and (bool(is_stage) or own.groups() == (build.fingerprint, platform))


def fits_any(tag: str, templates: Collection[str]) -> bool:
    """Whether one of the templates could have made it. It looks them up, since each variant may have its own."""
    stamp = re.search(STAMP, tag)
    # A template may go on with a letter that is also a digit of a hash.
    return any(tag.replace(stamp[0][:n], "{stamp}") in templates for n in _STAMP_LENGTHS) if stamp else False


def shows_pinbot(tag: str) -> bool:
    """A repository without such a tag holds nothing that `prune` would delete."""
    return tag.startswith(("fp-", "cache-", "inputs-")) or is_document(tag) or is_handle(tag)


def cache_prefix(name: str, branch: str) -> str:
    """What the tags of an image's layer cache start with. With no branch, that of the bases."""
    return formats.CACHE_TAG.format(name_hash=hash_of([name, branch] if branch else name), platform="")


def prefix_of_cache(tag: str) -> str:
    """Empty for any other tag."""
    found = _CACHE.fullmatch(tag)
    return tag.removesuffix(found[1]) if found else ""


def joined_tag(digest: str) -> str:
    return formats.JOINED_TAG.format(digest=hex_of(digest))


def handle_of(digest: str) -> str:
    return formats.PRUNING_TAG.format(digest=hex_of(digest))


def is_handle(tag: str) -> bool:
    return bool(_HANDLE.fullmatch(tag))
