"""Images that a person said no to, by closing their pull request or by going back to an earlier pin."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from pinbot.core import formats
from pinbot.core.marker import Marker, short_key
from pinbot.core.oci.tags import is_older
from pinbot.core.pins.history import is_same, undone
from pinbot.core.scope import Scope
from pinbot.core.trailers import Move, moves_in, origin_in
from pinbot.project.bot_branch import Proposal
from pinbot.project.project import Project
from pinbot.services.registry.images import Broken
from pinbot.util.parallel import once_property

if TYPE_CHECKING:
    from pinbot.services.github.replies import Pull


class Declines:
    def __init__(self, project: Project, proposal: Proposal) -> None:
        self._project = project
        self._proposal = proposal

    def reason(self, name: str, key: str) -> str | None:
        """Why a fingerprint, or the digest of an image built elsewhere, is declined."""
        return self._by_closing(name, key) or self._by_going_back(name, key) or self._within_a_merge(name, key)

    def _by_closing(self, name: str, key: str) -> str | None:
        for pull, marker in self._closed:
            if name in marker.keys and pull.is_merged:
                break  # it overrules those before it
            if marker.keys.get(name) == short_key(key):
                return f"it was declined by closing {pull.url}"
        return None

    def _by_going_back(self, name: str, key: str) -> str | None:
        for pin in undone([change.pin for change in self._project.history.of(name)]):
            # The commit still tells its fingerprint if the image has been deleted; the image tells it
            # if a person wrote the commit, or a squash dropped its trailers.
            keys = [move.key for move, _ in self._merged_moves if move.name == name and is_same(move.new, pin)]
            with contextlib.suppress(Broken):
                image = None if key in keys else self._project.image(pin)
                if image:
                    keys += [image.digest, image.fingerprint]
            if key in keys:
                return f"it was declined by going back from {pin.label}"
        return None

    def _within_a_merge(self, name: str, key: str) -> str | None:
        """A merge may bring several bumps of one image, of which the pin's own history shows only the last."""
        pinned = self._project.config.pinned.get(name)
        if not pinned:
            return None
        for move, scope in self._merged_moves:
            is_this_image = (move.name, move.key) == (name, key) and is_older(pinned.tag, move.new.tag)
            if is_this_image and scope in (None, self._project.scope):
                return f"it was declined by going back from {move.new.label}"
        return None

    @once_property
    def _closed(self) -> list[tuple[Pull, Marker]]:
        return closed_pulls(self._project, self._proposal, self._project.settings.branch)

    @once_property
    def _merged_moves(self) -> list[tuple[Move, Scope | None]]:
        """Each with the base and INI that it was made for, if its commit says."""
        moves: list[tuple[Move, Scope | None]] = []
        for commit in self._project.git.log(f"--grep=^{formats.MOVE_TRAILER}: "):
            origin = origin_in(commit.message)
            moves += [(move, origin.scope if origin else None) for move in moves_in(commit.message)]
        return moves


def closed_pulls(project: Project, proposal: Proposal, stem: str) -> list[tuple[Pull, Marker]]:
    """Those for this base and INI, newest first, on either of the branches that they may have had."""
    github = project.github
    if not github:
        return []
    from pinbot.services.github.api import PAGE

    scope, pulls = project.scope, []
    for branch in (stem, scope.branch(stem)):
        known = proposal.pulls.get(branch)
        pulls += known if known is not None and len(known) < PAGE else github.pulls(branch, everything=True)
    pulls.sort(key=lambda pull: pull.number, reverse=True)
    closed = [(pull, Marker.of(pull.body)) for pull in pulls if not pull.is_open and pull.base == scope.base]
    return [(pull, marker) for pull, marker in closed if marker.ini in (None, scope.ini)]
