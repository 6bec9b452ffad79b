"""Whether a check would get a GPU here. It pulls nothing, since a GPU image takes minutes."""

from __future__ import annotations

import contextlib

from pinbot.core.oci.reference import Reference
from pinbot.errors import PinbotError
from pinbot.features.doctor.diagnosis import FAILED, UNKNOWN, WARNING, Diagnosis
from pinbot.project.project import Project
from pinbot.services.docker import probes
from pinbot.services.docker.engine import Engine
from pinbot.services.docker.failures import NoGpu
from pinbot.services.docker.gpus import find_gpu
from pinbot.util.text import first_few


def gpu_finding(project: Project, engine: Engine) -> str | Diagnosis:
    uses = [(recipe, check) for recipe in project.config.recipes.values() for check in recipe.checks]
    uses = [(recipe, check) for recipe, check in uses if check.gpu != "no"]
    if not uses:
        return "no check asks for one"
    held = _held_pin(project, engine, [recipe.name for recipe, _ in uses])
    try:
        with contextlib.nullcontext(held) if held else probes.empty_image(engine) as image:
            gpu = find_gpu(engine, image)
    except NoGpu as error:
        is_stuck = any(check.gpu == "yes" and not (check.runners or recipe.runners) for recipe, check in uses)
        checks = first_few(sorted({check.name for _, check in uses}))
        message = f"the check {checks} asks for one, and {error}"
        if is_stuck:
            return Diagnosis(FAILED, "GPU", message, "give the check a 'runner' that has a GPU, or 'gpu: optional'")
        return Diagnosis(WARNING, "GPU", message, "run 'pinbot validate' on a machine that has one")
    if not held:
        message = f"the engine accepts {gpu.way.value}, but holds no image in which to look for the device"
        return Diagnosis(UNKNOWN, "GPU", message, f"run 'pinbot run {uses[0][0].name} -- true', and then this again")
    return f"a container gets an {gpu.vendor} GPU, with {gpu.way.value}"


def _held_pin(project: Project, engine: Engine, names: list[str]) -> Reference | None:
    """One of these images' pins that the engine has already."""
    for name in dict.fromkeys(names):
        pin = project.config.pinned.get(name)
        with contextlib.suppress(PinbotError):  # the plan's finding says why
            image = project.image(pin) if pin else None
            if pin and image and engine.platform in image.platforms:
                for digest in (image.platforms[engine.platform].digest, image.digest):
                    if probes.holds(pin.at(digest)):
                        return pin.at(digest)
    return None
