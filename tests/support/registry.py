"""The reference registry (CNCF Distribution), as a child process."""

import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import bcrypt

from support import tokens
from support.certificate import Certificate


class Registry:
    """`auth` is None, "basic" or "token". A `realm` sends clients elsewhere than to its own token server.

    Give it the `storage` of an anonymous registry, and a test can seed and inspect it through that one.
    """

    def __init__(self, tmp_path, auth=None, tls=False, storage=None, realm=None):
        if auth not in (None, "basic", "token"):
            raise ValueError(f"unknown auth {auth!r}")
        tmp_path.mkdir(parents=True, exist_ok=True)
        self._folder = Path(tempfile.mkdtemp(prefix="registry-", dir=tmp_path))
        self._auth, self._tls, self._realm = auth, tls, realm
        self._certificate = Certificate(self._folder)
        self.storage = storage or self._folder / "storage"
        self.ca = self._certificate.path if tls else None
        self.username, self.password = "writer", "password-" + secrets.token_hex(8)
        self.reader = ("reader", "password-" + secrets.token_hex(8))
        self.identity_token = "identity-" + secrets.token_hex(8)
        self.tokens = None

    def __enter__(self):
        with ExitStack() as stack:
            # Bound but never listening: the registry can take the port, and no other test is given it.
            reservation = stack.enter_context(socket.socket())
            reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            reservation.bind(("127.0.0.1", 0))
            self._address = reservation.getsockname()
            self.host = f"127.0.0.1:{self._address[1]}"
            self.url = f"{'https' if self._tls else 'http'}://{self.host}"
            if self._auth == "token":
                accounts = (self.username, self.password), self.reader, self.identity_token
                self.tokens = stack.enter_context(tokens.TokenServer(self._certificate, self._tls, *accounts))
            (self._folder / "config.yml").write_text(json.dumps(self._config()))
            self.start()
            stack.callback(self.stop)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    def start(self):
        """Also brings it back after `stop`, on the same port and with the same content."""
        log = self._folder / "log"
        command = ["docker-registry", "serve", self._folder / "config.yml"]
        env = {name: value for name, value in os.environ.items() if not name.startswith("REGISTRY_")}
        with log.open("ab") as output:
            self._process = subprocess.Popen(command, env=env, stdout=output, stderr=output)
        deadline = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(self._address) == 0:
                    return
            time.sleep(0.005)
        self.stop()
        raise RuntimeError(f"the registry did not start:\n{log.read_text()}")

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _config(self):
        config = {
            "version": "0.1",
            "log": {"level": "error", "accesslog": {"disabled": True}},
            "http": {"addr": self.host, "secret": secrets.token_hex(8)},
            "storage": {
                "filesystem": {"rootdirectory": str(self.storage)},
                "delete": {"enabled": True},
                "maintenance": {"uploadpurging": {"enabled": False}},
            },
        }
        certificate = str(self._certificate.path)
        if self._tls:
            config["http"]["tls"] = {"certificate": certificate, "key": str(self._certificate.key_path)}
        if self._auth == "basic":
            hashed = bcrypt.hashpw(self.password.encode(), bcrypt.gensalt(rounds=4)).decode()
            htpasswd = self._folder / "htpasswd"
            htpasswd.write_text(f"{self.username}:{hashed}\n")
            config["auth"] = {"htpasswd": {"realm": tokens.SERVICE, "path": str(htpasswd)}}
        if self._auth == "token":
            realm = self._realm or f"{self.tokens.url}/token"
            token = {"realm": realm, "service": tokens.SERVICE, "issuer": tokens.ISSUER}
            config["auth"] = {"token": token | {"rootcertbundle": certificate}}
        return config
