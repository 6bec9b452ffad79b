"""Show where a pinned image came from: its commit and inputs, who built and validated it, and its signature.

examples:
  pinbot show ci_gpu
  pinbot show ci_gpu --at v1.2.0 --json | jq '.platforms[].packages'
"""

import contextlib
import json
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import stored_digests, stored_files, stored_settings
from pinbot.core.oci.manifest import PlatformImage
from pinbot.core.oci.reference import Reference
from pinbot.core.provenance import Provenance, timestamp
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.inventory import TOOLCHAIN, Inventory, by_source, packages_of
from pinbot.errors import PinbotError, ServiceError
from pinbot.pipeline.lookup import pinned_image, recipe_at
from pinbot.project.project import Project
from pinbot.report import terminal
from pinbot.report.evidence import outcome
from pinbot.services.git.repository import Commit
from pinbot.store.signatures import Signatures
from pinbot.store.summaries import Summaries
from pinbot.util.grouping import grouped
from pinbot.util.parallel import run_both
from pinbot.util.text import first_few, one_line, size

_NOT_RECORDED = "not recorded"
_VERIFIED, _UNTRUSTED, _UNVERIFIED, _UNSIGNED, _UNKNOWN = "verified", "untrusted", "unverified", "unsigned", "unknown"
_SIGNATURES = {
    _VERIFIED: "verified, by {signer}",
    _UNTRUSTED: "signed, but by none of those under 'verify'",
    _UNVERIFIED: "signed, and not verified: 'verify' is not set",
    _UNSIGNED: "none",
    _UNKNOWN: "unknown: {error}",
}
_BASE_KEY, _PARENT_KEY = formats.BASE_KEY.format(image=""), formats.PARENT_KEY.format(name="")
_ARGUMENT_KEY = formats.ARGUMENT_KEY.format(name="")


class _Signature(NamedTuple):
    state: str
    signer: str = ""  # for one that is verified
    error: str = ""  # for one that is unknown


class _Record:
    """What git and the registry know of the image that is pinned today, or was at a revision. No image is run."""

    def __init__(self, project: Project, name: str, revision: str | None) -> None:
        self.name = name
        self.pin, self.image = pinned_image(project, name, revision)
        self.pinned_by, replaced = _commit_that_pinned(project, name, self.pin, revision)
        exact = self.pin.at(self.image.digest)
        self.summary, self.signature = run_both(
            lambda: Summaries(project.clone, project.images).latest(name, exact, replaced),
            lambda: _signature(project, exact),
        )
        self.evidence = self.summary.evidence if self.summary else []

    @property
    def base_digests(self) -> dict[str, str]:
        """The digest of each base image and parent that the image was built on."""
        digests = stored_digests(self.image) or {}
        return {key.removeprefix(_BASE_KEY).removeprefix(_PARENT_KEY): digest for key, digest in digests.items()}

    def label_values(self, name: str) -> str:
        """Return a label's values on all platforms. One that staging had already may be from an earlier commit."""
        return ", ".join(sorted({own.labels[name] for own in self.image.platforms.values() if own.labels.get(name)}))

    def packages(self, platform: str) -> Inventory | None:
        gates = self.summary.gates.get(platform) if self.summary else None
        return packages_of(gates.inventory) if gates else None


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an image")
    parser.add_argument("--at", metavar="REV", help="the pin of this git revision")
    parser.add_argument("--json", action="store_true", help="print the result as JSON, with every file and package")


def run(args: Namespace) -> int:
    project = Project(args.file)
    record = _Record(project, recipe_at(project, args.name, args.at).name, args.at)
    if args.json:
        terminal.show_json(_json(record))
    else:
        _show_record(record)
    return ServiceError.exit_code if record.signature.state == _UNKNOWN else 0


def _commit_that_pinned(project: Project, name: str, pin: Reference, revision: str | None) -> tuple[Commit | None, str]:
    """Return the commit on this branch that set the pin, and the digest that it replaced, if any."""
    git = project.git
    changes = project.history.of(name) if git.has_commits() else []
    for index in reversed(range(len(changes))):
        commit, value = changes[index]
        if value == pin and git.is_ancestor(commit.id, git.find(revision or "HEAD") or ""):
            # The digest only chooses among summaries, so a registry that has shut down since is no reason to stop.
            with contextlib.suppress(ServiceError):
                if index and (earlier := changes[index - 1].pin):
                    return commit, earlier.digest or project.images.digest(earlier) or ""
            return commit, ""
    return None, ""


def _signature(project: Project, image: Reference) -> _Signature:
    signatures = Signatures(project.root, project.settings, project.registry)
    try:
        if not signatures.has_signature(image):
            return _Signature(_UNSIGNED)
        if not project.settings.signing.trusted:
            return _Signature(_UNVERIFIED)
        signatures.require_verifier()
        signer = signatures.trusted_signer(image)
    except PinbotError as error:  # the rest is still worth showing
        return _Signature(_UNKNOWN, error=error.message)
    return _Signature(_VERIFIED, str(signer)) if signer else _Signature(_UNTRUSTED)


def _builder_of(image: PlatformImage) -> Provenance:
    """Return who built an image, where and when. One that has no such label has at most a time."""
    try:
        builder = Provenance.from_json(json.loads(image.labels.get(formats.PROVENANCE_LABEL, "{}")))
    except (ValueError, RecursionError):
        builder = Provenance()
    return builder.at(image.created) if image.created else builder


def _json(record: _Record) -> dict[str, object]:
    image, summary, commit = record.image, record.summary, record.pinned_by
    inputs = image.label(formats.INPUTS_LABEL)
    platforms = {
        platform: {
            "digest": own.digest,
            "size": own.size,
            "built": _builder_of(own).to_json(),
            "packages": (packages := record.packages(platform)) and by_source(packages),
            "environments": packages and {origin: listed for origin, listed in packages.items() if " /" in origin},
        }
        for platform, own in sorted(image.platforms.items())
    }
    return {
        "name": record.name,
        "reference": str(record.pin),
        "digest": image.digest,
        "pinned": commit and {"commit": commit.id, "when": timestamp(commit.time), "subject": commit.subject},
        "commit": record.label_values(formats.REVISION_LABEL) or None,
        "source": record.label_values(formats.SOURCE_LABEL) or None,
        "fingerprint": image.fingerprint or None,
        "inputs": {"settings": stored_settings(inputs), "files": stored_files(inputs)},
        "bases": record.base_digests,
        "platforms": platforms,
        "promoted": summary and Provenance.from_json(summary.provenance).to_json(),
        "reasons": summary.reasons if summary else [],
        "checks": [evidence.to_brief_json() for evidence in record.evidence],
        "signature": formats.to_json(record.signature, ("state", "signer", "error")),
    }


def _show_record(record: _Record) -> None:
    image, summary, commit = record.image, record.summary, record.pinned_by
    builders = [_builder_of(own) for _, own in sorted(image.platforms.items())]
    ran = [Provenance.from_json(each.provenance) for each in record.evidence if each.result != formats.NOT_RUN]
    commits, sources = record.label_values(formats.REVISION_LABEL), record.label_values(formats.SOURCE_LABEL)
    rows = {
        "Image": [str(record.pin._replace(digest=image.digest))],
        "Pinned": [
            f"{timestamp(commit.time)} in {commit.id[:9]}: {commit.subject}" if commit else "not on this branch"
        ],
        "Commit": [" of ".join(filter(None, (commits, sources)))] if commits else [],
        "Inputs": _input_lines(record),
        "Bases": [f"{name}@{digest}" for name, digest in record.base_digests.items()]
        or (["none"] if image.fingerprint else []),
        "Built": _provenance_lines(builders),
        "Validated": _provenance_lines(ran) if summary else ["there is no evidence of validation"],
        "Promoted": _provenance_lines([Provenance.from_json(summary.provenance)] if summary else []),
        "Why": [one_line("; ".join(summary.reasons))] if summary else [],
        "Signature": [_SIGNATURES[record.signature.state].format(**record.signature._asdict())],
        "Contents": [_contents_line(record, platform) for platform in sorted(image.platforms)],
    }
    for title, lines in rows.items():
        for line in lines or [_NOT_RECORDED]:
            terminal.show(f"{title:<11}{one_line(line, 1000)}")
            title = ""
    checks = [[each.check, each.platform, outcome(each), _command_cell(each)] for each in record.evidence]
    if checks:
        terminal.show("")
        terminal.show_table(("Check", "Platform", "Verdict", "Command"), checks)


def _input_lines(record: _Record) -> list[str]:
    if not record.image.fingerprint:
        return []
    label = record.image.label(formats.INPUTS_LABEL)
    settings = stored_settings(label).items()
    arguments = [
        f"{key.removeprefix(_ARGUMENT_KEY)}={value}" for key, value in settings if key.startswith(_ARGUMENT_KEY)
    ]
    lines = [
        f"fingerprint {record.image.fingerprint}",
        first_few(sorted(stored_files(label)), 4),
        first_few(arguments, 6),
    ]
    return [line for line in lines if line]


def _provenance_lines(records: Iterable[Provenance]) -> list[str]:
    """Return a line for each command on each machine: who ran it, and when it ended."""
    times = grouped((replace(record, when=""), record.when) for record in records)
    lines = []
    for ran, whens in times.items():
        parts = {"{}": max(whens), "by {}": ran.who, "on {}": ran.machine, "with '{}'": ran.command}
        lines.append(" ".join(form.format(part) for form, part in parts.items() if part) or _NOT_RECORDED)
        if ran.run:
            lines.append(f"in {ran.run}")
    # The jobs of one run share its address.
    return list(reversed(dict.fromkeys(reversed(lines))))


def _contents_line(record: _Record, platform: str) -> str:
    """Return a platform's size, toolchain and numbers of packages."""
    packages = record.packages(platform)
    parts = [f"{platform}: {size(record.image.platforms[platform].size)}"]
    if packages is None:
        return f"{parts[0]}; its packages are {_NOT_RECORDED}"
    parts.append(", ".join(f"{name} {version}" for name, version in packages.pop(TOOLCHAIN, {}).items()))
    counts = ", ".join(f"{len(listed):,} {origin.replace(' /', ' in /', 1)}" for origin, listed in packages.items())
    parts.append(f"packages: {counts}" if counts else "no known package manager")
    return "; ".join(part for part in parts if part)


def _command_cell(evidence: Evidence) -> str:
    if evidence.check in (formats.GATES, formats.STAGING_CI):
        return ""
    command = evidence.command
    return (
        one_line(command[-1].replace("\n", "; ") if command[:2] == ["sh", "-c"] else shlex.join(command), 120)
        or _NOT_RECORDED
    )
