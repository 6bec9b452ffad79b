"""`history`, through the real command. tests/unit/pins has its cases."""

from support.project import INI


def past(project, name, **options):
    return [(row["reference"], row["subject"]) for row in project.pinbot("history", name, "--json", **options).json]


def test_a_shallow_clone_fetches_its_past(project, tmp_path):
    project.commit({INI: "[pins]\na: x/a:1\n"}, "Pin it")
    project.commit({INI: "[pins]\na: x/a:2\n"}, "Bump it")
    project.git("clone", "--depth=1", project.root.as_uri(), str(tmp_path / "shallow"))

    assert past(project, "a", cwd="../shallow") == [("x/a:2", "Bump it"), ("x/a:1", "Pin it")]
