"""The engine, the builder, and what else builds and checks need of this machine."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from functools import partial

from pinbot.core.config.recipes import Recipe
from pinbot.core.disk import room_for
from pinbot.errors import PinbotError
from pinbot.features.doctor.diagnosis import FAILED, OK, UNKNOWN, WARNING, Diagnosis, not_tried, of_error, tried
from pinbot.features.doctor.gpu import gpu_finding
from pinbot.project.project import Project
from pinbot.services.docker import probes
from pinbot.services.docker.buildx import Buildx
from pinbot.services.docker.engine import Engine
from pinbot.store.signatures import Signatures
from pinbot.util.parallel import parallel_map
from pinbot.util.text import size


def findings(project: Project) -> Iterator[Diagnosis]:
    built = [recipe for recipe in project.config.recipes.values() if recipe.dockerfile]
    if project.settings.signing.is_on:
        yield tried("signing", partial(_signing, project))
    users = {secret: recipe for recipe in built for secret in recipe.secrets}
    for secret, recipe in users.items():
        yield tried("build secret", partial(_secret, project, secret, recipe))

    try:
        engine = Engine()
    except PinbotError as error:
        failure = of_error("engine", error)
        yield failure
        yield from (not_tried(subject, failure) for subject in ("builder", "disk", "emulation", "GPU"))
        return
    with engine:
        yield tried("engine", partial(probes.describe, engine))
        builder = tried("builder", probes.describe_builder, FAILED if built else WARNING)
        yield builder
        yield tried("disk", partial(_disk, project, engine))
        yield from _emulation(project, engine) if builder.state == OK else [not_tried("emulation", builder)]
        yield tried("GPU", partial(gpu_finding, project, engine))


def _signing(project: Project) -> str:
    Signatures(project.root, project.settings, project.registry).require_signer()
    return "cosign is installed, and has what it signs with"


def _secret(project: Project, secret: str, recipe: Recipe) -> str:
    Buildx(project.root).require_secrets([secret], recipe.at("secrets"))
    return f"{secret} can be read"


def _disk(project: Project, engine: Engine) -> str | Diagnosis:
    free = engine.free_bytes()
    if free is None:
        return Diagnosis(UNKNOWN, "disk", "the engine's disk is on another machine, or in a virtual one")
    sizes = _pinned_sizes(project)
    largest = max(sizes, key=sizes.__getitem__, default="")
    needed = room_for(sizes.get(largest, 0))
    if free < needed:
        message = f"{size(free)} free, and a bump of {largest or 'any image'} needs about {size(needed)}"
        return Diagnosis(WARNING, "disk", message, "free some space; 'docker system df' shows what takes it")
    if not largest:
        return f"{size(free)} free; no pinned image could be measured"
    return f"{size(free)} free; a bump of the largest image, {largest}, needs about {size(needed)}"


def _pinned_sizes(project: Project) -> dict[str, int]:
    sizes = {}

    def measure(name: str) -> None:
        with contextlib.suppress(PinbotError):  # the plan's finding says why
            image = project.image(project.config.pinned[name])
            if image:
                sizes[name] = image.size

    parallel_map(measure, project.config.pinned)
    return sizes


def _emulation(project: Project, engine: Engine) -> Iterator[Diagnosis]:
    """BuildKit lists a platform only after it has run a small program for it."""
    recipes = project.config.recipes.values()
    foreign = sorted({platform for recipe in recipes for platform in recipe.platforms} - {engine.platform})
    if not foreign:
        yield Diagnosis(OK, "emulation", f"no image has a platform but {engine.platform}")
        return
    runnable = Buildx(project.root).platforms()
    for platform in foreign:
        if platform in runnable:
            yield Diagnosis(OK, "emulation", f"this machine runs {platform}")
            continue
        has_runner = all(recipe.runner_for(platform) for recipe in recipes if platform in recipe.platforms)
        state = WARNING if has_runner or "GITHUB_ACTIONS" in os.environ else FAILED
        help = f"install QEMU (Debian's qemu-user-static), or run the stages for {platform} on another machine"
        yield Diagnosis(state, "emulation", f"this machine cannot run {platform}", help)
