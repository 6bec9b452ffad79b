"""A recipe's values as they may be stored and shown: with `${NAME}` for what the environment gives."""

import re

from pinbot.core.config.axes import Selectors
from pinbot.core.config.fields import ENVIRONMENT, is_private
from pinbot.core.config.recipe_fields import RecipeFields, key_stem
from pinbot.core.config.recipes import Recipe, UnexpandedValues, secret_lines


def unexpanded(
    base: Recipe, selectors: Selectors, fields: RecipeFields, layers: list[RecipeFields]
) -> UnexpandedValues:
    """Return a variant's arguments, flags and secrets. `base` has its bake target's, which hold no variable."""
    merged, parts = _UnexpandedFields(fields), list(map(_UnexpandedFields, layers))
    variables = merged.variables("build_flags")
    for part in parts:
        variables |= {name: private or variables.get(name, False) for name, private in part.variables("args").items()}
    args, _ = selectors.arguments(parts if variables else [])
    args[""] = base.args | args[""]
    flags = [*(base.bake.flags if base.bake else []), *merged.flags("build_flags")]
    return UnexpandedValues(args, flags, secret_lines(merged) or base.secrets, variables)


class _UnexpandedFields(RecipeFields):
    """Reads a section as its RecipeFields does, but leaves `${NAME}` in."""

    _BRACE = "\ud802"  # until the axes are filled in, one of which may have the variable's name

    def __init__(self, fields: RecipeFields) -> None:
        vars(self).update(vars(fields), origins=[])

    def variables(self, family: str) -> dict[str, bool]:
        """Return the set variables that the keys `family` and `family.*` read, and whether each may be a secret."""
        texts = [self.written(key) for key in self.entries if key_stem(key) == family]
        uses = [use for text in texts for use in ENVIRONMENT.findall(text)]
        set_ones = [(name, value, default) for name, default in uses if (value := self._environ.get(name))]
        private = {name for name, value, default in set_ones if is_private(name, value, default)}
        return {name: name in private for name, _, _ in set_ones}

    def expanded(self, key: str) -> str:
        def written(use: re.Match[str]) -> str:
            # Where a secret's file lies differs between machines, and some may use the default.
            return f"${self._BRACE}{use[1]}}}" if key == "secrets" or self._environ.get(use[1]) else use[2] or ""

        return ENVIRONMENT.sub(written, self.written(key))

    def _written_lines(self, key: str) -> list[str]:
        """Leave out the arguments whose very names come from the environment."""
        lines = super()._written_lines(key)
        return [line for line in lines if key == "secrets" or self._BRACE not in line.partition("=")[0]]

    def _filled(self, key: str, text: str, argument: str = "") -> str:
        return super()._filled(key, text, argument).replace(self._BRACE, "{")
