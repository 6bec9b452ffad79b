"""Say in the alert's issue that a bump stopped before it could say so itself.

'bump' and 'propose' keep that issue. This is for a last job, after a failure of the plan or of the
steps before it. It works with a wrong INI, and does nothing if the INI does not ask for alerts.

examples:
  pinbot alert --reason 'the login to the registry failed'
"""

from argparse import ArgumentParser, Namespace

from pinbot.errors import Refusal
from pinbot.features.alerts.alert import BUMP, UPGRADE, Failure
from pinbot.features.alerts.alert_issue import AlertIssue, wants_alerts
from pinbot.features.alerts.failures import in_one_line
from pinbot.project.location import Location
from pinbot.report import terminal

_UNKNOWN = "it failed or timed out outside pinbot, such as in a checkout or a login; see its log"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--reason", metavar="TEXT", default="", help="why it stopped")
    parser.add_argument("--base", metavar="BRANCH", help="the branch that it was for, in place of the setting")
    parser.add_argument("--upgrade", action="store_true", help="it was an upgrade that stopped")


def run(args: Namespace) -> int:
    location = Location(args.file)
    if wants_alerts(location) is False:
        terminal.show("Nothing to do: the INI does not have 'alerts: yes'.")
        return 0
    kind = UPGRADE if args.upgrade else BUMP
    issue = AlertIssue(location, args.base, kind)
    stop = Failure.of(in_one_line(Refusal(args.reason.strip() or _UNKNOWN)), issue.command(kind))
    issue.update(lambda known: known.after_stop(stop, [], {}))
    return 0
