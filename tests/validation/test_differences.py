"""Changes of the config, of programs and of files, in `try`, the pull request and `diff`."""

CHANGED = """
    FROM @BASE@
    COPY --chmod=755 version /bin/widget
    ENV NPM_TOKEN=hunter2-hunter2
    USER 1000
"""


def test_try_the_first_screen_and_diff_say_what_else_changed(project):
    def diff(*args):
        return project.pinbot("diff", "ci", *args, env=project.without_engine())

    project.with_images("ci")
    project.pinbot("bump")
    project.merge()
    before = project.pins()["ci"]
    project.commit({"images/ci/Dockerfile": CHANGED})

    tried, bumped = project.pinbot("try"), project.pinbot("bump")
    after = project.proposed["ci"]
    stored, read = diff(before, after), diff(after, before, "--json")

    lines = "Config: USER none → 1000\nConfig: ENV NPM_TOKEN none → ***\nNew programs: widget\nFiles: 2 changed"
    assert lines in tried.out and lines in stored.out and "read the files" not in stored.err
    first_screen = bumped.out.partition("| Image |")[0]
    assert "- **Config**: `USER` none → `1000`; `ENV NPM_TOKEN` none → `***`" in first_screen
    assert "- **Files**: 2 changed that no package owns" in first_screen
    assert read.json["platforms"]["linux/amd64"]["differences"]["removed_programs"] == ["widget"]
    assert not any("hunter2" in done.out + done.err for done in (tried, bumped, stored, read))
