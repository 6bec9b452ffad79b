"""Aliases that lag behind their pins."""

from __future__ import annotations

from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.features.check.finding import UNKNOWN, WARNING, Finding
from pinbot.project.aliases import MergedAliases, Target, targets_in
from pinbot.project.project import Project
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few


def alias_findings(project: Project) -> list[Finding]:
    """One for each image. What the branch under review adds or moves cannot have been followed yet."""
    config = project.config
    if not config.aliases:
        return []
    try:
        own = list(targets_in(config, base="").values())
        lagging = [
            target for target, lags in zip(own, parallel_map(lambda one: _lags(project, one), own), strict=True) if lags
        ]
        if lagging and (project.root / ".git").exists() and project.git.find("HEAD"):
            lagging = _merged(project, lagging)
    except PinbotError as error:
        level = UNKNOWN if isinstance(error, ServiceError) else WARNING
        place = config.recipes[next(iter(config.aliases.values()))].at("aliases")
        return [Finding(level, "", place, f"the aliases could not be compared with their pins: {error}", error.help)]

    tags: dict[str, list[str]] = {}
    for target in lagging:
        tags.setdefault(target.name, []).append(target.alias.tag)
    help = "run 'pinbot alias' on the base; 'pinbot init --workflow' writes a workflow that does after each merge"
    return [
        Finding(WARNING, name, config.recipes[name].at("aliases"), f"{name}: {_lag(behind)} behind its pin", help)
        for name, behind in tags.items()
    ]


def _lag(tags: list[str]) -> str:
    return f"the alias {tags[0]} lags" if len(tags) == 1 else f"the aliases {first_few(tags)} lag"


def _lags(project: Project, target: Target) -> bool:
    try:
        image = project.image(target.pin) if target.pin else None
    except Refusal:  # a pin that is broken, or gone, is a finding of its own
        return False
    return bool(image and project.registry.digest(target.alias) != image.digest)


def _merged(project: Project, lagging: list[Target]) -> list[Target]:
    """Those that belong to this run's base, whose tip has the same pin."""
    merged = MergedAliases(project)
    tips = merged.read_tips()
    wanted = set(merged.targets(project.base, tips).values())
    return [target for target in lagging if target._replace(base=project.base) in wanted]
