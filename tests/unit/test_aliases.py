"""The key `aliases`, and which base an alias belongs to."""

import pytest

from pinbot.core.bases import rank_branches
from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError

MATRIX = """
[pins]
[pinbot]
production: localhost/acme/ci
tag: cuda{{cuda}}-py{{py}}-{{stamp}}
[image ci_{{cu}}_{{py}}]
cuda: 12.4, 13.0
matrix.py: 3.12, 3.13
aliases:
    {aliases}
"""


def read(text):
    return Config(Ini(text.encode(), "images.ini"), {})


def matrix(*lines):
    return read(MATRIX.format(aliases="\n    ".join(lines)))


def owners(config):
    return {alias.tag: name for alias, name in config.aliases.items()}


def test_aliases_go_over_the_axes():
    assert owners(matrix("cuda{cuda}-py{py}", "{cu}, only-{dashed} if py=3.13")) == {
        "cuda12.4-py3.12": "ci_cu124_3.12",
        "cuda12.4-py3.13": "ci_cu124_3.13",
        "cuda13.0-py3.12": "ci_cu130_3.12",
        "cuda13.0-py3.13": "ci_cu130_3.13",
        "cu124": "ci_cu124_3.13",
        "cu130": "ci_cu130_3.13",
        "only-ci-cu124-3.13": "ci_cu124_3.13",
        "only-ci-cu130-3.13": "ci_cu130_3.13",
    }


@pytest.mark.parametrize(
    "line",
    [
        "latest if cuda=13.0 py=3.13",
        "latest  IF  CUDA = 13.0, py=3.13",
        '"latest if py=3.13 cuda=13.0"',
        "'latest', latest, if cuda=13.0\tpy=3.13\r",
    ],
)
def test_a_condition_is_spelled_as_in_exclude(line):
    assert owners(matrix(line)) == {"latest": "ci_cu130_3.13"}


ONE = " if cuda=13.0 py=3.13"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("latest", "ci_cu124_3.12 and ci_cu124_3.13 both have the alias localhost/acme/ci:latest"),
        ("latest if cuda=13.0", "both have the alias"),
        ("latest if cuda=13.1", "nothing has cuda=13.1"),
        ("latest if python=3.13", "nothing has python=3.13"),
        ("latest if cuda=12.4 cuda=13.0", "names an axis twice"),
        ("latest if cu=cu130", "nothing has cu=cu130"),
        ("latest if cuda=13.0 py=3.13\nexclude: cuda=13.0 py=3.13", "no image has cuda=13.0 py=3.13"),
        ("latest if", "cannot use"),
        ("if cuda=13.0", "cannot use"),
        ("latest if cuda=13.0 and py=3.13", "cannot use"),
        ("latest if cuda=13.0 if py=3.13", "cannot use"),
        ("cuda{cuda}-py{py} # moving", "cannot use"),
        ("latest cuda=13.0", "is not a tag"),
        ("acme/ci:latest" + ONE, "is not a tag"),
        ("x" * 129 + ONE, "is not a tag"),
        ("{python}", "has an unknown {python}"),
        ("new-{stamp}", "could be a build's tag"),
        ("20260101-000000-0a1b2c3d4" + ONE, "could be a build's tag"),
        ("cache-{cu}-{py}", "pinbot's own"),
        ("summary-x" + ONE, "pinbot's own"),
        ("sha256-x.sig" + ONE, "pinbot's own"),
        ("stable" + ONE, "could be a pinned tag: named is pinned to stable"),
        ("1.1" + ONE, "could be a pinned tag: numbered is pinned to 1.2"),
    ],
)
def test_a_wrong_alias_is_refused_with_its_line(line, said):
    with pytest.raises(UsageError) as raised:
        read(
            "[pins]\nnamed: localhost/acme/ci:stable\nnumbered: localhost/acme/ci:1.2\n"
            "[image ci_{cu}_{py}]\nproduction: localhost/acme/ci\ncuda: 12.4, 13.0\nmatrix.py: 3.12, 3.13\n"
            f"aliases: {line}\n"
        )
    assert said in raised.value.message and str(raised.value.place) == "images.ini:8" and raised.value.help


def test_images_in_repositories_of_their_own_may_have_the_same_alias():
    config = read(
        "[pins]\na: localhost/a:1.2\nb: localhost/b:1.2\n[template t]\naliases: latest, 1\n  new if cuda=13.0\n"
        "[image a]\nextends: t\n[image b]\nextends: t\n"
    )
    assert [f"{alias.repository}:{alias.tag}" for alias in config.aliases] == [
        *("localhost/a:latest", "localhost/a:1", "localhost/b:latest", "localhost/b:1")
    ]
    config.require_no_alias(Reference.parse("localhost/a:1.3"))
    for pin in ("localhost/a:latest", "localhost/a"):
        with pytest.raises(UsageError, match="latest is an alias"):
            config.require_no_alias(Reference.parse(pin))


def test_two_spellings_of_a_repository_are_one():
    with pytest.raises(UsageError, match="both have the alias"):
        read("[pins]\na: acme/ci:a1\nb: docker.io/acme/ci:b1\n[image a]\naliases: latest\n[image b]\naliases: latest\n")


@pytest.mark.parametrize(
    ("listed", "ranked"),
    [
        ([], "main"),
        (["release/*", "main"], "main release/2 release/1.10 release/1.9 release/1"),
        (["develop", "release/1.9", "release/*"], "main develop release/1.9 release/2 release/1.10 release/1"),
    ],
)
def test_the_rank_of_bases(listed, ranked):
    branches = ["release/1", "release/1.9", "feature", "develop", "release/2", "main", "release/1.10"]
    assert rank_branches(branches, "main", listed) == ranked.split()
