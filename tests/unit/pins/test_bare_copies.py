"""A tag or digest alone under a key, and aliases among copies. In a text, `«old|new»` moves and all else stays."""

import re

import pytest

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies, State
from pinbot.core.pins.ini import Ini
from pinbot.errors import UsageError

OLD, NEW = (f"sha256:{letter * 64}" for letter in "ab")
INI = f"""[pins]
ci: localhost/ci:1.9@{OLD}
other: localhost/ci:other-1.9
tag: 1.9
gpu: localhost/gpu:cuda-%(tag)s
[image ci]
aliases: latest, py3.13
[pinbot]
"""
MOVES = {"ci": Reference("localhost/ci", "1.10", NEW), "gpu": Reference("localhost/gpu", "cuda-1.10", NEW)}


class Nothing:
    def past(self, *_):
        return []

    digests = earlier_digests = past


def copies(setting="copies.ci: run.sh#TAG", pins=None):
    config = Config(Ini((INI + setting).encode(), "images.ini"), {})
    return Copies(pins or config.pinned, Nothing(), config.aliases, [copy.key for copy in config.bare_copies])


def sides(text):
    text = text.replace("<T>", "«1.9|1.10»").replace("<D>", f"«{OLD}|{NEW}»")
    return (re.sub(r"«(.*?)\|(.*?)»", side, text) for side in (r"\1", r"\2"))


@pytest.mark.parametrize(
    "text",
    [
        "TAG=<T>\nMY_TAG=1.9\ntag=1.9\n# TAG=1.9\necho 1.9 $TAG",
        '\ufeffexport TAG="<T>"  # 1.9\r\nother=1\r\n',
        "readonly TAG='<T>@<D>'\n",
        'TAG="${TAG:-<T>}"\n',
        "TAG=<D>\n",
        "TAG=@<D> ./run\n",
        f"TAG=«{OLD[7:]}|{NEW[7:]}»\n",
        "TAG ?= <T>@<D>\n",
        "TAG := <T>\n",
        "ARG TAG=<T>\nFROM localhost/ci:${TAG}\n",
        'env:\n  TAG: «1.9|"1.10"»\n',
        '{"TAG": "<T>", "x": "1.9"}',
        'TAG = "<T>"\n',
        "REPOSITORY=localhost/ci\nTAG=<T>\ndocker pull localhost/ci:<T>\n",
        'if [ "$1" ]; then\n  TAG=$1\nelse\n  TAG=<T>\nfi\n',
        "IMAGE=ci\nTAG=<T>\n",
        "a:\n  TAG: '<T>'\nb:\n  TAG: bookworm\n",
        "docker run localhost/ci:latest localhost/ci:py3.13 localhost/ci:latest@<D>\n",
    ],
)
def test_only_the_value_moves_and_fingerprints_do_not_see_it(text):
    before, after = sides(text)
    assert copies().moved(before, MOVES) == after
    assert State.STALE not in [copy.state for copy in copies().find(before)]
    if '"1.10"' not in after or '"1.9"' in before:  # else the move adds quotes
        assert copies().blanked(before) == copies(pins=MOVES).blanked(after)


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("TAG=PR-88\n", [State.STALE]),
        ("TAG=other-1.9\n", [State.STALE]),
        ("TAG=1.8\nTAG=PR-88\n", [State.STALE, State.OTHER]),
        ("TAG=latest\n", []),
        ("TAG=$1\nTAG=1.9-$ARCH\n", []),
        ("image: localhost/ci:py3.13\n", []),
    ],
)
def test_how_a_value_is_judged(text, states):
    assert [copy.state for copy in copies().find(text)] == states


def test_a_moving_tag_alone_gains_its_digest():
    pin = Reference("localhost/up", "main", OLD)
    followed = copies("copies.up: run.sh#TAG\n[image up]\nproduction: localhost/up\nfollow: main", {"up": pin})

    moved = followed.moved("TAG=main\nrun localhost/up:main\n", {"up": pin._replace(digest=NEW)})

    assert moved == f"TAG=main@{NEW}\nrun localhost/up:main\n"


def test_a_copy_of_a_variable_holds_its_value():
    of_variable = copies("copies.tag: run.sh#TAG")
    assert of_variable.moved("TAG=1.9\n", MOVES) == "TAG=1.10\n"
    assert [copy.state for copy in of_variable.find(f"TAG=1.9@{OLD}\n")] == [State.DOUBTFUL]
    assert copies("copies.gpu: run.sh#TAG").moved("TAG=cuda-1.9\n", MOVES) == "TAG=cuda-1.10\n"


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("copies.cpu: run.sh#TAG", "no pin or tag variable named 'cpu'"),
        ("copies.ci: run.sh", "cannot use"),
        ("copies.ci: run.sh #TAG", "cannot use"),
        ("copies.ci: run.sh#TAG=1", "cannot use"),
        ("copies.ci: run.sh#TAG\ncopies.gpu: ./run.sh#TAG", "named twice"),
    ],
)
def test_a_wrong_setting_is_refused(setting, said):
    with pytest.raises(UsageError, match=said):
        copies(setting)
