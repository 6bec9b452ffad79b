"""A user's repository, and the real `pinbot` command run in it."""

import configparser
import json
import os
import shutil
import subprocess
import sys
import textwrap
import uuid
from dataclasses import dataclass
from pathlib import Path

from support import preloaded

INI = "ci/docker-images.ini"
PINBOT = shutil.which("pinbot", path=os.path.dirname(sys.executable))
_TIMEOUT = 600
_KEPT = ("PATH", "DOCKER_HOST", "DOCKER_CONFIG", "TMPDIR")
_GIT_CONFIG = """
[user]
    name = A maintainer
    email = maintainer@example.com
[maintenance]
    auto = false
"""


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def images(self):
        """The images of a plan or a stage that was run with --json, by name."""
        return {image["name"]: image for image in self.json["images"]}


class Project:
    """In all text that it writes, `@REGISTRY@` is a namespace of its own and `@BASE@` a busybox image."""

    preloads = False  # whether `pinbot` may run in a fork, as support/preloaded.py has it

    def __init__(self, folder, host, base, dead_end):
        self.root = folder / "widgets"
        self.root.mkdir(parents=True)
        self.host = host  # change it before writing the INI, to put a proxy or another registry in between
        self.namespace = f"t{uuid.uuid4().hex[:10]}"
        self.base = base
        self.github = None
        self.command = PINBOT
        self.env = {name: os.environ[name] for name in _KEPT if name in os.environ} | {
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            # Whatever is not on loopback gets no further than this.
            "http_proxy": dead_end,
            "https_proxy": dead_end,
            "no_proxy": "127.0.0.1,localhost",
        }
        self.git("init", "--quiet", "--initial-branch=main")
        with (self.root / ".git/config").open("a") as config:
            config.write(_GIT_CONFIG)

    @property
    def registry(self):
        return f"{self.host}/{self.namespace}"

    def write(self, files):
        """Text is dedented, and bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                text = textwrap.dedent(content).lstrip("\n")
                content = text.replace("@REGISTRY@", self.registry).replace("@BASE@", self.base).encode()
            path.write_bytes(content)

    def read(self, name=INI):
        return (self.root / name).read_text()

    def commit(self, files=None, message="Change the project"):
        """Commits everything, and on main also pushes it if the project is on GitHub."""
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        if self.github and self.git("branch", "--show-current") == "main":
            self.git("push", "--quiet", str(self.github.bare), "main")
        return self.git("rev-parse", "HEAD")

    def configure(self, recipes, files=None, *, settings="", pins=""):
        """Commits an INI with these sections, and the usual repositories."""
        usual = "staging: @REGISTRY@/staging/{name}\nproduction: @REGISTRY@/{dashed}"
        parts = "[pins]", pins, "[pinbot]", usual, settings, recipes
        return self.commit({INI: "\n".join(textwrap.dedent(part) for part in parts) + "\n", **(files or {})})

    def with_images(self, *names, recipe="", more="", settings="", files=None):
        """Each image gets images/NAME/Dockerfile, which copies images/NAME/version to /version."""
        recipes, files = "", dict(files or {})
        for name in names:
            recipes += f"\n[image {name}]\ndockerfile: images/{name}/Dockerfile\n{textwrap.dedent(recipe)}\n"
            files.setdefault(f"images/{name}/Dockerfile", "FROM @BASE@\nCOPY version /version\n")
            files.setdefault(f"images/{name}/version", "1\n")
        pins = "".join(f"{name}:\n" for name in names)
        return self.configure(recipes + textwrap.dedent(more), files, settings=settings, pins=pins)

    def change(self, name, version):
        """Commits a change that reaches one image of `with_images`."""
        return self.commit({f"images/{name}/version": f"{version}\n"}, f"Move {name} to version {version}")

    def put_on(self, github):
        self.github = github
        self.env |= {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": github.token}
        self.git("remote", "add", "origin", github.clone_url)
        if self.git("rev-list", "--all"):
            self.git("push", "--quiet", str(github.bare), "main")

    def merge(self, squash=False):
        """Merges what is proposed, and brings main up to date."""
        if self.github:
            (pull,) = self.github.open_pulls
            self.github.merge(pull.number, squash=squash)
            self.git("pull", "--quiet", "--ff-only", str(self.github.bare), "main")
        else:
            self.git("merge", "--quiet", "--no-edit", "pinbot/bump")

    def pins(self, revision="HEAD"):
        """As a user's own script reads them. On GitHub, a branch is the remote's."""
        git = self.github.git if self.github and revision != "HEAD" else self.git
        parser = configparser.ConfigParser()
        parser.read_string(git("show", f"{revision}:{INI}"))
        return dict(parser["pins"])

    @property
    def proposed(self):
        return self.pins("pinbot/bump")

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout.rstrip("\n")

    def start(self, *args, env=None, cwd=".", **options):
        """Starts the command in a new Python. A variable of `env` that is None is taken away."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.command, *map(str, args)]
        return subprocess.Popen(command, cwd=self.root / cwd, env=self._env_with(env), text=True, **streams | options)

    def pinbot(self, *args, code=0, env=None, cwd=".", **options):
        """Runs the command, which must end with that exit code (any, for None) and without a traceback."""
        environment = self._env_with(env)
        is_ours = self.command == PINBOT or Path(self.command).suffix == ".py"  # a script for this same Python
        if self.preloads and is_ours and not options and preloaded.can_run(environment):
            command = list(map(str, [self.command, *args]))
            result = Result(*preloaded.run(command, self.root / cwd, environment, _TIMEOUT))
        else:
            with self.start(*args, env=env, cwd=cwd, **options) as process:
                try:
                    out, err = process.communicate(timeout=_TIMEOUT)
                finally:
                    process.kill()
            result = Result(process.returncode, out, err)
        assert "Traceback" not in result.err, result.err
        assert code in (None, result.code), f"exit {result.code}\n{result.err}\n{result.out}"
        return result

    def _env_with(self, changes):
        return {name: value for name, value in (self.env | (changes or {})).items() if value is not None}

    def docker(self, *args):
        return subprocess.run(["docker", *args], env=self.env, capture_output=True, text=True, check=True).stdout

    def containers(self):
        """Those, running or not, that were made from this project's images."""
        listed = subprocess.check_output(["docker", "ps", "--all", "--no-trunc", "--format={{.Image}} {{.State}}"])
        return [line for line in listed.decode().splitlines() if self.namespace in line]

    def without_engine(self):
        """An `env` in which no Docker engine answers."""
        return {"DOCKER_HOST": f"unix://{Path(self.env['HOME'], 'no-engine.sock')}"}
