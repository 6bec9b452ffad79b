"""JMESPath queries. For one that finds nothing, it says how far it got and what is there."""

import json
import re
from typing import Any

import jmespath
from jmespath.exceptions import ArityError, JMESPathError, JMESPathTypeError, ParseError
from jmespath.visitor import TreeInterpreter

from pinbot.core.data.document import DataError, Value, describe, require_within_limits, spelled
from pinbot.errors import suggest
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
    except ArityError as error:  # a ParseError with no position
        raise DataError(f"cannot be evaluated: {error}", "correct the call") from None
    except ParseError as error:
        raise DataError(f"is not a JMESPath query, from character {error.lex_position + 1}", _QUOTES_HELP) from None
    except JMESPathTypeError as error:
        wanted = " or ".join(error.expected_types)
        problem = f"gives {error.function_name}() {describe(error.current_value)}, where it takes {wanted}"
        raise DataError(problem, search.help(query, document) if error.current_value is None else _TEXT_HELP) from None
    except (JMESPathError, ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise DataError(f"cannot be evaluated: {one_line(str(error))}", _TEXT_HELP) from None

    if found is None or (found == [] and _ends_in_projection(tree)):
        raise DataError("finds nothing", search.help(query, document))
    require_within_limits(found)
    return _as_text(found)


class _Search(TreeInterpreter):
    """Compares scalars by their spelling, counts its steps, and remembers what it looked for in vain."""

    def __init__(self) -> None:
        super().__init__()
        self._steps = 0
        self._missed: tuple[str, Value] | None = None  # a key or an index, and where it was looked for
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
        if found is None and args[0] is not None and node["type"] in ("field", "index", "flatten", *_PROJECTIONS):
            self._note_miss(node, args[0])
        return found

    def visit_comparator(self, node: Node, value: Any) -> Any:
        if node["value"] not in ("eq", "ne"):
            return super().visit_comparator(node, value)
        left, right = (_as_text(self.visit(child, value)) for child in node["children"])
        if left is not None and right is not None:
            self._compared.append(right if node["children"][0]["type"] == "literal" else left)
        return (left == right) == (node["value"] == "eq")

    def help(self, query: str, document: Value) -> str:
        """Return advice for a query that found nothing: what it looked for, and what is there."""
        key, holder = self._missed or ("", document)
        if key and re.search(rf'[=!]= *"{re.escape(key)}"', query):
            return f"text goes in single quotes, as in =='{one_line(key, 60)}'"
        if self._compared and not key:
            return f"it compared with {describe(self._compared)}"
        keys = list(holder) if isinstance(holder, dict) else []
        if key in keys:
            return f"'{key}' is null there"
        if dotted := [each for each in keys if each.startswith(f"{key}.") and each in query]:
            return f"put the key in double quotes: {json.dumps(dotted[0])}"
        guess = suggest(key, keys) if key else ""
        said = f"it looked for '{key}' in {describe(holder)}" if key else f"it looked in {describe(holder)}"
        return f"{said}; {guess}" if guess.startswith("did you") else said

    def _note_miss(self, node: Node, holder: Value) -> None:
        if node["type"] == "field":
            self._missed = node["value"], holder
        elif node["type"] == "index":
            self._missed = self._missed if holder == [] else (f"[{node['value']}]", holder)
        elif not self._missed:  # a list was needed, or a mapping
            self._missed = "", super().visit(node["children"][0], holder)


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
