"""Makes the commit that the bot's branch should be at."""

from dataclasses import replace

from pinbot.core.formats import CHECKOUT_TRAILER
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.history import is_same
from pinbot.core.pins.values import Pins
from pinbot.core.trailers import PinsOrigin, move_trailer, origin_trailer
from pinbot.errors import Refusal
from pinbot.pipeline.propose.change import Change
from pinbot.project.clone import Clone
from pinbot.proposal.base_tip import fork_point
from pinbot.proposal.bot_branch import Proposal
from pinbot.proposal.commit_signing import branch_needing_signatures, signed
from pinbot.util.text import first_few


class BranchBlocked(Refusal):
    """The change cannot go on top of a person's commits."""


def merged_tree(clone: Clone, proposal: Proposal) -> str:
    """Return the tree of HEAD merged with the bot's branch."""
    if lost := proposal.lost_base:
        help = f"run 'git rebase --onto {proposal.base} {lost[:9]}'"
        raise BranchBlocked(f"it is built on {lost[:9]}, which was forced off {proposal.base}", help)
    tree, conflicts = clone.merge(clone.git.head.id, proposal.tip)
    if conflicts:
        raise BranchBlocked(f"it conflicts with its base in {first_few(conflicts)}", "resolve the conflict")
    return tree


class BranchUpdate:
    def __init__(self, clone: Clone, proposal: Proposal, change: Change, *, catch_up: bool) -> None:
        """To `catch_up` is to take in what the base branch has gained since HEAD."""
        self._clone = clone
        self._git = clone.git
        self._head = clone.git.head.id
        self._proposal = proposal
        self._change = change
        self._catch_up = catch_up

    def next_tip(self) -> str:
        """Return the commit for the branch, which is its present tip if nothing has to change."""
        return self._append() if self._proposal.has_manual_commits else self._rewrite()

    def _rewrite(self) -> str:
        """Return one commit of pins on top of HEAD, unless the branch would already merge to the same tree."""
        git, head, proposal, change = self._git, self._head, self._proposal, self._change
        parent = self._caught_up(head)
        pins = {move.name: move.new for move in change.moves}
        tree, ini = parent, self._clone.ini
        if change.edited:
            tree, ini = change.edited.commit, replace(ini, config=change.edited.snapshot.config)
        tree = git.edit(tree, ini.pin_files(tree).edits(pins))
        if change.edited and self._catch_up:
            tree = self._tree_with_base(self._clone.commit(tree, [head], "The change, on HEAD"))

        if change.moves == proposal.moves and not proposal.lost_base and not change.has_new_evidence:
            # Companion commits, which are on neither the base branch nor the bot's, belong in the pull request.
            has_head = git.is_ancestor(head, proposal.base_tip or head) or git.is_ancestor(head, proposal.tip)
            if has_head and git.merge(parent, proposal.tip) == (tree, []):
                return proposal.tip
        return self._commit_pins(tree, self._with_edits(change.edited.published, parent) if change.edited else parent)

    def _with_edits(self, edits: str, parent: str) -> str:
        """Return an upgrade's commit of edits, which was made on HEAD, ready to push."""
        if not branch_needing_signatures(self._clone, self._proposal.branch, self._proposal.base):
            return self._caught_up(edits)
        if self._catch_up:  # GitHub signs only what it lets us push, so the edits move onto the newer workflows
            message = self._git.commits([edits])[0].message
            edits = self._git.commit(self._tree_with_base(edits), [parent], message, self._clone.author)
        return self._signed(edits)

    def _append(self) -> str:
        """Return a commit of pins on top of a person's commits, after a merge of HEAD if they lack it."""
        git, head, parent = self._git, self._head, self._proposal.tip
        merged = merged_tree(self._clone, self._proposal)
        _, conflicts_on_github = git.merge(head, parent)  # which merges by lines
        if self._change.moves == self._proposal.moves and not conflicts_on_github:
            return parent
        if not git.is_ancestor(head, parent):
            parent = self._signed(self._clone.merge_commit(merged, self._proposal.branch, parent, head))
        parent = self._caught_up(parent)
        return self._commit_pins(git.edit(parent, self._edits_of_earlier_pins(parent)), parent)

    def _edits_of_earlier_pins(self, commit: str) -> dict[str, bytes]:
        """Return new contents, by path, that take a commit from the proposal's pins to the change's."""
        config, moves, earlier = self._clone.ini.config, self._change.moves, self._proposal.moves
        files = self._clone.ini.pin_files(commit)
        pins: dict[str, Reference | None] = {move.name: move.new for move in moves if move not in earlier}
        staying = {move.name for move in moves}
        for move in earlier:
            if move.name not in staying and files.pins.find(move.name):  # else it was renamed or removed
                pins[move.name] = config.pinned.get(move.name)
        for name in pins:
            self._require_unedited(files.pins, name)
        return files.edits(pins)

    def _require_unedited(self, pins: Pins, name: str) -> None:
        """Refuse a pin that is neither HEAD's nor the proposed one, under this or the image's earlier name."""
        pinned, found = self._clone.ini.config.pinned, pins.reference(pins.find(name) or name)
        known = [*pinned.items(), *((move.name, move.pin) for move in self._proposal.stated)]
        expected = [pin for other, pin in known if other == name or not pins.find(other)]
        is_unedited = any(is_same(found, pin) for pin in expected) if found else name not in pinned
        if not is_unedited:
            raise BranchBlocked(f"a commit on it changes the pin of {name}", "take that change out")

    def _caught_up(self, commit: str) -> str:
        """Return the commit or, under `catch_up`, its merge with the tip of the base branch."""
        base_tip = self._proposal.base_tip
        if not self._catch_up or self._git.is_ancestor(base_tip, commit):
            return commit
        if self._git.is_ancestor(commit, base_tip):
            return base_tip
        tree = self._tree_with_base(commit)
        return self._signed(self._clone.merge_commit(tree, self._proposal.branch, commit, base_tip))

    def _tree_with_base(self, commit: str) -> str:
        """Return the tree of a commit merged with the tip of the base branch."""
        base = self._proposal.base
        tree, conflicts = self._clone.merge(commit, self._proposal.base_tip)
        if conflicts:
            problem = f"{base} has changed a workflow, and now conflicts with this change in {first_few(conflicts)}"
            raise Refusal(problem, f"pull {base} and run again; what was built and validated is kept")
        return tree

    def _commit_pins(self, tree: str, parent: str) -> str:
        clone, text = self._clone, self._change.text()
        fork = self._proposal.base_tip if self._catch_up else fork_point(clone, self._proposal)
        trailers = [text.trailer] if text.trailer else []
        trailers += [*map(move_trailer, self._change.moves), origin_trailer(PinsOrigin(clone.scope, fork))]
        if self._catch_up:
            trailers.append(f"{CHECKOUT_TRAILER}: {self._head}")
        return self._signed(clone.commit(tree, [parent], f"{text.title}\n\n{text.commit_body}", trailers))

    def _signed(self, commit: str) -> str:
        return signed(self._clone, commit, self._proposal.branch, self._proposal.base)
