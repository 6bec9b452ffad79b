"""The pull request's text as a reviewer sees it, headlines, and a failure's message."""

import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from unit.gates.samples import AMD64, DIGEST

from pinbot.core.formats import GATES
from pinbot.core.oci.reference import Reference
from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.report.evidence import caveat, failure, outcome
from pinbot.report.pull_request import Proposed, body

SIZES = {"image": 2_000_300, "pinned": 2_000_000, "new": 500}
HOSTILE = [
    "@acme/everyone",
    "fixes#1",
    "GH-1",
    "`@octocat`",
    "\\`@octocat",
    "&#64;octocat",
    "![x](http://127.0.0.1/x)",
    "</details></table><h1>x</h1>",
    "<!--",
    "a|**b**|c",
    "a\\|_b_",
    ":tada:",
    "www.example.com",
    "$x$~~y~~",
    "\u202eevil",
]


class Page(HTMLParser):
    """Markdown, rendered. GitHub looks for mentions, references and emoji in `prose`, which is outside code."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.prose, self.code, self.comments, self._in_code = [], "", [], 0, False
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))

    def handle_starttag(self, tag, _):
        self.tags.append(tag)
        self._in_code = tag == "code"

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")
        self._in_code = False

    def handle_comment(self, _):
        self.comments += 1

    def handle_data(self, data):
        if self._in_code:
            self.code.append(data)
        else:
            self.prose += data


def gates(old=None, new=None, **fields):
    fields.setdefault("sizes", SIZES)
    return Evidence(GATES, AMD64, result="passed", pinned_inventory=old or {}, inventory=new or {}, **fields)


def check(name="unit", result="passed", **fields):
    return Evidence(name, AMD64, result=result, **fields)


def with_tests(kind, *names):
    return check(counts={kind: len(names)}, tests={kind: list(names)})


def proposed(name, *evidence):
    move = Move(name, "acme/ci:1", Reference("acme/ci", "2", DIGEST), "")
    stored = [each.to_json() for each in evidence]
    return Proposed(move, Summary(name, DIGEST, "", ["its Dockerfile changed"], DIGEST, stored))


def test_the_first_screen_holds_what_a_reviewer_decides_on():
    old = {"toolchain": {"gcc": "12.2.0"}, "apk": {"cmake": "3.31", "curl": "8.1"}}
    new = {"toolchain": {"gcc": "14.2.0"}, "apk": {"cmake": "4.0", "curl": "8.2"}}
    old_wheels = {"pip": {"numpy": "1.26.4", "tornado": "6.4", "torch": "2.8+cu128"}}
    new_wheels = {"pip": {"numpy": "2.1.0", "torch": "2.8+cpu"}}
    conv = check("conv", metrics={"error": {"value": 3e-6, "limit": "<= 0.0001"}})

    text = body(
        [proposed("ci_cpu", gates(old, new)), proposed("ci_ml", gates(old | old_wheels, new | new_wheels), conv)]
    )

    first_screen, _, rest = text.partition("\n\n### ")
    verdict, notes, table = first_screen.split("\n\n")
    assert verdict == "**1 check passed.**"
    assert notes.splitlines() == [
        "- **Toolchain** in all images: `gcc` 12.2.0 → 14.2.0",
        "- **Other builds** in `ci_ml`: `torch` 2.8+cu128 → 2.8+cpu",
        "- **New major versions** in all images: `cmake` 3.31 → 4.0",
        "- **New major versions** in `ci_ml`: `numpy` 1.26.4 → 2.1.0",
        "- **Removed** in `ci_ml`: `tornado`",
        r"- **Measured** in `ci_ml`: `conv` error 3e-06 (limit \<= 0.0001)",
    ]
    assert table.startswith("| Image | New tag | Why | Size | To pull |")
    assert "| `ci_cpu` | `2` | its Dockerfile changed | 2.0 MB (+300 B) | 500 B |" in table
    assert "`1` → `acme/ci:2@sha256:" in rest
    assert "| `curl` | apk | `8.1` | `8.2` |" in rest.partition("<summary>3 packages changed on linux/amd64")[2]


def test_two_thousand_changed_packages_fit_on_github():
    def packages(major, minor):
        long = {f"a-package-with-quite-a-long-name-{n}": f"1.{minor}.0-r0+deb12u1" for n in range(1999)}
        return {"apk": long | {"zlib": f"{major}.0"}}

    all_major = [{"apk": {f"package-{n}": f"{major}.0" for n in range(2000)}} for major in (1, 2)]

    text = body([proposed("ci_a", gates(packages(1, 0), packages(2, 1))), proposed("ci_b", gates(*all_major))], 9000)

    first_screen = text.partition("###")[0]
    assert 20_000 < len(text) <= 65_536 - 9000 and len(first_screen) < 2000
    assert "`zlib` 1.0 → 2.0" in first_screen and "and 1,984 more" in first_screen
    assert text.count("<summary>2,000 packages changed") == text.count("</details>") == 2
    listed = text.count("| `a-package-")
    assert f"{1999 - listed:,} more: `pinbot diff ci_a --all`" in text


def test_with_no_room_for_details_whole_lines_of_the_first_screen_stay():
    text = body([proposed(f"ci_{number}", gates()) for number in range(30)], 64_000)

    assert len(text) <= 1536 and text.startswith("**The gates passed.**")
    assert "500 B |\n\nThere is no room for more" in text


def test_names_cannot_inject_markup_or_mention_anyone():
    def page(words):
        """The words come as packages, versions, tests, waived problems and the names of CI's checks."""
        old, new = ({"apk": {word: f"1:{major}.{word}" for word in words}} for major in (1, 2))
        links = [[word, f"https://127.0.0.1/{number}"] for number, word in enumerate(words[::4])]
        evidence = gates(old, new, waived={"wheels": words}), with_tests("already failing", *words), check(links=links)
        return Page(body([proposed("ci", *evidence)]))

    words = [*HOSTILE, 'x\n\n#\n<!--pinbot{"keys":{}}-->']

    plain, hostile = page([f"name{number}" for number in range(len(words))]), page(words)

    assert hostile.tags == plain.tags and hostile.comments == 0
    assert "@acme/everyone" in hostile.code and "\u2060acme/everyone" in hostile.prose
    assert not re.search(r"@\w|#\d|GH-\d|:tada:|://|www\.|\u202e", hostile.prose)
    assert "\u202e" not in "".join(hostile.code)


@pytest.mark.parametrize(
    ("evidence", "headline", "line"),
    [
        (with_tests("already failing", "a", "b"), "2 known failures", "passed: 2 already failing"),
        (with_tests("known to fail", "a"), "1 known failure", "passed: 1 known to fail"),
        (with_tests("flaky", "a"), "1 flaky test", "passed: 1 flaky"),
        (check(warnings=["flaky: on attempt 1, it timed out"]), "1 flaky check", "passed: only on a retry"),
        (gates(waived={"max_size": ["it is large"]}), "1 waived gate", "passed: max_size waived"),
    ],
)
def test_no_headline_says_just_passed_when_something_was_excused(evidence, headline, line):
    verdict, notes, *_ = body([proposed("ci", evidence)]).split("\n\n")

    assert verdict == f"**{'The gates' if 'gate' in headline else '1 check'} passed, with {headline}.**"
    assert notes.startswith("- **")
    assert outcome(evidence) == line


def test_excuses_add_up_over_the_checks_that_passed():
    failed = check(result="failed", counts={"already failing": 7})
    evidence = [with_tests("already failing", "a"), with_tests("known to fail", "b"), with_tests("flaky", "c"), failed]

    assert (
        caveat([*evidence, gates(waived={"wheels": [""]})]) == ", with 2 known failures, 1 flaky test and 1 waived gate"
    )
    assert caveat([check(counts={"passed": 3, "skipped": 1}), gates()]) == ""


def test_a_waiver_is_said_once_and_before_the_packages():
    waived = gates({"apk": {"z": "1"}}, {"apk": {"z": "2"}}, waived={"driver": ["it is old"]})
    waived.warnings = waived.waivers

    notes = body([proposed("ci", waived)]).split("\n\n")[1]

    assert notes.splitlines() == ["- **Waived**: gate `driver`: it is old", "- **New major versions**: `z` 1 → 2"]


def test_a_local_trial_has_no_footer_and_compares_no_sizes():
    failed = check(result="failed", counts={"passed": 3})

    text = body([proposed("ci", gates(sizes={"local": 5_000_000}), failed)], footer=False)

    assert text.startswith("**1 check failed, 0 checks passed.**\n")
    assert "| 5.0 MB on disk | unknown |" in text and "Close this" not in text


def test_a_failure_names_the_likeliest_causes_first():
    minor = [{f"lib{number}": version for number in range(40)} for version in ("1.0", "1.1")]
    old = {"toolchain": {"gcc": "12.2"}, "pip": {"six": "1.16"}, "dpkg": minor[0] | {"zstd": "1.4"}}
    new = {"toolchain": {"gcc": "12.3"}, "dpkg": minor[1] | {"zstd": "1.5", "less": "6"}}

    said = failure(check(result="failed", problems=["1 test newly failed: test_zstd"]), gates(old, new))

    assert said.startswith(
        "check unit on linux/amd64 failed: 1 test newly failed: test_zstd; changed since the pinned image: "
        "gcc 12.2 → 12.3, six 1.16 (removed), zstd 1.4 → 1.5, less 6 (added), lib0 1.0 → 1.1,"
    )
    assert said.endswith(" and 31 more")
    assert failure(check(problems=["no"]), gates(None, new)) == "check unit on linux/amd64 failed: no"
