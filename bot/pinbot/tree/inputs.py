"""Gathers what an image is made from. It reads only the repository, and asks no registry."""

from collections.abc import Iterable, Mapping
from typing import Self

from pinbot.core import formats
from pinbot.core.config.recipes import PARENT, Recipe
from pinbot.core.inputs.context import within_context
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.fingerprint import PrivateInputs, changes, hash_of, is_built_from, stored_settings
from pinbot.core.inputs.ignore import Verdict, parse_ignore_file
from pinbot.core.inputs.needs import MAIN_CONTEXT, BaseImage, ContextPath, Inheritance, Needs
from pinbot.core.inputs.settings import recipe_settings, written_settings
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.platforms import DEFAULT_PLATFORM
from pinbot.errors import Refusal, UsageError, suggest
from pinbot.tree.contexts import Context
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import once_property

Arguments = Mapping[str, Mapping[str, str]]  # the build arguments of each platform


class Inputs:
    def __init__(
        self, snapshot: Snapshot, recipe: Recipe, args: Arguments, inheritance: Inheritance | None = None
    ) -> None:
        self.snapshot = snapshot
        self.args = args
        self._recipe = recipe
        self._folders = {MAIN_CONTEXT: recipe.context, **recipe.contexts}
        self._dockerfile_path = snapshot.locate(recipe.dockerfile).path
        self._text = self._read_dockerfile()
        self._require_folders()
        self.dockerfile = Dockerfile(self._text, recipe.dockerfile)

        inheritance = inheritance or Inheritance()
        self.needs = self._needs_by_platform(inheritance)
        self.inheritance = self._effective_inheritance(inheritance)
        # Parents are not among these: they arrive as arguments or contexts, already by digest.
        self.bases: dict[str, list[BaseImage]] = {
            platform: [base for base in needs.images if not parent_in(base)] for platform, needs in self.needs.items()
        }

    @classmethod
    def of(
        cls, snapshot: Snapshot, recipe: Recipe, platforms: Iterable[str], inheritance: Inheritance | None = None
    ) -> Self:
        """Return a tree's inputs for these platforms, with the recipe's own arguments."""
        return cls(snapshot, recipe, {platform: recipe.args_for(platform) for platform in platforms}, inheritance)

    @classmethod
    def like(cls, snapshot: Snapshot, recipe: Recipe, image: Image | None) -> Self:
        """Return a tree's inputs for comparing with an image, whose label says what the base images handed down."""
        platforms = recipe.platforms or (sorted(image.platforms) if image else [DEFAULT_PLATFORM])
        return cls.of(snapshot, recipe, platforms, inherited_by(image))

    def match(self, image: Image) -> bool:
        """Return whether an image was built from these files and settings, whatever its base images' digests were."""
        return is_built_from(image, self.settings({}), self.files_hash)

    @property
    def stage_bases(self) -> list[BaseImage]:
        """The images that stages start from, parents too."""
        return [base for needs in self.needs.values() for base in needs.images if base.starts_stage]

    def parents_started_from(self, platform: str) -> set[str]:
        """Return the names of the parents that a platform's stages start from."""
        return {parent_in(base) for base in self.needs[platform].images if base.is_from} - {""}

    @once_property
    def contexts(self) -> dict[str, Context]:
        return self._contexts_for([source for needs in self.needs.values() for source in needs.sources])

    @once_property
    def private(self) -> PrivateInputs:
        """The settings and paths that a label must not give away."""
        written = written_settings(self._recipe, self.args)
        sources = [source for needs in self.needs.values() if needs.in_image for source in needs.in_image.sources]
        if set(sources) == {source for needs in self.needs.values() for source in needs.sources}:
            return PrivateInputs(written)
        public = {path for context in self._contexts_for(sources).values() for path in context.identities()}
        return PrivateInputs(written, self.files.keys() - public - {self._recipe.dockerfile})

    def changes_since(self, label: str, settings: Mapping[str, str]) -> list[str]:
        """Return why the fingerprint is not that of the image that has this label."""
        reasons = changes(label, settings, self.files, self.sources, self.private)
        written = " ".join(self.private.settings.values())
        variables = [use for name in self._recipe.written.variables if (use := f"${{{name}}}") in written]
        return reasons or [f"the value of {' or '.join(variables)} changed" if variables else "its inputs changed"]

    def _contexts_for(self, sources: list[ContextPath]) -> dict[str, Context]:
        return {
            name: Context(
                self.snapshot,
                folder,
                [source for source in sources if source.context == name and not self._reads_git_folder(source)],
                own_ignore_file=f"{self._recipe.dockerfile}.dockerignore" if name == MAIN_CONTEXT else "",
            )
            for name, folder in self._folders.items()
        }

    def _reads_git_folder(self, source: ContextPath) -> bool:
        is_given = self._recipe.git and source.context == MAIN_CONTEXT
        return is_given and within_context(source.pattern).partition("/")[0] == ".git"

    @once_property
    def files(self) -> dict[str, str]:
        """By path, a text that stands for what the build gets."""
        main = self.contexts[MAIN_CONTEXT]
        if self._recipe.git and parse_ignore_file(main.rules).verdict(".git/HEAD") == Verdict.IGNORED:
            help = "take it out of there, or delete 'git'"
            raise Refusal(f"{main.ignore_files[-1]} leaves out the .git that 'git' gives", help, self._recipe.at("git"))
        files = main.identities()
        for name in sorted(self._recipe.contexts):
            for path, identity in self.contexts[name].identities().items():
                files[path] = f"{files.get(path, '')} {name}: {identity}"
        dockerfile = self._recipe.dockerfile
        files[dockerfile] = files.get(dockerfile, "") + hash_of(self._text.hex())
        return files

    @once_property
    def files_hash(self) -> str:
        return hash_of(self.files)

    @property
    def uncommitted(self) -> list[str]:
        """The paths that decide these inputs and have uncommitted changes."""
        ignore_files = [path for context in self.contexts.values() for path in context.ignore_files]
        return sorted(self.snapshot.uncommitted & {*self.files, *ignore_files, self._dockerfile_path})

    def settings(self, base_digests: Mapping[str, str]) -> dict[str, str]:
        """Return every input but the files and the parents."""
        settings = recipe_settings(self._recipe, self.args)
        for image, digest in base_digests.items():
            settings[formats.BASE_KEY.format(image=image)] = digest
        return settings | self.inheritance.settings()

    @property
    def sources(self) -> dict[str, str]:
        """For the settings that data files give, where they are written."""
        recipe = self._recipe
        keys = {
            "platforms": formats.PLATFORMS_KEY,
            "context": formats.CONTEXT_KEY,
            "target": formats.TARGET_KEY,
            "build_flags": formats.BUILD_FLAGS_KEY,
        }
        origins = {setting: [each for each in recipe.origins if each.key == key] for key, setting in keys.items()}
        for name, folder in recipe.contexts.items():
            of_folder = [each for each in recipe.origins if each.key == "contexts" and each.value in f"{name}={folder}"]
            origins[formats.NAMED_CONTEXT_KEY.format(name=name)] = of_folder
        for platform, args in self.args.items():
            for name in args:
                for key in (formats.ARGUMENT_KEY, formats.PLATFORM_ARGUMENT_KEY):
                    setting = key.format(name=name, platform=platform)
                    origins.setdefault(setting, []).extend(recipe.origins_of(name, platform))
        return {setting: ", ".join(dict.fromkeys(map(str, found))) for setting, found in origins.items() if found}

    def _needs_by_platform(self, inheritance: Inheritance) -> dict[str, Needs]:
        recipe = self._recipe
        return {
            platform: self.dockerfile.needs(
                args, recipe.target, platform, recipe.contexts, inheritance, recipe.stand_ins
            )
            for platform, args in self.args.items()
        }

    def _effective_inheritance(self, inheritance: Inheritance) -> Inheritance:
        """Return the part of an inheritance that changes what the build reads. Only that becomes a setting."""
        used = {base.image for base in self.stage_bases}
        triggers = {image: lines for image, lines in inheritance.triggers.items() if lines and image in used}
        overridden = frozenset(name for needs in self.needs.values() for name in needs.overridden)
        if overridden:
            without = self._needs_by_platform(Inheritance(triggers))
            if all(without[platform].sources == needs.sources for platform, needs in self.needs.items()):
                return Inheritance(triggers)
        return Inheritance(triggers, overridden)

    def _read_dockerfile(self) -> bytes:
        snapshot, recipe, path = self.snapshot, self._recipe, self._dockerfile_path
        text = snapshot.read(path) if snapshot.tree.is_file(path) else None
        if text is not None:
            return text
        submodule = snapshot.tree.submodule_holding(path)
        if submodule:
            problem = f"its Dockerfile is in the submodule {submodule}, which a plan does not look into"
            help = "keep the Dockerfile in this repository; the submodule can still be its context"
            raise Refusal(problem, help, recipe.at("dockerfile"))
        dockerfiles = [each for each in snapshot.tree.files if "dockerfile" in each.lower()]
        help = f"paths start at the repository's root; {suggest(recipe.dockerfile, dockerfiles)}"
        if " #" in recipe.dockerfile or " ;" in recipe.dockerfile:
            help = "a comment needs a line of its own"
        problem = f"{recipe.name}: the repository has no file '{recipe.dockerfile}'"
        raise UsageError(problem, help, recipe.at("dockerfile"))

    def _require_folders(self) -> None:
        for name, folder in self._folders.items():
            path = self.snapshot.locate(folder).path
            if not self.snapshot.tree.below(path) and not self.snapshot.tree.submodule_holding(path):
                problem = f"{self._recipe.name}: the repository has no folder '{folder}'"
                help = "paths start at the repository's root"
                raise UsageError(problem, help, self._recipe.at("context" if name == MAIN_CONTEXT else "contexts"))


def inherited_by(image: Image | None) -> Inheritance:
    """Return what an image's base images handed down to it, as its label says."""
    return Inheritance.from_settings(stored_settings(image.label(formats.INPUTS_LABEL)) if image else {})


def parent_in(base: BaseImage) -> str:
    """Return the name of the parent that a base image stands for, or "" if it is none."""
    use = PARENT.search(base.image)
    return use[1].lower() if use else ""
