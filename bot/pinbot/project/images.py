"""Reads the images that pins and Dockerfiles name, and tells a pin of one platform from a pin of the whole image."""

from pinbot.core.oci.manifest import Image
from pinbot.core.oci.reference import Reference
from pinbot.errors import Refusal, ServiceError
from pinbot.services.registry.client import Registry
from pinbot.services.registry.images import Broken, read_image
from pinbot.util.parallel import Once


class ImageReader:
    """Reads each image once in a run, so that all who ask get the same answer even if its tag moves."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.engine_images: dict[str, Image] = {}  # by a digest that no registry knows
        self.unread_pins: dict[str, ServiceError] = {}  # by reference, the pins that the run goes on without
        self._images: Once[Image | None] = Once()

    def get(self, reference: Reference) -> Image | None:
        """Return the image with all its platforms, or None if it does not exist."""
        return self._images.get(reference, lambda: read_image(self.registry, reference))

    def find(self, reference: Reference) -> Image | None:
        """Return the image as `get` does, but None for a broken one too."""
        try:
            return self.get(reference)
        except Broken:
            return None

    def base_image(self, reference: Reference, only: frozenset[str] | None) -> Image | None:
        """Return the image with `only` these platforms, if it has them all, and else with all that it has."""
        return self._images.get((reference, only), lambda: read_image(self.registry, reference, only=only))

    def digest(self, reference: Reference) -> str | None:
        return self.registry.digest(reference)

    def index_of(self, pin: Reference) -> Image | None:
        """Return the index that the pin's tag names, if the pin's digest is that of one of its platforms."""
        tagged = self.get(pin.tagged(pin.tag))
        if not tagged or not tagged.manifest.is_index:
            return None
        return tagged if any(own.digest == pin.digest for own in tagged.platforms.values()) else None

    def whole_reference(self, pin: Reference) -> str:
        """Return a pin's image by digest or, where the pin holds one platform, that platform's index."""
        index = self.index_of(pin) if pin.tag else None
        return str(pin.at(index.digest if index else pin.digest))

    def whole_image(self, pin: Reference, image: Image) -> Image:
        """Return a pin's image, or the index of which it holds one platform. Refuse a tag that names neither."""
        now = self.registry.digest(pin.tagged(pin.tag)) if pin.tag and pin.digest else pin.digest
        if now == pin.digest:
            return image
        if now and (index := self.index_of(pin)):
            return index
        raise Refusal(f"its tag {pin.tag} is now {now or 'gone'}, not its digest", "pin a tag and a digest that agree")

    def digest_to_pin(self, pin: Reference | None, image: Image) -> str:
        """Return the digest of a pin's next image: the whole image's, unless the pin holds one platform."""
        platform = self._held_platform(pin) if pin and image.manifest.is_index else None
        if not platform:
            return image.digest
        if platform not in image.platforms:
            raise Refusal(
                f"its pin holds the digest for {platform}, which the new image lacks",
                "build it for that platform; or, to pin the whole image, give the pin its tag's own digest",
            )
        return image.platforms[platform].digest

    def _held_platform(self, pin: Reference) -> str | None:
        """Return the platform of a pin such as `ci:1.0@<the digest for amd64>`, whose tag names an index."""
        pinned = self.find(pin) if pin.tag and pin.digest else None
        if not pinned or pinned.manifest.is_index:
            return None
        # The tag may have moved on since, so the index need not list the digest.
        tagged = self.registry.manifest(pin.tagged(pin.tag))
        return next(iter(pinned.platforms)) if tagged and tagged.is_index else None
