"""GitHub's auto-merge, which only its GraphQL API can turn on and off."""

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
_REQUIREMENTS = (
    "it needs 'Allow auto-merge' and the method of 'automerge' in the repository's settings, "
    "and a required check or review to wait for"
)


def arm(github: Api, pull: Pull, method: str, head: str) -> str:
    """Turn auto-merge on, if the branch is still at `head`. Return why not, if GitHub refuses."""

    def enable() -> None:
        node_id, is_armed = _read_state(github, pull)
        if not is_armed:
            data = github.graphql(_ENABLE, id=node_id, method=method.upper(), head=head)
            replies.field(data, "enablePullRequestAutoMerge", dict)

    try:
        # Just after a push, GitHub may not know the new head yet, or what that has to wait for.
        github.call("turn auto-merge on", _NEEDS, enable, retry_statuses=(422,))
    except GitHubError as error:
        if error.is_outage or error.status not in (403, 422):
            raise
        return f"{error.message}; {error.help if error.status == 403 else _REQUIREMENTS}"
    return ""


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
