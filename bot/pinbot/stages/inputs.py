"""Gathers what an image is made from."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Mapping

from pinbot.core.dockerfile import BaseImage, Dockerfile
from pinbot.core.fingerprint import hash_of
from pinbot.core.globs import Dockerignore
from pinbot.core.recipes import PARENT, Recipe
from pinbot.core.tree import SUBMODULE
from pinbot.errors import UsageError, suggest
from pinbot.stages.source import Source


class Inputs:
    def __init__(self, source: Source, recipe: Recipe, args: Mapping[str, Mapping[str, str]]) -> None:
        """`args` holds the build arguments of each platform."""
        self._recipe = recipe
        self._args = args
        if (text := source.read(recipe.dockerfile)) is None:
            dockerfiles = [path for path in source.tree.files if "dockerfile" in path.lower()]
            hint = "a comment needs a line of its own" if " #" in recipe.dockerfile or " ;" in recipe.dockerfile else ""
            raise UsageError(
                f"{recipe.name}: the repository has no file '{recipe.dockerfile}'",
                hint or f"paths start at the repository's root; {suggest(recipe.dockerfile, dockerfiles)}",
                recipe.at("dockerfile"),
            )
        if not source.tree.below(recipe.context):
            raise UsageError(
                f"{recipe.name}: the repository has no folder '{recipe.context}'",
                "paths start at the repository's root",
                recipe.at("context"),
            )
        self.dockerfile = Dockerfile(text, recipe.dockerfile)
        needs = {platform: self.dockerfile.needs(args[platform], recipe.target, platform) for platform in args}
        # Parents are not among these: they arrive as arguments, already by digest.
        self.bases: dict[str, list[BaseImage]] = {
            platform: [base for base in each.images if not PARENT.search(base.image)]
            for platform, each in needs.items()
        }

        self.parents_started_from = {
            platform: {use[1].lower() for base in each.images if base.is_from and (use := PARENT.search(base.image))}
            for platform, each in needs.items()
        }

        ignore_files = (f"{recipe.dockerfile}.dockerignore", posixpath.normpath(f"{recipe.context}/.dockerignore"))
        ignore_file = next((path for path in ignore_files if path in source.tree.files), "")
        self.ignore = (source.read(ignore_file) or b"") if ignore_file else b""
        sources = {each.pattern: each for platform in needs.values() for each in platform.sources}
        ignore = Dockerignore(self.ignore.decode("utf-8-sig", "surrogateescape"))
        self.context = {
            path: source.tree.files[path]
            for path in source.tree.context_files(recipe.context, sources.values(), ignore)
        }

        self.files = {path: source.identity(path) for path in self.context}
        self.files[recipe.dockerfile] = self.files.get(recipe.dockerfile, "") + hash_of(text.hex())
        if ignore_file and any(file.mode == SUBMODULE for file in self.context.values()):
            self.files[ignore_file] = source.identity(ignore_file)  # BuildKit applies it inside them
        self.uncommitted = sorted(source.uncommitted & {*self.files, ignore_file})

    def settings(self, base_digests: Mapping[str, str]) -> dict[str, str]:
        """Every input but the files and the parents, under the words that `plan` names it by."""
        recipe = self._recipe
        settings = {"platforms": ", ".join(self._args), "context": recipe.context}
        settings |= {"target": recipe.target} if recipe.target else {}
        settings |= {"build_flags": shlex.join(recipe.build_flags)} if recipe.build_flags else {}
        for platform, args in self._args.items():
            for name, value in args.items():
                is_shared = all(other.get(name) == value for other in self._args.values())
                settings[f"argument {name}" if is_shared else f"argument {name} for {platform}"] = value
        return settings | {f"base image {image}": digest for image, digest in base_digests.items()}
