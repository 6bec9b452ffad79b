"""The REST API: routes, refusals and pages."""

import json
import math
import re
import time
from urllib.parse import quote, urlencode

import yaml

from support.github import schema
from support.github.payloads import COMMENTS_PER_PULL, Payloads
from support.github.pulls import Invalid, check_body
from support.messages import Response, json_response

DOCS = "https://docs.github.com/rest"
ROUTES = []
GRAPHQL_FIELDS = {}


class Refused(Exception):
    def __init__(self, status, message, headers=()):
        super().__init__(message)
        self.status, self.headers = status, headers


def route(method, path, model, status=200, needs=None):
    """With a model, the handler returns a document, or a document and headers. `needs` is a token's permission."""

    def register(handler):
        pattern = re.compile(f"(?i:/api/v3/repos/acme/widgets){path}")
        ROUTES.append((method, pattern, model, status, needs, handler))
        return handler

    return register


def graphql(field):
    """The handler answers each query that names this field. It gets the variables, and returns the whole reply."""

    def register(handler):
        GRAPHQL_FIELDS[field] = handler
        return handler

    return register


class Rest:
    """Other modules add routes to it, as functions that take it for their first argument."""

    def __init__(self, github, repository, pulls, checks):
        self.github, self.repository, self.pulls, self.checks = github, repository, pulls, checks
        self.show = Payloads(github.url, github.api_url)

    def handle(self, request):
        try:
            model, response = self._dispatch(request)
        except Refused as refusal:
            model, response = "BasicError", _error(refusal.status, str(refusal), refusal.headers)
        except Invalid as invalid:
            model, response = "ValidationError", _error(422, "Validation Failed", errors=[invalid.error])
        scopes = self.github.scopes
        if scopes is not None and request.authorized:
            response.headers["X-OAuth-Scopes"] = scopes if isinstance(scopes, str) else ", ".join(sorted(scopes))
        if model and (violation := schema.violation(model, response.body)):
            self.github.problems.append(f"{request.method} {request.target}: {violation}")
        return response

    def check(self, model, document):
        """For the parts of a reply that has no model of its own."""
        if violation := schema.violation(model, json.dumps(document)):
            self.github.problems.append(violation)

    def _dispatch(self, request):
        self._admit(request)
        if (request.method, request.path) == ("POST", "/api/graphql"):
            return None, json_response(200, self._graphql(json.loads(request.body)))
        for method, pattern, model, status, needs, handler in ROUTES:
            if method == request.method and (match := pattern.fullmatch(request.path)):
                if needs and request.authorized and needs not in self.github.permissions:
                    holder = "integration" if self.github.scopes is None else "personal access token"
                    raise Refused(403, f"Resource not accessible by {holder}")
                self.pulls.follow_branches()
                result = handler(self, request, *match.groups())
                if not model:
                    return None, Response(status, {}, b"")
                document, headers = result if isinstance(result, tuple) else (result, {})
                return model, json_response(status, document, headers)
        raise Refused(404, "Not Found")

    def _graphql(self, sent):
        self.pulls.follow_branches()
        (handler,) = (handler for field, handler in GRAPHQL_FIELDS.items() if field in sent["query"])
        return handler(self, sent["variables"])

    def _admit(self, request):
        token = request.basic[1] if request.basic else request.credential("token", "bearer")
        if request.authorized and token not in (self.github.token, *self.github.push_tokens):
            raise Refused(401, "Bad credentials")
        if time.time() < (until := self.github.rate_limited_until or 0):
            limits = {
                "limit": 1000,
                "used": 1000,
                "remaining": 0,
                "reset": math.ceil(until),
                "resource": "core",
            }
            headers = {f"x-ratelimit-{name}": value for name, value in limits.items()}
            raise Refused(403, "API rate limit exceeded for installation ID 1.", headers)
        if request.method != "GET" and not request.authorized:
            raise Refused(401, "Requires authentication")

    def page(self, request, items):
        """One page of the items, and its Link header."""
        size = min(int(request.query.get("per_page", 30)), 100)
        page, last = int(request.query.get("page", 1)), math.ceil(len(items) / size)
        pages = {"next": page + 1, "last": last} if page < last else {}
        pages |= {"prev": page - 1, "first": 1} if page > 1 else {}
        url = self.github.url + quote(request.path)
        links = [f'<{url}?{urlencode(request.query | {"page": n})}>; rel="{rel}"' for rel, n in pages.items()]
        return items[(page - 1) * size : page * size], {"Link": ", ".join(links)} if links else {}

    def pull(self, number):
        if not 1 <= int(number) <= len(self.pulls.all):
            raise Refused(404, "Not Found")
        return self.pulls.all[int(number) - 1]

    def _in_full(self, pull):
        ends = pull.base_sha, pull.head_sha
        mergeable = self.repository.merged_tree(*ends) is not None if pull.state == "open" else None
        return self.show.pull(pull, mergeable, self.repository.changes(*ends))

    def _commit(self, ref):
        if not (commit := self.repository.commit(ref)):
            raise Refused(422, f"No commit found for SHA: {ref}")
        return commit

    @route("GET", "", "FullRepository")
    def get_repository(self, request):
        if not request.authorized:
            return self.show.repository()
        # These are a user's rights. An installation token has none of them, whatever it may do.
        user = self.github.scopes is not None
        rights = {"admin": False, "push": user and "contents" in self.github.permissions, "pull": user}
        merging = self.github.auto_merge
        settings = {
            "has_issues": self.github.has_issues,
            "allow_auto_merge": merging.allowed,
            "allow_merge_commit": "merge" in merging.methods,
            "allow_squash_merge": "squash" in merging.methods,
            "allow_rebase_merge": "rebase" in merging.methods,
        }
        return self.show.repository() | settings | {"permissions": rights}

    @route("GET", "/actions/permissions/workflow", "ActionsGetDefaultWorkflowPermissions", needs="administration")
    def get_workflow_permissions(self, request):
        return {"default_workflow_permissions": "read", "can_approve_pull_request_reviews": self.github.may_open_pulls}

    @route("GET", "/pulls", "list[PullRequestSimple]")
    def list_pulls(self, request):
        query, head = request.query, request.query.get("head", "")
        found = [
            pull
            for pull in self.pulls.all
            if query.get("state", "open") in (pull.state, "all")
            and query.get("base", pull.base) == pull.base
            and (":" not in head or head == f"acme:{pull.head}")
        ]
        page, headers = self.page(request, found if query.get("direction") == "asc" else found[::-1])
        return [self.show.listed_pull(pull) for pull in page], headers

    @route("POST", "/pulls", "PullRequest", 201, needs="pull_requests")
    def create_pull(self, request):
        sent = json.loads(request.body)
        is_invalid = self.github.validates_first and sent.get("head") == sent.get("base")
        if not self.github.may_open_pulls and not is_invalid:
            raise Refused(403, "GitHub Actions is not permitted to create or approve pull requests.")
        pull = self.pulls.create(sent.get("title"), sent.get("body"), sent.get("head", ""), sent.get("base"))
        return self._in_full(pull)

    @route("GET", r"/pulls/(\d+)", "PullRequest")
    def get_pull(self, request, number):
        return self._in_full(self.pull(number))

    @route("PATCH", r"/pulls/(\d+)", "PullRequest", needs="pull_requests")
    def edit_pull(self, request, number):
        self.pulls.edit(self.pull(number), json.loads(request.body))
        return self._in_full(self.pull(number))

    @route("GET", r"/issues/(\d+)/comments", "list[IssueComment]")
    def list_comments(self, request, number):
        pull = self.pull(number)
        page, headers = self.page(request, range(len(pull.comments)))
        return [self.show.comment(pull, position) for position in page], headers

    @route("POST", r"/issues/(\d+)/comments", "IssueComment", 201, needs="pull_requests")
    def create_comment(self, request, number):
        pull, body = self.pull(number), json.loads(request.body)["body"]
        check_body(body, "IssueComment")
        pull.comments.append(body)
        return self.show.comment(pull, len(pull.comments) - 1)

    @route("PATCH", r"/issues/comments/(\d+)", "IssueComment", needs="pull_requests")
    def edit_comment(self, request, comment_id):
        number, position = divmod(int(comment_id), COMMENTS_PER_PULL)
        pull, body = self.pull(number), json.loads(request.body)["body"]
        if position >= len(pull.comments):
            raise Refused(404, "Not Found")
        check_body(body, "IssueComment")
        pull.comments[position] = body
        return self.show.comment(pull, position)

    @route("POST", "/actions/workflows/([^/]+)/dispatches", None, 204, needs="actions")
    def dispatch_workflow(self, request, file):
        sent = json.loads(request.body)
        ref, inputs = sent["ref"], sent.get("inputs", {})
        versions = [self.repository.run("show", f"{each}:.github/workflows/{file}").stdout for each in ("HEAD", ref)]
        default, asked = (yaml.safe_load(text) or {} for text in versions)
        if not default:
            raise Refused(404, "Not Found")
        triggers = asked.get(True, {})  # YAML reads `on` as true
        if "workflow_dispatch" not in triggers:
            raise Refused(422, "Workflow does not have 'workflow_dispatch' trigger")
        unexpected = inputs.keys() - (triggers["workflow_dispatch"] or {}).get("inputs", {}).keys()
        if unexpected:
            raise Refused(422, f"Unexpected inputs provided: {json.dumps(sorted(unexpected))}")
        self.github.dispatches.append((file, ref, inputs))

    @route("GET", "/commits/(.+)/check-runs", "ReposOwnerRepoCommitsRefCheckRunsGetResponse200", needs="checks")
    def list_check_runs(self, request, ref):
        sha = self._commit(ref).sha
        runs = [
            self.show.check_run(number, sha, name, status, conclusion)
            for number, (name, (status, conclusion)) in enumerate(self.checks[sha].runs.items(), 1)
            if request.query.get("check_name", name) == name and request.query.get("status", status) == status
        ]
        page, headers = self.page(request, runs)
        return {"total_count": len(runs), "check_runs": page}, headers

    @route(
        "GET",
        "/commits/(.+)/check-suites",
        "ReposOwnerRepoCommitsRefCheckSuitesGetResponse200",
        needs="checks",
    )
    def list_check_suites(self, request, ref):
        commit = self._commit(ref)
        suites = list(enumerate(self.checks[commit.sha].suites, 1))
        page, headers = self.page(request, suites)
        shown = [self.show.check_suite(number, commit, suite) for number, suite in page]
        return {"total_count": len(suites), "check_suites": shown}, headers

    @route("GET", "/commits/(.+)/status", "CombinedCommitStatus", needs="checks")
    def get_combined_status(self, request, ref):
        sha = self._commit(ref).sha
        checks = self.checks[sha]
        statuses = [self.show.status(n, sha, *entry) for n, entry in enumerate(checks.statuses.items(), 1)]
        page, headers = self.page(request, statuses)
        return self.show.combined_status(sha, checks.state, page, len(statuses)), headers

    @route("GET", "/commits/(.+)", "Commit")  # last, since a ref may hold slashes
    def get_commit(self, request, ref):
        return self.show.commit(self._commit(ref))


def _error(status, message, headers=(), **more):
    document = {"message": message, **more, "documentation_url": DOCS, "status": str(status)}
    return json_response(status, document, headers)
