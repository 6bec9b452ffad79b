"""Finds the GPU that an engine can give a container, and the way to ask for it. Only trying tells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pinbot.core.oci.reference import Reference
from pinbot.services.docker import probes
from pinbot.services.docker.failures import CannotStart, MachineLacks, NoGpu
from pinbot.services.docker.options import AMD, CDI_NAME, NVIDIA, Gpu, Options, Way

if TYPE_CHECKING:
    from pinbot.services.docker.engine import Engine

# An engine may accept a request and ignore it, or answer it with another vendor's GPU. /dev/dxg is the GPU under WSL.
_DEVICES = {NVIDIA: "/dev/nv* /dev/dxg", AMD: "/dev/kfd"}
_NO_DEVICE = 42
_TIMEOUT = 300


def find_gpu(engine: Engine, image: Reference, vendors: Sequence[str] = (NVIDIA, AMD)) -> Gpu:
    """Tries each way in an image that the engine has. Raises NoGpu, with the first fault if there was one."""
    faults: list[str] = []
    for gpu in _ways(engine, vendors):
        try:
            if _gives_devices(engine, image, gpu):
                return gpu
        except NoGpu as error:
            faults.append(error.fault)
    raise NoGpu(next(filter(None, faults), ""))


def _ways(engine: Engine, vendors: Sequence[str]) -> Iterator[Gpu]:
    if NVIDIA in vendors and probes.is_podman(engine):  # which drops any other request in silence
        yield Gpu(NVIDIA, Way.CDI)
    elif NVIDIA in vendors:
        yield Gpu(NVIDIA, Way.REQUEST)
        if "nvidia" in probes.runtimes(engine):
            yield Gpu(NVIDIA, Way.RUNTIME)
        if probes.may_have_cdi_device(engine, CDI_NAME):
            yield Gpu(NVIDIA, Way.CDI)
    if AMD in vendors:
        yield Gpu(AMD, Way.FILES)


def _gives_devices(engine: Engine, image: Reference, gpu: Gpu) -> bool:
    script = f'for each in {_DEVICES[gpu.vendor]}; do [ -e "$each" ] && exit 0; done; exit {_NO_DEVICE}'
    try:
        with engine.container(image, ["/bin/sh", "-c", script], {}, "", Options(gpu=gpu)) as container:
            return container.run(lambda *_: None, _TIMEOUT) != _NO_DEVICE
    except MachineLacks:
        return False
    except CannotStart:  # the image's fault, which its check will show
        return True
