"""`history`, from git."""

import re
import subprocess

from support.project import INI

HEADER = "# The images that CI runs in.\n" * 5  # enough for git to see a rename


def past(project, name, **options):
    return [(row["reference"], row["subject"]) for row in project.pinbot("history", name, "--json", **options).json]


def test_lists_only_the_commits_that_moved_the_pin_newest_first(project):
    project.env["GIT_COMMITTER_DATE"] = "2026-03-04T23:30:00-02:00"
    first = project.commit({INI: "[pins]\na: x/a:1\nb: x/b:1\n"}, "Pin the images")
    project.commit({INI: "[pins]\na: x/a:1  # still\nb: x/b:2\n"}, "Bump b")
    second = project.commit({INI: "[pins]\na: x/a:2\nb: x/b:2\n"}, "Bump a\n\nFor LLVM.")

    assert project.pinbot("history", "a", "--json").json == [
        {"date": "2026-03-05T01:30:00+00:00", "commit": second, "reference": "x/a:2", "subject": "Bump a"},
        {"date": "2026-03-05T01:30:00+00:00", "commit": first, "reference": "x/a:1", "subject": "Pin the images"},
    ]
    assert [re.split("  +", line) for line in project.pinbot("history", "a").out.splitlines()[:2]] == [
        ["DATE", "COMMIT", "REFERENCE", "SUBJECT"],
        ["2026-03-05", second[:9], "x/a:2", "Bump a"],
    ]


def test_follows_renames_of_the_file_and_the_key_and_a_shared_variable(project):
    project.commit({"docker-images.ini": f"{HEADER}[pins]\ngpu: x/gpu:1\n"}, "Pin it")
    (project.root / "docker-images.ini").unlink()
    project.commit({INI: f"{HEADER}[pins]\ngpu: x/gpu:2\n"}, "Move the file")
    project.commit({INI: f"{HEADER}[jenkins]\nci_gpu: x/gpu:2\n"}, "Rename the key")
    project.commit({INI: f"{HEADER}[jenkins]\ntag: 2\nci_gpu: x/gpu:%(tag)s\n"}, "Share the tag")
    project.commit({INI: f"{HEADER}[jenkins]\ntag: 3\nci_gpu: x/gpu:%(tag)s\n"}, "Move the variable")

    expected = [("x/gpu:3", "Move the variable"), ("x/gpu:2", "Move the file"), ("x/gpu:1", "Pin it")]
    assert past(project, "ci_gpu") == past(project, "tag") == expected
    assert project.pinbot("get", "ci_gpu", "--at", "HEAD~4").out == "x/gpu:1\n"


def test_a_merge_counts_once_and_versions_with_mistakes_not_at_all(project):
    project.commit({INI: "[pins]\na: x/a:1\n"}, "Pin it")
    project.commit({INI: "[pins]\na: x/a:1\na: x/a:9\n"}, "Break the file")
    project.commit({INI: "[pins]\na: x/A:1\n"}, "Break the pin")
    project.git("switch", "--create", "trial")
    project.commit({INI: "[pins]\na: x/a:draft\n"})
    project.commit({INI: "[pins]\na: x/a:2\n"})
    project.git("switch", "main")
    project.git("merge", "--no-ff", "--message", "Merge the trial", "trial")

    assert past(project, "a") == [("x/a:2", "Merge the trial"), ("x/a:1", "Pin it")]


def test_shows_where_a_pin_was_emptied(project):
    project.commit({INI: "[pins]\na:\n"})
    assert project.pinbot("history", "a").out == "No commit has pinned a yet.\n"
    project.commit({INI: "[pins]\na: x/a:1\n"}, "Bump a")
    project.git("revert", "--no-edit", "HEAD")

    assert past(project, "a") == [(None, 'Revert "Bump a"'), ("x/a:1", "Bump a")]


def test_a_history_longer_than_one_read_from_git_is_whole(project):
    header = "commit refs/heads/main\ncommitter A <a@localhost> 1 +0000\ndata 0\n"
    stream = "".join(f"{header}M 644 inline {INI}\ndata <<END\n[pins]\na: x/a:{n}\nEND\n" for n in range(60))
    subprocess.run(["git", "fast-import", "--quiet"], input=stream.encode(), cwd=project.root, check=True)
    project.git("reset", "--hard")

    assert [reference for reference, _ in past(project, "a")] == [f"x/a:{n}" for n in reversed(range(60))]
