"""What the repository's workflows do with secrets, as far as that bears on the outputs that jobs hand on."""

from __future__ import annotations

import os
import re

from pinbot.project.project import Project
from pinbot.services.github.address import WORKFLOWS

_FROM_SECRET = re.compile(r"""(\w+)["']?: +(?:[>|][-+]?\s+)?(?:(?!: ).)*?\$\{\{[^}]*\bsecrets\b""")


def secret_variables(project: Project) -> dict[str, str]:
    """The variables that the INI reads and that a workflow sets from a secret, with their values."""
    read = set(re.findall(r"\$\{(\w+)", project.config.ini.text))
    from_secrets = {name for text in _workflows(project).values() for name in _FROM_SECRET.findall(text)}
    return {name: os.environ[name] for name in sorted(read & from_secrets) if os.environ.get(name, "").strip()}


def with_plain_matrix(project: Project) -> list[str]:
    """The workflows that hand on the output `matrix`, as those of the first release do."""
    workflows = _workflows(project).items()
    return [name for name, text in workflows if "steps.plan.outputs.matrix" in text and "command: build" in text]


def _workflows(project: Project) -> dict[str, str]:
    files = sorted((project.root / WORKFLOWS).glob("*.y*ml"))
    return {f"{WORKFLOWS}/{file.name}": file.read_text(errors="replace") for file in files if file.is_file()}
