"""Images and upgrades that a person said no to, by closing their pull request or by going back to an earlier pin."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.bases import Scope
from pinbot.core.marker import Marker, short_key
from pinbot.core.oci.reference import Reference
from pinbot.core.oci.tags import is_older, stamp_time
from pinbot.core.pins.history import is_same, undone
from pinbot.core.plan import ImagePlan
from pinbot.core.trailers import Move, moves_in, origin_in
from pinbot.core.upgrade import Record, marker_keys, parse_id, trailers_in
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.services.github.replies import Pull
from pinbot.util.parallel import once_property, parallel_map

GOING_BACK = "going back from"


class Decline(NamedTuple):
    time: int
    reason: str


class Declines:
    def __init__(self, clone: Clone, images: ImageReader) -> None:
        self._clone = clone
        self._images = images

    def latest(self, item: ImagePlan, *, is_change: bool) -> Decline | None:
        """Return when a person last closed or reverted this image or, if it `is_change`, any with its own inputs."""
        key = Reference.parse(item.source).digest if item.source else item.fingerprint
        keys = {key, item.own_hash if is_change else ""} - {""}
        if not keys:
            return None
        return max([*self._by_closed_pulls(item.name, keys), *self._by_reverted_pins(item, keys)], default=None)

    def _by_closed_pulls(self, name: str, keys: set[str]) -> Iterator[Decline]:
        for pull, marker in self._closed_bumps:
            if name in marker.keys and pull.is_merged:
                break  # it overrules those before it
            if name in marker.keys and {marker.keys[name], *marker.changes} & set(map(short_key, keys)):
                yield Decline(pull.closed_at, f"it was declined by closing {pull.url}")

    def _by_reverted_pins(self, item: ImagePlan, keys: set[str]) -> Iterator[Decline]:
        history = self._clone.history.of(item.name)
        moves = [(move, scope) for move, scope in self._merged_moves if move.name == item.name]
        moves = [(move, scope) for move, scope in moves if keys & {move.key, move.change}]
        # The commit still tells what an image was if that has been deleted; the image tells it
        # if a person wrote the commit, or a squash dropped its trailers.
        left = [
            pin
            for pin in undone([change.pin for change in history])
            if any(is_same(move.new, pin) for move, _ in moves) or self._image_matches(pin, item, keys)
        ]
        # A merge may bring several bumps of one image, of which the pin's own history shows only the last.
        if pinned := self._clone.ini.config.pinned.get(item.name):
            own = [move.new for move, scope in moves if scope in (None, self._clone.scope)]
            left += [pin for pin in own if is_older(pinned.tag, pin.tag)]
        for pin in left:
            time = max([stamp_time(pin.tag), *(change.commit.time for change in history[-1:])])
            yield Decline(time, f"it was declined by {GOING_BACK} {pin.label}")

    def _image_matches(self, pin: Reference, item: ImagePlan, keys: set[str]) -> bool:
        """Return whether an earlier pin's image has one of these digests, fingerprints or own inputs."""
        image = self._images.find(pin)
        is_same_change = item.own_hash in keys and item.is_refresh_of(image)
        return is_same_change or bool(image and keys & {image.digest, image.fingerprint})

    @once_property
    def _closed_bumps(self) -> list[tuple[Pull, Marker]]:
        return _closed_pulls(self._clone, self._clone.settings.branch)

    @once_property
    def _merged_moves(self) -> list[tuple[Move, Scope | None]]:
        """The moves in HEAD's history, each with the base branch and INI that it was made for, if its commit says."""
        moves: list[tuple[Move, Scope | None]] = []
        for commit in self._clone.git.log(f"--grep=^{formats.MOVE_TRAILER}: "):
            origin = origin_in(commit.message)
            moves += [(move, origin.scope if origin else None) for move in moves_in(commit.message)]
        return moves


def declined_upgrades(clone: Clone) -> dict[Record, str]:
    """Return the reason for each declined upgrade. A merged one is on offer again only if a person went back."""
    reasons = {}
    clone.remote.unshallow()
    for commit in clone.git.log(f"--grep=^{formats.UPGRADE_TRAILER}: "):
        for key in marker_keys(trailers_in(commit.message)):
            reasons[key] = f"it was declined by {GOING_BACK} {commit.id[:9]}"
    for pull, marker in reversed(_closed_pulls(clone, formats.UPGRADE_BRANCH)):
        how = GOING_BACK if pull.is_merged else "closing"
        reasons |= dict.fromkeys(marker.keys, f"it was declined by {how} {pull.url}")
    return {record: reason for key, reason in reasons.items() if (record := parse_id(key))}


def declined_constraints(clone: Clone) -> dict[str, str]:
    """Return, by id, the closed pull request that had a constraint. A merged one is needed again only if removed."""
    closed = _closed_pulls(clone, clone.settings.branch)
    return {key: pull.url for pull, marker in closed for key in marker.keys}


def _closed_pulls(clone: Clone, stem: str) -> list[tuple[Pull, Marker]]:
    """Return the closed pull requests for this base branch and INI, newest first, under either branch name."""
    github = clone.github
    if not github:
        return []
    scope = clone.scope
    bare, scoped = parallel_map(partial(github.pulls, everything=True), (stem, scope.branch(stem)))
    pulls = sorted(bare + scoped, key=lambda pull: pull.number, reverse=True)
    closed = [(pull, Marker.of(pull.body)) for pull in pulls if not pull.is_open and pull.base == scope.base]
    return [(pull, marker) for pull, marker in closed if marker.ini in (None, scope.ini)]
