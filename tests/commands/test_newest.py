"""Which tag `--tag newest` takes from staging."""

import pytest

from support import images
from support.project import INI

JANUARY, FEBRUARY, MARCH = "20260101-000000-fffffffff", "20260201-000000-123456789", "20260301-000000-0a1b2c3d"
DECOYS = ["latest", f"{MARCH}-validated", f"sha256-{'a' * 64}.sig", "987654321", "fp-0123abcd-linux-amd64"]


def plan(project):
    return project.pinbot("plan", "--tag", "newest", "--json").images


@pytest.mark.parametrize(
    ("pinned", "staged", "taken"),
    [
        (JANUARY, [FEBRUARY, JANUARY], FEBRUARY),
        (JANUARY, [FEBRUARY, MARCH], MARCH),
        (f"{JANUARY}_patch", [FEBRUARY], FEBRUARY),
        ("", [JANUARY, FEBRUARY], FEBRUARY),
        ("998", ["999", "1007"], "1007"),
        ("cuda12.8", ["cuda12.9", "cuda12.10", "rocm13.0"], "cuda12.10"),
        (FEBRUARY, [JANUARY], ""),
        ("1007", ["999"], ""),
    ],
)
def test_takes_the_newest_tag_and_never_a_decoy_or_an_older_one(project, push, pin, pinned, staged, taken):
    for tag in [*staged, *DECOYS]:
        push(f"staging/ci:{tag}")
    if pinned:
        push(f"ci:{pinned}")
    pin(ci=pinned and f"ci:{pinned}")

    image = plan(project)["ci"]

    assert (image["action"], image["tag"]) == ("take" if taken else "current", taken)


def test_a_second_tag_on_the_pinned_digest_is_no_change(project, push, pin):
    push(f"ci:{JANUARY}")
    push(f"staging/ci:{JANUARY}")
    images.retag(f"{project.registry}/staging/ci:{JANUARY}", FEBRUARY)
    pin(ci=f"ci:{JANUARY}")

    assert project.pinbot("bump", "--tag", "newest", "--json").json["changed"] is False
    assert project.git("branch") == "* main"


def test_a_group_takes_the_newest_tag_that_every_member_has(project, push):
    for name in (f"a:{JANUARY}", f"b:{JANUARY}", f"new/a:{FEBRUARY}", f"new/b:{FEBRUARY}", f"new/a:{MARCH}"):
        push(name)
    pins = f"tag: {JANUARY}\na: @REGISTRY@/a:%(tag)s\nb: @REGISTRY@/b:%(tag)s"
    project.commit({INI: f"[pins]\n{pins}\n[pinbot]\nstaging: @REGISTRY@/new/{{name}}\n"})

    assert [image["tag"] for image in plan(project).values()] == [FEBRUARY, FEBRUARY]


def test_a_variant_takes_only_tags_of_its_own_template(project, push, pin):
    for name in (f"ci:gcc-{JANUARY}", f"staging/ci:gcc-{FEBRUARY}", f"staging/ci:clang-{MARCH}"):
        push(name)
    pin("[image ci]\ntag: gcc-{stamp}", ci=f"ci:gcc-{JANUARY}")

    assert plan(project)["ci"]["tag"] == f"gcc-{FEBRUARY}"
