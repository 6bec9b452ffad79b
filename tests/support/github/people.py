"""Labels and reviewers."""

import json

from support.github.pulls import Invalid
from support.github.rest import Refused, route

NO_COLLABORATOR = (
    "Reviews may only be requested from collaborators. One or more of the users or teams you "
    "specified is not a collaborator of the acme/widgets repository."
)


@route("GET", "/labels", "list[Label]")
def list_labels(rest, request):
    page, headers = rest.page(request, rest.github.labels)
    return [rest.show.label(name) for name in page], headers


def create_labels(github, names):
    """As GitHub does for each label that is added to something, and that the repository lacks."""
    known = {name.casefold() for name in github.labels}
    new = [name for name in names if name.casefold() not in known]
    if new and "issues" not in github.permissions:
        raise Refused(403, "You do not have permission to create labels on this repository.")
    github.labels += new


@route("POST", r"/issues/(\d+)/labels", "list[Label]", needs="pull_requests")
def add_labels(rest, request, number):
    pull, sent = rest.pull(number), json.loads(request.body)
    names = sent["labels"] if isinstance(sent, dict) else sent
    create_labels(rest.github, names)
    _extend(pull.labels, names)
    return [rest.show.label(name) for name in pull.labels]


@route("POST", r"/pulls/(\d+)/requested_reviewers", "PullRequestSimple", 201, needs="pull_requests")
def request_reviewers(rest, request, number):
    github, pull, sent = rest.github, rest.pull(number), json.loads(request.body)
    users, teams = sent.get("reviewers", []), sent.get("team_reviewers", [])
    if github.unseen_pulls:
        github.unseen_pulls -= 1
        raise Invalid("Could not resolve to a node with the global id of 'PR_kwDOAAAAAc4AAAAB'.")
    if {*users, *teams} & set(github.non_collaborators):
        raise Refused(422, NO_COLLABORATOR)
    if teams and "members" not in github.permissions:
        raise Invalid("Could not resolve to a node with the global id of 'T_kwDOAAAAAc4AAAAB'.")
    _extend(pull.reviewers, users)
    _extend(pull.team_reviewers, teams)
    return rest.show.listed_pull(pull)


@route("GET", "/collaborators/([^/]+)/permission", "RepositoryCollaboratorPermission")
def get_permission(rest, request, login):
    level = "none" if login in rest.github.non_collaborators else "write"
    return {"permission": level, "role_name": level, "user": None}


@route("GET", "/teams", "list[Team]", needs="members")
def list_teams(rest, request):
    return [rest.show.team(slug) for slug in rest.github.teams]


def _extend(names, more):
    names[:] = dict.fromkeys([*names, *more])
