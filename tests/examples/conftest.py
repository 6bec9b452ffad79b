from pathlib import Path

import pytest

from support.project import Project

EXAMPLES = Path(__file__).parents[2] / "examples"


class Example(Project):
    def edit(self, path, old, new):
        """Commits a change to one file."""
        text = self.read(path)
        assert old in text
        self.commit({path: text.replace(old, new).encode()})

    def actions(self, *names):
        return {name: image["action"] for name, image in self.pinbot("plan", *names, "--json").images.items()}

    def bump_and_merge(self, *names):
        self.pinbot("bump", *names)
        self.merge()

    @property
    def pinned(self):
        return self.pinbot("list", "--json").json


@pytest.fixture
def example(tmp_path, project):
    """Sets a folder of examples/ up as docs/examples.md says. All of one test share a registry."""

    def set_up(name):
        example = Example(tmp_path / name, project.host, project.base, project.env["https_proxy"])
        example.namespace = project.namespace
        example.env |= {"REGISTRY": example.registry, "BASE": example.base}
        files = [path for path in (EXAMPLES / name).rglob("*") if path.is_file()]
        texts = {path.relative_to(EXAMPLES / name): path.read_text() for path in files}
        example.commit({path: text.replace("localhost:5000/", "@REGISTRY@/") for path, text in texts.items()})
        return example

    return set_up
