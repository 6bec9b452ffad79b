"""Turns GitHub's auto-merge on for a quiet bump, and off before any update that is not quiet."""

from functools import partial

from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.marker import Marker
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation import quiet
from pinbot.errors import ServiceError
from pinbot.pipeline.propose.change import Change, with_summaries
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.proposal.bot_branch import Proposal
from pinbot.report import markdown as md
from pinbot.report import progress
from pinbot.report.pull_request import Proposed
from pinbot.services.git.repository import Commit
from pinbot.services.github import auto_merge
from pinbot.services.github.client import GitHub
from pinbot.services.github.replies import Pull
from pinbot.store.summaries import Summaries
from pinbot.util.grouping import grouped
from pinbot.util.parallel import parallel_map
from pinbot.util.text import count, first_few

_LISTED_OBJECTIONS = 10


def disarm_if_taken_over(github: GitHub | None, proposal: Proposal) -> None:
    """Turn auto-merge off if a person has pushed to the bot's branch. GitHub leaves it on for a maintainer."""
    if github and proposal.pull and proposal.has_manual_commits and Marker.of(proposal.pull.body).armed:
        auto_merge.disarm(github, proposal.pull)


def is_due(clone: Clone, images: ImageReader, proposal: Proposal) -> bool:
    """Return whether a proposal is quiet by its summaries, and pinbot has yet to turn auto-merge on for it."""
    pull = proposal.pull
    is_decided = pull and (pull.is_armed or Marker.of(pull.body).armed)
    if not clone.github or not clone.settings.automerge or is_decided or proposal.has_manual_commits:
        return False
    try:
        return not objections_to_moves(clone, images, proposal.moves)
    except ServiceError:  # an image whose summary is gone is not quiet
        return False


def objections_to_moves(clone: Clone, images: ImageReader, moves: list[Move]) -> list[str]:
    """Return the reasons not to auto-merge these moves. One that holds for several images is given once."""
    found = parallel_map(partial(_objections_to_image, clone, images), with_summaries(clone, images, moves))
    holders = grouped((objection, move.name) for move, own in zip(moves, found, strict=True) for objection in own)
    return [f"{first_few(names)}: {objection}" for objection, names in holders.items()]


class AutoMerge:
    """The decision for one change. Until that changes, pinbot leaves alone what a person has turned on or off."""

    def __init__(self, github: GitHub, method: str, change: Change, others: list[Commit]) -> None:
        """`others` are the commits that merging would bring, besides the bot's."""
        self._github = github
        self._change = change
        self._method = method if change.objections else ""
        self._objections: list[str] = []
        self._refusal = ""
        self.is_armed = False
        self.key = ""  # of all that the decision rests on
        if method and change.objections:
            if others:
                self._objections.append(f"it has {count(len(others), 'commit')} that pinbot did not make")
            self._objections += change.objections()
            moves = [(move.name, move.old, str(move.new)) for move in change.moves]
            self.key = hash_of([method, moves, [commit.id for commit in others], self._objections])[:16]

    @property
    def _is_quiet(self) -> bool:
        return bool(self._method) and not self._objections

    @property
    def notice(self) -> str:
        """The paragraph about auto-merge, for the top of the pull request."""
        if not self._method:
            return ""
        if self._objections:
            listed = md.bullets([md.text(objection, 300) for objection in self._objections], _LISTED_OBJECTIONS)
            return f"**This needs a person, so pinbot does not turn on auto-merge:**\n\n{listed}"
        if self._change.unvouched and not self.is_armed and not self._refusal:
            return "**This bump is quiet. Auto-merge waits until a run has validated its followed images again.**"
        if self._refusal:
            return f"**This bump is quiet, but GitHub refused auto-merge:** {md.text(self._refusal)}."
        return (
            f"**This bump is quiet, so pinbot turns on auto-merge** ({self._method}). "
            "Turn it off before you push to this branch: GitHub would merge your commits too."
        )

    def disarm_if_needed(self, pull: Pull, *, will_push: bool) -> None:
        """Turn auto-merge off before an update that needs review. If that fails, this raises, and nothing is pushed."""
        found = Marker.of(pull.body)
        is_update = bool(self._method) and (will_push or found.automerge != self.key)
        if not self._is_quiet and (is_update or found.armed):
            auto_merge.disarm(self._github, pull)

    def arm_if_quiet(self, pull: Pull, tip: str) -> None:
        """Turn auto-merge on if `tip` needs no review, unless a person turned it off. `pull` predates the push."""
        if not self._is_quiet:
            return
        found = Marker.of(pull.body)
        is_same = found.automerge == self.key and not self._change.has_new_evidence
        went_off = is_same and found.armed and not pull.is_armed
        is_overruled = went_off and not auto_merge.was_dropped_by_queue(self._github, pull)
        is_settled = is_overruled or (pull.is_armed and pull.head == tip)
        unvouched = list(self._change.unvouched)
        if unvouched and not is_settled and not pull.is_armed:
            progress.say(f"auto-merge stays off until the next run has validated {first_few(unvouched)}")
            return
        if not is_settled:
            self._refusal = auto_merge.arm(self._github, pull, self._method, tip)
        self.is_armed = not self._refusal
        if self._refusal:
            progress.warn(f"auto-merge is not on for {pull.url}: {self._refusal}")


def _objections_to_image(clone: Clone, images: ImageReader, entry: Proposed) -> list[str]:
    move = entry.move
    if move.is_copy:
        return ["it moves to another repository, which every runner must be able to read"]
    summaries = Summaries(clone, images)
    pinned_digest = summaries.pinned_digest(move)
    if not entry.summary:  # it only follows its group's tag
        return [] if move.new.digest == pinned_digest else ["it is not the pinned image, and has no evidence"]
    if not pinned_digest:
        return quiet.objections(entry.summary, "", [])
    pin = Reference.parse(move.old)
    before = summaries.latest(move.name, pin.at(pinned_digest), "")
    found = quiet.objections(entry.summary, pinned_digest, before.evidence if before else [])
    old, new = (set(image.platforms if image else ()) for image in map(images.get, (pin, move.pin)))
    return [*found, f"it drops {first_few(sorted(old - new))}"] if old - new else found
