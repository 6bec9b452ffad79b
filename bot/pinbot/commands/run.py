"""Start a shell, or a command after "--", in CI's image, and return its exit code.

The repository is mounted at its own path, files are made as you, and GPUs are passed in if there are any.

examples:
  pinbot run ci_cpu
  pinbot run ci_gpu -- make test
  pinbot run ci_gpu --candidate --check unit    # reproduce a failed validation
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace

from pinbot.commands import shared
from pinbot.core.config.checks import Check
from pinbot.core.config.recipes import Recipe
from pinbot.errors import Refusal, ServiceError, UsageError, suggest
from pinbot.pipeline.validate.sandbox import Sandbox, Subject, environment
from pinbot.project.project import Project
from pinbot.report import progress
from pinbot.services.docker.container import AMD, NVIDIA, amd_groups
from pinbot.tasks.lookup import candidate_of, existing

_SHELL = ["/bin/sh", "-c", "command -v bash >/dev/null && exec bash || exec sh"]


def arguments(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] NAME [-- COMMAND...]"
    parser.add_argument("name", metavar="NAME", help="an image")
    parser.add_argument("--candidate", action="store_true", help="use the image that a bump would propose")
    parser.add_argument("--tag", type=shared.tag, default="", help="use this tag from staging")
    parser.add_argument("--check", type=str.lower, metavar="NAME", help="run this check's command, with its env")
    shared.add_platform(parser)


def run(args: Namespace) -> int:
    if args.check and args.rest:
        raise UsageError("--check is a command already", "drop it, or what follows '--'")
    project = Project(args.file)
    recipe = project.config.recipes[project.config.select_one(args.name)]
    check = _check(recipe, args.check)
    if args.tag:
        repository, image = existing(project, project.config.staging(recipe.name).tagged(args.tag))
    elif not args.candidate:
        repository, image = existing(project, project.config.pin(recipe.name))
    elif found := candidate_of(project, recipe.name, args.platform):
        repository, image = found
    else:
        raise Refusal(f"staging has no candidate for {recipe.name} as committed", f"run 'pinbot build {recipe.name}'")

    with Sandbox(project) as sandbox:
        native = sandbox.engine.platform
        platform = args.platform or (native if native in image.platforms else min(image.platforms))
        if platform not in image.platforms:
            raise UsageError(f"{recipe.name} has no {platform}", suggest(platform, image.platforms))
        subject = Subject(repository, platform, image.platforms[platform])
        with progress.task(f"pull {recipe.name}", announce=False):
            sandbox.pull(subject)
        gpu = sandbox.gpu(subject, recipe)
    if check and check.gpu != "no" and not gpu:
        progress.warn(f"check {check.name} needs a GPU, and this machine has none for it")
    if check and (check.limits or check.results):
        progress.say(f"This runs the command of check {check.name}; only 'pinbot validate' judges its results.")

    # The image's passwd file does not know the caller, so programs need to be told who that is.
    env = {"HOME": "/tmp", "USER": os.environ.get("USER", "user"), "PINBOT_OUT": "/tmp"}
    env |= environment(recipe, platform, check)
    root, here = str(project.root), os.getcwd()
    flags = ["--rm", "--interactive", "--init", "--entrypoint=", f"--platform={platform}"]
    flags += ["--tty"] if sys.stdin.isatty() and sys.stdout.isatty() else []
    flags += [f"--user={os.getuid()}:{os.getgid()}"]
    flags += [f'--mount=type=bind,"source={folder}","target={folder}"' for folder in _folders(project)]
    flags += [f"--workdir={here if not check and f'{here}/'.startswith(f'{root}/') else root}"]
    flags += {NVIDIA: ["--gpus=all"], AMD: ["--device=/dev/kfd", "--device=/dev/dri"]}.get(gpu, [])
    flags += [f"--group-add={group}" for group in amd_groups() if gpu == AMD]
    # A check's values go through the environment, since they may be credentials.
    private = {name: env[name] for name in (check.env if check else ()) if os.environ.get(name, env[name]) == env[name]}
    flags += [f"--env={name}" if name in private else f"--env={name}={value}" for name, value in env.items()]
    command = check.command if check else args.rest or _SHELL
    try:
        os.execvpe("docker", ["docker", "run", *flags, str(subject.reference), *command], private | dict(os.environ))
    except FileNotFoundError:
        raise ServiceError("the docker command is not installed", "install Docker") from None


def _folders(project: Project) -> list[str]:
    """The repository and, for a linked work tree or a submodule, the folder that its `.git` file points to."""
    if not (project.root / ".git").is_file():
        return [str(project.root)]
    return [str(project.root), project.git.text("rev-parse", "--path-format=absolute", "--git-common-dir")]


def _check(recipe: Recipe, name: str | None) -> Check | None:
    checks = {check.name: check for check in recipe.checks}
    if name and name not in checks:
        raise UsageError(f"{recipe.name} has no check '{name}'", suggest(name, checks))
    return checks.get(name or "")
