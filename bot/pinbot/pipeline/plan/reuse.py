"""Keeps a new run from the builds in staging that failed validation, or whose layers are too old."""

from __future__ import annotations

from dataclasses import replace

from pinbot.core.plan import ImagePlan
from pinbot.store.candidates import Candidates
from pinbot.util.parallel import parallel_map


def without_unfit_builds(candidates: Candidates, item: ImagePlan, now: int) -> ImagePlan:
    """Return the item with `not_before` past those builds, and with `no_cache` if their layers could come back.

    The engine may hold the layers too, so it is not enough to leave a build out of the cache's sources.
    """
    found = (
        parallel_map(lambda platform: candidates.find_build(item, platform), item.platforms) if item.fingerprint else []
    )
    builds = [build for build in found if build]
    suspects = builds.copy()
    if len(builds) < len(item.platforms):
        tags = [tag for platform in item.platforms for tag in candidates.cache_tags(item, platform)]
        suspects += filter(None, parallel_map(candidates.store.find, tags))

    failed = [build for build in suspects if candidates.has_failed(item, build)]
    if failed:
        item = replace(item, no_cache=True, reasons=[*item.reasons, "an earlier build failed validation"])
    if unfit := [build for build in builds if build in failed or build.refreshed < item.not_before]:
        latest = int(max(build.created for build in unfit))
        item = replace(item, no_cache=True, not_before=min(latest + 1, now))
    return item
