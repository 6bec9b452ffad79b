"""Names that Docker Hub cannot have are refused without asking it."""

import pytest

from pinbot.core.config.config import Config
from pinbot.core.config.conventions import require_not_nested_on_hub
from pinbot.errors import UsageError
from pinbot.project.location import Location
from support.project import INI, Project


@pytest.mark.parametrize("key", ["staging", "production"])
@pytest.mark.parametrize("host", ["", "docker.io/", "index.docker.io/"])
def test_a_nested_repository_is_refused_when_it_is_needed(tmp_path, key, host):
    (tmp_path / "pins.ini").write_text(f"[pins]\nci:\n[pinbot]\n{key}: {host}acme/ci/{{name}}\n")
    config = Config(Location(str(tmp_path / "pins.ini")).read(), {})

    with pytest.raises(UsageError, match="Docker Hub has no nested repositories") as caught:
        getattr(config, key)("ci")

    assert caught.value.help.endswith("acme/ci-ci") and caught.value.place.line == 4


@pytest.mark.parametrize("name", ["acme/ci", "ci", "docker.io/acme/{dashed}", "localhost/a/b/c", "${host}/a/{name}"])
def test_other_names_are_not(name):
    assert require_not_nested_on_hub(name) is None


def test_init_does_not_write_one(tmp_path, closed_port):
    project = Project(tmp_path, closed_port, "scratch", f"http://{closed_port}")

    said = project.pinbot("init", "--staging", "acme/staging/{name}", code=2).err

    assert "such as acme/staging-{name}" in said and not (project.root / INI).exists()
