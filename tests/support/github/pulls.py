"""Pull requests, and the rules by which they open, follow their branches and close."""

import time
from dataclasses import dataclass, field

MAX_BODY = 65_536
FORKED = "branch-of-a-fork"


class Invalid(Exception):
    """A 422. `error` is the entry in its list of errors."""

    def __init__(self, message=None, resource="PullRequest", code="custom", **more):
        super().__init__(message)
        self.error = {"resource": resource, "code": code, **more} | ({"message": message} if message else {})


@dataclass
class Pull:
    number: int
    title: str
    body: str | None
    head: str
    base: str
    head_sha: str
    base_sha: str
    html_url: str
    state: str = "open"
    merge_commit_sha: str | None = None
    auto_merge: str | None = None  # the method, while it is on
    events: list = field(default_factory=list)  # of auto-merge and the merge queue: each one's type and actor
    labels: list = field(default_factory=list)
    reviewers: list = field(default_factory=list)
    team_reviewers: list = field(default_factory=list)
    comments: list = field(default_factory=list)
    created_at: float = field(default_factory=time.time)
    closed_at: float | None = None

    @property
    def merged(self):
        return self.merge_commit_sha is not None

    def leave_queue(self, by="github-merge-queue"):
        """It joins a merge queue, which ends its auto-merge, and is taken out unmerged."""
        self.auto_merge = None
        self.events += [("ADDED_TO_MERGE_QUEUE_EVENT", "pinbot"), ("REMOVED_FROM_MERGE_QUEUE_EVENT", by)]

    def close(self, merge_commit_sha=None):
        if self.state == "open":
            self.state, self.closed_at, self.merge_commit_sha = "closed", time.time(), merge_commit_sha


def check_body(body, resource):
    if len(body or "") > MAX_BODY:
        raise Invalid(f"body is too long (maximum is {MAX_BODY} characters)", resource, field="body")


class Pulls:
    def __init__(self, repository, html_url):
        self._repository = repository
        self._html_url = html_url
        self.all = []

    @property
    def open(self):
        return [pull for pull in self.all if pull.state == "open"]

    def create(self, title, body, head, base):
        head, branches = head.removeprefix("acme:"), self._repository.branches()
        if not title:
            raise Invalid(code="missing_field", field="title")
        if head not in branches:
            raise Invalid(code="invalid", field="head")
        self._check_target(head, branches[head], base, branches)
        check_body(body, "Issue")
        number = len(self.all) + 1
        url = f"{self._html_url}/pull/{number}"
        pull = Pull(number, title, body, head, base, branches[head], branches[base], url)
        self._repository.git("update-ref", f"refs/pull/{number}/head", pull.head_sha)
        self.all.append(pull)
        return pull

    def create_from_fork(self, sha, base):
        number, base_sha = len(self.all) + 1, self._repository.branches()[base]
        self._repository.git("update-ref", f"refs/pull/{number}/head", sha)
        self.all.append(Pull(number, "From a fork", "", FORKED, base, sha, base_sha, f"{self._html_url}/pull/{number}"))
        return self.all[-1]

    def edit(self, pull, changes):
        branches, base = self._repository.branches(), changes.get("base", pull.base)
        reopening = changes.get("state") == "open" and pull.state == "closed"
        check_body(changes.get("body"), "Issue")
        if reopening:
            self._check_reopening(pull, branches)
        elif base != pull.base and pull.state == "closed":
            raise Invalid("Cannot change the base branch of a closed pull request.", field="base")
        if reopening or base != pull.base:
            self._check_target(pull.head, branches[pull.head], base, branches)
            pull.state, pull.closed_at, pull.base = "open", None, base
        pull.title, pull.body = changes.get("title", pull.title), changes.get("body", pull.body)
        if changes.get("state") == "closed":
            pull.close()
        self.follow_branches()

    def merge(self, pull, squash):
        tree = self._repository.merged_tree(pull.base_sha, pull.head_sha)
        if pull.state != "open" or tree is None:
            raise RuntimeError(f"pull request {pull.number} is closed or has conflicts")
        if squash:
            parents, message = [], f"{pull.title} (#{pull.number})"
        else:
            parents = ["-p", pull.head_sha]
            message = f"Merge pull request #{pull.number} from acme/{pull.head}\n\n{pull.title}"
        sha = self._repository.git("commit-tree", tree, "-p", pull.base_sha, *parents, "-m", message)
        self._repository.git("update-ref", f"refs/heads/{pull.base}", sha, pull.base_sha)
        pull.close(sha)
        return sha

    def follow_branches(self):
        """An open pull request moves with its branches, and closes when one goes or no commit is left."""
        branches = self._repository.branches() if self.open else {}
        for pull in self.open:
            if pull.head == FORKED:
                continue
            head, base = branches.get(pull.head), branches.get(pull.base)
            if not head or not base:
                pull.close()
            elif (head, base) != (pull.head_sha, pull.base_sha):
                self._repository.git("update-ref", f"refs/pull/{pull.number}/head", head)
                if self._repository.contains(base, head):
                    emptied = self._repository.contains(pull.base_sha, head)
                    pull.close(None if emptied else base)
                pull.head_sha, pull.base_sha = head, base

    def _check_target(self, head, head_sha, base, branches):
        if base not in branches:
            raise Invalid(code="invalid", field="base")
        if any((other.head, other.base) == (head, base) for other in self.open):
            raise Invalid(f"A pull request already exists for acme:{head}.")
        if self._repository.contains(branches[base], head_sha):
            raise Invalid(f"No commits between {base} and {head}")
        if not self._repository.related(branches[base], head_sha):
            raise Invalid(f"The {head} branch has no history in common with {base}")

    def _check_reopening(self, pull, branches):
        if pull.merged:
            reason = "The pull request has been merged."
        elif pull.head not in branches:
            reason = f"The {pull.head} branch has been deleted."
        elif not self._repository.contains(branches[pull.head], pull.head_sha):
            reason = f"The {pull.head} branch was force-pushed or recreated."
        else:
            return
        raise Invalid(f"state cannot be changed. {reason}", field="state")
