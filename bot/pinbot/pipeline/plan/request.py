"""What the planner is asked for."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass, field

from pinbot.core.upgrade import Upgrade
from pinbot.errors import PinbotError
from pinbot.pipeline.run import Destination
from pinbot.util.parallel import parallel_map, run_both


@dataclass(frozen=True)
class Request:
    names: list[str] = field(default_factory=list)
    tag: str = ""
    force: bool = False
    retry: bool = False
    after_build: bool = False  # then failed builds count, and `force` means the forced builds that staging has
    any_base: bool = False  # with `changed`, for CI alone: a build on earlier base images will do
    changed: bool = False  # only the images that changes to the repository reach
    exact: bool = False  # the names are all the images to plan, perhaps none, whether or not they have changed
    trial: bool = False  # no pin is to move: build even what is current, whatever holds, declines and groups say
    query: bool = False  # only what is due, even under a hold: staging is not asked, and need not be set
    platforms: Collection[str] | None = None  # in a trial, the only ones to build; None for all
    constraints: list[Upgrade] = field(default_factory=list)  # new ones, for a bump to build with and propose

    @property
    def is_selective(self) -> bool:
        """Whether it asks for particular changes or a tag, and not for all that is due."""
        return self.changed or self.exact or bool(self.tag)


def read_ahead(request: Request, destination: Destination) -> None:
    """Prefetch the proposal and the pinned images in parallel. A pin's error is left for planning to raise."""
    config = destination.clone.ini.config

    def read(name: str) -> None:
        recipe = config.recipes[name]
        if name in config.pinned and not recipe.hold and (recipe.dockerfile or recipe.follow or request.tag):
            with contextlib.suppress(PinbotError):  # it is raised again for the image that it belongs to
                destination.images.get(config.pinned[name])

    names = []
    with contextlib.suppress(PinbotError):  # a name that only the source's INI has
        names = config.select(request.names)
    run_both(lambda: destination.proposal, lambda: parallel_map(read, names))
