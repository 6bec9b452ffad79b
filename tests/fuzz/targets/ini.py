"""An INI is read or refused, and an edit of one pin leaves the others as they were."""

from pinbot.core.config.config import Config
from pinbot.core.oci.reference import Reference
from pinbot.core.pins.edits import move_pins, set_values
from pinbot.core.pins.ini import Ini

SEEDS = [
    b"[pins]\nci: acme/ci:1  # a comment\nempty:\nquoted = 'acme/b@sha256:" + b"ab" * 32 + b"'\n",
    b"\xef\xbb\xbf[DEFAULT]\r\ntag: 1\r\n[jenkins]\r\na: acme/a:%(tag)s\r\nb:\r\n  acme/b:x-%(tag)s\r\n[arm]\r\na: c/d",
    b"""[pins]
base: acme/base:1
[pinbot]
staging: localhost/staging/{name}
production: localhost/{dashed}
tag: v-{stamp}
copies: a/*.yml, b
author: Bot <bot@localhost>
staging_timeout: 2h
[template common]
context: images
max_age: 30d
max_size: 2GB
[image gpu_{cu}_{py}]
extends: common
dockerfile: images/Dockerfile
platforms: linux/amd64, linux/arm64
args:
    BASE={image:base}
    PY=${PY:-{py}}
args.cu130: A=1
secrets: id=a,env=A
build_flags: --pull
cuda: 12.4, 13.0
cuda_archs: sm_90
matrix.py: 3.12, 3.13
exclude: cuda=12.4 py=3.13
checks: unit
runner: gpu
[check unit]
run: pytest
env: A=1
retries: 1
results: junit
metric.error: E (\\S+)
limit.error: <= 1.2x
[runner gpu]
labels: gpu
driver: 580.65.06
""",
]
WORDS = [b"\n[image a]\n", b"\n[pins]\n", b"\nextends: common", b"\nhold: ", b"\n  ", b"\na: ", b" "]
WORDS += b"[ ] : = # ; , ' \" % %% %( )s %(tag)s ${ :- { } {name} {image: {file: ( * @ / . 0 -1 1e999 a".split()


def run(data):
    config = Config(Ini(data, "pins.ini"), {})
    for name in config.pins.names[:2]:
        edited = set_values(config.pins, {name: "acme/new:2"})
        assert edited.text(name) == "acme/new:2"

        moves = {member: Reference("acme/new", "3") for member in config.graph.group(name)}
        moved = move_pins(config.pins, moves)
        assert {each: moved.reference(each) for each in config.pinned | moves} == config.pinned | moves
