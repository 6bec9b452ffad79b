"""Why GitHub declines a push that git itself would take."""

from typing import NamedTuple

from support.github import rules

APP_REFUSAL = "refusing to allow a GitHub App to create or update workflow `{}` without `workflows` permission"
USER_REFUSAL = "refusing to allow a Personal Access Token to create or update workflow `{}` without `workflow` scope"
TIMEOUT = "Unable to determine if workflow can be created or updated due to timeout; `workflows` scope may be required."
QUEUED = """error: GH006: Protected branch update failed for {}.
error: A pull request for this branch has been added to a merge queue. Branches that
are queued for merging cannot be updated. To modify this branch, dequeue the
associated pull request.
"""


class Decline(NamedTuple):
    reason: str  # git shows it beside the ref
    words: str = ""  # and these after "remote:"


def may_decline(github):
    return github.rulesets or github.queued or github.workflow_timeouts or "workflows" not in github.permissions


def decline(github, repository, ref, old, new):
    """`old` is empty for a new ref, and `new` for a deletion."""
    if new and github.workflow_timeouts:
        github.workflow_timeouts -= 1
        return Decline(TIMEOUT)
    if new and "workflows" not in github.permissions and (path := _new_workflow(repository, new)):
        return Decline((APP_REFUSAL if github.scopes is None else USER_REFUSAL).format(path))
    if not ref.startswith("refs/heads/"):
        return None
    branch = ref.removeprefix("refs/heads/")
    if branch in github.queued:
        return Decline("protected branch hook declined", QUEUED.format(ref))
    if broken := rules.violations(github, repository, branch, old, new):
        listed = "".join(f"- {each}\n" for each in broken)
        words = f"error: GH013: Repository rule violations found for {ref}.\n\n{listed}"
        return Decline("push declined due to repository rule violations", words)
    return None


def _new_workflow(repository, commit):
    """One that no branch holds with the same path and contents, whichever commit brought it in."""

    def workflows(revision):
        return set(repository.git("ls-tree", "-r", revision, "--", ".github/workflows").splitlines())

    new = workflows(commit).difference(*map(workflows, repository.branches().values()))
    return min(new).partition("\t")[2] if new else None
