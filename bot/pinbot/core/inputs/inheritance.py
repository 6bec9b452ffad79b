"""What the images that stages start from add to a build's needs.

It is stored among an image's settings. So the inputs of a pinned image, or of a plan's, can be
gathered again without reading any base.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pinbot.core import formats
from pinbot.core.inputs.reads import reads_of
from pinbot.core.inputs.shell_words import expand
from pinbot.core.inputs.syntax import Instruction
from pinbot.errors import Place


@dataclass(frozen=True)
class Inheritance:
    triggers: Mapping[str, list[str]] = field(default_factory=dict)  # by image: ONBUILD lines that read something
    env_names: frozenset[str] = frozenset()  # the variables that the bases set

    @classmethod
    def from_settings(cls, settings: Mapping[str, str]) -> Inheritance:
        prefix = formats.TRIGGERS_KEY.format(image="")
        triggers = {key.removeprefix(prefix): text for key, text in settings.items() if key.startswith(prefix)}
        env_names = frozenset(settings.get(formats.BASE_ENV_KEY, "").split())
        return cls({image: text.split("\n") for image, text in triggers.items()}, env_names)

    def settings(self) -> dict[str, str]:
        settings = {
            formats.TRIGGERS_KEY.format(image=image): "\n".join(lines) for image, lines in self.triggers.items()
        }
        if self.env_names:
            settings[formats.BASE_ENV_KEY] = " ".join(sorted(self.env_names))
        return settings


def reading_triggers(triggers: Iterable[str]) -> list[str]:
    """Those that copy or mount something. No variable is known in them, so their order is of no account."""
    return sorted(
        {each.text for each in _parse(triggers) if any(reads_of(each, lambda word: expand(word, {})))},
    )


def names_set_by(triggers: Iterable[str], keyword: str = "env") -> set[str]:
    return {word.partition("=")[0] for each in _parse(triggers) if each.keyword == keyword for word in each.words()}


def _parse(triggers: Iterable[str]) -> list[Instruction]:
    """Lines after a trigger's first are its heredocs."""
    return [Instruction.parse(text.partition("\n")[0], "\\", Place("")) for text in triggers]
