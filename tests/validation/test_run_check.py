"""`run --check` has a bump's container, and its verdict."""

import pytest
from validation.candidates import NEW, OLD, Image, junit, prepare_checks, take

FACTS = 'run: id; pwd; env | grep -v HOSTNAME | sort; ls -A; stat -c "%a %u %n" . "$PINBOT_OUT" ci; touch made'


def run_check(project, name, *flags, code=0):
    return project.pinbot("run", "ci", "--tag", NEW, "--check", name, *flags, code=code)


def test_it_sees_what_a_bumps_check_sees_with_the_work_trees_files(project):
    checks = {"facts": FACTS, "files": 'run: cat edited new; test ! -e ignored; test ! -e /tmp; echo "$MINE" >&2'}
    files = {"edited": "old\n", "new": "", ".gitignore": "ignored\n"}
    prepare_checks(project, checks, Image({".wh.tmp": ""}), files=files)
    take(project, "validate")
    (log,) = (project.root / ".git/pinbot/logs").glob("*-check-facts-on-linux-amd64.log")

    assert run_check(project, "facts").out == log.read_text()
    assert not (project.root / "made").exists()

    project.git("rm", "new")
    project.write({"edited": "edited\n", "new": "untracked\n", "ignored": ""})
    result = run_check(project, "files", "-e", "MINE=given")

    assert result.out == "edited\nuntracked\n"
    assert result.err.endswith("given\nci: check files on linux/amd64: passed\n")
    assert "pinbot's own folder" in run_check(project, "files", "-v", "./ci:/pinbot/tree", code=2).err
    assert project.containers() == []


def test_reports_excuses_and_limits_decide(project):
    report = "run: cp /unit.xml $PINBOT_OUT; ! grep -q failure /unit.xml\nresults: junit"
    checks = {
        "excused": f"{report}\nknown_failures: b\nmay_skip: c",
        "lost": f"{report}\nknown_failures: b",
        "slow": "run: cat /time\nmetric.time: ^(\\d+)\nlimit.time: <= 2x",
    }
    pinned = Image({"unit.xml": junit(a="passed", b="failure", c="passed"), "time": "1"})
    prepare_checks(project, checks, Image({"unit.xml": junit(a="passed", b="failure"), "time": "9"}), pinned=pinned)

    assert "known to fail: b" in run_check(project, "excused").err
    assert "1 test passes on the pinned image, and is skipped or absent" in run_check(project, "lost", code=1).err
    slow = run_check(project, "slow", code=1)
    assert slow.out == "9" and "metric time is 9; the limit is <= 2x of the pinned 1" in slow.err
    assert "on the pinned image" not in project.pinbot("run", "ci", "--check", "slow").err


@pytest.mark.parametrize("own_attributes", [False, True])
def test_the_tree_is_a_checkout_and_not_what_git_exports(project, own_attributes):
    attributes = "tests export-ignore\nversion export-subst\n*.bat eol=crlf\n"
    files = {".gitattributes": attributes, "tests/a": "a\n", "version": "$Format:%H$\n", "tests/b.bat": "b\n"}
    prepare_checks(
        project, {"files": "run: cat tests/* version | tr '\\r' R; stat -c %a . tests/ tests/*"}, files=files
    )
    if own_attributes:
        project.write({".git/info/attributes": "tests export-ignore\n"})

    assert run_check(project, "files").out.split() == ["a", "bR", "$Format:%H$", "777", "777", "666", "666"]


def test_with_no_shell_a_check_says_what_to_set_and_diff_calls_no_tool_removed(project):
    python = {"usr/bin/python3": "#!/bin/sh\necho Python 3.11.2"} | {"lib/apk/db/installed": "P:zlib\nV:1\n\n"}
    prepare_checks(project, {"unit": "run: true"}, Image(python, busybox=False), Image(python))

    assert "set 'shell' under [check unit]" in run_check(project, "unit", code=127).err
    compared = project.pinbot("diff", "ci", OLD, NEW)
    assert "No package changed" in compared.out and "has no /bin/sh" in compared.err
