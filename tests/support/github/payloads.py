"""The JSON that GitHub sends for each kind of object."""

import time
from urllib.parse import quote

COMMENTS_PER_PULL = 10_000  # a comment's id tells its pull request and its position
BOT = "github-actions[bot]"
LONG_AGO = "2026-01-01T00:00:00Z"
USER_LINKS = "avatar followers following gists starred subscriptions organizations repos events received_events"
REPOSITORY_LINKS = """
    archive assignees blobs branches collaborators comments commits compare contents contributors
    deployments downloads events forks git_commits git_refs git_tags git hooks issue_comment issue_events
    issues keys labels languages merges milestones notifications pulls releases ssh stargazers statuses
    subscribers subscription svn tags teams trees
"""
REPOSITORY_COUNTS = """
    forks forks_count network_count open_issues open_issues_count size stargazers_count subscribers_count
    watchers watchers_count
"""
REPOSITORY_FLAGS = "private fork archived disabled has_projects has_wiki has_pages has_discussions"


def _time(epoch):
    return None if epoch is None else time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(epoch)))


def _identity(number, url):
    return {"id": number, "node_id": f"N_{number}", "url": url}


def _links(url, names):
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def _signature(name, email, epoch):
    return {"name": name, "email": email, "date": _time(epoch)}


class Payloads:
    def __init__(self, site_url, api_url):
        self._site, self._api = site_url, api_url
        self._html, self._url = f"{site_url}/acme/widgets", f"{api_url}/repos/acme/widgets"

    def user(self, login, kind="User"):
        url = f"{self._api}/users/{quote(login)}"
        return {
            **_identity(1, url),
            **_links(url, USER_LINKS),
            "login": login,
            "type": kind,
            "html_url": f"{self._site}/{quote(login)}",
            "gravatar_id": "",
            "site_admin": False,
        }

    def team(self, slug):
        url = f"{self._api}/orgs/acme/teams/{slug}"
        return {
            **_identity(1, url),
            **_links(url, "members repositories html"),
            **dict.fromkeys(["description", "parent"]),
            "name": slug,
            "slug": slug,
            "permission": "pull",
            "type": "organization",
        }

    def repository(self):
        return {
            **_identity(1, self._url),
            **_links(self._url, REPOSITORY_LINKS),
            **dict.fromkeys(REPOSITORY_COUNTS.split(), 0),
            **dict.fromkeys(REPOSITORY_FLAGS.split(), False),
            **dict.fromkeys(["description", "homepage", "language", "license", "mirror_url"]),
            **dict.fromkeys(["created_at", "updated_at", "pushed_at"], LONG_AGO),
            "name": "widgets",
            "full_name": "acme/widgets",
            "owner": self.user("acme", "Organization"),
            "html_url": self._html,
            "clone_url": f"{self._html}.git",
            "default_branch": "main",
            "has_issues": True,
        }

    def label(self, name):
        return {
            **_identity(1, f"{self._url}/labels/{quote(name)}"),
            **dict.fromkeys(["description", "archived_at", "archived_by"]),
            "name": name,
            "color": "ededed",
            "default": False,
        }

    def listed_pull(self, pull):
        """As in a list, where `merged` and `mergeable` are absent."""
        url, issue = f"{self._url}/pulls/{pull.number}", f"{self._url}/issues/{pull.number}"
        links = {
            "html": pull.html_url,
            "issue": issue,
            "comments": f"{issue}/comments",
            "commits": f"{url}/commits",
            "review_comments": f"{url}/comments",
            "review_comment": f"{self._url}/pulls/comments{{/number}}",
            "statuses": f"{self._url}/statuses/{pull.head_sha}",
        }
        return {
            **_identity(pull.number, url),
            **{f"{name}_url": link for name, link in links.items()},
            "milestone": None,
            "auto_merge": pull.auto_merge and self._auto_merge(pull.auto_merge),
            "_links": {name: {"href": link} for name, link in (links | {"self": url}).items()},
            "diff_url": f"{pull.html_url}.diff",
            "patch_url": f"{pull.html_url}.patch",
            "number": pull.number,
            "state": pull.state,
            "title": pull.title,
            "body": pull.body or None,
            "user": self.user(BOT, "Bot"),
            "author_association": "CONTRIBUTOR",
            "locked": False,
            "draft": False,
            "labels": [self.label(name) for name in pull.labels],
            "requested_reviewers": [self.user(login) for login in pull.reviewers],
            "requested_teams": [self.team(slug) for slug in pull.team_reviewers],
            "head": self._branch(pull.head, pull.head_sha),
            "base": self._branch(pull.base, pull.base_sha),
            "created_at": _time(pull.created_at),
            "updated_at": _time(pull.closed_at or pull.created_at),
            "closed_at": _time(pull.closed_at),
            "merged_at": _time(pull.closed_at) if pull.merged else None,
            "merge_commit_sha": pull.merge_commit_sha,
        }

    def pull(self, pull, mergeable, changes):
        return {
            **self.listed_pull(pull),
            **changes,
            "merged": pull.merged,
            "merged_by": self.user("maintainer") if pull.merged else None,
            "mergeable": mergeable,
            "mergeable_state": {True: "clean", False: "dirty", None: "unknown"}[mergeable],
            "maintainer_can_modify": False,
            "comments": len(pull.comments),
            "review_comments": 0,
        }

    def _auto_merge(self, method):
        return {
            "enabled_by": self.user(BOT, "Bot"),
            "merge_method": method,
            "commit_title": None,
            "commit_message": None,
        }

    def _branch(self, name, sha):
        repository = self.repository()
        return {
            "label": f"acme:{name}",
            "ref": name,
            "sha": sha,
            "repo": repository,
            "user": repository["owner"],
        }

    def comment(self, pull, position):
        number = pull.number * COMMENTS_PER_PULL + position
        return {
            **_identity(number, f"{self._url}/issues/comments/{number}"),
            **dict.fromkeys(["created_at", "updated_at"], _time(pull.created_at)),
            "html_url": f"{pull.html_url}#issuecomment-{number}",
            "issue_url": f"{self._url}/issues/{pull.number}",
            "user": self.user(BOT, "Bot"),
            "body": pull.comments[position],
        }

    def commit(self, commit):
        url = f"{self._url}/commits/{commit.sha}"
        return {
            **dict.fromkeys(["author", "committer"]),  # no account has these addresses
            "url": url,
            "sha": commit.sha,
            "node_id": f"C_{commit.sha}",
            "html_url": f"{self._html}/commit/{commit.sha}",
            "comments_url": f"{url}/comments",
            "parents": [{"sha": sha, "url": f"{self._url}/commits/{sha}"} for sha in commit.parents],
            "commit": {
                "url": f"{self._url}/git/commits/{commit.sha}",
                "author": _signature(*commit.author),
                "committer": _signature(*commit.committer),
                "message": commit.message,
                "comment_count": 0,
                "tree": {"sha": commit.tree, "url": f"{self._url}/git/trees/{commit.tree}"},
            },
        }

    def check_run(self, number, sha, name, status, conclusion):
        url = f"{self._url}/check-runs/{number}"
        output = dict.fromkeys(["title", "summary", "text"]) | _links(url, "annotations")
        return {
            **_identity(number, url),
            **dict.fromkeys(["html_url", "details_url"], f"{self._html}/runs/{number}"),
            **dict.fromkeys(["external_id", "app"]),
            "head_sha": sha,
            "name": name,
            "status": status,
            "conclusion": conclusion,
            "started_at": LONG_AGO,
            "completed_at": LONG_AGO if status == "completed" else None,
            "output": output | {"annotations_count": 0},
            "check_suite": {"id": 1},
            "pull_requests": [],
        }

    def check_suite(self, number, commit, suite):
        url = f"{self._url}/check-suites/{number}"
        return {
            **_identity(number, url),
            **dict.fromkeys(["head_branch", "before", "after", "app"]),
            **dict.fromkeys(["created_at", "updated_at"], LONG_AGO),
            "head_sha": commit.sha,
            "status": suite.status,
            "conclusion": suite.conclusion,
            "latest_check_runs_count": suite.runs,
            "check_runs_url": f"{url}/check-runs",
            "pull_requests": [],
            "repository": self.repository(),
            "head_commit": {
                "id": commit.sha,
                "tree_id": commit.tree,
                "message": commit.message,
                "timestamp": _time(commit.committer[2]),
                "author": {"name": commit.author[0], "email": commit.author[1]},
                "committer": {"name": commit.committer[0], "email": commit.committer[1]},
            },
        }

    def status(self, number, sha, context, state):
        return {
            **_identity(number, f"{self._url}/statuses/{sha}"),
            **dict.fromkeys(["description", "avatar_url"]),
            **dict.fromkeys(["created_at", "updated_at"], LONG_AGO),
            "target_url": f"{self._site}/ci/{number}",
            "context": context,
            "state": state,
        }

    def combined_status(self, sha, state, statuses, total):
        return {
            "url": f"{self._url}/commits/{sha}/status",
            "commit_url": f"{self._url}/commits/{sha}",
            "sha": sha,
            "state": state,
            "statuses": statuses,
            "total_count": total,
            "repository": self.repository(),
        }
