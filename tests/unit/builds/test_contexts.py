"""Which files and folders a Dockerfile's sources reach, and what the ignore rules leave of them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pinbot.core.inputs.context import select_files
from pinbot.core.inputs.dockerfile import Dockerfile
from pinbot.core.inputs.globs import Glob
from pinbot.core.inputs.ignore import Verdict, parse_ignore_file
from pinbot.core.inputs.tree import SUBMODULE, SYMLINK, File, Tree
from pinbot.errors import Refusal

PLAIN = ("a.sh", "b.sh", "A.SH", "with space.sh", "lib/one.py", "lib/two.txt", "lib/deep/three.py", "docs/guide.md")
MODES = dict.fromkeys(PLAIN, "100644") | {"third/lib": SUBMODULE, "links/to-lib": SYMLINK}
EVERYTHING = set(MODES)


def selection(instructions, ignore="", modes=MODES, context="in[1]"):
    tree = Tree({f"{context}/{path}": File(mode, "") for path, mode in modes.items()} | {"a.sh": File("100644", "")})
    sources = Dockerfile(f"FROM base\n{instructions}".encode(), "Dockerfile").needs({}, "", "linux/amd64").sources
    return select_files(tree, context, sources, parse_ignore_file(ignore.encode()))


def reached(*args, **options):
    """An empty folder ends in a slash."""
    found = selection(*args, **options)
    return {path.partition("/")[2] for path in [*found.files, *(f"{folder}/" for folder in found.empty_folders)]}


@pytest.mark.parametrize(
    ("instructions", "expected"),
    [
        ("COPY a.sh ../b.sh /", {"a.sh", "b.sh"}),
        ("COPY --chown=1:1 *.sh /", {"a.sh", "b.sh", "with space.sh"}),
        ('ADD ["with space.sh", "/"]', {"with space.sh"}),
        ("COPY ./lib/deep/ /lib", {"lib/deep/three.py"}),
        ("COPY [^a].?h lib/*.py none* /", {"b.sh", "lib/one.py"}),
        ("COPY . /", EVERYTHING),
        ("COPY " + "[" * 5000 + " /", EVERYTHING),
        ("COPY " + "[" * 4000 + " /", set()),
        # Submodules
        ("COPY third/lib/a.txt /", {"third/lib"}),
        ("COPY third/*/*.txt /", {"third/lib"}),
        ("COPY */l?b/deep/x /", {"third/lib"}),
        ("COPY **/*.md /", {"docs/guide.md"}),
        ("COPY --parents **/*.md /", {"docs/guide.md", "third/lib"}),
        # Links
        ("COPY links /", {"links/to-lib"}),
        ("COPY links/to-lib /", EVERYTHING),
        ("COPY links/* /", EVERYTHING),
        ("COPY links/to-lib/*.py /", EVERYTHING),
        ("COPY --parents links/t*/./one.py /", EVERYTHING),
        # Excludes
        ("COPY --exclude=*.txt --exclude=deep lib /", {"lib/one.py"}),
        ("COPY --exclude=**/*.py lib /", {"lib/two.txt", "lib/deep/"}),
        ("COPY --exclude=*.md docs /", {"docs/"}),
        ("COPY --exclude=deep lib /\nCOPY lib/deep/*.none /", {"lib/one.py", "lib/two.txt", "lib/deep/"}),
        ("COPY --exclude=*.sh a.sh /", {"a.sh"}),
        ("COPY --exclude=* --exclude=!x docs /", {"docs/guide.md"}),
        ("COPY --exclude=$X docs /", {"docs/guide.md"}),
        ("COPY --exclude=*.sh $UNKNOWN /", EVERYTHING),
        ("COPY --parents --exclude=lib/deep lib /", {"lib/one.py", "lib/two.txt"}),
        ("COPY --parents --exclude=*.md docs/./*.md /", {"docs/"}),
    ],
    ids=lambda value: value[:60] if isinstance(value, str) else "",
)
def test_finds_the_files_that_are_read(instructions, expected):
    assert reached(instructions) == expected


def test_a_name_that_looks_like_a_glob_is_both():
    assert reached("COPY a[1] /", modes={"a[1]": "100644", "a1": "100644", "a2": "100644"}) == {"a[1]", "a1"}


@pytest.mark.parametrize(
    ("rules", "left_out", "empty"),
    [
        ("a.sh\n/docs/", {"a.sh", "docs/guide.md"}, set()),
        ("**/*.py\n!lib/deep/*", {"lib/one.py"}, set()),
        ("*\n!lib/*.py\n# a.sh\n![ab].sh\nb.?h", set(PLAIN) - {"lib/one.py", "a.sh"}, set()),
        ("lib\n!lib/deep/*.py", {"lib/one.py", "lib/two.txt"}, set()),
        ("\ufeff a.sh \r\n./x/../b.sh\r\n.\r\n/\r\n*.{sh,py}", {"a.sh", "b.sh"}, set()),
        ("**.py", {"lib/one.py", "lib/deep/three.py"}, {"lib/deep/"}),
        ("li**y*", set(), set()),
        ("docs/**", {"docs/guide.md"}, {"docs/"}),
        ("*a" * 10 + "*b", set(), set()),
    ],
)
def test_ignores(rules, left_out, empty):
    modes = dict.fromkeys([*PLAIN, "a" * 200], "100644")
    kept = set(PLAIN) - left_out | empty

    assert reached("COPY . /", rules, modes) - {"a" * 200} == kept
    assert not selection("COPY . /", rules, modes).rules_count


@pytest.mark.parametrize(
    "rules",
    [
        *("lib\\deep", "*.sh|*.py", "[[:alpha:]].sh", "[z-a]", "[a-]", "tab\t.txt", "*\n!lib/*/**"),
        pytest.param("[" * 5000, id="brackets"),
        pytest.param("a*\n" * 20_000, id="too many"),
    ],
)
def test_rules_that_are_not_sure_leave_all_in_and_are_an_input(rules):
    modes = dict.fromkeys(PLAIN, "100644")

    assert reached("COPY . /", rules, modes) == set(PLAIN)
    assert selection("COPY . /", rules, modes).rules_count


def test_rules_are_no_input_where_nothing_is_read():
    assert not selection("COPY --from=tools / /", "[**/*").rules_count


@pytest.mark.parametrize("rules", ["lib/one.py\n!lib", "lib\n!lib/one.py\nlib"])
def test_buildkit_lists_and_opens_by_different_readings(rules):
    assert parse_ignore_file(rules.encode()).verdict("lib/one.py") == Verdict.UNSURE


def test_an_exception_brings_back_an_ignored_submodule():
    assert "third/lib" not in reached("COPY . /", "third\n!docs")
    assert "third/lib" in reached("COPY . /", "third\n!third/lib/keep")
    assert "third/lib" in reached("COPY . /", "third\n!**/keep")


def test_an_untracked_file_makes_no_folder():
    assert reached("COPY . /", "**/*.pyc", {"a.sh": "100644", "cache/a.pyc": ""}) == {"a.sh"}


@pytest.mark.parametrize(("source", "problem"), [("absent.sh", "not in the repository"), ("docs", "in .dockerignore")])
def test_refuses_a_source_that_is_not_there(source, problem):
    with pytest.raises(Refusal, match=f"Dockerfile:2: '{source}' is {problem}"):
        selection(f"COPY {source} /", "docs")


@pytest.mark.parametrize("source", [".git", "./.git/HEAD"])
def test_a_missing_git_folder_points_to_its_key(source):
    with pytest.raises(Refusal) as refused:
        selection(f"COPY {source} /", "")
    assert "'git: yes'" in refused.value.help


REGEX = {"a": "a", "b": "b", "/": "/", "*a": "[^/]*a", "?": "[^/]", "[^a]": "[^a]", "**/": "(.*/)?", "**b": ".*b"}


@settings(max_examples=200)
@given(st.lists(st.sampled_from(sorted(REGEX)), max_size=6), st.lists(st.text("ab/", max_size=7), max_size=10))
def test_a_glob_matches_as_its_regular_expression_does(pieces, texts):
    glob, regex = Glob("".join(pieces)), re.compile("".join(REGEX[piece] for piece in pieces))

    assert [glob.matches(text) for text in texts] == [bool(regex.fullmatch(text)) for text in texts]
