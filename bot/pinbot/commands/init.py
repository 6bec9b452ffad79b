"""Write recipes for the Dockerfiles and pins that a repository has. It only ever adds to the INI.

examples:
  pinbot init
  pinbot init --staging 'ghcr.io/acme/staging/{name}' --production 'ghcr.io/acme/{dashed}'
  pinbot init --workflow --action OWNER/pinbot@COMMIT
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from pinbot.project.location import Location, write_atomically
from pinbot.report import terminal
from pinbot.tasks.init.adopt import Adoption
from pinbot.tasks.init.workflow import WORKFLOW, workflow_for


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--staging", metavar="TEMPLATE", help="the staging repositories, over {name} or {dashed}")
    parser.add_argument("--production", metavar="TEMPLATE", help="the production repositories of new pins")
    parser.add_argument("--workflow", action="store_true", help=f"also write {WORKFLOW}")
    parser.add_argument("--action", metavar="USES", help="where the workflow gets pinbot (default: where you did)")


def run(args: Namespace) -> int:
    location = Location(args.file)
    adoption = Adoption(location, args.staging, args.production)
    workflow_path, notes = os.path.join(location.root, WORKFLOW), list(adoption.notes)
    workflow = ""
    if (args.workflow or args.action) and os.path.exists(workflow_path):
        notes.append(f"{WORKFLOW} exists, and is left as it is")
    elif args.workflow or args.action:
        workflow = workflow_for(location, adoption.config, args.action)

    if adoption.is_changed:
        location.save(adoption.config.ini)
        notes.append(f"wrote {location.shown}")
    if workflow:
        write_atomically(workflow_path, workflow.encode())
        notes.append(f"wrote {WORKFLOW}")
    terminal.show("\n".join([*notes, "next: pinbot plan" if adoption.is_changed or workflow else "Nothing to add."]))
    return 0
