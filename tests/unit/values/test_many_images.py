"""104 images on two platforms: tables, warnings, the pull request and the job matrix."""

import fnmatch
import itertools
import json
import re

import pytest
from unit.gates.samples import AMD64, DIGEST

from pinbot.core.config.config import Config
from pinbot.core.formats import GATES
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.ini import Ini
from pinbot.core.plan import Action, ImagePlan, Plan
from pinbot.core.trailers import Move
from pinbot.core.validation.evidence import Evidence, Summary
from pinbot.report import folding
from pinbot.report.matrix import matrix
from pinbot.report.progress import Repeats, warn_each
from pinbot.report.pull_request import Proposed, body

PLATFORMS = [AMD64, "linux/arm64"]
AXES = ("conda", "wheel", "test"), ("cu122", "cu129", "cu130"), ("rocky8", "u22.04", "u24.04"), range(10, 14)
NAMES = ["ci-{}-{}-{}-py3.{}".format(*values) for values in itertools.product(*AXES)][:104]


def folded(why):
    return [" | ".join(row) for row in folding.table([[name, *why(name)] for name in NAMES])]


def test_a_small_table_stays_as_it_is():
    rows = [[name, "current", ""] for name in NAMES[: folding.MANY]]

    assert folding.table(rows) == rows


def test_the_same_rows_share_a_line():
    def why(name):
        if name == NAMES[40]:
            return "held", "it breaks the docs"
        return ("build", "argument CONDA changed") if "conda" in name else ("current", "")

    assert folded(lambda _: ("current", "")) == ["all 104 | current | "]
    to_build, current, held = folded(why)
    assert to_build == "ci-conda-* (36) | build | argument CONDA changed"
    assert current == f"{NAMES[36]} and 66 more | current | "
    assert held == "ci-wheel-cu122-u22.04-py3.10 | held | it breaks the docs"


@pytest.mark.parametrize("pattern", ["*cu130*", "*wheel*py3.12", "*u22.04*", NAMES[7]])
def test_a_label_selects_its_images_and_no_other(pattern):
    names = fnmatch.filter(NAMES, pattern)

    glob = re.sub(r" \(\d+\)$", "", folding.label(names, NAMES))

    assert fnmatch.filter(NAMES, glob) == names


def test_images_that_no_glob_selects_are_named():
    assert folding.label(["a-1", "b-2"], ["a-1", "a-2", "b-2"]) == "a-1, b-2"
    assert folding.label(["a", "a-1-x", "a-2"], ["a", "a-1-x", "a-2", "b"]) == "a* (3)"


def test_reasons_that_differ_only_in_versions_share_a_line():
    rows = folded(lambda name: ("build", f"base image nvidia/cuda:{name.split('-', 2)[2]}-devel changed"))

    assert rows == ["all 104 | build | base image nvidia/cuda:*-devel changed"]


def test_the_rarest_reasons_are_counted_and_no_state_is_lost():
    def why(name):
        word = "".join(chr(ord("a") + int(digit)) for digit in str(NAMES.index(name)))
        return ("refused", "no base") if name == NAMES[-1] else ("build", f"argument {word} changed")

    *_, rest, refused = rows = folded(why)

    assert len(rows) == 16
    assert re.search(r" and 88 more \| build \| argument be changed \(ci-\S+\), and 88 other reasons$", rest)
    assert refused == f"{NAMES[-1]} | refused | no base"


def test_a_warning_is_given_once(capsys):
    warn_each([*((name, "odd", None) for name in NAMES[:36]), ("other", "rare", None)])
    repeats = Repeats(holds_back=True)
    for name in "abcde":
        repeats.warn(name, "slow")
    repeats.close()

    assert capsys.readouterr().err.splitlines() == [
        f"warning: {', '.join(NAMES[:3])} and 33 more: odd",
        "warning: other: rare",
        "warning: a: slow",
        "warning: as for a, so for b, c, d and 1 more: slow",
    ]


def proposed(name):
    kind, variant = name.split("-", 2)[1:]
    old = {"apk": {f"package-{number}": "1.0" for number in range(20)}, "toolchain": {"gcc": "12"}}
    new = {"apk": dict.fromkeys(old["apk"], "1.1"), "toolchain": {"gcc": "14" if "u24" in name else "12"}}
    sizes = {"image": 9_000_000 if name == NAMES[5] else 2_000_000, "pinned": 2_000_000, "new": 500}
    evidence = [
        Evidence(GATES, platform, result="passed", inventory=new, pinned_inventory=old, sizes=sizes)
        for platform in PLATFORMS
    ]
    reasons = ["argument CONDA changed" if kind == "conda" else f"base image cuda:{variant} changed"]
    move = Move(name, f"acme/{kind}:1", Reference(f"acme/{kind}", f"{variant}-20260101", DIGEST), "")
    return Proposed(move, Summary(name, DIGEST, "", reasons, DIGEST, [each.to_json() for each in evidence]))


def test_the_first_screen_of_the_pull_request_still_decides():
    text = body([proposed(name) for name in NAMES], reserved=10_000)

    first_screen, _, rest = text.partition("\n\n<details>")
    assert first_screen.replace("\u2060", "").splitlines() == [
        "**The gates passed.**",
        "",
        "- **Toolchain** in `ci-*-u24.04-*` (32): `gcc` 12 → 14",
        "",
        "| Image | New tag | Why | Size | To pull |",
        "| --- | --- | --- | --- | --- |",
        "| `ci-wheel-cu122-rocky8-py3.10` and 67 more | `*-20260101` | base image cuda:\\* changed | at worst 2.0 MB (+0 B) | up to 500 B |",  # noqa: E501
        "| `ci-conda-*` (36) | `*-20260101` | argument CONDA changed | at worst 9.0 MB (+7.0 MB) | up to 500 B |",
    ]
    assert all(f"| `{name}` |" in rest for name in NAMES)
    assert rest.count("\n### ") == 2 and "| `package-19` | apk | `1.0` | `1.1` |" in rest
    assert len(text) <= 55_000


def test_the_matrix_has_every_share_of_the_work_in_at_most_256_jobs():
    ini = f"""
        [image {{name_}}]
        matrix.name_: {" ".join(NAMES)}
        dockerfile: Dockerfile
        runner.linux/arm64: arm
        checks.linux/amd64: gpu
        [check gpu]
        run: true
        runner: gpu
        [runner arm]
        [runner gpu]
    """
    config = Config(Ini(ini.replace("\n        ", "\n").encode(), "x.ini"), {})
    plan = Plan("", "", "", "", [ImagePlan(name, Action.BUILD, platforms=PLATFORMS) for name in NAMES])

    jobs = matrix(plan, config, disk={})

    shares = [
        (name, wave, job["platform"], job["runner"])
        for wave in jobs
        for job in jobs[wave]
        for name in job["images"].split()
    ]
    wanted = ("wave-1", AMD64, "default"), ("wave-1", "linux/arm64", "arm"), ("checks", AMD64, "gpu")
    assert sorted(shares) == sorted((name, *share) for name in NAMES for share in wanted)
    assert sum(map(len, jobs.values())) <= 254
    assert len(json.dumps(jobs)) < 100_000


def test_a_line_on_uncompared_packages_names_its_image():
    evidence = [Evidence(GATES, AMD64, result="passed").to_json()]
    entry = Proposed(proposed(NAMES[0]).move, Summary(NAMES[0], DIGEST, "", ["new"], DIGEST, evidence))

    assert f"Packages on {AMD64} of `{NAMES[0]}` were not compared" in body([entry], reserved=0)
