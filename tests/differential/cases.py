"""Generates a case from a seed: a Dockerfile, its recipe, and the files around it."""

import json
from dataclasses import dataclass, field, replace
from random import Random

from differential import trees
from differential.trees import FILE, VALUES, Entry

# The Dockerfiles of the images that cases start from. `busybox` is there too, for RUN.
BASES = {
    "plain": "",
    "env": "ENV V=3.12 DIR=lib",
    "copies": "ONBUILD COPY *.txt /trigger/",
    "variable": "ENV W=3\nONBUILD ARG V=x\nONBUILD COPY v-$V* /trigger/",
    "sets": "ONBUILD ENV V=3.10",
    "from": "ONBUILD COPY --from=s0 / /trigger/",
    "image": "ONBUILD COPY --from=@REGISTRY@/plain:1 / /trigger/",
    "amd64": "",
}
_EXPANSIONS = (
    *("$V", "${V}", "$W", '"$V"', "${V:-3}", "${V-x}", "${V:+x}", "${V+3}", "${V:-$W}", "${W:-${V:-x}}", "${V%.*}"),
    *("${V%%.1?}", "${V#*.}", "${V##*}", "${V/12/10}", "${V//?/x}", "${V/.*/}", "${TARGETARCH}", "$BUILDARCH", "'3'"),
)


@dataclass(frozen=True)
class Case:
    seed: int
    dockerfile: str
    tree: dict  # the main context
    named: dict = field(default_factory=dict)  # the context called `extra`, if it has files
    own_rules: Entry | None = None
    args: dict = field(default_factory=dict)
    target: str = ""
    is_dockerfile_inside: bool = False

    @property
    def name(self):
        return f"case{self.seed}"

    @property
    def dockerfile_path(self):
        return f"{self.name}/context/Dockerfile" if self.is_dockerfile_inside else f"{self.name}/Dockerfile"

    def files(self):
        files = {f"{self.name}/context/{path}": entry for path, entry in self.tree.items()}
        files |= {f"{self.name}/extra/{path}": entry for path, entry in self.named.items()}
        files[self.dockerfile_path] = Entry(FILE, self.dockerfile.encode(errors="surrogateescape"))
        if self.own_rules:
            files[f"{self.dockerfile_path}.dockerignore"] = self.own_rules
        return files

    def recipe(self):
        lines = [f"[image {self.name}]", f"dockerfile: {self.dockerfile_path}", f"context: {self.name}/context"]
        lines += ["network: none", f"target: {self.target}", "args:", *(f"  {k}={v}" for k, v in self.args.items())]
        if self.named:
            lines.append(f"contexts: extra={self.name}/extra")
        return "\n".join(lines) + "\n"

    def edited(self, random):
        if self.own_rules and random.random() < 0.2:
            return replace(self, own_rules=trees.ignore_file(random, self.tree))
        if self.named and random.random() < 0.4:
            return replace(self, named=trees.edited(random, self.named))
        return replace(self, tree=trees.edited(random, self.tree))


def generate(seed, registry, frontend=""):
    """With a `frontend` that knows COPY --parents, some cases name it and use that."""
    random = Random(seed)
    tree = trees.make_tree(random)
    named = trees.make_tree(random) if random.random() < 0.15 else {}
    writer = _Writer(random, registry, tree, named, frontend if random.random() < 0.25 else "")
    dockerfile = writer.dockerfile()
    return Case(
        seed,
        dockerfile,
        tree,
        named,
        own_rules=trees.ignore_file(random, tree) if random.random() < 0.1 else None,
        args={name: random.choice(VALUES) for name in "VW" if random.random() < 0.4} | writer.args,
        target=random.choice(writer.stages) if random.random() < 0.15 else "",
        is_dockerfile_inside=random.random() < 0.5,
    )


class _Writer:
    def __init__(self, random, registry, tree, named, frontend):
        self._random = random
        self._registry = registry
        self._tree = tree
        self._named = named
        self._frontend = frontend
        self._escape = "`" if random.random() < 0.1 else "\\"
        self._destinations = 0
        self.stages = []
        self.args = {}

    def dockerfile(self):
        random = self._random
        lines = [f"# syntax={self._frontend}"] if self._frontend else []
        lines += ["# escape=`"] if self._escape == "`" else []
        lines += [f"ARG {name}={random.choice(VALUES)}" for name in "VW" if random.random() < 0.4]
        lines += ["ARG BASE=plain.1 PARENT"]
        for index in range(random.choice((1, 1, 2, 2, 3))):
            lines += self._stage(random.choice((f"s{index}", f"s{index}", f"s{index}-amd64")) if index else "s0")
        start, end = random.choice((("", "\n"),) * 6 + (("\ufeff", "\r\n"),))
        return start + "\n".join(lines).replace("\n", end) + end

    def _stage(self, name):
        random = self._random
        is_running = random.random() < 0.03
        start = f"{self._registry}/busybox:1" if is_running else self._start()
        lines = [self._line("FROM", *random.choice(((), (), (), ("--platform=$BUILDPLATFORM",))), start, "AS", name)]
        if random.random() < (0.3 if self.stages else 0.8):  # or nearly every case would depend on its base
            lines.append(f"{random.choice(('ARG', 'ENV'))} V={random.choice(VALUES)} W={random.choice(VALUES)}")
        lines += [self._variable() for _ in range(random.choice((0, 0, 1, 2, 3)))]
        for _ in range(random.randint(1, 3)):
            line = self._variable() if random.random() < 0.15 else self._copy()
            lines.append(f"ONBUILD {line}" if random.random() < 0.1 else line)
        if is_running:
            lines.append(self._mount())
        self.stages.append(name)
        return lines

    def _start(self):
        random = self._random
        if self.stages and random.random() < 0.6:
            return random.choice(self.stages).replace("amd64", random.choice(("${BUILDARCH}", "$TARGETARCH")))
        if self._named and random.random() < 0.1:
            return "extra"
        if random.random() < 0.7:
            return "scratch"
        base = random.choice([name for name in BASES if name != "from" or self.stages])
        if random.random() < 0.25:
            self.args.setdefault("PARENT", f"{{image:{base}}}")
            return "${PARENT}"
        name = {"plain": "${BASE%.*}", "amd64": "$BUILDARCH"}.get(base, base)
        return random.choice(("{}", '"{}"')).format(f"{self._registry}/{name}:1")

    def _variable(self):
        random = self._random
        name, value = random.choice("VVW"), random.choice((*VALUES, *VALUES, "", *_EXPANSIONS[:8]))
        forms = (f"ARG {name}", f"ARG {name}", f"ARG {name}={value}", f"ENV {name}={value}", f"env {name} {value or 3}")
        return random.choice((*forms, f"ENV V={value} W=$V", f"ARG V={value} W=$V", "ARG TARGETARCH BUILDARCH"))

    def _copy(self):
        random = self._random
        self._destinations += 1
        destination, kind = f"/d{self._destinations}/", random.random()
        if kind < 0.08:
            opening = random.choice(("<<END", "<<-END", "<<'END'", '<<"END"', "a.txt* <<END"))
            return f"COPY {opening} {destination}\nCOPY lib /not-an-instruction $V\n\tFROM x {self._escape}\nEND"
        if kind < 0.2 and self.stages:
            index = random.randrange(len(self.stages))
            origin = random.choice((self.stages[index], self.stages[index].upper(), str(index)))
            return self._line("COPY", f"--from={origin}", "/", destination)
        if kind < 0.23:
            return self._line("COPY", f'--from="{self._registry}/env:1"', "/", destination)

        is_named = self._named and random.random() < 0.5
        tree = self._named if is_named else self._tree
        keyword = "ADD" if not is_named and random.random() < 0.15 else random.choice(("COPY", "COPY", "copy"))
        flags = ["--from=extra"] if is_named else []
        flags += [flag for flag in ("--link", "--chmod=750", "--chown=1:2") if random.random() < 0.08]
        while random.random() < 0.2:
            rule = trees.ignore_rule(random, tree).strip().replace("! ", "!").replace('"', "")
            flags.append(f'--exclude="{random.choice((rule, rule.rpartition("/")[2] or "*", "*.txt", "**/*.py"))}"')
        sources = [self._source(tree) for _ in range(random.choice((1, 1, 2)))]
        if self._frontend and keyword != "ADD" and random.random() < 0.7:
            flags.append("--parents")
            sources = [source.replace("/", "/./", random.randrange(2)) for source in sources]
        if random.random() < 0.15 or any(map(str.isspace, "".join(sources))):
            return self._line(keyword, *flags, json.dumps([*sources, destination], ensure_ascii=False))
        return self._line(keyword, *flags, *sources, destination)

    def _source(self, tree):
        random = self._random
        kind = random.random()
        if kind < 0.25:
            return f"v-{random.choice(_EXPANSIONS)}.i[n]"
        if kind < 0.29:
            return random.choice((".", "./", "/", "*", "..", "${DIR:-.}"))
        path = random.choice([path for path in trees.paths_in(tree) if "\udce9" not in path and "\\" not in path])
        if kind < 0.32:
            path = f"./{path.rpartition('/')[0]}/*.none"
        elif kind < 0.7 or path.startswith("-"):
            path = "./" + trees.glob_for(random, path)
        path = path.replace("$", f"{self._escape}$").replace("'", f"{self._escape}'")
        return random.choice(("{}", "{}", "{}", "/{}", "{}/", "../{}", "x/../{}")).format(path)

    def _mount(self):
        random = self._random
        is_named = self._named and random.random() < 0.5
        paths = [path for path in trees.paths_in(self._named if is_named else self._tree) if path.isascii()]
        source = random.choice([*(path for path in paths if not set(path) & set("\n\\'$")), ".", "v-${V:-3}.in"])
        options = [f"{random.choice(('src', 'Source'))}={source}", "target=/m", *(["from=extra"] if is_named else [])]
        options += random.choice(([], ["type=bind"], ["type=BIND", "ro"]))
        random.shuffle(options)
        command = random.choice(("cp -a /m /mounted", "<<END\ncp -a /m /mounted # COPY . /\nEND"))
        return f'RUN --mount=type=tmpfs,target=/t --mount="{",".join(options)}" {command}'

    def _line(self, *words):
        gaps = (" ",) * 12 + ("\t", f" {self._escape}\n  ", f" {self._escape} \n# COPY . /\n\n ")
        return words[0] + "".join(self._random.choice(gaps) + word for word in words[1:])
