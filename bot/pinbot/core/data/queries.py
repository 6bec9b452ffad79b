"""JMESPath queries. For one that finds nothing, it says what the file has instead."""

from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError, ParseError
from jmespath.visitor import TreeInterpreter

from pinbot.core.data.document import DataError, Value, describe, require_within_limits, spelled
from pinbot.util import limits
from pinbot.util.text import one_line

Node = Any  # of a parsed query: its type, value and children

_PROJECTIONS = ("projection", "filter_projection", "value_projection")
_QUOTES_HELP = (
    """a key with '.' or '-', or a digit first, goes in double quotes, and text in single ones: a."b.c"[?d=='1']"""
)
_TEXT_HELP = "every number in a file is text to a query; to_number() makes it a number"


def search(query: str, document: Value) -> Value:
    """Return what a query finds, with scalars as text. Raises DataError if it finds nothing."""
    if len(query) > limits.VALUE_LENGTH:
        raise DataError(f"has a query of more than {limits.VALUE_LENGTH:,} characters", "shorten it")
    search = _Search()
    try:
        tree: Node = jmespath.compile(query).parsed
        found = search.visit(tree, document)
    except ParseError as error:
        reason = str(error).partition("\n")[0].removesuffix(", for expression:").removesuffix(":")
        raise DataError(f"is not a query: {one_line(reason)}", _QUOTES_HELP) from None
    except (JMESPathError, ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise DataError(f"cannot be evaluated: {one_line(str(error))}", _TEXT_HELP) from None

    if found is None or (found == [] and _ends_in_projection(tree)):
        raise DataError("finds nothing, or null", search.help(document))
    require_within_limits(found)
    return _as_text(found)


class _Search(TreeInterpreter):
    """Compares scalars by their spelling, counts its steps, and remembers what it looked for in vain."""

    def __init__(self) -> None:
        super().__init__()
        self._steps = 0
        self._missed: tuple[str, Value] | None = None  # a key, and where it was looked for
        self._compared: list[Value] = []

    def visit(self, node: Node, *args: Any, **kwargs: Any) -> Any:
        found = super().visit(node, *args, **kwargs)
        self._steps += 1
        # These can double a value in one step.
        if node["type"] in ("multi_select_list", "multi_select_dict"):
            require_within_limits(found)
        if node["type"] in ("flatten", "function_expression") and isinstance(found, str | list):
            self._steps += len(found)
        if self._steps > limits.QUERY_STEPS:
            raise DataError(f"takes more than {limits.QUERY_STEPS:,} steps", "simplify the query")
        if node["type"] == "field" and found is None and args[0] is not None:
            self._missed = node["value"], args[0]
        return found

    def visit_comparator(self, node: Node, value: Any) -> Any:
        if node["value"] not in ("eq", "ne"):
            return super().visit_comparator(node, value)
        left, right = (_as_text(self.visit(child, value)) for child in node["children"])
        if left is not None and right is not None:
            self._compared.append(right if node["children"][0]["type"] == "literal" else left)
        return (left == right) == (node["value"] == "eq")

    def help(self, document: Value) -> str:
        """Return what the file has in the place of what the query wanted."""
        if self._missed:
            key, holder = self._missed
            return f"it looked for '{one_line(key, 60)}' in {describe(holder)}"
        if self._compared:
            return f"it compared with {describe(self._compared)}"
        return f"the file holds {describe(document)}"


def _ends_in_projection(node: Node) -> bool:
    while node["type"] in ("pipe", "subexpression"):
        node = node["children"][-1]
    return node["type"] in _PROJECTIONS


def _as_text(value: object) -> Value:
    """Return the value with every boolean and number in it as text."""
    if isinstance(value, list):
        return [_as_text(each) for each in value]
    if isinstance(value, dict):
        return {key: _as_text(each) for key, each in value.items()}
    if not isinstance(value, str | int | float | None):
        raise DataError("gives an expression, not a value", "use '&' only in a function's arguments")
    return None if value is None else spelled(value)
