"""What is left undone when variants come and go: a pin whose recipe is gone, and a list that lacks one."""

from __future__ import annotations

import os
from collections.abc import Iterator

from pinbot.core.pins.listings import lists_all
from pinbot.errors import Place, ServiceError
from pinbot.features.check.finding import WARNING, Finding
from pinbot.project.pin_files import PinFiles
from pinbot.project.project import Project


def variant_findings(project: Project, retired: set[str], *, offline: bool) -> Iterator[Finding]:
    for name in sorted(retired):
        help = f"delete this line and the pin's copies; or, to keep it as it is, add an empty [image {name}]"
        yield Finding(WARNING, name, project.config.place(name), f"{name}: its recipe is gone", help)

    if project.settings.copies:
        files = project.pin_files(offline=offline)
        for path in files.texts:
            yield from _unlisted(project, files, path)


def _unlisted(project: Project, files: PinFiles, path: str) -> Iterator[Finding]:
    config, text = project.config, files.texts[path]
    try:
        found = files.copies_in(path).find(text)
    except ServiceError:  # the findings on copies say so
        return
    mentioned = {name for copy in found for name in copy.pins}
    for name, pin in config.pinned.items():
        if name in mentioned or not found:
            continue
        if lists_all(text, found, config.pinned_siblings(name)):
            place = Place(os.path.relpath(project.root / path))
            yield Finding(WARNING, name, place, f"it lists every variant but {name}", f"add {pin}, if it belongs there")
