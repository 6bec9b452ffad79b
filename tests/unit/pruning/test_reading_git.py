"""The shapes of history that the generated ones lack."""

import random
import subprocess
import time

import pytest

from pinbot.core.pins.history import Timeline, previous, undone
from pinbot.errors import ServiceError, UsageError
from pinbot.features.prune.pins import PinHistories, PinReader
from pinbot.project.history import walk
from pinbot.project.project import Project
from pinbot.services.git.repository import Git
from pinbot.services.git.tips import lineage
from support.histories import DAY, stamp

NOW = int(time.time())
COMMENT = "# Enough text that git sees a rename.\n" * 5


def make(folder, monkeypatch, *commits):
    """Each commit is a branch, its age in days, its parents by number, and all its files."""
    script = ""
    for number, (branch, age, parents, files) in enumerate(commits, 1):
        script += f"commit refs/heads/{branch}\nmark :{number}\ncommitter A <a@example.com> {NOW - age * DAY} +0000\n"
        script += "data 0\n" + "".join(
            f"{word} :{each}\n" for word, each in zip(("from", "merge"), parents, strict=False)
        )
        script += "deleteall\n"
        for path, pin in files.items():
            text = f"{COMMENT}[pins]\n{pin.replace('=', '= registry.test/app:')}\n"
            script += f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
    monkeypatch.chdir(folder)
    git("init", "--initial-branch=main")
    git("fast-import", input=script.encode())
    git("reset", "--hard")


def git(*args, **options):
    subprocess.run(["git", *args], check=True, capture_output=True, **options)


def spared(file):
    reader = PinReader(Project(file).clone)
    return {pin.tag: hold.reason for pin, hold in reader.read(reader.read_refs()).pins.items()}


def test_history_is_followed_through_renames_merges_and_deleted_files(tmp_path, monkeypatch):
    make(
        tmp_path,
        monkeypatch,
        ("main", 500, (), {"old.cfg": "cpu=1", "docs.ini": "docs=d1"}),
        ("main", 400, (1,), {"old.cfg": "cpu=2", "docs.ini": "docs=d2"}),
        ("main", 300, (2,), {"old.cfg": "cpu=3", "docs.ini": "docs=d2"}),
        ("main", 200, (3,), {"pins.cfg": "ci_cpu=3", "docs.ini": "docs=d2"}),
        ("main", 30, (4,), {"pins.cfg": "ci_cpu=3", "docs.ini": "docs=d3"}),
        # Main was merged into a branch and then fast-forwarded, so its own past is the second parent.
        ("main", 20, (4, 5), {"pins.cfg": "ci_cpu=3"}),
    )
    assert spared("pins.cfg") == {
        "3": "pinned",
        "2": "the pin before today's",
        "d2": "pinned within keep",
        "d3": "pinned within keep",
    }


def test_a_history_or_a_remote_in_doubt_stops_it(tmp_path, monkeypatch):
    make(tmp_path, monkeypatch, ("main", 500, (), {"a.ini": "cpu=1"}), ("main", 400, (1,), {"a.ini": "cpu=2"}))
    (tmp_path / ".git/shallow").write_bytes((tmp_path / ".git/refs/heads/main").read_bytes())
    with pytest.raises(ServiceError, match="lacks a part of the history"):
        spared("a.ini")
    for name in ("fork", "upstream"):
        git("remote", "add", name, str(tmp_path))
    with pytest.raises(UsageError, match="which remote"):
        spared("a.ini")


@pytest.mark.parametrize("old", ["old.ini", "old.cfg"])
@pytest.mark.parametrize("age", [10, 200])
def test_history_is_followed_to_an_ini_that_was_copied_and_later_deleted(tmp_path, monkeypatch, old, age):
    make(
        tmp_path,
        monkeypatch,
        ("main", 500, (), {old: f"cpu={tag(1)}"}),
        ("main", 400, (1,), {old: f"cpu={tag(2)}"}),
        ("main", age + 2, (2,), {old: f"cpu={tag(3)}"}),
        ("main", age + 1, (3,), {old: f"cpu={tag(3)}", "new.ini": f"cpu={tag(3)}"}),
        ("main", age, (4,), {"new.ini": f"cpu={tag(3)}"}),
        ("old", 500, (1,), {"another.cfg": f"cpu={tag(4)}"}),
    )
    assert spared("new.ini") == {tag(3): "pinned", tag(4): "pinned", tag(2): "the pin before today's"}


def test_pins_count_in_the_index_the_work_tree_and_each_detached_head(tmp_path, monkeypatch):
    def write(path, pin):
        (tmp_path / path).write_text(f"[pins]\napp: registry.test/app:{pin}\n")

    make(
        tmp_path,
        monkeypatch,
        ("main", 500, (), {"a.ini": "cpu=1"}),
        ("here", 400, (1,), {"a.ini": "cpu=1", "b.ini": "gpu=detached"}),
        ("there", 400, (1,), {"a.ini": "cpu=beside"}),
    )
    git("switch", "--detach", "here")
    git("worktree", "add", "--detach", ".git/beside", "there")
    git("branch", "-D", "here", "there")
    write("b.ini", "staged")
    git("add", "b.ini")
    write("b.ini", "edited")
    write("c.ini", "untracked")
    assert set(spared("a.ini")) == {"1", "detached", "beside", "staged", "edited", "untracked"}


def test_a_typo_in_one_pin_hides_no_other_pins_past(tmp_path, monkeypatch):
    make(
        tmp_path,
        monkeypatch,
        ("main", 500, (), {"a.ini": "cpu=c1\ngpu=g1"}),
        ("main", 400, (1,), {"a.ini": "cpu=c2\ngpu=!"}),
        ("main", 300, (2,), {"a.ini": "cpu=c3\ngpu=g2"}),
    )
    assert set(spared("a.ini")) == {"c2", "c3", "g1", "g2"}


def test_a_pin_that_never_had_a_value_has_no_past(tmp_path, monkeypatch):
    make(tmp_path, monkeypatch, ("main", 500, (), {"a.ini": "cpu=c1\ngpu:"}))
    assert set(spared("a.ini")) == {"c1"}


@pytest.mark.parametrize("seed", range(4))
def test_bases_that_share_history_have_the_pasts_that_each_has_alone(tmp_path, monkeypatch, seed):
    chance, commits = random.Random(seed), [("main", 500, (), {"a.ini": "cpu=0\ngpu=g0"})]
    for number in range(1, 40):
        parent = chance.randint(max(1, number - 3), number)
        pins = f"cpu={chance.choice([number, number, chance.randrange(number), '!'])}\ngpu=g{number // 8}"
        commits.append((f"b{number}", 500, (parent,), {"a.ini": pins}))
    make(tmp_path, monkeypatch, *commits)
    repository = Git(tmp_path)
    shared = PinHistories(repository)
    for branch, *_ in chance.sample(commits, 10):
        alone = Timeline()
        for _, pins in walk(repository, dict(lineage(repository, branch, "a.ini"))):
            alone = alone.followed_by(pins)
        for name, values in zip(("cpu", "gpu"), shared.values(branch, "a.ini"), strict=True):
            whole = [stretch.pin for stretch in alone.lineage(name)][::-1]
            assert values == whole[-len(values) :]
            assert (previous(values), undone(values)) == (previous(whole), undone(whole))


def tag(number):
    return stamp(1_600_000_000 + number)
