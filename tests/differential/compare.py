"""Compares pinbot with plain BuildKit on a batch of cases."""

import os
import re
from collections import Counter
from dataclasses import replace
from random import Random
from unittest import mock

from differential import bake
from differential.cases import BASES, generate
from differential.repository import Repository
from pinbot.core.config.recipes import PARENT
from pinbot.core.inputs.needs import Inheritance
from pinbot.core.oci.reference import Reference
from pinbot.errors import PinbotError, Refusal
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.pipeline.plan.staleness import Staleness
from pinbot.project.project import Project
from pinbot.tree.inputs import Inputs
from pinbot.tree.layout import lay_out
from pinbot.tree.snapshot import Snapshot
from support import images
from support.project import INI

_EDITS = 8
_PLATFORM = "linux/amd64"
# After these edits BuildKit gives no image at all, even if no step reads the name or the ignore rule.
_NO_IMAGE = re.compile("string field contains invalid UTF-8|syntax error in pattern")
_DOCUMENTED_REFUSAL = "follows a link that leads out of a submodule"


def push_bases(project):
    """Returns the namespace that holds them."""
    images.push_image(project.host, f"{project.namespace}/busybox", "1", busybox=True)
    targets = {}
    for name, lines in BASES.items():
        dockerfile = f"FROM scratch\nCOPY <<END /{name}\nEND\n{lines}\n".replace("@REGISTRY@", project.registry)
        output = f"type=image,name={project.registry}/{name}:1,push=true"
        targets[name] = {"context": str(project.root), "dockerfile-inline": dockerfile, "output": [output]}
    assert not bake.run(targets, project.env)
    return project.registry


class Batch:
    def __init__(self, project, bases, seeds, frontend=""):
        self.counts = Counter(cases=len(seeds))
        self.findings = []
        self._user = project
        self._bases = bases
        self._folder = project.root.parent
        self._cases = {case.name: case for case in (generate(seed, bases, frontend) for seed in seeds)}
        pins = "".join(f"{name}: {bases}/{name}:1\n" for name in BASES)
        places = f"staging: {project.registry}/staging/{{name}}\nproduction: {project.registry}/{{name}}\n"
        self._repository = Repository(project, f"[pins]\n{pins}[pinbot]\n{places}")
        self._repository.start_from(self._cases.values())

    def compare(self, through_command):
        """Of the cases that BuildKit builds, that many also go through `pinbot build` and the registry."""
        with mock.patch.dict(os.environ, self._user.env, clear=True):
            self._project = Project(str(self._user.root / INI))
            snapshot, items = self._plan(self._cases.values())
            refused = [name for name, item in items.items() if isinstance(item, PinbotError)]
            plain = self._plain([self._cases[name] for name in items if name not in refused], "first")
            for name in refused:  # most of them fail, which would cancel the others
                plain |= self._plain([self._cases[name]], name)
            expected = {name: files for name, files in plain.items() if isinstance(files, dict)}
            self.counts["built by BuildKit"] = len(expected)

            agreed = self._compare_images(snapshot, items, expected)
            self._compare_after_edits({name: items[name].fingerprint for name in agreed}, expected)
        self._compare_pushed(agreed[:through_command], expected)

    def _compare_images(self, snapshot, items, expected):
        targets = {}
        for name in expected:
            try:
                if isinstance(items[name], PinbotError):
                    raise items[name]
                targets[name] = self._laid_out(snapshot, items[name])
            except Refusal as refusal:
                self.counts["of those, refused by pinbot"] += 1
                if _DOCUMENTED_REFUSAL not in refusal.message:
                    self._note(name, f"BuildKit builds it, and pinbot refuses: {refusal}")
        built = bake.contents(targets, self._user.env)
        agreed = [name for name in built if self._agrees(name, "pinbot's image", built[name], expected[name])]
        self.counts["of those, the same from pinbot"] = len(agreed)
        return agreed

    def _compare_after_edits(self, fingerprints, expected):
        """Edits that leave a fingerprint alone pile up. After all of them, the image must be the same."""
        cases = {name: self._cases[name] for name in fingerprints}
        for round in range(_EDITS):
            edited = {name: case.edited(Random(f"{name} {round}")) for name, case in cases.items()}
            _, items = self._plan(edited.values())
            for name in (name for name in cases if edited[name] != cases[name]):
                self.counts["edits"] += 1
                if getattr(items[name], "fingerprint", None) == fingerprints[name]:
                    self.counts["edits that kept the fingerprint"] += 1
                    cases[name] = edited[name]
        changed = [case for name, case in cases.items() if case != self._cases[name]]
        for name, files in self._plain(changed, "edited").items():
            if isinstance(files, str) and _NO_IMAGE.search(files):
                self.counts["edited into what BuildKit rejects"] += 1
                continue
            edits = set(cases[name].files().items()) ^ set(self._cases[name].files().items())
            self._agrees(name, f"with the same fingerprint, after {sorted(edits)}, the image", files, expected[name])

    def _compare_pushed(self, names, expected):
        if not names:
            return
        planned = self._user.pinbot("plan", "--json", *names).images
        self._user.pinbot("build", *names)
        targets = {}
        for name in names:
            image = f"{self._user.registry}/staging/{name}:fp-{planned[name]['fingerprint']}-linux-amd64"
            dockerfile = f"FROM scratch\nCOPY --from={image} / /\n"
            targets[name] = {"context": str(self._folder / "library"), "dockerfile-inline": dockerfile}
        for name, files in bake.contents(targets, self._user.env).items():
            self.counts["also through the command"] += 1
            self._agrees(name, "the image in staging", files, expected[name])

    def _plan(self, cases):
        """The snapshot, and each case's item or error."""
        commit = self._repository.commit(cases, "planned")
        snapshot = Snapshot(self._project.ini, self._project.git.find(commit, "tree"))
        gatherer = Gatherer(self._project.clone, self._project.images, snapshot.config)
        staleness, items = Staleness(gatherer, snapshot, now=0), {}
        for case in cases:
            parents = snapshot.config.recipes[case.name].parents
            settled = {name: gatherer.parent_image(name) for name in parents}
            try:
                items[case.name] = staleness.assess(replace(gatherer.undecided(case.name), settled_parents=settled), {})
            except Refusal as refusal:
                items[case.name] = refusal
        return snapshot, items

    def _laid_out(self, snapshot, item):
        recipe = snapshot.config.recipes[item.name]
        inputs = Inputs(snapshot, recipe, item.args, Inheritance.from_settings(item.settings))
        pinned = {image: str(Reference.parse(image).at(digest)) for image, digest in item.bases.items()}
        layout = lay_out(inputs, _PLATFORM, pinned, self._folder / "laid-out" / item.name)
        if any(context.selection.is_whole for context in inputs.contexts.values()):
            self.counts["of those, with a whole context as input"] += 1
        return {
            "dockerfile": str(layout.dockerfile),
            "context": str(layout.context),
            "contexts": layout.contexts,
            "args": {name: PARENT.sub(lambda use: item.settled_parents[use[1]], v) for name, v in layout.args.items()},
            "target": recipe.target,
        }

    def _plain(self, cases, name):
        checkout = self._folder / f"checkout-{name}"
        self._repository.check_out(cases, checkout)
        targets = {
            case.name: {
                "dockerfile": str(checkout / case.dockerfile_path),
                "context": str(checkout / case.name / "context"),
                "contexts": {"extra": str(checkout / case.name / "extra")} if case.named else {},
                "args": {name: PARENT.sub(rf"{self._bases}/\1:1", value) for name, value in case.args.items()},
                "target": case.target,
            }
            for case in cases
        }
        return bake.contents(targets, self._user.env)

    def _agrees(self, name, what, found, expected):
        if isinstance(found, str):
            self._note(name, f"{what} cannot be built: {found}")
        elif found != expected:
            lacking, extra = sorted(expected.items() - found.items()), sorted(found.items() - expected.items())
            self._note(name, f"{what} lacks {lacking}, and has {extra}")
        return found == expected

    def _note(self, name, problem):
        case = self._cases[name]
        files = {path.partition("/")[2]: entry for path, entry in case.files().items() if path != case.dockerfile_path}
        listing = [
            path if entry.content.startswith(b"$Id") else (path, entry.content[:200]) for path, entry in files.items()
        ]
        text = f"seed {case.seed}: {problem}\n{case.dockerfile}{case.args} target={case.target}\n{listing}\n"
        self.findings.append(text.encode(errors="backslashreplace").decode())
