"""Lays out just what a fingerprint covers, so that nothing else can reach the image."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from pinbot.core.inputs.context import within_context
from pinbot.core.inputs.dockerfile import FRONTEND_ARGUMENT
from pinbot.core.inputs.fingerprint import first_few_paths
from pinbot.core.inputs.globs import Glob
from pinbot.core.inputs.needs import MAIN_CONTEXT, ContextPath
from pinbot.errors import Refusal
from pinbot.tree.contexts import Context
from pinbot.tree.inputs import Inputs
from pinbot.util.text import one_line


class Layout(NamedTuple):
    dockerfile: Path
    context: Path
    contexts: dict[str, str]  # the values of --build-context
    args: dict[str, str]


def lay_out(inputs: Inputs, platform: str, pinned: Mapping[str, str], folder: Path) -> Layout:
    """Write a build's Dockerfile and contexts into a folder, with the `pinned` reference for each base image."""
    contexts = {
        name: str(_write_context(inputs, context, folder / f"context-{index}"))
        for index, (name, context) in enumerate(inputs.contexts.items())
    }
    args = dict(inputs.args[platform])
    frontend, *options = args.get(FRONTEND_ARGUMENT, "").split() or [""]
    if frontend in pinned:
        args[FRONTEND_ARGUMENT] = " ".join([pinned[frontend], *options])

    bases = [base for base in inputs.needs[platform].images if base.image in pinned]
    for base in bases:
        if base.line is None and base.image != frontend:  # a named context can stand in for any image
            contexts[base.context or base.image] = f"docker-image://{pinned[base.image]}"
    dockerfile = folder / "Dockerfile"
    dockerfile.write_bytes(inputs.dockerfile.with_images({base: pinned[base.image] for base in bases}))
    main = inputs.contexts[MAIN_CONTEXT]
    if main.has_own_rules:
        (folder / "Dockerfile.dockerignore").write_bytes(main.rules)
    return Layout(dockerfile, Path(contexts.pop(MAIN_CONTEXT)), contexts, args)


def _write_context(inputs: Inputs, context: Context, folder: Path) -> Path:
    """Write the files that a build reaches in a context. Return the folder to give to buildx."""
    selection, paths = context.selection, context.selection.files
    if selection.rules_count and not context.has_own_rules:
        paths = paths | set(context.ignore_files)
    missing = inputs.snapshot.exporter.write(sorted(paths), folder)
    if missing.submodules:
        help = "run 'git submodule update --init --recursive'"
        raise Refusal(f"submodule {first_few_paths(missing.submodules, 3)} is not checked out", help)
    if missing.lfs_files:
        help = "install git-lfs and run 'git lfs pull'; actions/checkout does so with 'lfs: true'"
        raise Refusal(f"Git LFS has no content here for {first_few_paths(missing.lfs_files, 3)}", help)

    root = folder / context.folder
    if paths and inputs.snapshot.tree.submodule_holding(context.folder):
        if not root.is_dir() or not root.resolve().is_relative_to(folder.resolve()):
            raise Refusal(f"its submodule has no folder '{context.folder}'", "correct the recipe's context")
        return root
    if not selection.is_whole:
        for source in selection.into_submodules:
            _refuse_links_out(source, root, [folder / path for path in paths])
    for path in [context.folder, *selection.empty_folders]:
        _make_folder(folder, path)
    return root


def _make_folder(root: Path, path: str) -> None:
    """Make a folder and its parents with the mode that git gives them, whatever the umask."""
    for name in Path(path).parts:
        root /= name
        if not root.is_dir():
            root.mkdir()
        root.chmod(0o755)


def _refuse_links_out(source: ContextPath, context: Path, exported: list[Path]) -> None:
    """Refuse a source that follows a link out of a submodule: a plan does not look there, so cannot cover it."""
    submodules = {path.resolve() for path in exported if path.is_dir() and not path.is_symlink()}
    folders = [context.resolve()]
    for part in within_context(source.pattern).split("/"):
        glob = Glob(part)
        named = [path for folder in folders for path in folder.iterdir() if glob.matches(path.name)]
        for link in filter(Path.is_symlink, named):
            home = submodules.intersection(link.parents)
            if home and home.isdisjoint(Path(os.path.realpath(link), "inside").parents):
                problem = f"'{one_line(source.pattern)}' follows a link that leads out of a submodule"
                raise Refusal(problem, "name the link's target instead", source.place)
        folders = [path.resolve() for path in named if path.is_dir()]
