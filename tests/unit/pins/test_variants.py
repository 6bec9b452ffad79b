"""Variants come and go: a new one joins its siblings, and a pin whose recipe is gone is reported."""

import pytest

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.copies import Copies, new_line
from pinbot.core.pins.edits import move_pins
from pinbot.core.pins.ini import Ini
from pinbot.util.text import splice
from support.project import INI

OLD, NEW = "20260105-101500-0a1b2c3d4", "20260206-101500-5e6f7a8b9"
DIGEST = "sha256:" + "1" * 64
RECIPE = "[image gpu_{os}]\ndockerfile: Dockerfile\nmatrix.os: a, b, c\n"


def config_of(text):
    return Config(Ini(text.encode(), INI), {})


@pytest.mark.parametrize(
    ("pins", "more", "line"),
    [
        ("gpu_a: r/a:%(t)s\ngpu_b: r/b:%(t)s", "", "gpu_c: r/c:%(t)s"),
        ("gpu_a: r/a:%(t)s\ngpu_c:", "", "gpu_c: r/c:%(t)s"),
        (f"gpu_a: r/a:%(t)s@{DIGEST}", "", f"gpu_c: r/c:%(t)s@{DIGEST}"),
        ("gpu_a: r/a:a-%(t)s\ngpu_b: r/b:b-%(t)s", "tag: {os}-{stamp}", "gpu_c: r/c:c-%(t)s"),
        ("gpu_a: r/a:%(t)s-a", "tag: {stamp}-{os}", "gpu_c: r/c:%(t)s-c"),
    ],
)
def test_a_new_variant_is_written_as_its_siblings_are(pins, more, line):
    config = config_of(f"[other]\nx: r/x:1\n[pins]\nt: {OLD}\n{pins}\n{RECIPE}{more}")
    group = config.graph.group("gpu_c")
    moves = {name: Reference(f"r/{name[-1]}", config.shared_tags[name].tag(NEW), DIGEST) for name in group}
    formed = {name: new.in_form_of(config.form_of(name)) for name, new in moves.items()}

    section = move_pins(config.pins, formed, config.joining).ini.text.partition("[pins]\n")[2].partition("[image")[0]

    assert sorted(group) == ["gpu_a", "gpu_b", "gpu_c"]
    assert {f"t: {NEW}", line} <= set(section.splitlines())


@pytest.mark.parametrize(
    "pins",
    [
        "gpu_a: r/a:%(t)s\ngpu_b: r/b:1",
        "u: 2\ngpu_a: r/a:%(t)s\ngpu_b: r/b:%(u)s",
        "gpu_a: r/a:x-%(t)s\ngpu_b: r/b:y-%(t)s",
        "cpu: r/cpu:%(t)s",
        "gpu_a: r/a:%(t)s\n[more]\ngpu_c:",
    ],
)
def test_it_stays_alone_unless_its_siblings_agree(pins):
    assert "gpu_c" not in config_of(f"[pins]\nt: {OLD}\n{pins}\n{RECIPE}").shared_tags


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("r/a: 1.1\nr/b: 1.1\nother: 1\n", 'r/a: 1.1\nr/b: 1.1\nr/c: "1.10"\nother: 1\n'),
        ("x:\r\n  r/b: '1.1'\r\n  'r/a': '1.1' # a", "x:\r\n  r/b: '1.1'\r\n  'r/a': '1.1' # a\r\n  'r/c': '1.10'"),
        ("r/a: 1.1\n", None),
        ("x:\n  r/a: 1.1\n  r/b: 1.1\ny:\n  r/a: 1.1\n  r/b: 1.1\n", None),
        ("- r/a: 1.1\n- r/b: 1.1\n  other: 1\n", None),
        ("a: r/a:1.1\nb: r/b:1.1\n", None),
    ],
)
def test_a_yaml_list_of_the_siblings_gets_a_line(text, added):
    found = Copies({name: Reference(f"r/{name}", "1.1") for name in "ab"}, None).find(text)

    line = new_line(text, found, ["a", "b"], Reference("r/c", "1.10"))

    assert (line and splice(text, [line])) == added


def findings(project):
    return [(each["file"], each["message"]) for each in project.pinbot("check", "--offline", "--json").json]


def test_check_reports_a_pin_whose_recipe_is_gone_and_no_other(project, pin):
    recipe = "[image gpu_{os}]\ndockerfile: Dockerfile\nmatrix.os: {file:os.json}\n"
    project.write({"Dockerfile": "FROM scratch\n", "os.json": '["v1", "v2"]'})
    pin(recipe, **{f"gpu_{os}": f"gpu-{os}:{OLD}" for os in ("v1", "v2", "theirs")})
    assert findings(project) == []

    project.commit({"os.json": '["v2", "v3"]'})
    assert findings(project) == [(INI, "gpu_v1: its recipe is gone")]

    project.commit({INI: project.read() + "[image gpu_v1]\n"})
    assert findings(project) == []
