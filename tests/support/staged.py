"""An image that something else pushed to staging: the shortest way to a promotion."""

import random

from support import images
from support.images import layers

TAG = "20260301-120000-0123abcde"


class Staged:
    """The project reaches `ci_cpu`'s repositories through its own host; tests look at them through `host`."""

    def __init__(self, project, host):
        self._project, self.host = project, host
        self.staging_path, self.production_path = f"{project.namespace}/staging/ci_cpu", f"{project.namespace}/ci-cpu"
        self.staging, self.production = f"{host}/{self.staging_path}", f"{host}/{self.production_path}"

    def push(self, tag=TAG, version="1", **options):
        """A runnable image that no other test has, so that the engine has to pull it."""
        files = {"version": version.encode(), "owner": self._project.namespace.encode()}
        options.setdefault("layers", [layers.pack(files)])
        return images.push_image(self.host, self.staging_path, tag, busybox=True, **options)

    def push_large(self):
        """One whose last layer takes several reads. Returns that layer's descriptor."""
        self.push(layers=[layers.pack({"data": random.Random(self._project.namespace).randbytes(3_000_000)})])
        return images.manifest_of(f"{self.staging}:{TAG}")["layers"][-1]

    def configure(self, recipe=""):
        self._project.configure(f"[image ci_cpu]\n{recipe}", pins="ci_cpu:")

    def run(self, command="bump", tag=TAG, **options):
        return self._project.pinbot(command, "--tag", tag, **options)

    @property
    def promoted(self):
        """The tags of images in production."""
        tags = images.tags_of(self.host, self.production_path)
        return [tag for tag in tags if not tag.startswith(("summary-", "sha256-"))]

    def is_promoted(self, tag=TAG, host=None):
        """Whether production, on `host` if it is elsewhere, has every byte of staging's image under its tag."""
        production = f"{host or self.host}/{self.production_path}:{tag}"
        return bool(images.digest_of(production)) and images.parts_of(production) == images.parts_of(
            f"{self.staging}:{tag}"
        )

    def pin(self, host=None, **options):
        """Pins a new image in production, by its tag. Returns its descriptor."""
        image = images.push_image(self.host, self.production_path, TAG, **options)
        self._project.configure("", pins=f"ci_cpu: {host or self._project.host}/{self.production_path}:{TAG}")
        return image
