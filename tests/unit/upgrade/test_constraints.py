"""Only one version of one package can reach a constraints file."""

import pytest

from pinbot.core.upgrade import Upgrade, is_exclusion, parse_constraint, trailers_in


@pytest.mark.parametrize("version", ["2.1.0", "1!2.0rc1", "2.4.0+cu124", "1.0.post1.dev2"])
def test_a_constraint_is_read_back_from_its_trailer(version):
    written = Upgrade("zope.interface", "", version, ["ci", "docs"], is_proposed=True, broke="a: #1\n[skip ci] → é")

    assert trailers_in(f"Bump\n\nPinbot-Constraint: {written.word}\r\n") == [written]
    assert not set(written.word) & set(" #[\n'")


@pytest.mark.parametrize(
    ("name", "version"),
    [
        *((name, "1") for name in ("", "-r", "a-", "a b", "a\nb", "a[x]", "a/b", "é", "a==1,b")),
        *(("a", version) for version in ("", "1.*", "1\n", " 1", "1;x", "1, 2", "2004d", "1 --hash=x", "\u0661")),
    ],
)
def test_anything_else_is_no_exclusion(name, version):
    assert not is_exclusion(name, version)
    assert not parse_constraint(f"ci:{name}!={version}:why")
