"""Who did a build, a check or a promotion: when, on which machine, in which run and by which command."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Self

from pinbot.core import formats
from pinbot.util.secrets import without_logins
from pinbot.util.text import one_line

# Of GitHub Actions, GitLab, Jenkins and Buildkite. The first that is set counts.
_PEOPLE = ("GITHUB_TRIGGERING_ACTOR", "GITHUB_ACTOR", "GITLAB_USER_LOGIN", "BUILD_USER_ID", "BUILDKITE_BUILD_CREATOR")
_RUNS = ("CI_JOB_URL", "BUILD_URL", "BUILDKITE_BUILD_URL")
_LONGEST = 1000


@dataclass(frozen=True)
class Provenance:
    """Who did something, when, where and how. What is not known is empty."""

    who: str = ""
    when: str = ""
    machine: str = ""
    run: str = ""  # the address of the CI run
    command: str = ""  # pinbot's own

    @classmethod
    def of_process(cls, environ: Mapping[str, str], user: str, host: str, arguments: Sequence[str]) -> Self:
        """Describe this run. In CI, whoever started it and the runner's name replace `user` and `host`."""
        return cls(
            who=_safe_line(_first_set(environ, _PEOPLE) or user),
            machine=_safe_line(environ.get("RUNNER_NAME") or host),
            run=_safe_line(_actions_run_url(environ) or _first_set(environ, _RUNS)),
            command=_safe_line(shlex.join(["pinbot", *arguments])),
        )

    @classmethod
    def from_json(cls, stored: object) -> Self:
        """Read a stored one, keeping only known fields that are text: a label can hold anything."""
        fields = formats.known_fields(stored, formats.PROVENANCE_FIELDS) if isinstance(stored, dict) else {}
        return cls(**{name: _safe_line(value) for name, value in fields.items() if isinstance(value, str)})

    def to_json(self) -> dict[str, str]:
        return formats.to_json(self, formats.PROVENANCE_FIELDS)

    def at(self, seconds: float) -> Self:
        return replace(self, when=timestamp(seconds))


def timestamp(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"


def _actions_run_url(environ: Mapping[str, str]) -> str:
    server, repository, run = (environ.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID"))
    if not (server and repository and run):
        return ""
    attempt = environ.get("GITHUB_RUN_ATTEMPT")
    return f"{server}/{repository}/actions/runs/{run}" + (f"/attempts/{attempt}" if attempt else "")


def _first_set(environ: Mapping[str, str], names: Sequence[str]) -> str:
    return next(filter(None, map(environ.get, names)), "")


def _safe_line(text: str) -> str:
    return one_line(without_logins(text), _LONGEST)
