import pytest

from support.project import INI


@pytest.fixture
def pin(project):
    """Commits an INI with the usual repositories and pins given as `REPOSITORY:TAG`, and returns the commit."""

    def run(recipes="", *, settings="", **pins):
        lines = "".join(f"{name}: {value and f'@REGISTRY@/{value}'}\n" for name, value in pins.items())
        return project.configure(recipes, settings=settings, pins=lines)

    return run


@pytest.fixture
def refused(project):
    """Runs a command on an INI in which `<--` marks the line at fault, and returns the message and the help."""

    def run(text, *command, **options):
        project.write({INI: text.replace("<--", "")})
        result = project.pinbot(*command or ["list"], code=2, **options)
        line = text.lstrip("\n").partition("<--")[0].count("\n") + 1
        error, help = result.err.splitlines()
        assert error.startswith(f"error: {INI}:{line}: ") and help.startswith("help: "), result.err
        assert result.out == ""
        return result.err

    return run
