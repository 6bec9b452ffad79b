"""Write recipes for the Dockerfiles and pins that a repository has. It only ever adds to the INI.

examples:
  pinbot init
  pinbot init --staging 'ghcr.io/acme/staging/{name}' --production 'ghcr.io/acme/{dashed}'
  pinbot init --workflow --action OWNER/pinbot@COMMIT
"""

import os
from argparse import ArgumentParser, Namespace

from pinbot.features.init.adopt import Adoption
from pinbot.features.init.workflow import Workflows
from pinbot.project.location import Location, write_atomically
from pinbot.report import terminal


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--staging", metavar="TEMPLATE", help="the staging repositories, over {name} or {dashed}")
    parser.add_argument("--production", metavar="TEMPLATE", help="the production repositories of new pins")
    parser.add_argument("--workflow", action="store_true", help="also write workflows for bumps and pull requests")
    parser.add_argument("--upgrades", action="store_true", help="as --workflow, and one more for weekly upgrades")
    parser.add_argument("--action", metavar="USES", help="where the workflows get pinbot (default: where you did)")


def run(args: Namespace) -> int:
    location = Location(args.file)
    adoption = Adoption(location, args.staging, args.production)
    notes = adoption.notes.lines
    new_workflows = {}
    if args.workflow or args.upgrades or args.action:
        workflows = Workflows(location, adoption.config, args.action, upgrades=args.upgrades)
        notes += workflows.notes
        new_workflows = workflows.new

    if adoption.is_changed:
        location.save(adoption.config.ini)
        notes.append(f"wrote {location.shown}")
    for path, text in new_workflows.items():
        write_atomically(os.path.join(location.root, path), text.encode())
        notes.append(f"wrote {path}")
    if adoption.is_changed:
        notes.append("next: pinbot try")
    else:
        notes.append("next: commit and push the workflows" if new_workflows else "Nothing to add.")
    terminal.show("\n".join(notes))
    return 0
