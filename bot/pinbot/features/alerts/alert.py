"""What is failing for one base and INI, and how a run changes that. It is hidden in the issue's text."""

from __future__ import annotations

import base64
import gzip
import json
import re
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.bases import Scope
from pinbot.core.inputs.fingerprint import hash_of

BUMP, UPGRADE = "bump", "upgrade"  # the commands, which have an issue each

_MARKER = re.compile("^" + formats.ALERT_MARKER.format(scope="([0-9a-f]+)", packed=r"(\S*)"), re.MULTILINE)
# What differs from night to night while the fault stays: links, ids, stamps, measurements, other packages' versions.
_PASSING = re.compile(r"https?://\S+|\b(?=[a-z]*\d)[a-z0-9]{9,}\b|\d+\.\d+(?:e-?\d+)?|\d{5,}|; changed since .*")


class Failure(NamedTuple):
    reason: str
    command: str  # that reproduces it
    key: str  # the same for the same fault

    @classmethod
    def of(cls, reason: str, command: str) -> Failure:
        return cls(reason, command, hash_of([_PASSING.sub("", reason), command])[:8])


@dataclass(frozen=True)
class Alert:
    failures: dict[str, Failure] = field(default_factory=dict)  # by image, or by an upgrade's id
    stop: Failure | None = None  # of a run as a whole
    stopped: list[str] = field(default_factory=list)  # the images that it was for; none stands for all

    def __bool__(self) -> bool:
        return bool(self.failures or self.stop)

    def after_run(self, failures: Mapping[str, Failure], covered: Collection[str], images: Collection[str]) -> Alert:
        """A run that reached its end speaks for the images that it covered. `images` are all that the INI has."""
        untried = set(images) - set(covered)
        kept = {name: failure for name, failure in self.failures.items() if name in untried}
        after = Alert(kept | self._as_known(failures))
        if self.stop and untried.intersection(self.stopped or images):
            return replace(after, stop=self.stop, stopped=self.stopped)
        return after

    def after_stop(self, stop: Failure, names: Collection[str], failures: Mapping[str, Failure]) -> Alert:
        """A run that stopped clears nothing. `names` are the images that it was for, or none for all."""
        is_for_all = not names or (self.stop and not self.stopped)
        stopped = [] if is_for_all else sorted({*self.stopped, *names})
        return Alert(self.failures | self._as_known(failures), _first_wording(self.stop, stop), stopped)

    def _as_known(self, failures: Mapping[str, Failure]) -> dict[str, Failure]:
        return {name: _first_wording(self.failures.get(name), failure) for name, failure in failures.items()}

    def marker(self, scope: Scope, length: int, kind: str = BUMP) -> str:
        """It is packed, to hold hundreds of images, and has no reason longer than `length`."""

        def stored(failure: Failure) -> list[str]:
            return [failure.reason[:length], failure.command, failure.key]

        document = {
            "version": formats.ALERT_VERSION,
            "failures": {name: stored(failure) for name, failure in self.failures.items()},
            "stop": stored(self.stop) if self.stop else None,
            "stopped": self.stopped,
        }
        packed = base64.b64encode(gzip.compress(json.dumps(document, sort_keys=True).encode(), mtime=0))
        return formats.ALERT_MARKER.format(scope=_id_of(scope, kind), packed=packed.decode())

    @classmethod
    def in_text(cls, body: str, scope: Scope, kind: str = BUMP) -> Alert | None:
        """None if the text is not for this base and INI. A marker that was damaged has nothing to keep."""
        found = [packed for owner, packed in _MARKER.findall(body) if owner == _id_of(scope, kind)]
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
    return known if known and known.key == found.key else found


def _id_of(scope: Scope, kind: str) -> str:
    return hash_of([scope.base, scope.ini] if kind == BUMP else [scope.base, scope.ini, kind])[:16]
