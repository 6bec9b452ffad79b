"""Records the workflows of earlier releases, and the fingerprints by which `init --update` tells edits in them.

PYTHONPATH=tests python -m released.record_workflows
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from released import recordings

from pinbot.features.init.workflow import fingerprint

ROOT = Path(__file__).parents[2]
RELEASES = *recordings.RELEASES, "e083ed1"  # projects that follow the main branch have the last
ACTION = "acme/pinbot@0123abc"
SETTINGS = "[pinbot]\nstaging: localhost/s/{name}\nproduction: localhost/{name}\n"
RECIPE = "[image ci_cpu]\ndockerfile: docker/Dockerfile.ci_cpu\n"
TRIGGERS = "  pull_request:\n  merge_group:\n  workflow_call:"  # the docs said to delete the first two


def written_by(release, source, ini, settings=""):
    """The workflows by name, with every feature of that release on. `source` is a folder for its code."""
    if not (source / "bot").exists():
        archive = subprocess.check_output(["git", "archive", release, "bot"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    is_first = release == RELEASES[0]
    text = SETTINGS + (RECIPE if is_first else f"automerge: squash\n{settings}{RECIPE}aliases: latest\n")
    with tempfile.TemporaryDirectory() as folder:
        for path, content in {ini: text, "docker/Dockerfile.ci_cpu": "FROM scratch\n"}.items():
            Path(folder, path).parent.mkdir(exist_ok=True)
            Path(folder, path).write_text(content)
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=folder, check=True)
        init = ["init", "--file", ini, "--action", ACTION, "--workflow", *([] if is_first else ["--upgrades"])]
        env = os.environ | {"PYTHONPATH": str(source / "bot")}
        subprocess.run([sys.executable, "-m", "pinbot", *init], cwd=folder, env=env, check=True, stdout=subprocess.PIPE)
        return {path.name: path.read_text() for path in Path(folder, ".github/workflows").iterdir()}


def main():
    signing = "", "sign: keyless\n", "sign: ci.key\n", "sign: env://KEY\n"
    options = [sign + alerts for sign in signing for alerts in ("", "alerts: yes\n")]
    cases = [("gpu/pins.ini", ""), *(("ci/docker-images.ini", settings) for settings in options)]
    known = set()
    for release in RELEASES:
        with tempfile.TemporaryDirectory() as source:
            texts = {text for case in cases for text in written_by(release, Path(source), *case).values()}
            if release in recordings.RELEASES:
                sample = written_by(release, Path(source), "ci/docker-images.ini", "alerts: yes\nsign: env://SIGNER\n")
                recordings.save("workflows", release, sample)
        for text in texts | {text.replace(TRIGGERS, "  workflow_call:") for text in texts}:
            lines = [*filter(str.strip, text.splitlines()), ""]
            known |= {fingerprint(ACTION, line) for line in lines}
            known |= {fingerprint(ACTION, *pair) for pair in itertools.pairwise(lines)}
    hashes = sorted(known)
    rows = [" ".join(hashes[at : at + 13]) + "\n" for at in range(0, len(hashes), 13)]
    (ROOT / "bot/pinbot/data/workflows/earlier.txt").write_text("".join(rows))


if __name__ == "__main__":
    main()
