"""Gathers what an image is made from."""

from __future__ import annotations

import posixpath
import shlex
from collections.abc import Mapping

from pinbot.core import formats
from pinbot.core.config.recipes import PARENT, Recipe
from pinbot.core.inputs.dockerfile import BaseImage, Dockerfile
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.inputs.globs import Dockerignore
from pinbot.core.inputs.tree import SUBMODULE
from pinbot.errors import UsageError, suggest
from pinbot.project.snapshot import Snapshot


class Inputs:
    def __init__(self, snapshot: Snapshot, recipe: Recipe, args: Mapping[str, Mapping[str, str]]) -> None:
        """`args` holds the build arguments of each platform."""
        self._recipe = recipe
        self._args = args
        if (text := snapshot.read(recipe.dockerfile)) is None:
            dockerfiles = [path for path in snapshot.tree.files if "dockerfile" in path.lower()]
            hint = "a comment needs a line of its own" if " #" in recipe.dockerfile or " ;" in recipe.dockerfile else ""
            raise UsageError(
                f"{recipe.name}: the repository has no file '{recipe.dockerfile}'",
                hint or f"paths start at the repository's root; {suggest(recipe.dockerfile, dockerfiles)}",
                recipe.at("dockerfile"),
            )
        if not snapshot.tree.below(recipe.context):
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
        ignore_file = next((path for path in ignore_files if path in snapshot.tree.files), "")
        self.ignore = (snapshot.read(ignore_file) or b"") if ignore_file else b""
        sources = {each.pattern: each for platform in needs.values() for each in platform.sources}
        ignore = Dockerignore(self.ignore.decode("utf-8-sig", "surrogateescape"))
        self.context = {
            path: snapshot.tree.files[path]
            for path in snapshot.tree.context_files(recipe.context, sources.values(), ignore)
        }

        self.files = {path: snapshot.identity(path) for path in self.context}
        self.files[recipe.dockerfile] = self.files.get(recipe.dockerfile, "") + hash_of(text.hex())
        if ignore_file and any(file.mode == SUBMODULE for file in self.context.values()):
            self.files[ignore_file] = snapshot.identity(ignore_file)  # BuildKit applies it inside them
        self.uncommitted = sorted(snapshot.uncommitted & {*self.files, ignore_file})

    def settings(self, base_digests: Mapping[str, str]) -> dict[str, str]:
        """Every input but the files and the parents."""
        recipe = self._recipe
        settings = {formats.PLATFORMS_KEY: ", ".join(self._args), formats.CONTEXT_KEY: recipe.context}
        settings |= {formats.TARGET_KEY: recipe.target} if recipe.target else {}
        settings |= {formats.BUILD_FLAGS_KEY: shlex.join(recipe.build_flags)} if recipe.build_flags else {}
        for platform, args in self._args.items():
            for name, value in args.items():
                is_shared = all(other.get(name) == value for other in self._args.values())
                key = formats.ARGUMENT_KEY if is_shared else formats.PLATFORM_ARGUMENT_KEY
                settings[key.format(name=name, platform=platform)] = value
        return settings | {formats.BASE_KEY.format(image=image): digest for image, digest in base_digests.items()}
