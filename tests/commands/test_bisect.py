"""`bisect` finds the bump that broke today's tree."""

import pytest

CHECK = "[image ci]\nchecks: unit\n[check unit]\nrun: sh report.sh\nresults: junit"
# `old` fails in every image, and `new` from version 3 on.
REPORT = """
    [ "$(cat /version)" -lt 3 ] || failure='<failure/>'
    cases="<testcase name='ok'/><testcase name='old'><failure/></testcase><testcase name='new'>$failure</testcase>"
    echo "<testsuite>$cases</testsuite>" > "$PINBOT_OUT/report.xml"
    exit 1
"""


@pytest.fixture
def past(push, pin):
    """Pins each version in turn, and returns their commits. Those that are `gone` are never pushed."""

    def make(versions, gone=(), recipes=""):
        for version in set(versions) - set(gone):
            installed = f"P:zlib\nV:1.{version}\n\nP:musl\nV:1.2\n".encode()
            push(f"ci:{version}", busybox=True, files={"version": b"%d" % version, "lib/apk/db/installed": installed})
        return [pin(recipes, ci=f"ci:{version}") for version in versions]

    return make


def test_names_the_first_bad_bump_and_its_packages_in_few_runs(project, past):
    commits = past(range(18), gone=[0, 9])
    # It is not committed, and it would pass in no image after a first run in the same folder.
    project.write({"test.sh": 'test ! -e ran && touch ran && [ "$(cat /version)" -lt 12 ]\n'})

    result = project.pinbot("bisect", "ci", "--json", "--", "sh", "test.sh")

    found = result.json
    assert (found["last_good"]["commit"], found["first_bad"]["commit"]) == (commits[11], commits[12])
    assert found["changes"] == [
        {"source": "apk", "name": "zlib", "old": "1.11", "new": "1.12", "environment": "", "notable": False}
    ]
    assert [each["commit"] for each in found["skipped"]] == [commits[0], commits[9]] and found["suspects"] == []
    past_images = result.err.count(": good") + result.err.count(": bad")
    assert past_images <= 6 and found["runs"] == past_images + result.err.count(" put back: ")
    assert [culprit["paths"] for culprit in found["culprits"]] == [["/lib/apk/db/installed", "/version"]]
    assert "skipped, as its image is gone" in result.err
    assert project.git("status", "--short") == "?? test.sh" and project.containers() == []


def test_a_check_excuses_what_always_failed_and_a_lost_image_stays_a_suspect(project, past):
    commits = past([1, 9, 1, 2, 3, 4], gone=[2], recipes=CHECK)
    project.write({"report.sh": REPORT})

    said = project.pinbot("bisect", "ci", "--check", "unit").out

    assert f"The first bad image that could be tried came with {commits[4]}" in said
    assert "1 test newly failed: new" in said and f"{commits[3]}: Change the project (skipped" in said
    assert "zlib" in said and "musl" not in said
    narrow = project.pinbot("bisect", "ci", "--check", "unit", "--good", "HEAD~", code=1)
    assert "fails in the oldest too: " in narrow.err and "name a later revision as --good" in narrow.err


def test_says_when_no_bump_is_to_blame(project, past):
    commits = past([1, 2, 3])
    cases = [
        (["--", "true"], 1, "there is no bad image"),
        (["--bad", commits[1], "--", "no-such-program"], 1, "it fails in the oldest image too"),
        (["--good", commits[1], "--", "sh", "-c", "exit 125"], 1, "fewer than two"),
        (["--good", "HEAD", "--", "false"], 1, "the same pin at both ends"),
        (["--good", "HEAD", "--bad", commits[0], "--", "false"], 2, "the good revision is the earlier one"),
        (["--good", "nowhere", "--", "false"], 2, "'nowhere' is not a commit"),
        (["--candidate", "--good", "HEAD", "--", "false"], 2, "are for the pin's history"),
        ([], 2, "give --check NAME, or a command"),
    ]

    for args, code, said in cases:
        assert said in project.pinbot("bisect", "ci", *args, code=code).err
