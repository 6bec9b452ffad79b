"""A person's words in a pull request stay, and none of pinbot's old ones do."""

import pytest
from released import recordings

from pinbot.core.marker import Marker, PersonsWords, hash_lines, persons_words, retitle

OURS = "**2 checks passed.**\n\n| Image | Tag |\n| --- | --- |\n| `ci` | `1` |\n\n---\n\nClose this to decline."
MARKER = Marker({"ci": "1"}, "state", title="Bump ci to 1.2", lines=hash_lines(OURS))
TABLE = "| Job | Time |\n| --- | --- |\n| a | 1 |"
RELEASED = [pull["body"] for pull in recordings.load("holdings")["pulls"]]

BODIES = {
    "untouched": (f"{OURS}\n\n{MARKER}", PersonsWords()),
    "saved from a browser": (f"{OURS}\n\n{MARKER}".replace("\n", "\r\n") + "\r\n", PersonsWords()),
    "above": (
        f"Wait for Friday.\n\n  - indented\n{OURS}\n\n{MARKER}",
        PersonsWords(above="Wait for Friday.\n\n  - indented"),
    ),
    "below": (f"{OURS}\nFixes #1\n\n{MARKER}", PersonsWords(below="Fixes #1")),
    "below the marker": (f"{OURS}\n\n{MARKER}\nFixes #1", PersonsWords(below="Fixes #1")),
    "right behind the marker": (f"{OURS}\n\n{MARKER} Fixes #1", PersonsWords(below=" Fixes #1")),
    "among ours": (
        OURS.replace("\n---\n", "\nLooks fine.\n\n---\n") + f"\n\n{MARKER}",
        PersonsWords(above="Looks fine."),
    ),
    "in a line of ours": (
        OURS.replace("`1` |", "`1` ok? |") + f"\n\n{MARKER}",
        PersonsWords(above="| `ci` | `1` ok? |"),
    ),
    "lines that we have too": (f"{OURS}\n\n---\n{TABLE}\n\n{MARKER}", PersonsWords(below=f"---\n{TABLE}")),
    "some of ours deleted": (f"Mine\n**2 checks passed.**\n\n{MARKER}", PersonsWords(above="Mine")),
    "all replaced": ("Only my words.", PersonsWords(above="Only my words.")),
    "emptied": ("", PersonsWords()),
}


@pytest.mark.parametrize(("body", "notes"), BODIES.values(), ids=BODIES)
def test_notes_are_found_and_then_found_again(body, notes):
    assert persons_words(body) == notes

    newer = OURS.replace("2 checks", "3 checks")
    assert persons_words(f"{notes.around(newer)}\n\n{MARKER._replace(lines=hash_lines(newer))}") == notes


@pytest.mark.parametrize("body", RELEASED, ids=range(len(RELEASED)))
def test_text_that_its_marker_does_not_record_is_known_by_its_wording(body):
    edited = body.replace("\n\n", "\n\nIn between.\n\n", 1)

    assert persons_words(body) == PersonsWords()
    assert persons_words(f"### before\n{edited}\n{TABLE}") == PersonsWords("### before\n\nIn between.", TABLE)


@pytest.mark.parametrize(
    ("title", "marker", "expected"),
    [
        ("Bump ci to 1.2", MARKER, "NEW"),
        ("[CI] Bump ci to 1.2 (do not merge)", MARKER, "[CI] NEW (do not merge)"),
        ("Bump ci to 1.2.5", MARKER, "Bump ci to 1.2.5"),
        ("Move to GCC 15", MARKER, "Move to GCC 15"),
        ("Bump ci to 1.2", Marker({}), "NEW"),
        ("Bump a, b and c", Marker({}), "NEW"),
        ("Roll back 12 CI images", Marker({}), "NEW"),
        ("Bump the compiler, at last", Marker({}), "Bump the compiler, at last"),
    ],
)
def test_titles(title, marker, expected):
    assert retitle(title, marker, "NEW") == expected
