"""Under `layers: reuse`, makes the candidate from the pinned image's layers and one more."""

import gzip
import hashlib
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, cast

from pinbot.core.contents import reuse
from pinbot.core.contents.patch import Entries, patch
from pinbot.core.oci.manifest import Image, Json, PlatformImage, digest_of
from pinbot.core.oci.reference import Reference
from pinbot.core.plan import ImagePlan
from pinbot.errors import Refusal
from pinbot.pipeline.run import Run
from pinbot.report import progress
from pinbot.services.registry.copy import Copier
from pinbot.services.registry.errors import Corrupt
from pinbot.services.registry.transport import Upload
from pinbot.store.file_tables import Scratch
from pinbot.util.parallel import parallel_map
from pinbot.util.text import one_line, size


def candidate_from(run: Run, item: ImagePlan, platform: str, build: Image) -> Image:
    """Return the image that reuses the pinned layers, with its blobs in staging, or else the plain build. Say which."""
    title, plain = f"layers of {item.name} ({platform})", build.platforms[platform]
    try:
        pin, pinned = _image_to_reuse(run, item, platform, plain)
        with progress.task(title):
            image = _stack(run, pin, pinned, run.candidates.source(item), plain)
    except (Refusal, Corrupt, OSError) as why:  # a damaged pin or a full disk must not lose a build
        progress.say(f"{title}: the plain build, as {one_line(str(why), 300)}")
        return build
    to_pull = f"runners pull {size(image.size_beyond(pinned))}, not {size(plain.size_beyond(pinned))}"
    left = "; the builder's attestations stay with the plain build" if build.manifest.children[1:] else ""
    progress.say(f"{title}: the pinned image's and what changed; {to_pull}{left}")
    return Image(image.manifest, {platform: image})


def _image_to_reuse(run: Run, item: ImagePlan, platform: str, plain: PlatformImage) -> tuple[Reference, PlatformImage]:
    """Return the pin and its image for a platform, or refuse with the reason for the plain build."""
    images, pinned = run.project.images, run.pinned(item)
    if not item.baseline or not pinned or platform not in pinned.platforms:
        raise Refusal("there is no pinned image")
    if item.forced:
        raise Refusal("--force was given")
    parents = {name: images.get(run.candidates.parent_image(item, name, platform)) for name in item.parents}
    reused = [name for name, image in parents.items() if image and all(p.is_reused for p in image.platforms.values())]
    if why := reuse.obstacle(pinned.platforms[platform], plain, reused):
        raise Refusal(why)
    return item.baseline, pinned.platforms[platform]


def _stack(run: Run, pin: Reference, pinned: PlatformImage, staging: Reference, plain: PlatformImage) -> PlatformImage:
    """Put the reused image's blobs in staging, and return it once its files are proved to be the plain build's."""
    registry, tables = run.project.registry, run.file_tables
    wanted = tables.contents(staging.at(plain.digest), plain)
    layer = patch(tables.contents(pin, pinned).files.entries, wanted.files.entries)
    if reuse.is_too_large(pinned, plain, reuse.estimated_bytes(layer, wanted) / 2):  # by far, so it is not written
        raise Refusal(reuse.TOO_LARGE)
    image, config = reuse.stacked(pinned, plain, _push_layer(run, staging, pinned, plain, layer) if layer else {})
    parallel_map(Copier(registry, pin, staging).copy_blob, pinned.manifest.blobs[1:])
    registry.put_blob(staging, digest_of(config), config)
    if patch(tables.contents(staging, image).files.entries, wanted.files.entries):
        raise Refusal("one more layer did not give the same files, which is a fault of pinbot's")
    return image


def _push_layer(
    run: Run, staging: Reference, pinned: PlatformImage, plain: PlatformImage, layer: Entries
) -> dict[str, Json]:
    """Write a layer from the plain build's files, and push it. Return its blob's descriptor, by its diff id."""
    with tempfile.TemporaryDirectory(prefix="pinbot-") as folder:
        scratch, path = Scratch(Path(folder), layer.values()), Path(folder, "layer")
        run.file_tables.collect(staging, plain, scratch)
        with gzip.GzipFile(path, "wb", compresslevel=6, mtime=0) as packed:
            scratch.write_layer(layer, cast(IO[bytes], packed))
        length = path.stat().st_size
        if reuse.is_too_large(pinned, plain, length):
            raise Refusal(reuse.TOO_LARGE)
        with path.open("rb") as file, gzip.open(path) as unpacked:
            digest, diff_id = (f"sha256:{hashlib.file_digest(each, 'sha256').hexdigest()}" for each in (file, unpacked))
        run.project.registry.put_blob(staging, digest, Upload(partial(_pieces, path), length))
    return {diff_id: {"digest": digest, "size": length}}


def _pieces(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 20), b"")
