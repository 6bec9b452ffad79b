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

_BUILDS = formats.BUILD_TAG, formats.INPUTS_TAG, formats.CACHE_TAG
_SUMMARIES = formats.SUMMARY_TAG, formats.LATER_SUMMARY_TAG
_DOCUMENTS = formats.EVIDENCE_TAG, formats.BASELINE_TAG, *_SUMMARIES
_STAMP_LENGTHS = range(23, 57)

KEY_LENGTH = 40  # the digits of a digest that every attachment's tag has


def key_of(digest: str) -> str:
    return hex_of(digest)[:KEY_LENGTH]


def _key_in(tag: str, *shapes: formats.TagShape) -> str:
    return next((fields["digest"][:KEY_LENGTH] for shape in shapes if (fields := shape.parse(tag))), "")


def attached_to(tag: str) -> str:
    """The key of the digest whose document or signature a tag names. Else empty."""
    return _key_in(tag, *_DOCUMENTS, formats.COSIGN_TAG)


def lists_referrers_of(tag: str) -> str:
    """Likewise for the tag that stands in for the referrers API."""
    return _key_in(tag, formats.REFERRERS_TAG)


def is_document(tag: str) -> bool:
    return bool(_key_in(tag, *_DOCUMENTS))


def is_summary(tag: str) -> bool:
    return bool(_key_in(tag, *_SUMMARIES))


def is_baseline(tag: str) -> bool:
    return bool(formats.BASELINE_TAG.parse(tag))


def is_failure(tag: str) -> bool:
    return bool(formats.FAILURE_TAG.parse(tag))


def is_of_build(tag: str, build: StoredBuild) -> bool:
    """Whether it is one of the tags that a build, or one of its stages, is pushed under."""
    if stage := formats.STAGE_TAG.parse(tag):  # it has no fingerprint, and may run on the builder's platform
        return any(shape.parse(stage["tag"]) for shape in _BUILDS)
    if shared := formats.INPUTS_TAG.parse(tag) or formats.CACHE_TAG.parse(tag):
        return shared["platform"] == slug(build.platform)
    return formats.BUILD_TAG.parse(tag) == {"fingerprint": build.fingerprint, "platform": slug(build.platform)}


def fits_any(tag: str, templates: Collection[str]) -> bool:
    """Whether one of the templates could have made it. It looks them up, since each variant may have its own."""
    stamp = re.search(STAMP, tag)
    # A template may go on with a letter that is also a digit of a hash.
    return any(tag.replace(stamp[0][:n], "{stamp}") in templates for n in _STAMP_LENGTHS) if stamp else False


def shows_pinbot(tag: str) -> bool:
    """A repository without such a tag holds nothing that `prune` would delete."""
    return any(tag.startswith(shape.prefix) for shape in _BUILDS) or is_document(tag) or is_handle(tag)


def cache_prefix(name: str, branch: str) -> str:
    """What the tags of an image's layer cache start with. With no branch, that of the bases."""
    return formats.CACHE_TAG.format(name_hash=hash_of([name, branch] if branch else name), platform="")


def prefix_of_cache(tag: str) -> str:
    """Empty for any other tag."""
    found = formats.CACHE_TAG.parse(tag)
    return tag.removesuffix(found["platform"]) if found else ""


def joined_tag(digest: str) -> str:
    return formats.JOINED_TAG.format(digest=hex_of(digest))


def handle_of(digest: str) -> str:
    return formats.PRUNING_TAG.format(digest=hex_of(digest))


def is_handle(tag: str) -> bool:
    return bool(formats.PRUNING_TAG.parse(tag))
