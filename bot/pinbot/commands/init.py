"""Write recipes for the Dockerfiles and pins that a repository has. It only ever adds to the INI.

examples:
  pinbot init
  pinbot init --staging 'ghcr.io/acme/staging/{name}' --production 'ghcr.io/acme/{dashed}'
  pinbot init --workflow --action OWNER/pinbot@COMMIT
  pinbot init --update    # after a change of the INI, or of pinbot
"""

import os
from argparse import ArgumentParser, Namespace

from pinbot.errors import Refusal, UsageError
from pinbot.features.init.adopt import Adoption
from pinbot.features.init.workflow import Workflows
from pinbot.project.location import Location, write_atomically
from pinbot.project.project import Project
from pinbot.project.workflow_files import SETUP, WorkflowFolder
from pinbot.project.workflow_needs import UPDATE_HELP, workflows_behind
from pinbot.report import terminal
from pinbot.util.text import first_few

_NEXT = "next: commit and push the workflows"


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--staging", metavar="TEMPLATE", help="the staging repositories, over {name} or {dashed}")
    parser.add_argument("--production", metavar="TEMPLATE", help="the production repositories of new pins")
    parser.add_argument("--workflow", action="store_true", help="also write workflows for bumps and pull requests")
    parser.add_argument("--upgrades", action="store_true", help="as --workflow, and one more for weekly upgrades")
    parser.add_argument("--action", metavar="USES", help="where the workflows get pinbot (default: where you did)")
    parser.add_argument("--update", action="store_true", help="only rewrite pinbot's workflows from the INI")
    parser.add_argument("--force", action="store_true", help="with --update: also overwrite a person's edits")


def run(args: Namespace) -> int:
    if args.update:
        return _update(args)
    if args.force:
        raise UsageError("--force goes with --update", "add that, or drop it")
    location = Location(args.file)
    adoption = Adoption(location, args.staging, args.production)
    notes = adoption.notes.lines
    new_workflows = {}
    if args.workflow or args.upgrades or args.action:
        workflows = Workflows(location, adoption.config, args.action, upgrades=args.upgrades)
        workflows.add_missing()
        notes += workflows.notes
        new_workflows = workflows.new

    if adoption.is_changed:
        location.save(adoption.config.ini)
        notes.append(f"wrote {location.shown}")
    notes += _write(location, new_workflows)
    if any(workflows_behind(WorkflowFolder(location), adoption.config)):
        notes.append(f"the workflows are behind the INI: {UPDATE_HELP}")
    if adoption.is_changed:
        notes.append("next: pinbot try")
    else:
        notes.append(_NEXT if new_workflows else "Nothing to add.")
    terminal.show("\n".join(notes))
    return 0


def _update(args: Namespace) -> int:
    """Rewrite all of the workflows or, since they call each other, none."""
    if args.staging or args.production:
        raise UsageError("--update leaves the INI as it is", "drop --staging and --production")
    project = Project(args.file)
    workflows = Workflows(project.location, project.config, args.action, upgrades=args.upgrades)
    workflows.update()
    for path, edits in workflows.edits.items():
        terminal.show("\n  ".join([f"{path} was edited:", *edits]))
    if workflows.edits and not args.force:
        help = f"move your own steps to {SETUP}, and your own jobs to another workflow; then add --force"
        raise Refusal(f"nothing was written, as it would undo the edits of {first_few(list(workflows.edits))}", help)
    written = _write(project.location, workflows.new)
    terminal.show("\n".join([*written, *workflows.notes, _NEXT if written else "The workflows are up to date."]))
    return 0


def _write(location: Location, files: dict[str, str]) -> list[str]:
    """Write the files, and return a note on each."""
    for path, text in files.items():
        write_atomically(os.path.join(location.root, path), text.encode())
    return [f"wrote {path}" for path in files]
