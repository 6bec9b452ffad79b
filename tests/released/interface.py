"""The command line, as its help gives it, and the action's inputs and outputs."""

import re
from pathlib import Path

import yaml

EVERY_KEY = Path(__file__).parent / "every-key.ini"


def commands(project):
    listing = project.pinbot("--help").out.partition("commands:")[2]
    return re.findall(r"^  ([a-z]+)  ", listing, re.MULTILINE)


def flags(project, command=""):
    """Whether each flag, long or short, is a switch or takes a value."""
    text = project.pinbot(*command.split(), "--help").out
    found = {}
    # Such as "-f FILE, --file FILE" or, from Python 3.13 on, "-f, --file FILE".
    for spellings in re.findall(r"^  (-\S+(?: \S+)*)", text, re.MULTILINE):
        words = spellings.replace(",", " ").split()
        names = [word for word in words if word.startswith("-")]
        takes_value = len(words) > len(names)
        found |= dict.fromkeys(names, "value" if takes_value else "switch")
    return found


def action(root):
    described = yaml.safe_load((root / "action.yml").read_bytes())
    inputs = {
        name: {"required": fields.get("required", False), "default": fields.get("default", "")}
        for name, fields in described["inputs"].items()
    }
    return {"inputs": inputs, "outputs": list(described["outputs"])}


def with_every_key(project):
    files = {
        "ci/docker-images.ini": EVERY_KEY.read_bytes(),
        "images/Dockerfile": "FROM scratch AS final\nCOPY version /\n",
        "images/version": "1\n",
        "Jenkinsfile": "image '127.0.0.1:29011/acme/ci-cpu:20260101-060000-9d732d0fa'\n",
    }
    project.commit(files)


def read_every_key(project):
    return {
        "list": project.pinbot("list", "--json").json,
        "env": project.pinbot("list", "--env").out.splitlines(),
        "errors": [each for each in project.pinbot("check", "--offline", "--json").json if each["level"] == "error"],
    }
