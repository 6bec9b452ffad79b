"""Each case is a repository's files. `<old|new>` is text that the upgrade changes; all other bytes must stay."""

import re
import textwrap

import pytest

from pinbot.core.data.document import DataError
from pinbot.features.upgrade.editor import Uneditable, VersionEditor
from pinbot.features.upgrade.obstacles import images_to_build
from pinbot.features.upgrade.preview import Preview
from pinbot.features.upgrade.sites import VersionFinder, group_into_sites, version_uses

OLD_DIGEST, NEW_DIGEST = "a" * 64, "b" * 64
PLAIN = "[image gpu]\ndockerfile: Dockerfile\n"
VARIANTS = "[image gpu_{cu}]\ndockerfile: Dockerfile\n"
BY_ARGUMENT = "ARG BASE\nFROM $BASE\n"
BY_CUDA = "ARG CUDA_VERSION\nFROM nvidia/cuda:${CUDA_VERSION}-devel-ubuntu22.04\n"


class Repository:
    def __init__(self, ini, dockerfile, files=None, newline="\n", tags=()):
        marked = {"ci.ini": textwrap.dedent(ini), "Dockerfile": dockerfile, **(files or {})}
        self.before, self.expected = (
            {path: re.sub(r"<([^|<>]*)\|([^<>]*)>", side, text).replace("\n", newline) for path, text in marked.items()}
            for side in (r"\1", r"\2")
        )
        self.preview = Preview("ci.ini", str, self._text, lambda recipe: recipe.platforms or ["linux/amd64"])
        finder = VersionFinder(self.preview)
        uses = [use for recipe in self.preview.config.recipes.values() for use in version_uses(self.preview, recipe)[0]]
        self.sites = group_into_sites(finder, uses, lambda base: "cuda" in base.name)
        self.editor = VersionEditor(finder, lambda reference: f"sha256:{NEW_DIGEST}", lambda reference: tags)

    def _text(self, path):
        if path not in self.before:
            raise DataError("is not a file of the repository", "")
        return self.before[path]

    def upgrade(self, new):
        """Of the first site."""
        upgrade = self.editor.with_edits(self.sites[0], self.sites[0].lead.version.with_text(new))
        after = self.preview.edited(upgrade.edits)
        assert {path: after.read(path).decode() for path in self.before} == self.expected
        return upgrade, images_to_build(
            self.preview, after, lambda recipe: after.read(recipe.dockerfile) != self.preview.read(recipe.dockerfile)
        )


def from_file(name, query, text):
    return f"{PLAIN}args: BASE=python:{{file:{name}{query}}}-slim\n", BY_ARGUMENT, {name: text}


V = "<3.12.4|3.13.1>"
IN_PLACE = {
    "FROM": (PLAIN, f"\ufeff# was 3.12.4\nfrom \\\n  python:{V}-slim AS a\nRUN pip install other==3.12.4\n"),
    "two stages": (PLAIN, f"FROM python:{V} AS a\nFROM python:{V}-slim\nCOPY --from=a / /\n"),
    "a stage that is not built": (PLAIN, f"FROM python:3.12.4 AS a\nFROM python:{V}\n"),
    "COPY --from": (PLAIN, f"FROM scratch\nCOPY --from=python:{V} /a /a\n"),
    "ARG": (PLAIN, f'ARG OTHER=3.12.4\nARG PY="{V}"\nFROM python:${{PY}}-slim\n'),
    "a default in a use": (PLAIN, f"ARG PY\nFROM python:${{PY:-{V}}}\n"),
    "pieces": (PLAIN, "ARG A=<3.12|3.13> B=<4|1> C=4\nFROM python:$A.$B\n"),
    "args over a default": (f"{PLAIN}args:\n  X=3.12.4\n  PY={V}\n", "ARG PY=3.12.4\nFROM python:$PY\n"),
    "a template": (f"[template t]\nargs: BASE=python:{V}\n{PLAIN}extends: t\n", BY_ARGUMENT),
    "a template that a variable names": (
        f"[template t]\nmatrix.py: {V}\nargs: BASE=python:{{py}}\n{PLAIN}extends: ${{PINBOT_TEST_UNSET:-t}}\n",
        BY_ARGUMENT,
    ),
    "each platform": (
        f"{PLAIN}platforms: linux/amd64, linux/arm64\nargs: BASE=python:{V}\nargs.linux/arm64: BASE=python:{V}-slim\n",
        BY_ARGUMENT,
    ),
    "a variable's default": (f"{PLAIN}args: BASE=python:${{PINBOT_TEST_UNSET:-{V}}}\n", BY_ARGUMENT),
    "an axis": (f"{PLAIN}matrix.py: {V}\nargs: BASE=python:{{py}}\nargs.{V}: X=3.12.4\n", BY_ARGUMENT),
    "a digest": (PLAIN, f"FROM python:{V}@sha256:<{OLD_DIGEST}|{NEW_DIGEST}>\n"),
    "JSON": from_file("v.json", "#b.py", f'{{"a": {{"py": "3.12.4"}},\t"b": {{"py":"{V}"}} }}'),
    "YAML": from_file("v.yml", "#b", f"x: 3.12.4\na: &py '{V}'  # not 3.12.4\nb: *py\n"),
    "TOML": from_file("v.toml", "#b.py", f'[a]\npy = "3.12.4"\n[b]\npy = "{V}"\n'),
    "env": from_file("v.env", "#PY", f"PY=3.12.4\nexport PY={V}\n"),
    ".tool-versions": from_file(".tool-versions", "#python", f"go 3.12.4\npython {V} 3.12.4\n"),
    "one line": from_file(".python-version", "", f"{V}\n"),
    "a mapping": (f"{PLAIN}args: {{file:v.yml}}\n", BY_ARGUMENT, {"v.yml": f"X: 3.12.4\nBASE: python:{V}\n"}),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", IN_PLACE)
def test_edits_the_version_and_no_other_byte(case, newline):
    upgrade, images = Repository(*IN_PLACE[case], newline=newline).upgrade("3.13.1")
    assert (upgrade.subject, upgrade.old, upgrade.level, upgrade.adds_variant) == ("python", "3.12.4", "minor", False)
    assert images == ["gpu"]


def test_cuda_moves_with_its_base_but_not_with_debian():
    dockerfile = "FROM debian:11.0 AS a\nFROM nvidia/cuda:<11.0.3|11.7.1>-cudnn8-devel-ubuntu18.04\nCOPY --from=a / /\n"
    upgrade, _ = Repository(f"{PLAIN}cuda: <11.0|11.7>\n", dockerfile).upgrade("11.7.1")
    assert (upgrade.subject, upgrade.places) == ("cuda", ["ci.ini:3", "Dockerfile:2"])


@pytest.mark.parametrize(
    ("tag", "new"),
    [
        ("<12.2.2|12.4.1>-<cudnn8|cudnn>-devel", "12.4.1"),
        ("<2021-02-06-3d322a5|2022-01-09-1234567>", "2022-01-09"),
        ("v1.2-<14-g3d322a5|20-g0a1b2c3>", "1.2-20"),
        ("<17.0.8_7|17.0.8.1_1>-jdk", "17.0.8.1_1"),
        ("bionic-<20190912.1|20200219>", "20200219"),
    ],
)
def test_the_rest_of_a_tag_moves_with_its_numbers(tag, new):
    dockerfile = f"# cudnn8, 3d322a5\nARG TAG={tag}\nFROM base:$TAG@sha256:<{OLD_DIGEST}|{NEW_DIGEST}>\n"
    Repository(PLAIN, dockerfile, tags=[re.sub(r"<[^|]*\|([^>]*)>", r"\1", tag)]).upgrade(new)


def test_a_child_takes_its_parents_cuda():
    child = "[image child]\ndockerfile: Child\ncuda: <12.4|12.6>\nargs: BASE={image:gpu}\n"
    _, images = Repository(f"{PLAIN}cuda: <12.4.1|12.6.3>\n{child}", BY_CUDA, {"Child": BY_ARGUMENT}).upgrade("12.6.3")
    assert images == ["gpu", "child"]


def test_a_patch_keeps_the_name_and_takes_its_keys_and_rules_along():
    v = "<12.4.0|12.4.1>"
    ini = f"""
        [template t]
        cuda_archs.{v}: sm_50
        [image gpu_{{cu}}_{{py}}]
        extends: t
        dockerfile: Dockerfile
        # 12.4.0 is for old drivers
        cuda: {v}, 13.0.0
        matrix.py: 3.11, 3.12
        exclude: cuda={v} py=3.11
        aliases: stable if cuda={v} py=3.12
    """
    upgrade, images = Repository(ini, BY_CUDA).upgrade("12.4.1")
    assert (upgrade.adds_variant, images) == (False, ["gpu_cu124_3.12"])


def listed_in(name, query, text):
    return f"{VARIANTS}cuda: {{file:{name}#{query}}}\n", BY_CUDA, {name: text}


ADDED = {
    "alone": (f"{VARIANTS}cuda: 12.4.1<|, 12.6.3>\n", BY_CUDA),
    "commas": (f"{VARIANTS}cuda = 12.4.1<|,12.6.3>,13.0.0\n", BY_CUDA),
    "spaces": (f"{VARIANTS}cuda: 12.4.1<| 12.6.3> 13.0.0\n", BY_CUDA),
    "lines": (f"{VARIANTS}cuda:\n  12.4.1<|\n  12.6.3>\n  13.0.0\n", BY_CUDA),
    "keys": (
        f"{VARIANTS}cuda: 12.4<|, 12.6>\nargs.12.4:\n  BASE=nvidia/cuda:12.4.1-base\n  X=1"
        "<|\nargs.12.6:\n  BASE=nvidia/cuda:12.6.3-base\n  X=1>\naliases: latest if cuda=12.4\n",
        BY_ARGUMENT,
    ),
    "JSON": listed_in("v.json", "a", '{"a": ["12.4.1"<|, "12.6.3">], "b": ["12.4.1"]}'),
    "JSON lines": listed_in("v.json", "a", '{"a": [\n  "12.4.1"<|,\n  "12.6.3">\n]}'),
    "JSON mappings": listed_in("v.json", "[].v", '[\n {"v": "12.4.1", "x": 1}<|,\n {"v": "12.6.3", "x": 1}>\n]'),
    "YAML": listed_in("v.yml", "a", "a:\n  - 12.4.1  # old<|\n  - 12.6.3>\nb: 1\n"),
    "YAML mappings": listed_in("v.yml", "a[].v", "a:\n- x: 1\n  v: 12.4.1<|\n- x: 1\n  v: 12.6.3>\nb: 1\n"),
    "YAML keys": listed_in("v.yml", "keys(a)", "a:\n  12.4.1:\n    x: 1<|\n  12.6.3:\n    x: 1>\nb: 1\n"),
    "YAML in flow style": listed_in("v.yml", "a[].v", "a: [{v: 12.4.1, x: 1}<|, {v: 12.6.3, x: 1}>]\n"),
    "YAML keys in flow style": listed_in("v.yml", "keys(a)", "a: {12.4.1: {x: 1}<|, 12.6.3: {x: 1}>}\n"),
    "JSON keys": listed_in("v.json", "keys(a)", '{"a": {"12.4.1": {"x": 1}<|, "12.6.3": {"x": 1}>}}'),
    "TOML": listed_in("v.toml", "a", 'a = [\n  "12.4.1",<|\n  "12.6.3",>\n]\n'),
    "TOML tables": listed_in("v.toml", "a[].v", '[[a]]\nv = "12.4.1"<|\n[[a]]\nv = "12.6.3">\n\n[b]\n'),
}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize("case", ADDED)
def test_adds_a_variant_where_the_name_holds_the_version(case, newline):
    upgrade, images = Repository(*ADDED[case], newline=newline).upgrade("12.6.3")
    assert (upgrade.adds_variant, images) == (True, ["gpu_cu126"])


def test_a_new_variant_has_the_exclusions_of_the_old():
    ini = """
        [image py{py}_{os}]
        dockerfile: Dockerfile
        matrix.py: 3.12<|, 3.13>
        matrix.os: slim, alpine
        args: BASE=python:{py}-{os}
        exclude: py=3.12 os=alpine<|
                 py=3.13 os=alpine>
    """
    assert Repository(ini, BY_ARGUMENT).upgrade("3.13")[1] == ["py3.13_slim"]


def test_a_version_that_is_listed_twice_is_added_twice():
    ini = "[image py{py}]\ndockerfile: Dockerfile\nmatrix.py: {file:v.yml#[].py}\nargs: BASE=python:{py}\n"
    entries = "".join(f"- {{py: 3.12, os: {os}}}<|\n- {{py: 3.13, os: {os}}}>\n" for os in "ab")
    assert Repository(ini, BY_ARGUMENT, {"v.yml": entries}).upgrade("3.13")[1] == ["py3.13"]


def test_only_the_latest_variant_of_a_line_gets_a_successor():
    repository = Repository(f"{VARIANTS}cuda: 12.4.1, 12.6.3, 13.0.0\n", BY_CUDA)

    def takers(new):
        sites = [
            site for site in repository.sites if site.lead.version.with_text(new).numbers > site.lead.version.numbers
        ]
        return [s.users for s in sites if not repository.editor.belongs_to_sibling(s, s.lead.version.with_text(new))]

    assert takers("12.4.2") == [["gpu_cu124"]]
    assert takers("12.8.0") == [["gpu_cu126"]]
    assert takers("13.1.0") == [["gpu_cu130"]]


def test_images_share_a_site_only_if_they_share_the_place():
    ini = "".join(
        f"[image {name}]\ndockerfile: {file}\n" for name, file in [("a", "A"), ("b", "Dockerfile"), ("c", "A")]
    )
    repository = Repository(ini, "FROM debian:12\n", {"A": "FROM debian:12\n"})
    assert [site.users for site in repository.sites] == [["a", "c"], ["b"]]


REFUSED = {
    "the name gpu_cu124 holds the version": ("[image gpu_cu124]\ndockerfile: Dockerfile\ncuda: 12.4.1\n", BY_CUDA),
    "gpu is on hold: a bug": (f"{PLAIN}cuda: 12.4.1\nhold: a bug\n", BY_CUDA),
    "since all variants have that": (f"{VARIANTS}cuda: 12.4\n", "FROM nvidia/cuda:12.4.1-base\n"),
    "since that is not written in this repository": (f"{PLAIN}args: BASE=${{PINBOT_TEST_BASE}}\n", BY_ARGUMENT),
    "a place that 13.0, in gpu_cu130, shares": (
        f"{VARIANTS}cuda: 12.4, 13.0\n",
        "ARG CUDA_VERSION\nFROM nvidia/cuda:${CUDA_VERSION}.1-base\n",
    ),
    "v.yml:1 is no list to add it to": listed_in("v.yml", "a", "a: 12.4.1\n"),
    "v.yml:2 is no list to add it to": listed_in("v.yml", "a.v", "\na: {v: 12.4.1}\n"),
    "Dockerfile says 'DO NOT EDIT'": (PLAIN, "#\n# PLEASE DO NOT EDIT IT DIRECTLY.\nFROM nvidia/cuda:12.4.1-base\n"),
    "v.json says 'Do not edit'": listed_in("v.json", "a", '{"_comment": "Generated. Do not edit.", "a": ["12.4.1"]}'),
    "finds nothing": (
        f'{PLAIN}cuda: 12.4.1\nargs: CUDNN={{file:v.json#"{{cuda}}"}}\n',
        BY_CUDA,
        {"v.json": '{"12.4.1": 9}'},
    ),
    "a Dockerfile for it is not a file": (
        "[image gpu_{cu}]\ndockerfile: {cuda}/Dockerfile\ncuda: 12.4.1\n",
        "",
        {"12.4.1/Dockerfile": BY_CUDA},
    ),
}


@pytest.mark.parametrize("why", REFUSED)
def test_says_why_it_cannot_write_a_version(why, monkeypatch):
    monkeypatch.setenv("PINBOT_TEST_BASE", "nvidia/cuda:12.4.1-base")
    with pytest.raises(Uneditable, match=why):
        Repository(*REFUSED[why]).upgrade("12.6.3")
