"""Which images an upgrade reaches, and what their builds and gates would fail on, told before any build."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pinbot.core import cuda
from pinbot.core.config.recipes import Recipe
from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.gates.cuda import runners_with_drivers
from pinbot.features.upgrade.preview import BaseImageUse, Preview
from pinbot.util.text import first_few

_YEAR = 365 * 24 * 3600


class _Toolkit(NamedTuple):
    """What an upgrade makes of an image's CUDA. Each is empty where nothing new is known."""

    version: str = ""
    requirements: Sequence[str] = ()  # of NVIDIA's runtime


def images_to_build(before: Preview, after: Preview, reads_edited_file: Callable[[Recipe], bool]) -> list[str]:
    """Return the images that must be built after some edits, parents first. One on hold stays on its old parent."""
    found: dict[str, None] = {}
    for name, recipe in after.config.recipes.items():
        old = before.config.recipes.get(name)
        has_new_parent = any(parent in found for parent in recipe.parents)
        if not recipe.dockerfile or recipe.hold:
            continue
        if not old or _build_settings(old) != _build_settings(recipe) or has_new_parent or reads_edited_file(recipe):
            found[name] = None
    return list(found)


class ObstacleFinder:
    def __init__(self, before: Preview, after: Preview, image_of: Callable[[Reference], Image | None]) -> None:
        self._before = before
        self._after = after
        self._image_of = image_of

    def find(self, names: list[str], old_cuda: str) -> list[str]:
        """Return what would fail for these images, parents first, each in words that can follow "13.0.1 exists; it"."""
        found: list[str] = []
        archs: dict[str, dict[str, None]] = defaultdict(dict)
        toolkits: dict[tuple[str, str], _Toolkit] = {}
        for recipe in map(self._after.config.recipes.__getitem__, names):
            old = self._before.config.recipes.get(recipe.name)
            earlier, later = self._before.base_images(old) if old else [], self._after.base_images(recipe)
            found += self._age_obstacles(earlier, later)
            known = {base.use.image for base in earlier}
            for platform in self._after.platforms(recipe):
                bases = [base for base in later if base.platform == platform and base.use.image not in known]
                found += [problem for base in bases for problem in self._base_image_obstacles(base)]
                inherited = [toolkits.get((parent, platform), _Toolkit()) for parent in recipe.parents]
                toolkit = toolkits[recipe.name, platform] = self._toolkit(recipe, bases, inherited)
                for wording, arch in _lost_archs(recipe, platform, toolkit.version, old_cuda):
                    archs[wording][arch] = None
                found += _driver_obstacles(recipe, platform, toolkit.requirements)
                found += self._toolkit_obstacles(recipe, platform)
        lost_archs = [wording.format(first_few(list(lost), 8)) for wording, lost in archs.items()]
        return lost_archs + list(dict.fromkeys(found))

    def _base_image_obstacles(self, base: BaseImageUse) -> Iterator[str]:
        reference = Reference.parse(base.use.image)
        image = self._image_of(reference)
        if not image and not base.use.is_optional:
            yield f"needs {reference}, which does not exist"
        elif image and base.use.is_from and base.platform not in image.platforms:
            yield f"has no {base.platform}"
        if reference.tag and reference.digest:
            tagged = self._image_of(reference.tagged(reference.tag))
            if not tagged or tagged.digest != reference.digest:
                yield f"would leave another image's digest beside {reference.tagged(reference.tag)}"

    def _age_obstacles(self, before: list[BaseImageUse], after: list[BaseImageUse]) -> Iterator[str]:
        """Yield an obstacle for a higher number that is from long ago, as 20.04.1 may be beside today's 5.2.0."""
        for bases in zip(before, after, strict=False):
            earlier, later = (Reference.parse(base.use.image) for base in bases)
            if earlier == later:
                continue
            replaced, image = self._image_of(earlier), self._image_of(later)
            if replaced and image and 0 < image.created < replaced.created - _YEAR:
                yield f"was built more than a year before {earlier.label}"

    def _toolkit(self, recipe: Recipe, bases: list[BaseImageUse], inherited: list[_Toolkit]) -> _Toolkit:
        """Return an image's new CUDA: from its `cuda`, else its new base images, else its parents."""
        envs = [self._env_of(base) for base in bases if base.use.starts_stage]
        known = [*(_Toolkit(env.get("CUDA_VERSION", ""), cuda.requirements_of(env)) for env in envs), *inherited]
        if self._has_new_cuda(recipe, numbers=1):
            # Whatever else is asked, a toolkit runs on the drivers of its major version.
            known.append(_Toolkit(requirements=[f"cuda>={cuda.parse_version(recipe.cuda)[0]}.0"]))
        version = recipe.cuda or next((toolkit.version for toolkit in known if toolkit.version), "")
        return _Toolkit(version, next((toolkit.requirements for toolkit in known if toolkit.requirements), ()))

    def _toolkit_obstacles(self, recipe: Recipe, platform: str) -> Iterator[str]:
        """Yield an obstacle if the toolkit comes with a base image whose tag does not follow `cuda`."""
        if not self._has_new_cuda(recipe, numbers=2) or "toolkit" in recipe.waive:
            return
        bases = [base for base in self._after.base_images(recipe) if base.platform == platform and base.use.is_from]
        versions = {base.use.image: self._env_of(base).get("CUDA_VERSION") for base in bases}
        releases = {image: cuda.parse_version(version)[:2] for image, version in versions.items() if version}
        if releases and cuda.parse_version(recipe.cuda)[:2] not in releases.values():
            image, release = next(iter(releases.items()))
            yield f"is not in the base image {image}, which has CUDA {cuda.dotted(release)}"

    def _has_new_cuda(self, recipe: Recipe, numbers: int) -> bool:
        """Whether no variant of the recipe had its `cuda`, as far as that many numbers tell."""
        if not recipe.cuda:
            return False
        before, title = self._before, self._after.section_of(recipe).title  # an edit may move its line, but not this
        variants = [old for old in before.config.recipes.values() if old.cuda and before.section_of(old).title == title]
        wanted = cuda.parse_version(recipe.cuda)[:numbers]
        return all(cuda.parse_version(old.cuda)[:numbers] != wanted for old in variants)

    def _env_of(self, base: BaseImageUse) -> dict[str, str]:
        image = self._image_of(Reference.parse(base.use.image))
        if not image or not image.platforms:
            return {}
        return image.platforms.get(base.platform, next(iter(image.platforms.values()))).env


def _build_settings(recipe: Recipe) -> object:
    folders = recipe.dockerfile, recipe.context, recipe.contexts, recipe.stand_ins
    return folders, recipe.target, recipe.platforms, recipe.args, recipe.platform_args, recipe.build_flags


def _lost_archs(recipe: Recipe, platform: str, toolkit: str, old_toolkit: str) -> Iterator[tuple[str, str]]:
    """Yield each GPU architecture that a toolkit cannot compile for, after a template for the message."""
    if not toolkit or "cuda_archs" in recipe.waive:
        return
    for arch in recipe.cuda_archs_for(platform):
        why = cuda.why_unsupported(toolkit, arch)
        if why and cuda.is_known(old_toolkit) and not cuda.why_unsupported(old_toolkit, arch):
            yield "drops {}", arch
        elif why:
            yield f"cannot compile for {{}} ({why})", arch


def _driver_obstacles(recipe: Recipe, platform: str, requirements: Sequence[str]) -> Iterator[str]:
    if "driver" in recipe.waive:
        return
    for runner, requirement in product(runners_with_drivers(recipe, platform), requirements):
        if cuda.meets_requirement(requirement, runner.driver, runner.brand) is False:
            yield f"needs {cuda.driver_branch_needed(requirement)}, where runner {runner.name} has {runner.driver}"
