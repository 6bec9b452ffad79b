"""What a project's pins have in common, for files that do not spell it out."""

from collections import Counter
from collections.abc import Mapping

from pinbot.core.config.recipe_fields import fill
from pinbot.core.oci.reference import DOCKER_HUB, Reference
from pinbot.errors import Place, UsageError


def repository_for(template: str, name: str) -> Reference:
    """Return the repository that a template such as `tlcpack/{dashed}` gives an image."""
    return Reference(fill(template, {"name": name, "dashed": name.replace("_", "-")}))


def usual_repository(pins: Mapping[str, Reference]) -> str | None:
    """Return the template, such as `tlcpack/{dashed}`, that gives more than half of the pins their repositories."""
    votes: Counter[str] = Counter()
    for name, pin in pins.items():
        folder = pin.name.removesuffix(pin.name.rpartition("/")[2])
        templates = f"{folder}{{dashed}}", f"{folder}{{name}}"
        votes.update(template for template in templates if repository_for(template, name).name == pin.name)
    return next((template for template, number in votes.most_common(1) if 2 * number > len(pins)), None)


def looks_like_staging(pin: Reference) -> bool:
    return "staging" in pin.repository.path


def require_not_nested_on_hub(repository: str, place: Place | None = None) -> None:
    """Refuse a nested repository, or template, on Docker Hub, whose own error would blame the login."""
    host, path = Reference(repository).repository
    owner, *rest = path.split("/")
    if host == DOCKER_HUB and len(rest) > 1 and "$" not in owner:
        help = f"use a name with one slash, such as {owner}/{'-'.join(rest)}"
        raise UsageError(f"{repository} cannot exist: Docker Hub has no nested repositories", help, place)
