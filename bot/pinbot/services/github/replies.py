"""Reads GitHub's JSON. A reply of the wrong shape is an error, and never passes for an empty list."""

import contextlib
import time
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from pinbot.core.validation.ci_status import CiCheck, state_of
from pinbot.util.text import one_line

T = TypeVar("T")


class Malformed(Exception):
    pass


class Pull(NamedTuple):
    number: int
    url: str
    title: str
    body: str
    is_open: bool
    is_merged: bool
    head: str  # a commit
    base: str  # a branch
    is_armed: bool = False  # auto-merge is on
    closed_at: int = 0


class Issue(NamedTuple):
    number: int
    url: str
    body: str
    is_open: bool


class Comment(NamedTuple):
    id: int
    body: str


def expect(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise Malformed
    return value


def field(document: object, key: str, kind: type[T]) -> T:
    return expect(expect(document, dict).get(key), kind)


def text(document: object, key: str) -> str:
    """Return a string field, or "" if it is null."""
    return expect(expect(document, dict).get(key) or "", str)


def _time(document: object, key: str) -> int:
    """Return a time field in seconds since 1970, or 0 if it is null."""
    try:
        return int(datetime.fromisoformat(text(document, key) or "1970-01-01T00:00Z").timestamp())
    except ValueError:
        raise Malformed from None


def pull(document: Any) -> Pull:
    return Pull(
        number=field(document, "number", int),
        url=field(document, "html_url", str),
        title=field(document, "title", str),
        body=text(document, "body"),
        is_open=field(document, "state", str) == "open",
        is_merged=bool(text(document, "merged_at")),
        head=field(document.get("head"), "sha", str),
        base=field(document.get("base"), "ref", str),
        is_armed=bool(document.get("auto_merge")),
        closed_at=_time(document, "closed_at"),
    )


def issue(document: Any) -> Issue:
    is_open = field(document, "state", str) == "open"
    return Issue(field(document, "number", int), field(document, "html_url", str), text(document, "body"), is_open)


def comment(document: Any) -> Comment:
    return Comment(field(document, "id", int), text(document, "body"))


def check_suite(document: Any) -> CiCheck | None:
    """Return a check suite, or None for the empty one that an installed app leaves queued for ever."""
    conclusion = text(document, "conclusion")
    if not conclusion and not field(document, "latest_check_runs_count", int):
        return None
    return CiCheck("a workflow", state_of(text(document, "status"), conclusion), "", is_suite=True)


def check_run(document: Any) -> CiCheck:
    state = state_of(field(document, "status", str), text(document, "conclusion"))
    return CiCheck(field(document, "name", str), state, text(document, "html_url"))


def status(document: Any) -> CiCheck:
    state = state_of(field(document, "state", str))
    return CiCheck(field(document, "context", str), state, text(document, "target_url"))


def reason(refusal: object) -> str:
    """Return GitHub's words in a refusal, of any shape."""
    fields = refusal if isinstance(refusal, dict) else {}
    errors = fields["errors"] if isinstance(fields.get("errors"), list) else []
    details = [entry.get("message", "") if isinstance(entry, dict) else entry for entry in errors]
    return one_line(" ".join(map(str, [fields.get("message", ""), *details])), 400)


def rate_limit_pause(status: int, message: str, headers: Mapping[str, str]) -> float | None:
    """Return the seconds to wait if a reply is a rate limit, else None. Headers are looked up in lower case."""
    if status != 429 and not (status == 403 and "rate limit" in message.lower()):
        return None
    with contextlib.suppress(KeyError, ValueError):
        if "retry-after" in headers:
            return float(headers["retry-after"])
        if headers["x-ratelimit-remaining"] == "0":
            return max(float(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return 60  # as GitHub's docs ask
