"""Docker config folders and credential helpers."""

import base64
import json
import os
from pathlib import Path

HELPER = """#!/bin/sh
read -r host
cat "$0.$host" 2>/dev/null || { echo "credentials not found in native keychain"; exit 1; }
"""


def docker_config(folder, config):
    """A folder for $DOCKER_CONFIG, with the rig's buildx. The config is a dict, or the file's text."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (plugins := folder / "cli-plugins").exists():
        plugins.symlink_to(Path(os.environ["DOCKER_CONFIG"], "cli-plugins"))
    (folder / "config.json").write_text(config if isinstance(config, str) else json.dumps(config))
    return str(folder)


def encoded(username, password):
    return base64.b64encode(f"{username}:{password}".encode()).decode()


def auths(host, username, password):
    """The config that `docker login` writes where there is no helper."""
    return {"auths": {host: {"auth": encoded(username, password)}}}


def use(project, config):
    project.env["DOCKER_CONFIG"] = docker_config(Path(project.env["HOME"], "docker"), config)


def log_in(project, server):
    use(project, auths(server.host, server.username, server.password))


class Helper:
    """Puts `docker-credential-NAME` on a project's PATH."""

    def __init__(self, project, name):
        self.path = Path(project.env["HOME"], "helpers", f"docker-credential-{name}")
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text(HELPER)
        self.path.chmod(0o755)
        project.env["PATH"] = f"{self.path.parent}:{project.env['PATH']}"

    def store(self, host, username, secret):
        Path(f"{self.path}.{host}").write_text(json.dumps({"ServerURL": host, "Username": username, "Secret": secret}))
