"""What a trial holds when packages are put back, and which packages must go back together."""

import pytest

from pinbot.core.contents.changes import Changes
from pinbot.core.contents.table import Elf
from pinbot.report.evidence import culprits_in_words
from support.tables import conda, contents, debs, link, wheel

SITE = "/usr/local/lib/python3.11/site-packages"


def between(old, new):
    changes = Changes(contents(old), contents(new))
    return changes, {change.name or change.source: change for change in changes.all}


def test_a_package_goes_back_with_its_folders_and_compiled_files():
    compiled = f"{SITE}/app/__pycache__/main.cpython-311.pyc"
    old = wheel("app", "1", {"app/main.py": "1", "app/data": "a file"}) | {compiled: "1", "/own": link("1")}
    old |= wheel("gone", "1", {"gone/deep/x.py": "1"})
    new = wheel("app", "2", {"app/main.py": "2", "app/data/x": "2"}) | {compiled: "2", "/own/x": "2"}
    new |= wheel("added", "1", {"added/deep/x.py": "1"})
    changes, named = between(old, new)

    assert list(named) == ["files", "added", "app", "gone"]
    assert changes.contents(frozenset()).files.entries == contents(old).files.entries
    assert changes.contents(frozenset(changes.all)).files.entries == contents(new).files.entries
    mixed = changes.contents(frozenset([named["app"]])).files
    assert mixed.get(compiled) == contents(new).files.get(compiled) and mixed.get(f"{SITE}/app/data/x")
    assert mixed.get(f"{SITE}/gone/deep/x.py") and not mixed.get(f"{SITE}/added")


def test_a_package_that_conda_and_pip_both_record_is_one_change():
    def numpy(version):
        files = wheel("numpy", version, {"numpy/x.py": version}, site="/opt/conda/lib/python3.11/site-packages")
        return conda("numpy", version, "0", {path.removeprefix("/opt/conda/"): text for path, text in files.items()})

    assert [change.source for change in between(numpy("1"), numpy("2"))[0].all] == ["conda"]


def test_an_answer_in_words():
    old = contents(wheel("app", "1", {"app.py": "1"}) | wheel("gone", "1") | {"/own": "1", "/var/log/x": "1"})
    changes = Changes(old, contents(wheel("app", "1", {"app.py": "2"}) | {"/own": "2", "/var/log/x": "2"}, User="ci"))
    culprits = [changes.to_json(change) | {"cause": number // 2} for number, change in enumerate(changes.all)]

    assert culprits_in_words(culprits) == (
        "Culprits: 1 file that no package owns (/own) together with app 1 (same version, other files), "
        "and gone 1 (removed) together with the image's config"
    )


def linked(version):
    library = f"libz.so.{version}"
    tool = Elf(interpreter="", needed=(library,))
    return debs(
        ("app", version, {"/usr/bin/app": tool}), ("lib", version, {f"/usr/lib/{library}": Elf(soname=library)})
    )


def apk(version, requires):
    stanzas = f"P:app\nV:{version}\nD:{requires}\nF:opt\nR:app\n\nP:lib\nV:{version}\nF:opt\nR:lib\n"
    return {"/lib/apk/db/installed": stanzas, "/opt/app": version, "/opt/lib": version}


def python(version):
    site = f"/usr/lib/python{version}/site-packages"
    return debs(("lib", version, {f"/usr/bin/python{version}": version})) | wheel("app", "1", site=site)


@pytest.mark.parametrize(
    ("old", "new", "needers"),
    [
        (wheel("app", "1") | wheel("lib", "1"), wheel("app", "2") | wheel("lib", "2"), set()),
        (wheel("app", "1") | wheel("lib", "1"), wheel("app", "2", requires=["lib>=2"]) | wheel("lib", "2"), {"app"}),
        (wheel("app", "1", requires=["lib<2"]) | wheel("lib", "1"), wheel("app", "2") | wheel("lib", "2"), {"lib"}),
        (linked("1"), linked("2"), {"app", "lib"}),
        (apk("1.0", "lib"), apk("2.0", "lib"), set()),
        (apk("1.0", "lib>=1.0"), apk("2.0", "lib>=2.0"), {"app"}),
        (apk("1.0", "lib=1.0"), apk("2.0", "lib=2.0"), {"app", "lib"}),
        (python("3.11"), python("3.12"), {"app", "lib"}),
    ],
)
def test_a_change_that_needs_the_other_has_a_conflict_alone(old, new, needers):
    changes, named = between(old, new)
    for name in ("app", "lib"):
        expected = [{named["app"], named["lib"]}] if name in needers else []
        assert changes.conflicts(frozenset([named[name]]))[:1] == expected, name
