"""Pull requests, comments, issues, checks, workflow runs and signed commits."""

import itertools
from collections.abc import Mapping, Sequence
from functools import partial
from urllib.parse import quote

from pinbot.core.validation.ci_status import CiCheck
from pinbot.services.github import replies
from pinbot.services.github.api import PAGE, Api, GitHubError, api_call
from pinbot.services.github.permissions import probe_tree
from pinbot.services.github.replies import Comment, Issue, Pull

_UNKNOWN_NODE = "Could not resolve to a node with the global id of '"


class GitHub(Api):
    @api_call("read the repository", "contents: read")
    def default_branch(self) -> str:
        return replies.field(self.get(""), "default_branch", str)

    @api_call("list pull requests", "pull-requests: read")
    def pulls(self, branch: str, *, everything: bool = False) -> list[Pull]:
        """Return a branch's pull requests into any base branch, newest first: one page of them, or `everything`."""
        found = self.pages("/pulls", state="all", head=self._head(branch), sort="created", direction="desc")
        return [replies.pull(entry) for entry in itertools.islice(found, None if everything else PAGE)]

    @api_call("list pull requests", "pull-requests: read")
    def open_pulls(self) -> list[Pull]:
        """Return all open pull requests, those from forks too."""
        return [replies.pull(entry) for entry in self.pages("/pulls", state="open", sort="created", direction="asc")]

    @api_call("open the pull request", "pull-requests: write")
    def open_pull(self, branch: str, base: str, title: str, body: str) -> Pull:
        """Open a pull request, or find the one that a lost reply or another run has opened."""
        try:
            return replies.pull(self.send("POST", "/pulls", base=base, head=branch, title=title, body=body))
        except GitHubError as error:
            if "already exists" not in error.message:
                raise
        found = self.pages("/pulls", state="open", head=self._head(branch), base=base)
        return replies.pull(next(found, None))

    def require_pull_access(self, base: str) -> None:
        """Raise unless the token may open pull requests. It asks for an impossible one, which is refused with 422."""
        try:
            self.open_pull(base, base, "pinbot: checking access", "")
        except GitHubError as error:
            if error.status != 422:
                raise

    @api_call("edit the pull request", "pull-requests: write")
    def edit(self, /, pull: Pull, **fields: str) -> Pull:
        return replies.pull(self.send("PATCH", f"/pulls/{pull.number}", **fields))

    def add_label(self, pull: Pull, label: str) -> bool:
        """Add a label. Return False if it does not exist, and the token may not create it."""
        send = partial(self.send, "POST", f"/issues/{pull.number}/labels", labels=[label])
        try:
            # Just after its creation, GitHub may not know the pull request yet.
            self.call("add labels", "pull-requests: write", lambda: replies.expect(send(), list), (404, 422))
        except GitHubError as error:
            if "permission to create labels" in error.message:
                return False
            raise
        return True

    def request_review(self, pull: Pull, reviewer: str) -> str | None:
        """Request a review from a user, or `org/team`. Return why not, if GitHub says that they cannot review this."""
        _, is_team, name = reviewer.rpartition("/")
        who = {"team_reviewers" if is_team else "reviewers": [name]}

        def ask() -> str | None:
            try:
                replies.pull(self.send("POST", f"/pulls/{pull.number}/requested_reviewers", **who))
            except GitHubError as error:
                said = error.message.partition(": ")[2]
                if error.status != 422 or _UNKNOWN_NODE + "PR_" in said:  # the pull request is too new
                    raise
                if is_team and _UNKNOWN_NODE in said:
                    said = "this token cannot see teams; use an App's with the organization permission 'Members: read'"
                return f"cannot request a review from {reviewer}: {said}"
            return None

        return self.call(f"request a review from {reviewer}", "pull-requests: write", ask, retry_statuses=(404, 422))

    def find_comment(self, pull: Pull, marker: str) -> Comment | None:
        return self.call("read the comments", "pull-requests: read", lambda: self._marked_comment(pull, marker))

    @api_call("comment on the pull request", "pull-requests: write")
    def keep_comment(self, pull: Pull, text: str, marker: str) -> bool:
        """Create or update the one comment with this hidden marker. Return whether that took a write."""
        body = f"{text}\n\n{marker}"
        found = self._marked_comment(pull, marker)
        if not found:
            replies.comment(self.send("POST", f"/issues/{pull.number}/comments", body=body))
        elif found.body != body:
            replies.comment(self.send("PATCH", f"/issues/comments/{found.id}", body=body))
        return not found or found.body != body

    def issues(self, label: str) -> list[Issue]:
        """Return the issues with a label, open or closed, oldest first."""
        return self.call("list issues", "issues: write", lambda: self._labelled_issues(label))

    @api_call("open an issue", "issues: write")
    def open_issue(self, title: str, body: str, label: str) -> Issue:
        """Open an issue, or find the one with this text that a lost reply has left."""
        made = [issue for issue in self._labelled_issues(label) if issue.body == body]
        if made:
            return made[-1]
        reply = self.send("POST", "/issues", title=title, body=body, labels=[label])
        issue = replies.issue(reply)
        if not replies.field(reply, "labels", list):  # GitHub drops them in silence
            self.send("PATCH", f"/issues/{issue.number}", state="closed")
            help = f"use a token that can push to {self.address.repository}"
            raise GitHubError("cannot label the issue, so it would not be found again", help, 403)
        return issue

    @api_call("edit the issue", "issues: write")
    def edit_issue(self, issue: Issue, body: str, *, is_open: bool) -> Issue:
        state = "open" if is_open else "closed"
        return replies.issue(self.send("PATCH", f"/issues/{issue.number}", body=body, state=state))

    @api_call("read the staging commit's checks", "checks: read and statuses: read")
    def checks(self, sha: str) -> list[CiCheck]:
        """Return all of a commit's check suites, check runs and statuses."""
        # Suites first: a job that starts in between then shows as running, not as absent.
        suites = self.pages(f"/commits/{sha}/check-suites", "check_suites")
        found = [suite for suite in map(replies.check_suite, suites) if suite]
        found += map(replies.check_run, self.pages(f"/commits/{sha}/check-runs", "check_runs"))
        found += map(replies.status, self.pages(f"/commits/{sha}/status", "statuses"))
        return found

    def dispatch(self, workflow_file: str, ref: str, inputs: Mapping[str, str]) -> None:
        """Start a workflow on a branch. After a lost reply, it may start twice."""
        path = f"/actions/workflows/{quote(workflow_file, safe='')}/dispatches"
        send = partial(self.send, "POST", path, ref=ref, inputs=dict(inputs))
        self.call(f"start {workflow_file} on {ref}", "actions: write", send)

    @api_call("have the commit signed", "contents: write")
    def signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        """Have GitHub make and sign a commit that no ref names. Return its id, or "" if GitHub will not sign."""
        # To name an author or a committer is to go without the signature.
        made = self.send("POST", "/git/commits", tree=tree, parents=list(parents), message=message)
        is_signed = replies.field(replies.field(made, "verification", dict), "verified", bool)
        return replies.field(made, "sha", str) if is_signed else ""

    def signs_commits(self) -> bool:
        """Whether GitHub signs the commits that it makes for this token. Finding out leaves one that no ref names."""
        tree = self.call("have a commit signed", "contents: write", lambda: probe_tree(self))
        return bool(self.signed_commit(tree, [], "pinbot: checking access"))

    def commit_url(self, sha: str) -> str:
        return f"{self.address.server}/{self.address.repository}/commit/{sha}"

    def _marked_comment(self, pull: Pull, marker: str) -> Comment | None:
        """Return the comment that has the marker as a line of its own, which a reply that quotes it has not."""
        comments = map(replies.comment, self.pages(f"/issues/{pull.number}/comments"))
        return next((comment for comment in comments if marker in comment.body.splitlines()), None)

    def _labelled_issues(self, label: str) -> list[Issue]:
        """Return the issues with a label, without the pull requests that GitHub lists among them."""
        found = self.pages("/issues", labels=label, state="all", sort="created", direction="asc")
        return [replies.issue(entry) for entry in found if "pull_request" not in replies.expect(entry, dict)]

    def _head(self, branch: str) -> str:
        """Return `OWNER:BRANCH`. GitHub would ignore a filter that is a bare branch."""
        return f"{self.address.repository.partition('/')[0]}:{branch}"
