"""The tests here run on any machine: they need no engine, no registry and no root."""

import os
from unittest import mock

import pytest

from pinbot import cli
from pinbot.report import progress
from pinbot.util import secrets
from support.project import Project, Result


@pytest.fixture(autouse=True)
def _nothing_is_concealed(monkeypatch):
    monkeypatch.setattr(secrets, "_secrets", set())
    monkeypatch.setattr(secrets, "_in_logs", {})


@pytest.fixture(scope="session")
def registry():
    """Fails inside the rig too, where a test that needed it would pass unnoticed."""
    pytest.fail("a test that needs the engine or the registry belongs outside tests/unit", pytrace=False)


@pytest.fixture
def project(tmp_path, closed_port, monkeypatch, capsys):
    """A repository whose commands run in this process. Its registry's port is closed."""
    project = Project(tmp_path, closed_port, f"{closed_port}/base:1", f"http://{closed_port}")

    def pinbot(*args, code=0, env=None, cwd="."):
        monkeypatch.chdir(project.root / cwd)
        monkeypatch.setattr(progress, "ini_file", "")  # as a new process has it
        with mock.patch.dict(os.environ, project.env | (env or {}), clear=True):
            result = Result(cli._run(list(map(str, args))), *capsys.readouterr())
        assert result.code == code and "Traceback" not in result.err, result.err + result.out
        return result

    project.pinbot = pinbot
    return project
