"""Ordinary recipes. If the fingerprint of one changed, an upgrade would rebuild every image like it."""

import subprocess
import textwrap

from released.fixed_registry import HOST, NAMESPACE
from released.recordings import FIRST, SECOND

from support import images
from support.project import INI

REPOSITORIES = [f"{NAMESPACE}/{name}" for name in ("base", "tools", "vendor")]
_PIN = "@REGISTRY@/vendor:20260101-060000-9d732d0fa"

# By name: the recipe's keys, and the Dockerfile. Unless the keys say otherwise, the context is src/.
RECIPES = {
    "scratch": ("", "FROM scratch\nCOPY a.txt /\n"),
    "no_files": ("", "FROM @BASE@\nRUN true\n"),
    "base_by_digest": ("", "FROM @REGISTRY@/base@@DIGEST@\nRUN true\n"),
    "base_by_both": ("", "FROM @BASE@@@DIGEST@\nRUN true\n"),
    "base_by_default_tag": ("", "FROM @REGISTRY@/tools\nRUN true\n"),
    "base_from_default": ("", "ARG V=1\nFROM @REGISTRY@/base:${V}\nRUN true\n"),
    "base_from_argument": ("args: BASE=@BASE@", "ARG BASE\nFROM $BASE\nRUN true\n"),
    "folder": ("", "FROM @BASE@\nCOPY lib/ /opt/lib/\n"),
    "several_sources": ("", "FROM @BASE@\nCOPY a.txt ./b.txt /lib/deep /opt/\n"),
    "everything": ("", "FROM @BASE@\nCOPY . /src\n"),
    "globs": ("", "FROM @BASE@\nCOPY *.txt lib/?.py req-3.1[02].in /opt/\n"),
    "json_form": ("", 'FROM @BASE@\nCOPY ["with space.md", "naïve.md", "/opt/"]\n'),
    "copy_flags": ("", "FROM @BASE@\nCOPY --chown=1:1 --chmod=600 --link a.txt /\n"),
    "add": ("", "FROM @BASE@\nADD b.txt /\nADD http://127.0.0.1:29011/tool.tar.gz /opt/\n"),
    "executable": ("", "FROM @BASE@\nCOPY bin/run.sh /\n"),
    "symlinks": ("", "FROM @BASE@\nCOPY links/ /links/\n"),
    "through_symlink": ("", "FROM @BASE@\nCOPY links/to-a /a\n"),
    "binary_and_empty": ("", "FROM @BASE@\nCOPY data /data\n"),
    "submodule": ("context: third", "FROM @BASE@\nCOPY library /library\n"),
    "source_from_argument": ("args: PY=3.12", "FROM @BASE@\nARG PY=3.10\nCOPY req-${PY}.in /\n"),
    "source_from_env": ("", "FROM @BASE@\nENV PY=3.10\nCOPY req-$PY.in /\n"),
    "stages": ("", "FROM @BASE@ AS build\nCOPY a.txt /\nFROM scratch\nCOPY --from=build /a.txt /\nCOPY b.txt /\n"),
    "target": ("target: build", "FROM @BASE@ AS build\nCOPY a.txt /\nFROM @REGISTRY@/tools\nCOPY b.txt /\n"),
    "unused_stage": ("", "FROM @REGISTRY@/tools AS unused\nCOPY a.txt /\nFROM @BASE@\nCOPY b.txt /\n"),
    "stage_on_stage": ("", "FROM @BASE@ AS one\nCOPY a.txt /\nFROM one\nCOPY --from=0 /a.txt /b\n"),
    "copy_from_image": ("", "FROM @BASE@\nCOPY --from=@REGISTRY@/tools:latest /tool /\n"),
    "heredocs": (
        "",
        "FROM @BASE@\nRUN <<EOF\ntrue\nCOPY b.txt /\nEOF\nCOPY <<-'END' /x\n\ttext\n\tEND\nCOPY a.txt /\n",
    ),
    "bind_mount": ("", "FROM @BASE@\nRUN --mount=type=bind,source=lib,target=/lib2 true\n"),
    "whole_mount": ("", "FROM @BASE@\nRUN --mount=target=/src true\n"),
    "image_mount": ("", "FROM @BASE@\nRUN --mount=from=@REGISTRY@/tools,target=/t true\n"),
    "cache_and_secret": (
        "secrets: id=token,env=TOKEN\nnetwork: host",
        "FROM @BASE@\nRUN --mount=type=cache,target=/c --mount=type=secret,id=token true\n",
    ),
    "continued_lines": ("", "# A comment\nfrom @BASE@\n\ncopy a.txt \\\n  # between\n  b.txt /opt/\n"),
    "escape_directive": ("", "# escape=`\nFROM @BASE@\nCOPY a.txt `\n  b.txt /opt/\n"),
    "crlf": ("", "FROM @BASE@\r\nCOPY crlf.cfg \\\r\n  a.txt /opt/\r\n"),
    "byte_order_mark": ("", "\ufeffFROM @BASE@\nCOPY a.txt /\n"),
    "arguments": ("args:\n  B=two words\n  A=é\n  EMPTY=\n  C=${UNSET:-3}", "FROM @BASE@\nARG A B C EMPTY\n"),
    "template": ("extends: common\nargs: B=own", "FROM @BASE@\nARG A B\n"),
    "build_flags": ("build_flags: --shm-size 1g --label 'note=two words'", "FROM @BASE@\nRUN true\n"),
    "platforms": ("platforms: linux/amd64, linux/arm64", "FROM @BASE@\nCOPY a.txt /\n"),
    "platforms_reversed": ("platforms: linux/arm64, linux/amd64", "FROM @BASE@\nCOPY a.txt /\n"),
    "platform_arguments": (
        "platforms: linux/amd64, linux/arm64\nargs:\n  A=1\n  B=1\nargs.linux/arm64:\n  B=2\n  C=3",
        "FROM @BASE@\nARG A B C\n",
    ),
    "target_architecture": (
        "platforms: linux/amd64, linux/arm64",
        "FROM @BASE@\nARG TARGETARCH\nCOPY arch/$TARGETARCH.cfg /\n",
    ),
    "cross_build": (
        "platforms: linux/arm64",
        "FROM --platform=$BUILDPLATFORM @BASE@ AS build\nCOPY a.txt /\nFROM scratch\nCOPY --from=build /a.txt /\n",
    ),
    "platforms_of_pin": ("", "FROM @BASE@\nCOPY a.txt /\n"),
    "gpu_{cu}": ("cuda: 12.4, 13.0\ncuda_archs: sm_90\nargs.cu130: CUDNN=9", "FROM @BASE@\nARG CUDA_VERSION CUDNN\n"),
    "py{python}": ("matrix.python: 3.10, 3.12\nargs: PY={python}", "FROM @BASE@\nARG PY\nCOPY req-$PY.in /\n"),
    "gates_and_tag": ("max_age: 30d\nmax_size: 1GB\ntag: v1-{stamp}\nchecks: unit", "FROM @BASE@\nCOPY a.txt /\n"),
    "child": ("args: BASE={image:vendor}", "ARG BASE\nFROM $BASE\nCOPY a.txt /\n"),
    "root_context": ("context: .", "FROM @BASE@\nCOPY src/a.txt /\n"),
    "dockerignore": ("context: ignoring", "FROM @BASE@\nCOPY . /src\n"),
    "own_dockerignore": ("", "FROM @BASE@\nCOPY . /src\n"),
    "copies_of_pins": ("context: deploy", "FROM @BASE@\nCOPY . /deploy\n"),
    "the_ini_itself": ("context: ci", "FROM @BASE@\nCOPY docker-images.ini /\n"),
    "from_a_copy": ("", f"FROM {_PIN}\nCOPY a.txt /\n"),
}
# What the first release could not read.
_LATER = {
    "named_context": ("contexts: more=beside", "FROM @BASE@\nCOPY --from=more file /\n"),
    "whole_file": ("args: A={file:src/a.txt}\nchecks: unit", "FROM @BASE@\nARG A\n"),
    "queried_file": ("args: TAG={file:deploy/values.yml#image.repository}", "FROM @BASE@\nARG TAG\n"),
    "triggers_of_base": ("", "FROM @REGISTRY@/tools:triggers\nCOPY b.txt /\n"),
    "later_keys": (
        "aliases: latest\nwaive: driver\nrun_flags: --shm-size=1g\nchecks: unit",
        "FROM @BASE@\nCOPY a.txt /\n",
    ),
}
BY_RELEASE = {FIRST: RECIPES, SECOND: _LATER}

_HEAD = f"""
    [pins]
    vendor: {_PIN}
    platforms_of_pin: @REGISTRY@/tools:latest

    [pinbot]
    staging: @REGISTRY@/staging/{{name}}
    production: @REGISTRY@/{{dashed}}
    copies: deploy, recipes/from_a_copy

    [template common]
    args:
        A=inherited
        B=inherited

    [check unit]
    run: true

    [image default_context]
    dockerfile: beside/Dockerfile
"""

_FILES = {
    **{f"src/{name}": f"{name}\n" for name in ("a.txt", "b.txt", "with space.md", "naïve.md", ".hidden")},
    **{f"src/{name}": f"{name}\n" for name in ("lib/x.py", "lib/long.py", "lib/deep/y.py", "bin/run.sh")},
    **{f"src/{name}": f"{name}\n" for name in ("req-3.10.in", "req-3.12.in", "arch/amd64.cfg", "arch/arm64.cfg")},
    "src/crlf.cfg": b"one\r\ntwo\r\n",
    "src/data/binary": bytes(range(256)),
    "src/data/empty": b"",
    "recipes/own_dockerignore.dockerignore": "*.txt\n",
    "beside/Dockerfile": "FROM @BASE@\nCOPY . /\n",
    "beside/file": "file\n",
    "ignoring/.dockerignore": "# A comment\n*.md\n!README.md\n**/*.log\n/build\n",
    **{f"ignoring/{name}": f"{name}\n" for name in ("README.md", "notes.md", "sub/a.md", "sub/a.log", "build/out")},
    "deploy/workflow.yml": f"container: {_PIN}\nuses: docker://{_PIN}\n",
    "deploy/values.yml": "image:\n  repository: @REGISTRY@/vendor\n  tag: 20260101-060000-9d732d0fa\n",
    "deploy/no-copy.txt": "nothing\n",
}


def push_bases():
    """Nothing runs these images."""
    for path, tag in zip(REPOSITORIES, ("1", "latest", _PIN.rpartition(":")[2]), strict=True):
        platforms = "linux/amd64", "linux/arm64"
        children = [images.push_image(HOST, path, platform=each, files={"tool": path.encode()}) for each in platforms]
        images.push_index(HOST, path, tag, children)
    build = ["docker", "buildx", "build", "--push", "--provenance=false", f"--tag={HOST}/{NAMESPACE}/tools:triggers"]
    dockerfile = f"FROM {HOST}/{NAMESPACE}/tools\nONBUILD COPY a.txt /\n"
    subprocess.run([*build, "-"], input=dockerfile, text=True, check=True)


def fingerprints(project, recipes):
    _commit(project, recipes)
    planned = project.pinbot("plan", "--json").images
    return {name: image["fingerprint"] for name, image in planned.items() if image["action"] == "build"}


def _commit(project, recipes):
    digest = images.digest_of(project.base)
    ini, files = textwrap.dedent(_HEAD), {}
    for name, (keys, dockerfile) in recipes.items():
        path = f"recipes/{name.partition('{')[0]}"
        context = "" if "context:" in keys else "context: src\n"
        ini += f"\n[image {name}]\ndockerfile: {path}\n{context}{keys}\n"
        files[path] = dockerfile.replace("@DIGEST@", digest)
    project.write(_FILES | files | {INI: ini})

    (project.root / "src/bin/run.sh").chmod(0o755)
    (project.root / "src/links").mkdir()
    (project.root / "src/links/to-a").symlink_to("../a.txt")
    (project.root / "src/links/to-nothing").symlink_to("/nowhere")
    (project.root / "third/library").mkdir(parents=True)
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},third/library")
    project.commit()
