"""The one commit that a run plans, builds and checks, and every way to make it."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from pinbot.core.plan import ImagePlan, Plan
from pinbot.core.upgrade import Upgrade, by_file, edits_of, in_effect
from pinbot.errors import Refusal, UsageError
from pinbot.project.clone import Clone
from pinbot.project.pin_files import production_repositories
from pinbot.services.git.checkout import captured
from pinbot.services.git.repository import Commit, Git
from pinbot.tree.snapshot import Snapshot
from pinbot.util.text import first_few, splice

_AUTHOR = "pinbot", "pinbot@localhost"


@dataclass(frozen=True)
class Source:
    """HEAD, or a commit that is made on top of it. A made commit is never pushed."""

    commit: str
    snapshot: Snapshot  # its files
    head: str  # empty for the work tree of a repository with no commit
    branch_commit: str = ""  # the tip of the bot's branch, if a person's commits on it are merged in
    upgrades: list[Upgrade] | None = None  # those whose edits it has: `upgrade`'s, or a bump's constraints
    conflict: str = ""  # why it lacks a person's commits that it should have
    way_out: str = "delete the branch"  # of that conflict, besides resolving it
    run_flag: str = "--candidate"  # makes `pinbot run` choose a build of it, whose tag stands for {tag}

    # For `revision`: the commits that may hold an image's inputs, and one that is sure to.
    ancestors: Sequence[tuple[str, Snapshot]] = ()
    published: str = ""

    @classmethod
    def of_head(cls, clone: Clone, uncommitted: Collection[str] = ()) -> Self:
        """Return HEAD. The `uncommitted` paths are read from disk, so that a plan can say what they would change."""
        head = clone.git.head
        return cls(head.id, Snapshot(clone.ini, head.tree, uncommitted), head.id)

    @classmethod
    def with_branch(cls, clone: Clone, branch: str, tip: str, uncommitted: Collection[str] = ()) -> Self:
        """Return HEAD merged with a person's commits on the bot's branch, or HEAD alone if the two conflict."""
        git, head = clone.git, clone.git.head
        tree, conflicts = clone.merge(head.id, tip)
        if conflicts:
            conflict = f"a person's commits on {branch} conflict with this branch in {first_few(conflicts)}"
            return replace(cls.of_head(clone, uncommitted), conflict=conflict)

        parents = git.commits([head.id, tip])
        return cls(
            _make_commit(git, tree, parents),
            Snapshot(clone.ini, tree, uncommitted),
            head.id,
            branch_commit=tip,
            ancestors=[(parent.id, Snapshot(clone.ini, parent.tree)) for parent in parents],
            published=tip if git.is_ancestor(head.id, tip) else clone.merge_commit(tree, branch, tip, head.id),
        )

    @classmethod
    def with_edits(cls, clone: Clone, upgrades: list[Upgrade]) -> Self:
        """Return HEAD with the edits of some upgrades."""
        git, head = clone.git, clone.git.head
        tree = git.edit(head.tree, _edited_files(git, upgrades))
        published = _commit_of_edits(clone, upgrades, tree) if upgrades else ""
        source = cls(_make_commit(git, tree, [head]), Snapshot(clone.ini, tree), head.id, published=published)
        return source.with_upgrades(upgrades)

    @classmethod
    @contextmanager
    def of_work_tree(cls, clone: Clone) -> Iterator[Self]:
        """Yield the commit that `git add --all` would lead to. It is gone when the block ends."""
        head = clone.git.find("HEAD") or ""
        with captured(clone.git) as (scratch, tree):
            commit = _make_commit(scratch, tree, [clone.git.head] if head else [])
            yield cls(commit, Snapshot(clone.ini, tree, config=clone.ini.config), head, run_flag="--local")

    @classmethod
    def of_plan(cls, clone: Clone, plan: Plan) -> Self:
        """Make a plan's source again from the commit on which it was planned. Refuse if another commit results."""
        git = clone.git
        if plan.branch_commit:
            clone.remote.fetch(plan.branch_commit)
            clone.remote.unshallow()
            clone.merge(plan.commit, plan.branch_commit)
        elif plan.upgrades:
            git.edit(git.head.tree, _edited_files(git, plan.upgrades))
        parents = git.commits(list(filter(None, (plan.commit, plan.branch_commit))))
        commit = _make_commit(git, plan.tree, parents) if git.find(plan.tree, "tree") else ""
        if not commit or plan.source_commit not in ("", commit):
            problem = f"this clone does not make the plan's source commit {plan.source_commit[:9]}".rstrip()
            raise UsageError(problem, "use the plan unedited, with the same version of git in every job; or plan again")
        source = cls(commit, Snapshot(clone.ini, plan.tree), plan.commit, plan.branch_commit)
        return source if plan.upgrades is None else source.with_upgrades(plan.upgrades)

    def with_upgrades(self, upgrades: list[Upgrade]) -> Self:
        """Return this source, marked as having the edits of these upgrades. New variants get production's login."""
        self.snapshot.ini.production.update(production_repositories(self.snapshot.config))
        return replace(self, upgrades=upgrades, run_flag="--tag={tag}")

    @property
    def parents(self) -> list[str]:
        """The parents for a commit that takes this one's place on a branch."""
        return list(filter(None, (self.head, self.branch_commit)))

    @property
    def is_merge(self) -> bool:
        """Whether a person's commits on the bot's branch are merged in."""
        return bool(self.branch_commit)

    def revision(self, has_inputs: Callable[[Snapshot], bool]) -> str:
        """Return the commit for an image's tag and `revision` label, or "" for HEAD.

        The commit's tree passes `has_inputs`, and the commit is on the remote or is pushed there with the pins.
        """
        commit = next((commit for commit, snapshot in self.ancestors if has_inputs(snapshot)), self.published)
        return "" if commit == self.head else commit

    def require_no_conflict(self) -> None:
        if self.conflict:
            raise Refusal(self.conflict, f"resolve the conflict on that branch, or {self.way_out}")

    def plan(self, stamp: str, images: list[ImagePlan]) -> Plan:
        """Return a plan for these images, with all that `of_plan` needs."""
        plan = Plan(self.head, self.branch_commit, self.snapshot.id, stamp, images)
        return replace(plan, source_commit=self.commit, upgrades=self.upgrades)


def _edited_files(git: Git, upgrades: list[Upgrade]) -> dict[str, bytes]:
    """Return the new contents of HEAD's files that the upgrades change, by path."""
    contents = {}
    for path, spans in by_file(edits_of(upgrades)).items():
        text = (git.read(git.head.id, path) or b"").decode(errors="surrogateescape")
        contents[path] = splice(text, spans).encode(errors="surrogateescape")
    return contents


def _make_commit(git: Git, tree: str, parents: list[Commit]) -> str:
    """Return a commit whose id depends on its tree and parents alone, or the only parent if that has the tree."""
    if [parent.tree for parent in parents] == [tree]:
        return parents[0].id
    time = max([1, *(parent.time for parent in parents)])
    return git.commit(tree, [parent.id for parent in parents], "The source of a plan\n", _AUTHOR, time)


def _commit_of_edits(clone: Clone, upgrades: list[Upgrade], tree: str) -> str:
    """Return the pull request's commit of edits. It is the same whenever it is made, so an image can name it first."""
    head = clone.git.head
    lines = sorted(f"{new.subject} {new.old} to {new.new}, in {', '.join(new.places)}" for new in in_effect(upgrades))
    held = [f"{new.line}, in {new.places[0]}" for new in upgrades if new.broke]
    message = ["Hold back what broke a check", "", *held] if held else ["Write newer versions", "", *lines]
    return clone.commit(tree, [head.id], "\n".join(message), time=head.time)
