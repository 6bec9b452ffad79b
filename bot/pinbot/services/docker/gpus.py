"""Finds the GPU that an engine can give a container, and the way to ask for it. Only trying tells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from pinbot.core.cuda import parse_version
from pinbot.core.oci.reference import Reference
from pinbot.services.docker.failures import CannotStart, MachineLacks, NoGpu
from pinbot.services.docker.options import AMD, CDI_NAME, NVIDIA, Gpu, GpuAccess, Options

if TYPE_CHECKING:
    from pinbot.services.docker.engine import Engine

# An engine may accept a request and ignore it, or answer it with another vendor's GPU. /dev/dxg is the GPU under WSL.
_DEVICES = {NVIDIA: "/dev/nv* /dev/dxg", AMD: "/dev/kfd"}
_NO_DEVICE = 42
_TIMEOUT = 300


def find_gpu(engine: Engine, image: Reference, vendors: Sequence[str] = (NVIDIA, AMD)) -> Gpu:
    """Return the first GPU that a container of this image gets. Raise NoGpu, with the machine's first fault if any."""
    faults: list[str] = []
    for gpu in _gpus_to_try(engine, vendors):
        try:
            if _gives_devices(engine, image, gpu):
                return gpu
        except NoGpu as error:
            faults.append(error.fault)
    raise NoGpu(next(filter(None, faults), ""))


def _gpus_to_try(engine: Engine, vendors: Sequence[str]) -> Iterator[Gpu]:
    if NVIDIA in vendors:
        yield Gpu(NVIDIA, GpuAccess.REQUEST)
        if "nvidia" in (engine.info.get("Runtimes") or []):
            yield Gpu(NVIDIA, GpuAccess.RUNTIME)
        if engine.is_podman or _may_have_cdi_device(engine):  # Podman ignores the other ways
            yield Gpu(NVIDIA, GpuAccess.CDI)
    if AMD in vendors:
        yield Gpu(AMD, GpuAccess.FILES)


def _may_have_cdi_device(engine: Engine) -> bool:
    """Whether to try NVIDIA's Container Device Interface. Before 28.2, Docker says only whether CDI is on."""
    if parse_version(engine.version["ApiVersion"]) < (1, 50):
        return bool(engine.info.get("CDISpecDirs"))
    return any(device["ID"] == CDI_NAME for device in engine.info.get("DiscoveredDevices") or [])


def _gives_devices(engine: Engine, image: Reference, gpu: Gpu) -> bool:
    script = f'for each in {_DEVICES[gpu.vendor]}; do [ -e "$each" ] && exit 0; done; exit {_NO_DEVICE}'
    try:
        with engine.container(image, ["/bin/sh", "-c", script], {}, "", Options(gpu=gpu)) as container:
            return container.run(lambda *_: None, _TIMEOUT) != _NO_DEVICE
    except MachineLacks:
        return False
    except CannotStart:  # the image's fault, which its check will show
        return True
