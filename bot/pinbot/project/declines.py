"""Images that a person said no to, by closing their pull request or by going back to an earlier pin."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING

from pinbot.core import formats
from pinbot.core.oci.tags import is_older
from pinbot.core.pins.history import is_same, undone
from pinbot.core.trailers import Marker, Move, moves_in, short_key
from pinbot.project.bot_branch import Proposal
from pinbot.project.project import Project
from pinbot.services.registry.images import Broken
from pinbot.util.parallel import once_property

if TYPE_CHECKING:
    from pinbot.services.github.client import Pull


class Declines:
    def __init__(self, project: Project, proposal: Proposal) -> None:
        self._project = project
        self._proposal = proposal

    def reason(self, name: str, key: str) -> str | None:
        """Why a fingerprint, or the digest of an image built elsewhere, is declined."""
        for pull, marker in self._closed:
            if name in marker.keys and pull.is_merged:
                break  # it overrules those before it
            if marker.keys.get(name) == short_key(key):
                return f"it was declined by closing {pull.url}"
        for pin in undone([change.pin for change in self._project.history.of(name)]):
            # The commit still tells its fingerprint if the image has been deleted; the image tells it
            # if a person wrote the commit.
            keys = [move.key for move in self._merged_moves if move.name == name and is_same(move.new, pin)]
            with contextlib.suppress(Broken):
                if key not in keys and (image := self._project.image(pin)):
                    keys += [image.digest, image.fingerprint]
            if key in keys:
                return f"it was declined by going back from {pin.label}"
        # A merge may bring several bumps of one image, of which the pin's own history shows only the last.
        if pinned := self._project.config.pinned.get(name):
            for move in self._merged_moves:
                if (move.name, move.key) == (name, key) and is_older(pinned.tag, move.new.tag):
                    return f"it was declined by going back from {move.new.label}"
        return None

    @once_property
    def _closed(self) -> list[tuple[Pull, Marker]]:
        github, pulls = self._project.github, self._proposal.past_pulls
        if github and len(pulls) >= 99:  # a full page, less an open one
            pulls = [pull for pull in github.pulls(self._proposal.branch, everything=True) if not pull.is_open]
        return [(pull, Marker.of(pull.body)) for pull in pulls]

    @once_property
    def _merged_moves(self) -> list[Move]:
        commits = self._project.git.log(f"--grep=^{formats.MOVE_TRAILER}: ")
        return [move for commit in commits for move in moves_in(commit.message)]
