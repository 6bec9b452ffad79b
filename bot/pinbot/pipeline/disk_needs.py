"""Estimates the disk that a plan's jobs need, so that a workflow frees a runner's space only where it must."""

import math

from pinbot.core.inputs.fingerprint import stored_bases
from pinbot.core.oci.manifest import GB, room_for
from pinbot.core.plan import ImagePlan
from pinbot.errors import PinbotError
from pinbot.pipeline.run import Run
from pinbot.util.parallel import parallel_map

_UNKNOWN = 100  # GB, which makes a hosted runner free all that it can


def disk_needs(run: Run) -> dict[str, int]:
    """Return, by name, the gigabytes of disk for an image and its pinned one."""
    new = [item for item in run.unfailed() if item.is_new]
    sizes = parallel_map(lambda item: (item.name, _guess_size(run, item)), new)
    return {name: math.ceil(2 * room_for(size) / GB) if size else _UNKNOWN for name, size in sizes}


def _guess_size(run: Run, item: ImagePlan) -> int:
    """Guess an image's compressed size: `max_size`, or its pin's if readable and on the same base images, or 0."""
    max_size = run.config.recipes[item.name].max_size
    if max_size:
        return max_size
    try:
        pinned = run.pinned(item)
    except PinbotError:  # its jobs will say so
        return 0
    return pinned.size if pinned and item.bases.keys() <= stored_bases(pinned) else 0
