"""YAML, with anchors and `<<` merges.

PyYAML's BaseLoader keeps each scalar's spelling, but does not merge. The document is put together
here from its events, so that reading stops as soon as it passes a limit.
"""

from __future__ import annotations

from collections.abc import Iterator

import yaml

from pinbot.core.data.document import DataError, Value, set_twice, spelled, too_deep, too_many
from pinbot.util import limits
from pinbot.util.text import one_line

_NOT_TEXT: dict[str, Value] = {"true": True, "false": False, **dict.fromkeys(("null", "Null", "NULL", "~", ""))}


def parse_yaml(text: str) -> Value:
    try:
        return _Reader(yaml.parse(text, Loader=yaml.BaseLoader)).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise DataError(f"is not YAML: {one_line(str(error.problem))}", "correct it", line) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two for an escape that is no character
        raise DataError(f"is not YAML: {one_line(str(error))}", "correct it") from None


class _Reader:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Value, int]] = {}  # each with the number of values in it
        self._count = 0

    def document(self) -> Value:
        starts = (event for event in self._events if isinstance(event, yaml.NodeEvent))
        first = next(starts, None)
        if not first:
            raise DataError("is empty", "add the values to it")
        document = self._value(first, depth=0)
        for number, event in enumerate(starts):
            if number or not _is_plain(event, ""):  # which a last '---' leaves
                raise DataError("holds several documents", "keep one in a file", _line(event))
        return document

    def _value(self, event: yaml.Event, depth: int) -> Value:
        if depth > limits.DATA_DEPTH:
            raise too_deep(_line(event))
        if isinstance(event, yaml.AliasEvent):
            return self._aliased(event)

        before = self._count
        self._add(1, event)
        value: Value
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style or event.tag else _NOT_TEXT.get(event.value, event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(child, depth + 1) for child in self._children()]
        else:
            value = self._mapping(depth + 1)
        if isinstance(event, yaml.NodeEvent) and event.anchor:
            self._anchors[event.anchor] = value, self._count - before
        return value

    def _aliased(self, event: yaml.AliasEvent) -> Value:
        if event.anchor not in self._anchors:
            help = "an alias must come after the end of its anchor's value"
            raise DataError(f"has no anchor for *{one_line(str(event.anchor), 60)}", help, _line(event))
        value, count = self._anchors[event.anchor]
        self._add(count, event)
        return value

    def _mapping(self, depth: int) -> Value:
        """Its own keys override the merged ones. In a list of merges, the first overrides the rest."""
        own: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        for event in self._children():
            key = self._key(event, depth)
            value = self._value(next(self._events), depth)
            if _is_plain(event, "<<"):
                for source in reversed(value if isinstance(value, list) else [value]):
                    if not isinstance(source, dict):
                        raise DataError("merges what is not a mapping", "correct the '<<'", _line(event))
                    merged |= source
            elif key in own:
                raise set_twice(key, _line(event))
            else:
                own[key] = value
        return merged | own

    def _key(self, event: yaml.Event, depth: int) -> str:
        key = self._value(event, depth)
        if isinstance(key, list | dict):
            raise DataError("has a key that is a list or a mapping", "put it in quotes", _line(event))
        return event.value if isinstance(event, yaml.ScalarEvent) else spelled(key)

    def _children(self) -> Iterator[yaml.Event]:
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def _add(self, count: int, event: yaml.Event) -> None:
        self._count += count
        if self._count > limits.DATA_VALUES:
            raise too_many(_line(event))


def _is_plain(event: yaml.Event, text: str) -> bool:
    return isinstance(event, yaml.ScalarEvent) and event.value == text and not event.style


def _line(event: yaml.Event) -> int:
    return event.start_mark.line + 1 if event.start_mark else 0
