"""What is failing for one base branch and INI, how a run changes that, and the text of the issue that says so."""

import base64
import gzip
import json
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self
from urllib.parse import unquote

from pinbot.core import formats
from pinbot.core.bases import Scope
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.report import markdown as md
from pinbot.util.grouping import grouped
from pinbot.util.text import count, first_few, one_line

BUMP, UPGRADE = "bump", "upgrade"  # the commands, which have an issue each

_MARKER = re.compile("^" + formats.ALERT_MARKER.format(scope="([0-9a-f]+)", packed=r"(\S*)"), re.MULTILINE)
# What differs from night to night while the fault stays: links, ids, stamps, measurements, other packages' versions.
_PASSING = re.compile(r"https?://\S+|\b(?=[a-z]*\d)[a-z0-9]{9,}\b|\d+\.\d+(?:e-?\d+)?|\d{5,}|; changed since .*")
_LONGEST_BODY = 65_536
_LONGEST_COMMAND = 1000
# From the most to the least: how many rows, how long a reason, and how many names of the other images.
_DETAILS = (200, 600, 2000), (50, 300, 2000), (20, 100, 500), (10, 40, 100), (0, 0, 10)


class Failure(NamedTuple):
    reason: str
    command: str  # that reproduces it
    key: str  # the same for the same fault

    @classmethod
    def of(cls, reason: str, command: str) -> Self:
        """Return a failure whose key leaves out what differs from night to night."""
        return cls(reason, command, hash_of([_PASSING.sub("", reason), command])[:8])


@dataclass(frozen=True)
class Alert:
    failures: dict[str, Failure] = field(default_factory=dict)  # by image, or by an upgrade's id
    stop: Failure | None = None  # of a run as a whole
    stopped: list[str] = field(default_factory=list)  # the images that it was for; none stands for all

    def __bool__(self) -> bool:
        return bool(self.failures or self.stop)

    def after_run(self, failures: Mapping[str, Failure], covered: Collection[str], images: Collection[str]) -> Self:
        """Return the alert with a finished run's failures in place of those of the `covered` images.

        Failures of names that are no longer among the INI's `images` are dropped.
        """
        untried = set(images) - set(covered)
        kept = {name: failure for name, failure in self.failures.items() if name in untried}
        after = replace(self, failures=kept | self._keep_known_wording(failures))
        is_still_stopped = self.stop and untried.intersection(self.stopped or images)
        return after if is_still_stopped else replace(after, stop=None, stopped=[])

    def after_stop(self, stop: Failure, names: Collection[str], failures: Mapping[str, Failure]) -> Self:
        """Return the alert plus the error that stopped a run of `names` (empty: all images), and its failures."""
        is_for_all = not names or (self.stop and not self.stopped)
        stopped = [] if is_for_all else sorted({*self.stopped, *names})
        failures = self.failures | self._keep_known_wording(failures)
        return replace(self, failures=failures, stop=_first_wording(self.stop, stop), stopped=stopped)

    def _keep_known_wording(self, failures: Mapping[str, Failure]) -> dict[str, Failure]:
        return {name: _first_wording(self.failures.get(name), failure) for name, failure in failures.items()}

    def marker(self, scope: Scope, length: int, kind: str = BUMP) -> str:
        """Return the hidden comment that stores the alert, compressed, with each reason cut to `length`."""

        def stored(failure: Failure) -> list[str]:
            return [failure.reason[:length], failure.command, failure.key]

        document = {
            "version": formats.ALERT_VERSION,
            "failures": {name: stored(failure) for name, failure in self.failures.items()},
            "stop": stored(self.stop) if self.stop else None,
            "stopped": self.stopped,
        }
        packed = base64.b64encode(gzip.compress(json.dumps(document, sort_keys=True).encode(), mtime=0))
        return formats.ALERT_MARKER.format(scope=_scope_id(scope, kind), packed=packed.decode())

    @classmethod
    def in_text(cls, body: str, scope: Scope, kind: str = BUMP) -> Self | None:
        """Return the alert in an issue's text: None if it is another scope's, and an empty one if it is damaged."""
        found = [packed for owner, packed in _MARKER.findall(body) if owner == _scope_id(scope, kind)]
        if not found:
            return None
        try:
            document = json.loads(gzip.decompress(base64.b64decode(found[-1])))
            failures = {name: Failure(*map(str, fields)) for name, fields in document["failures"].items()}
            stop = Failure(*map(str, document["stop"])) if document["stop"] else None
            return cls(failures, stop, [str(name) for name in document["stopped"]])
        except (ValueError, OSError, EOFError, zlib.error, KeyError, TypeError, AttributeError, RecursionError):
            return cls()


@dataclass
class StageFailure(formats.Document):
    """Why one stage failed for an image, for the job that proposes, which runs on another machine."""

    FORMAT = formats.FAILURE

    stamp: str  # the plan's
    reason: str


def _first_wording(known: Failure | None, found: Failure) -> Failure:
    """Return `known` if `found` is the same fault, else `found`, so that the issue is not rewritten each night."""
    return known if known and known.key == found.key else found


def _scope_id(scope: Scope, kind: str) -> str:
    return hash_of([scope.base, scope.ini] if kind == BUMP else [scope.base, scope.ini, kind])[:16]


def issue_title(scope: Scope, kind: str) -> str:
    ini = f" ({unquote(scope.ini)})" if scope.ini else ""
    return one_line(f"CI image {kind}s are failing on {scope.base}{ini}")


def issue_body(alert: Alert, scope: Scope, run_url: str, kind: str = BUMP) -> str:
    """Return the issue's text, with as much detail as fits. `run_url` is that of the run which changes it, if any."""
    for rows, length, names in _DETAILS:
        parts = _body_paragraphs(alert, scope, kind, rows, length, names) if alert else ["All is well again."]
        if run_url:
            parts.append(f"Last changed by {md.link('this run', run_url)}.")
        parts.append("pinbot rewrites this text, and closes the issue when all is well. Put your notes in a comment.")
        text = "\n\n".join([*parts, alert.marker(scope, length, kind)])
        if len(text) <= _LONGEST_BODY:
            break
    return text


def _body_paragraphs(alert: Alert, scope: Scope, kind: str, most_rows: int, length: int, most_names: int) -> list[str]:
    parts = []
    if alert.stop:
        what = f"A bump of {md.text(first_few(alert.stopped))}" if alert.stopped else f"The {kind}"
        parts.append(f"**{what} stopped:** {md.text(alert.stop.reason, 600)}")
        parts.append(f"To reproduce it: {md.code(alert.stop.command, _LONGEST_COMMAND)}")
    if alert.failures:
        noun, verb = ("image", "bumped") if kind == BUMP else (kind, "proposed")
        parts.append(f"**{count(len(alert.failures), noun)} cannot be {verb},** so CI stays on the old pins.")
        # One for each reason comes before those that repeat it.
        alike = grouped((alert.failures[name].reason, name) for name in sorted(alert.failures)).values()
        names = [same[0] for same in alike] + [name for same in alike for name in same[1:]]
        rows = []
        for name in names[:most_rows]:
            failure = alert.failures[name]
            rows.append([md.code(name), md.text(failure.reason, length), md.code(failure.command, _LONGEST_COMMAND)])
        parts.append(md.table((noun.title(), "Why", "To reproduce it"), rows))
        if names[most_rows:]:
            parts.append(f"Also: {first_few([md.code(name) for name in names[most_rows:]], most_names)}.")
    parts.append(f"Run a command in a checkout of {md.code(scope.base)}, with the registry's login.")
    return parts
