"""`--here`: commits the pins on the checked-out branch, so that they merge with the change that needs them."""

import os
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.bases import is_merge_queue
from pinbot.core.plan import Plan
from pinbot.core.trailers import Move, PinsOrigin, is_made_here, move_trailer, moves_in, origin_in, origin_trailer
from pinbot.errors import Refusal, UsageError
from pinbot.pipeline import access
from pinbot.pipeline.propose.change import Published, describe, with_summaries
from pinbot.pipeline.propose.stage import in_ini_order, move_for, promoted_images
from pinbot.pipeline.run import Destination, Run
from pinbot.project.clone import Clone
from pinbot.project.images import ImageReader
from pinbot.proposal.base_tip import fork_point, require_pushed
from pinbot.proposal.bot_branch import moves_still_made
from pinbot.proposal.commit_signing import signed
from pinbot.report import markdown as md
from pinbot.report import pull_request
from pinbot.services.git import checkout
from pinbot.services.git.repository import Commit
from pinbot.util.text import first_few

_CHECK_OUT = "in a workflow, give actions/checkout the branch as its 'ref'"
_FOOTER = "These pins are committed on this branch. `pinbot bump --here --push` keeps them and this comment up to date."


class CheckedOutBranch(Destination):
    commits_here = True
    may_promote = True
    command = "bump --here"

    def __init__(self, clone: Clone, images: ImageReader, *, push: bool) -> None:
        """With `push`, the branch is pushed too, and its pull request gets a comment with the evidence."""
        super().__init__(clone, images)
        self._push = push

    @property
    def waiting(self) -> list[Move]:
        """None: the branch needs for itself even the pins that the bot has proposed."""
        return []

    def recorded_in(self, plan: Plan) -> Plan:
        return replace(super().recorded_in(plan), here=True, branch=self.clone.branch)

    def require_access(self, run: Run) -> None:
        clone, head = self.clone, self.clone.git.head.id
        self._require_committable(run)
        if self._push or clone.settings.staging_branch:
            access.require_token(clone)
        if self._push:
            pushed = self._remote_tip()
            newest = pushed.id if pushed and is_pins_on(pushed, head) else head
            clone.remote.fast_forward(clone.branch, newest, dry_run=True)
        elif clone.settings.staging_branch:
            require_pushed(clone)
        access.require_pushes(run, clone.branch if self._push else "")

    def propose(self, run: Run) -> Published:
        clone, head = self.clone, self.clone.git.head
        items = [] if run.has_committed_pins else promoted_images(run, push=self._push)
        moves = in_ini_order(run, [move_for(run, item, []) for item in items])
        self._require_committable(run)
        pushed = self._remote_tip() if self._push else None

        tip, published = head, Published("none", clone.branch)
        if moves:
            tip = self._commit(moves, pushed)
            published = Published("committed", clone.branch, title=tip.subject)
        elif run.has_committed_pins:
            pinned = {move.name for move in moves_in(head.message)}
            for item in run.unfailed():
                if item.name not in pinned:
                    run.fail(item, Refusal("the commit that was made from this plan does not pin it", "plan again"))
            published = Published("unchanged", clone.branch, title=head.subject)
        if not self._push:
            return published
        if self._has_pins_to_push(tip.id, pushed):
            clone.remote.fast_forward(clone.branch, tip.id)
            published = published._replace(outcome="pushed")
        return self._comment(tip.id, published)

    def _require_committable(self, run: Run) -> None:
        """Refuse a branch or a work tree that cannot take the commit."""
        clone, branch = self.clone, self.clone.branch
        require_branch(clone)
        if branch in (self.proposal.branch, clone.settings.branch, clone.settings.staging_branch):
            raise UsageError(f"{branch} is pinbot's own branch", f"run 'pinbot bump' on {clone.base} to update it")
        if checkout.is_merging(clone.git):
            raise UsageError("git is in the middle of a merge, a cherry-pick or a revert", "finish or abort that first")
        copies = clone.ini.pin_files(run.snapshot.id).with_copies_of({item.name for item in run.remaining_images()})
        if copies and (dirty := clone.git.uncommitted(*copies)):
            help = "commit or stash first: --here moves the pins in there"
            raise UsageError(f"not committed: {first_few(dirty, 5)}", help)

    def _commit(self, moves: list[Move], pushed: Commit | None) -> Commit:
        """Commit the moves, and bring the work tree along. `pushed` is the branch's tip on the remote."""
        clone, git, head = self.clone, self.clone.git, self.clone.git.head
        if git.find("HEAD") != head.id or git.text("branch", "--show-current") not in ("", clone.branch):
            raise Refusal("HEAD has moved during this run", "run again; what was built and validated is kept")

        tree = git.edit(head.tree, clone.ini.pin_files(head.tree).edits({move.name: move.new for move in moves}))
        if pushed and is_pins_on(pushed, head.id):  # by an earlier run, in another clone
            if pushed.tree != tree:
                raise _behind_error(clone.branch)
            commit = pushed.id
        else:
            text = describe(clone, self.images, moves)
            origin = origin_trailer(PinsOrigin(clone.scope, fork_point(clone, self.proposal)))
            trailers = [*map(move_trailer, moves), origin, f"{formats.HERE_TRAILER}: {clone.branch}"]
            message = clone.commit_message(f"{text.title}\n\n{text.commit_body}", trailers)
            commit = git.commit(tree, [head.id], message, clone.author)
            commit = signed(clone, commit, clone.branch, self.proposal.base, may_upload=self._push)
        checkout.advance(git, commit)
        return git.commits([commit])[0]

    def _remote_tip(self) -> Commit | None:
        """Return the branch's tip on the remote. Refuse one that could be replaced only by force."""
        git, remote, branch = self.clone.git, self.clone.remote, self.clone.branch
        if not remote.name:
            raise UsageError("--push needs a remote", "add one named 'origin', or leave --push out")
        pushed = self.clone.fetch_tip(branch)
        if pushed and (pushed.id == git.head.id or is_pins_on(pushed, git.head.id) or is_pins_on(git.head, pushed.id)):
            return pushed

        if self.clone.bases.checkout.target:  # a fork's branch may have the name of one of ours
            help = "--push cannot write to a fork; for a branch of this repository, run again on its latest commit"
            raise UsageError(f"this pull request's commit is not the tip of {branch} on {remote.name}", help)
        if pushed:
            remote.unshallow()
            if not git.is_ancestor(pushed.id, git.head.id):
                raise _behind_error(branch)
        return pushed

    def _has_pins_to_push(self, tip: str, pushed: Commit | None) -> bool:
        """Return whether the remote lacks a commit of pins. A branch with none is the user's to push."""
        fork = fork_point(self.clone, self.proposal) if self.proposal.base_tip else ""
        unpushed = self.clone.git.log(tip, "--not", *filter(None, [pushed.id if pushed else "", fork]))
        return any(is_made_here(commit.message) for commit in unpushed)

    def _comment(self, tip: str, published: Published) -> Published:
        """Write the one comment that shows the evidence on the branch's pull request, if it has one.

        It follows from the branch's commits alone, so a rerun can write it with nothing left to move.
        """
        clone, github = self.clone, self.clone.github
        pulls = [pull for pull in github.pulls(published.branch) if pull.is_open] if github else []
        if not github or not pulls:
            return published
        pull = next((pull for pull in pulls if pull.base == clone.base), pulls[0])

        marker = formats.HERE_MARKER.format(ini=clone.scope.ini or "-")
        if moves := self._moves_on_branch(tip):
            heading = f"## {md.text(pull_request.title(moves))}"
            reserved = len(heading) + len(_FOOTER) + len(marker) + 10
            evidence = pull_request.body(with_summaries(clone, self.images, moves), reserved, footer=False)
            text = "\n\n".join([heading, evidence, _FOOTER])
        elif github.find_comment(pull, marker):
            text = "This branch no longer has pins that pinbot committed."
        else:
            return published

        is_written = github.keep_comment(pull, text, marker)
        if not published.changed:
            published = published._replace(outcome="updated" if is_written else "unchanged")
        return published._replace(url=pull.url, body=text)

    def _moves_on_branch(self, tip: str) -> list[Move]:
        """Return one move for each pin: from where the branch found it to where `--here` last put it."""
        fork_point(self.clone, self.proposal)  # for the history that it fetches
        moves: dict[str, Move] = {}
        for commit in self.clone.git.log("--topo-order", "--reverse", tip, f"^{self.proposal.base_tip}"):
            origin = origin_in(commit.message)
            if is_made_here(commit.message) and origin and origin.scope.ini == self.clone.scope.ini:
                for move in moves_in(commit.message):
                    moves[move.name] = move._replace(old=moves.get(move.name, move).old)
        return moves_still_made(self.clone.history, list(moves.values()), tip)


def require_branch(clone: Clone) -> None:
    """Refuse a detached HEAD, and the merges that GitHub makes for a pull request's CI and for a merge queue."""
    if not clone.branch:
        raise UsageError("--here needs a branch, and HEAD is detached", f"switch to one; {_CHECK_OUT}")
    is_pull_request = bool(clone.bases.checkout.target) and not clone.bases.head_branch
    if is_merge_queue(clone.branch) or (is_pull_request and os.environ.get("GITHUB_SHA") == clone.git.head.id):
        raise UsageError("--here needs a branch, and HEAD is a merge that GitHub made for CI", _CHECK_OUT)


def is_pins_on(commit: Commit, parent: str) -> bool:
    """Return whether `--here` made a commit, directly on top of `parent`."""
    return is_made_here(commit.message) and commit.parents == [parent]


def _behind_error(branch: str) -> UsageError:
    return UsageError(f"the remote's {branch} has commits that this checkout lacks", "pull first; --push never forces")
