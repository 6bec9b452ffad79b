"""The INI editor, on files that are laid out at random. configparser is the second opinion."""

import configparser
import io
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from pinbot.core.oci.reference import Reference
from pinbot.core.pins.edits import add_sections, move_pins, set_values
from pinbot.core.pins.ini import Ini
from pinbot.core.pins.values import Pins
from pinbot.errors import UsageError

few = settings(max_examples=25)  # tests/fuzz goes further

BOM = "\ufeff"
# Few enough that the old value often stands in other values and in comments too.
REFERENCES = ["acme/ci:1", "acme/ci:11", "localhost:5000/ci", "acme/ci:1@sha256:" + "0" * 64]
RECIPE = ["[check unit]", "run:", "    printf '100%'  # acme/ci:1", "", "    ci_0: acme/ci:1"]

references = st.sampled_from(REFERENCES)
comments = st.sampled_from(["# was acme/ci:1", "; ci_0: acme/ci:11", "# naïve 日本語 \x0c \u2028 [x]", "#"])
fillers = st.lists(comments | st.sampled_from(["", "  ", "\t"]), max_size=2)


@dataclass
class Layout:
    """A file as pieces of text, of which some are the values of pins."""

    pieces: list[str]
    slots: dict[str, int]

    @property
    def values(self):
        return {name: self.pieces[index] for name, index in self.slots.items()}

    def text(self, changes=None):
        changed = {self.slots[name]: value for name, value in (changes or {}).items()}
        return "".join(changed.get(index, piece) for index, piece in enumerate(self.pieces))

    def read(self):
        return read(self.text())


@st.composite
def layouts(draw, values=references):
    ends = st.sampled_from(draw(st.sampled_from([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])))
    pieces, slots = [draw(st.sampled_from(["", BOM]))], {}

    def lines(texts):
        for text in texts:
            pieces.extend([text, draw(ends)])

    for title in draw(st.lists(st.sampled_from(["pins", "Jenkins", "x86_64"]), min_size=1, unique=True)):
        lines([*draw(fillers), f"[{title}]"])
        indent = draw(st.sampled_from(["", "  ", "\t"]))
        for _ in range(draw(st.integers(1, 3))):
            name, value, quote = f"ci_{len(slots)}", draw(values), draw(st.sampled_from(["", "", '"', "'"]))
            delimiter = draw(st.sampled_from([": ", ":", " = ", "=", "\t:\t", "  =  "]))
            lines(draw(fillers))
            pieces.append(indent + draw(st.sampled_from([name, name.upper()])) + delimiter)
            if value and draw(st.integers(0, 5)) == 5:  # on a line of its own
                pieces.extend([draw(ends), f"{indent}    "])
            pieces.extend([quote, value, quote])
            slots[name] = len(pieces) - 2
            lines([draw(st.sampled_from(["", "  "]) | comments.map("  {}".format))])
    lines(RECIPE * draw(st.booleans()))
    return Layout(pieces[:-1] if draw(st.booleans()) else pieces, slots)


def read(text):
    return Pins(Ini(text.encode(), "pins.ini"))


def texts(pins):
    return {name: pins.text(name) for name in pins.names}


def by_configparser(text):
    parser = configparser.ConfigParser(inline_comment_prefixes="#;")
    parser.read_file(io.StringIO(text.removeprefix(BOM), newline=None))
    sections = [parser[title] for title in parser.sections() if " " not in title]
    return {key: value.strip().strip("\"'") for section in sections for key, value in section.items()}


def is_only_added_to(before, after):
    """Whether one stretch of text was put in, and nothing else changed."""
    same = next((index for index, letter in enumerate(before) if after[index : index + 1] != letter), len(before))
    return len(after) > len(before) and after.endswith(before[same:])


@few
@given(layouts(references | st.just("")))
def test_reads_what_configparser_reads(layout):
    assert texts(layout.read()) == by_configparser(layout.text()) == layout.values


@few
@given(layouts(), st.data())
def test_an_edit_changes_its_values_and_no_other_byte(layout, data):
    changes = data.draw(st.dictionaries(st.sampled_from(list(layout.slots)), references))

    assert set_values(layout.read(), changes).ini.text == layout.text(changes)
    moves = {name: Reference.parse(text) for name, text in changes.items()}
    assert move_pins(layout.read(), moves).ini.text == layout.text(changes)


@few
@given(layouts(st.just("")), references, st.data())
def test_filling_an_empty_pin_only_adds(layout, reference, data):
    name = data.draw(st.sampled_from(list(layout.slots)))

    edited = set_values(layout.read(), {name: reference}).ini.text

    assert by_configparser(edited) == layout.values | {name: reference}
    assert is_only_added_to(layout.text(), edited)


@few
@given(layouts(), st.data())
def test_emptying_a_pin_leaves_the_others(layout, data):
    name = data.draw(st.sampled_from(list(layout.slots)))

    assert by_configparser(set_values(layout.read(), {name: ""}).ini.text) == layout.values | {name: ""}


@few
@given(layouts(references | st.just("")), references)
def test_an_absent_pin_is_added_with_the_line_ends_of_the_file(layout, reference):
    edited = set_values(layout.read(), {"ci_new": reference}).ini.text

    assert by_configparser(edited) == layout.values | {"ci_new": reference}
    assert is_only_added_to(layout.text(), edited)
    assert set(edited) & set("\r\n") == set(layout.text()) & set("\r\n")


@few
@given(layouts())
def test_sections_are_added_after_the_last_byte(layout):
    edited = add_sections(layout.read().ini, {"image a": {"context": "."}, "image b": {"hold": "for now"}})

    assert edited.text.startswith(layout.text())
    assert by_configparser(edited.text) == layout.values
    assert [section.name for section in edited.of_kind("image")] == ["a", "b"]


@few
@given(st.integers(1, 4), st.sampled_from(["", "cuda-"]), st.sampled_from(["", "-slim"]), st.booleans())
def test_a_group_moves_by_its_variable_alone(members, prefix, suffix, in_default):
    variable = ["[DEFAULT]", "tag: 1", "[pins]"] if in_default else ["[pins]", "tag: 1"]
    text = "\n".join([*variable, *(f"ci_{n}: acme/ci-{n}:{prefix}%(tag)s{suffix}  # 1" for n in range(members))])
    moves = {f"ci_{n}": Reference(f"acme/ci-{n}", f"{prefix}2{suffix}") for n in range(members)}

    assert move_pins(read(text), moves).ini.text == text.replace("tag: 1", "tag: 2")


FRAGMENTS = ["[pins]", "[image a]", "[DEFAULT]", "[", "]", "a", "b", ":", "=", " ", "\t", "\n", "\n", "\r", "#", ";"]
FRAGMENTS += ["%(a)s", "%(b)s", "%", '"', "x/y:1", "\x0c", "\x1c", "\x85", "\N{NO-BREAK SPACE}", BOM]


@few
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_any_text_is_refused_at_a_line_or_edited_soundly(tail):
    try:
        pins = read(f"[pins]\nci: x/y:1\n{tail}")
        before = pins.references()
    except UsageError as error:
        assert error.place.line and error.help
    else:
        after = set_values(pins, {pins.find("pins.ci"): "x/y:2"})
        assert after.references() == before | {"ci": Reference("x/y", "2")}
