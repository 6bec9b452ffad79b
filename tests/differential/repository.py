"""A git repository that holds many cases, and fresh checkouts of it."""

import os
import shutil
import subprocess

from differential.trees import FILE, LIBRARY, SUBMODULE, Entry
from support.project import INI

_ROT13 = "tr a-zA-Z n-za-mN-ZA-M"
FILTER = {"filter.rot13.smudge": _ROT13, "filter.rot13.clean": _ROT13}


class Repository:
    def __init__(self, project, ini):
        self._project = project
        self._ini = ini
        self._library = project.root.parent / "library"
        self._git("init", "--quiet", "--bare", self._library)
        self._versions = {name: self._import(self._library, name, files) for name, files in LIBRARY.items()}
        for key, value in FILTER.items():
            project.git("config", key, value)

    def commit(self, cases, branch):
        """Returns the commit. The work tree stays as it is."""
        return self._import(self._project.root, branch.encode(), self._files(cases))

    def start_from(self, cases):
        self.commit(cases, "main")
        self._project.git("reset", "--quiet", "--hard")
        self._add_submodules(cases, self._project.root)

    def check_out(self, cases, folder):
        """As a user's clone has them, less the submodules' `.git`, which pinbot never copies."""
        self.commit(cases, "plain")
        settings = [f"--config={key}={value}" for key, value in FILTER.items()]
        self._git("clone", "--quiet", "--shared", "--branch=plain", *settings, self._project.root, folder)
        for submodule in self._add_submodules(cases, folder):
            shutil.rmtree(submodule / ".git")

    def _files(self, cases):
        ini = self._ini + "".join(case.recipe() for case in cases)
        return {path: entry for case in cases for path, entry in case.files().items()} | {
            INI: Entry(FILE, ini.encode())
        }

    def _add_submodules(self, cases, folder):
        added = {folder / path: entry for path, entry in self._files(cases).items() if entry.mode == SUBMODULE}
        for path, entry in added.items():
            self._git("clone", "--quiet", "--template=", f"--branch={entry.content.decode()}", self._library, path)
        return added

    def _import(self, repository, branch, files):
        stream = [b"commit refs/heads/%s\ncommitter A test <test@example.com> 1700000000 +0000\ndata 0\n" % branch]
        for path, (mode, content) in files.items():
            quoted = b'"%s"' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path))
            if mode == SUBMODULE:
                stream.append(b"M 160000 %s %s\n" % (self._versions[content].encode(), quoted))
            else:
                stream.append(b"M %s inline %s\ndata %d\n%s\n" % (mode.encode(), quoted, len(content), content))
        self._git("-C", repository, "fast-import", "--quiet", "--force", stdin=b"".join(stream))
        return self._git("-C", repository, "rev-parse", branch.decode())

    def _git(self, *args, stdin=b""):
        done = subprocess.run(["git", *args], input=stdin, env=self._project.env, capture_output=True, umask=0o022)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode().strip()
