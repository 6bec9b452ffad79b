"""`status` of 100 pins, beside Renovate: each must find every pin's newer tag.

Both run with their registry in a network namespace that has only loopback, so Renovate can reach nothing else.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import table, usage
from benchmarks.projects import DELAY, NEW, lines, project_in, seed
from support import tools
from support.project import INI, PINBOT
from support.proxy import Proxy
from support.registry import Registry

SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def measure(folder):
    command = ["unshare", "--net", "--map-root-user", sys.executable, "-m", __name__, folder]
    ours, theirs = (usage.Usage(*each) for each in json.loads(subprocess.check_output(command)))
    peer = "Renovate " + _renovate_version()
    yield table.speed_up("`status` of 100 pins: time", ours.seconds, peer, theirs.seconds, at_least=10)
    yield table.ratio("`status` of 100 pins: peak memory", ours.peak_mb, peer, theirs.peak_mb, "MB", at_most=0.2)


def _renovate_version():
    package = tools.folder("renovate").parent / "lib/node_modules/renovate/package.json"
    return json.loads(package.read_text())["version"]


def _compare(folder):
    with (
        Registry(folder) as registry,
        Proxy(registry.host, delay=DELAY) as proxy,
        project_in(folder, proxy.host) as project,
    ):
        pins = seed(registry, project, 100)
        ini = f"[pins]\n{lines(pins)}[pinbot]\nstaging: @REGISTRY@/{{name}}\n"
        project.commit({INI: ini, "renovate.json": json.dumps(_renovate_config(proxy.url))})
        return usage.medians(partial(_pinbot, project, pins), partial(_renovate, project, pins), rounds=7)


def _pinbot(project, pins):
    used, out = usage.run(project, PINBOT, "status", "--json")
    found = {each["name"]: (each["state"], each["newer_tag"]) for each in json.loads(out)}
    assert found == dict.fromkeys(pins, ("ok", NEW)), found
    return used


def _renovate(project, pins):
    with tempfile.TemporaryDirectory(dir=project.env["HOME"]) as home:  # so it starts with no cache, as pinbot does
        report = Path(home, "report.json")
        flags = "--platform=local", "--onboarding=false", "--report-type=file", f"--report-path={report}"
        used, out = usage.run(project, "renovate", *flags, f"--base-dir={home}")
        (file,) = json.loads(report.read_text())["repositories"]["local"]["packageFiles"]["regex"]
    found = {each["depName"]: [update["newValue"] for update in each["updates"]] for each in file["deps"]}
    assert found == {f"{project.namespace}/{name}": [NEW] for name in pins}, f"{found}\n{out}"
    return used


def _renovate_config(url):
    manager = {
        "customType": "regex",
        "managerFilePatterns": [INI],
        "matchStrings": [r"ci\d+: [^/]+/(?<depName>[^:]+):(?<currentValue>\S+)"],
        "datasourceTemplate": "docker",
        "registryUrlTemplate": url,
        "versioningTemplate": r"regex:^(?<major>\d{8})-(?<minor>\d{6})-[0-9a-f]+$",
    }
    return {"enabledManagers": ["custom.regex"], "customManagers": [manager], "fetchChangeLogs": "off"}


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this needs a network namespace of its own"
    with socket.socket() as handle:
        fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    print(json.dumps(_compare(Path(sys.argv[1]))))
