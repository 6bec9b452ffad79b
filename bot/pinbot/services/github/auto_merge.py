"""GitHub's auto-merge, which only its GraphQL API can turn on and off."""

import re

from pinbot.services.github import replies
from pinbot.services.github.api import Api, GitHubError, api_call
from pinbot.services.github.replies import Pull

_NEEDS = "contents: write and pull-requests: write"
_ENABLE = """
mutation($id: ID!, $method: PullRequestMergeMethod!, $head: GitObjectID!) {
  enablePullRequestAutoMerge(input: {pullRequestId: $id, mergeMethod: $method, expectedHeadOid: $head}) {
    clientMutationId
  }
}
"""
_DISABLE = """
mutation($id: ID!) {
  disablePullRequestAutoMerge(input: {pullRequestId: $id}) { clientMutationId }
}
"""
_LAST_EVENT = """
query($id: ID!) {
  node(id: $id) { ... on PullRequest {
    timelineItems(last: 1, itemTypes: [
      AUTO_MERGE_DISABLED_EVENT, ADDED_TO_MERGE_QUEUE_EVENT, REMOVED_FROM_MERGE_QUEUE_EVENT
    ]) { nodes { ... on RemovedFromMergeQueueEvent { actor { login } } } }
  } }
}
"""
# Refusals that lie in the repository's settings, by GitHub's words in lower case.
_SETTINGS = {
    "auto merge is not allowed": "the repository does not allow it; turn on 'Allow auto-merge' in its settings",
    "allowed on this repository": "the repository does not allow this merge method; allow it, or change 'automerge'",
    "protected branch rules not configured": "the base has no rule to wait for; require a check on it",
}
_NOTHING_TO_AWAIT = "no required check or review is left to wait for; merge it yourself, or require one on the base"


def arm(github: Api, pull: Pull, method: str, head: str) -> str:
    """Turn auto-merge on, if the branch is still at `head`. Return why not, if GitHub refuses."""

    def enable() -> str:
        node_id, is_armed = _read_state(github, pull)
        if is_armed:
            return ""
        try:
            data = github.graphql(_ENABLE, id=node_id, method=method.upper(), head=head)
        except GitHubError as error:
            for words, why in _SETTINGS.items():
                if words in error.message.lower():
                    return why
            raise
        replies.field(data, "enablePullRequestAutoMerge", dict)
        return ""

    try:
        # Just after a push, GitHub may not know the new head yet, or what that has to wait for.
        return github.call("turn auto-merge on", _NEEDS, enable, retry_statuses=(422,))
    except GitHubError as error:
        if error.status == 422:
            return _NOTHING_TO_AWAIT if re.search("in (clean|unstable) status", error.message) else error.message
        if error.status == 403 and not error.is_outage:
            return f"the token may not; {error.help}"
        raise


@api_call("turn auto-merge off", _NEEDS)
def disarm(github: Api, pull: Pull) -> None:
    """Turn auto-merge off, if it is on."""
    node_id, is_armed = _read_state(github, pull)
    if is_armed:
        replies.field(github.graphql(_DISABLE, id=node_id), "disablePullRequestAutoMerge", dict)


@api_call("read the pull request's timeline", "pull-requests: read")
def was_dropped_by_queue(github: Api, pull: Pull) -> bool:
    """Whether auto-merge is off because a merge queue took the pull request out, and not because a person did."""
    node_id, _ = _read_state(github, pull)
    node = replies.field(github.graphql(_LAST_EVENT, id=node_id), "node", dict)
    events = replies.field(replies.field(node, "timelineItems", dict), "nodes", list)
    return {"actor": {"login": "github-merge-queue"}} in events


def _read_state(github: Api, pull: Pull) -> tuple[str, bool]:
    """Return the pull request's id in GraphQL, and whether auto-merge is on."""
    document = github.get(f"/pulls/{pull.number}")
    if "auto_merge" not in document:
        raise replies.Malformed
    return replies.field(document, "node_id", str), document["auto_merge"] is not None
