"""The one issue of a base branch and INI. It needs no `Project`, since a wrong INI is a failure to report too."""

import contextlib
import os
import shlex
from collections.abc import Callable

from pinbot.core import formats
from pinbot.core.bases import Scope, is_listed
from pinbot.core.config.fields import Fields
from pinbot.core.config.settings import parse_bases
from pinbot.errors import UsageError
from pinbot.features.alerts.alert import BUMP, Alert, issue_body, issue_title
from pinbot.project.bases import Bases
from pinbot.project.location import Location
from pinbot.report import actions, progress
from pinbot.services.git.remote import Remote
from pinbot.services.git.repository import Git
from pinbot.services.github.address import address_of, find_token
from pinbot.services.github.client import GitHub
from pinbot.services.github.replies import Issue
from pinbot.util.parallel import once_property


def wants_alerts(location: Location) -> bool | None:
    """Return whether the INI has `alerts: yes`, or None if it is too broken to tell."""
    with contextlib.suppress(UsageError):
        fields = _settings(location)
        return bool(fields and fields.yes_or_no("alerts"))
    return None


class AlertIssue:
    """The issue on GitHub that says which bumps, or which upgrades, are failing."""

    def __init__(self, location: Location, base: str | None, kind: str = BUMP) -> None:
        """`base` is the base branch of the command line, or of the run."""
        git = Git(location.root)
        address = address_of(Remote(git).url)
        if not address:
            raise UsageError("an alert is an issue on GitHub, and there is no GitHub remote", "add one as 'origin'")
        self._location = location
        self._kind = kind
        self._github = GitHub(address, find_token(address))
        self.bases = Bases(git, parse_bases(base) if base else _listed_bases_or_empty(location), remote=lambda: None)
        if not self.bases.listed:
            self.bases.note_default(self._default_branch)

    @property
    def scope(self) -> Scope:
        ini = self._location.in_repository
        return Scope.of(self.bases.current, ini, is_usual=ini == self._location.usual_path)

    def command(self, *words: str) -> str:
        """Return the command line that runs `words` for this INI, in a checkout of its base branch."""
        base, listed = self.bases.current, _listed_bases_or_empty(self._location)
        flags = []
        if not is_listed(base, listed or [self._default_branch]):
            flags += ["--base", base]
        if self.scope.ini:
            flags += ["-f", self._location.in_repository]
        return shlex.join(["pinbot", *words, *flags])

    def read(self) -> list[tuple[Issue, Alert]]:
        """Return the issues of this base branch and INI, oldest first, each with its alert."""
        found = self._github.issues(formats.ALERT_LABEL)
        return [(issue, alert) for issue in found if (alert := self._alert_in(issue.body)) is not None]

    def _alert_in(self, body: str) -> Alert | None:
        """Return an issue's alert. One that is filed under the usual INI is this one's if its commands name this."""
        own = Alert.in_text(body, self.scope, self._kind)
        is_named = f" -f {shlex.quote(self._location.in_repository)}`" in body
        return Alert.in_text(body, self.scope._replace(ini=""), self._kind) if own is None and is_named else own

    def update(self, change: Callable[[Alert], Alert]) -> None:
        """Apply a change to the alert, and open, edit or close its issue if that no longer says the same."""
        github, scope, kind = self._github, self.scope, self._kind
        own = self.read()
        issue, known = own[0] if own else (None, Alert())
        alert = change(known)
        body = issue_body(alert, scope, self._run_url(), kind)

        if issue and (alert != known or issue.is_open != bool(alert)):
            github.edit_issue(issue, body, is_open=bool(alert))
            progress.say(f"alert {'updated' if alert else 'closed'}: {issue.url}")
        elif alert and not issue:
            issue = github.open_issue(issue_title(scope, kind), body, formats.ALERT_LABEL)
            progress.say(f"alert opened: {issue.url}")
        for twin, _ in own[1:]:  # from two runs at once
            if twin.is_open:
                github.edit_issue(twin, f"This is a duplicate of {own[0][0].url}", is_open=False)
        actions.output("alerted", True)

    @once_property
    def _default_branch(self) -> str:
        return self._github.default_branch()

    def _run_url(self) -> str:
        address, run = self._github.address, os.environ.get("GITHUB_RUN_ID")
        return f"{address.server}/{address.repository}/actions/runs/{run}" if run else os.environ.get("BUILD_URL", "")


def _settings(location: Location) -> Fields | None:
    """Return the settings under `[pinbot]`, without refusing those that are unknown."""
    for section in location.read().of_kind("pinbot"):
        keys = ["".join(key.partition(".")[:2]) for key in section.entries]
        return Fields(section, keys, os.environ)
    return None


def _listed_bases_or_empty(location: Location) -> list[str]:
    with contextlib.suppress(UsageError):
        fields = _settings(location)
        return parse_bases(fields.text("base")) if fields else []
    return []
