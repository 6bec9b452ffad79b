"""Start a shell, or a command after "--", in CI's image, and return its exit code.

The repository is mounted at its own path, files are made as you, and GPUs are passed in if there are any.
With --check, a copy of the work tree goes into the container that a bump uses, and the check is judged likewise.

examples:
  pinbot run ci_cpu
  pinbot run ci_gpu -e JOBS=8 -v ~/.ccache:/ccache -- make test
  pinbot run ci_cpu --local                     # with the Dockerfile as it is on disk
  pinbot run ci_cpu --at v1.2.0                 # the image that this release was tested in
  pinbot run ci_gpu --candidate --check unit    # reproduce a failed validation
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from pinbot.commands import flags
from pinbot.core.config.recipes import Recipe
from pinbot.errors import UsageError
from pinbot.features.local import run as task
from pinbot.features.local.trial import build_one
from pinbot.pipeline.lookup import choose_platform, pinned_image, recipe_at
from pinbot.pipeline.validate.sandbox import Sandbox, Subject
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.store.local import local_project


def arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] NAME [-- COMMAND...]"
    add = parser.add_argument
    add("name", metavar="NAME", help="an image")
    add("--at", metavar="REV", help="use the pin of this git revision")
    add("--candidate", action="store_true", help="use the image that a bump would propose")
    add("--local", action="store_true", help="use the image of the work tree, and build it if need be")
    add("--tag", type=flags.parse_tag, default="", help="use this tag from staging or production")
    add("--check", type=str.lower, metavar="NAME", help="run and judge this check, as a bump does")
    flags.add_platform(parser)
    add("-e", "--env", type=_env_flag, metavar="NAME[=VALUE]", action="append", help="set a variable, as docker does")
    add("-v", "--volume", metavar="SOURCE:TARGET", action="append", help="mount a folder, as docker does")


def run(args: Namespace) -> int:
    if args.check and args.rest:
        raise UsageError("--check is a command already", "drop it, or what follows '--'")
    if sum(map(bool, (args.local, args.at, args.candidate or args.tag))) > 1:
        raise UsageError("--local, --at and --candidate or --tag each name an image", "give only one of them")
    project = local_project(args.file) if args.local else Project(args.file)
    recipe = recipe_at(project, args.name, args.at)
    check = task.find_check(recipe, args.check) if args.check else None
    variables, volumes = task.parse_variables(args.env or []), list(map(task.volume_flag, args.volume or []))
    with Sandbox(project.git, project.registry, keeps_images=True) as sandbox:
        subject = _subject(project, recipe, args, sandbox.engine.platform)
        with progress.task(f"pull {recipe.name}", announce=False):
            sandbox.pull(subject)
        if not check:
            task.start(project, sandbox, recipe, subject, args.rest, variables, volumes)
    return task.run_check(project, recipe, subject, check, variables, volumes)


def _subject(project: Project, recipe: Recipe, args: Namespace, native: str) -> Subject:
    if args.local:
        return build_one(project, recipe.name, args.platform, native)
    if args.tag:
        reference, image = task.find_tag(project, recipe, args.tag)
    elif args.candidate:
        reference, image = task.find_candidate(project, recipe.name, args.platform)
    else:
        reference, image = pinned_image(project, recipe.name, args.at)
    return Subject.of(reference, image, choose_platform(recipe.name, image.platforms, args.platform, native))


def _env_flag(text: str) -> str:
    if not text.partition("=")[0]:
        raise ArgumentTypeError("give NAME=VALUE, or the NAME of a variable of yours")
    return text
