"""The engine, the builder, and what else builds and checks need of this machine."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from functools import partial

from pinbot.core.config.config import Config
from pinbot.core.oci.manifest import Image, room_for
from pinbot.errors import PinbotError
from pinbot.features.doctor.diagnosis import FAILED, OK, UNKNOWN, WARNING, Diagnosis, diagnose, from_error, not_tried
from pinbot.project.images import ImageReader
from pinbot.project.project import Project
from pinbot.services.docker.buildx import Buildx, describe_builder
from pinbot.services.docker.engine import Engine
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.gpus import find_gpu
from pinbot.store.signatures import Signatures
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few, size


def findings(project: Project) -> Iterator[Diagnosis]:
    """Yield a diagnosis of signing, the build secrets, the engine, the builder, the disk, emulation and the GPU."""
    config, buildx = project.config, Buildx(project.root)
    built = [recipe for recipe in config.recipes.values() if recipe.dockerfile]
    if project.settings.signing.is_on:
        signatures = Signatures(project.root, project.settings, project.registry)
        yield diagnose("signing", signatures.require_signer, success="cosign is installed, and has what it signs with")
    users = {secret: recipe for recipe in built for secret in recipe.secrets}
    for secret, recipe in users.items():
        read = partial(buildx.require_secrets, [secret], recipe.at("secrets"))
        yield diagnose("build secret", read, success=f"{secret} can be read")

    try:
        engine = Engine()
    except PinbotError as error:
        failure = from_error("engine", error)
        yield failure
        yield from (not_tried(subject, failure) for subject in ("builder", "disk", "emulation", "GPU"))
        return
    with engine:
        yield diagnose("engine", engine.describe)
        builder = diagnose("builder", describe_builder, FAILED if built else WARNING)
        yield builder
        pinned = _pinned_images(config, project.images)
        yield diagnose("disk", partial(_diagnose_disk, engine, pinned))
        yield from _emulation(config, engine, buildx) if builder.state == OK else [not_tried("emulation", builder)]
        yield diagnose("GPU", partial(_diagnose_gpu, config, engine, pinned))


def _pinned_images(config: Config, images: ImageReader) -> dict[str, Image]:
    """Return each pin's image, by name. Unreadable ones are left out, since the diagnosis of the plan reports them."""
    found = {}

    def read(name: str) -> None:
        with contextlib.suppress(PinbotError):
            if image := images.get(config.pinned[name]):
                found[name] = image

    parallel_map(read, config.pinned)
    return found


def _diagnose_disk(engine: Engine, pinned: Mapping[str, Image]) -> str | Diagnosis:
    """Say whether the engine's disk has room for a bump of the largest pinned image."""
    free = engine.free_bytes()
    if free is None:
        return Diagnosis(UNKNOWN, "disk", "the engine's disk is on another machine, or in a virtual one")
    largest = max(pinned, key=lambda name: pinned[name].size, default="")
    needed = room_for(pinned[largest].size if largest else 0)
    message = f"{size(free)} free; a bump of {largest or 'any image'} needs about {size(needed)}"
    if free < needed:
        return Diagnosis(WARNING, "disk", message, "free some space; 'docker system df' shows what takes it")
    return message


def _emulation(config: Config, engine: Engine, buildx: Buildx) -> Iterator[Diagnosis]:
    """Yield whether each foreign platform runs here. BuildKit lists one only after running a program for it."""
    recipes = config.recipes.values()
    foreign = sorted({platform for recipe in recipes for platform in recipe.platforms} - {engine.platform})
    if not foreign:
        yield Diagnosis(OK, "emulation", f"no image has a platform but {engine.platform}")
        return
    runnable = buildx.platforms()
    for platform in foreign:
        if platform in runnable:
            yield Diagnosis(OK, "emulation", f"this machine runs {platform}")
            continue
        has_runner = all(recipe.runner_for(platform) for recipe in recipes if platform in recipe.platforms)
        state = WARNING if has_runner or "GITHUB_ACTIONS" in os.environ else FAILED
        help = f"install QEMU (Debian's qemu-user-static), or run the stages for {platform} on another machine"
        yield Diagnosis(state, "emulation", f"this machine cannot run {platform}", help)


def _diagnose_gpu(config: Config, engine: Engine, pinned: Mapping[str, Image]) -> str | Diagnosis:
    """Say whether a check would get a GPU here. It pulls nothing, since a GPU image takes minutes."""
    uses = [(recipe, check) for recipe in config.recipes.values() for check in recipe.checks if check.gpu != "no"]
    if not uses:
        return "no check asks for one"
    references = dict.fromkeys(
        config.pinned[recipe.name].at(digest)
        for recipe, _ in uses
        if (image := pinned.get(recipe.name)) and engine.platform in image.platforms
        for digest in (image.platforms[engine.platform].digest, image.digest)
    )
    held = next(filter(engine.footprint.has, references), None)
    try:
        with contextlib.nullcontext(held) if held else engine.empty_image() as reference:
            gpu = find_gpu(engine, reference)
    except NoGpu as error:
        is_stuck = any(check.gpu == "yes" and not (check.runners or recipe.runners) for recipe, check in uses)
        checks = first_few(sorted({check.name for _, check in uses}))
        message = f"the check {checks} asks for one, and {error}"
        if is_stuck:
            return Diagnosis(FAILED, "GPU", message, "give the check a 'runner' that has a GPU, or 'gpu: optional'")
        return Diagnosis(WARNING, "GPU", message, "run 'pinbot validate' on a machine that has one")
    if not held:
        message = f"the engine accepts {gpu.access.value}, but holds no image in which to look for the device"
        return Diagnosis(UNKNOWN, "GPU", message, f"run 'pinbot run {uses[0][0].name} -- true', and then this again")
    return f"a container gets an {gpu.vendor} GPU, with {gpu.access.value}"
