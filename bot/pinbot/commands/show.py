"""Show where a pinned image came from: its commit and inputs, who built and validated it, and its signature.

examples:
  pinbot show ci_gpu
  pinbot show ci_gpu --at v1.2.0 --json | jq '.platforms[].packages'
"""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import stored_digests, stored_files, stored_settings
from pinbot.core.provenance import Provenance, timestamp
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.inventory import TOOLCHAIN, Inventory, by_source, packages_of
from pinbot.errors import ServiceError
from pinbot.features.query import show as task
from pinbot.features.query.show import AuditRecord
from pinbot.pipeline.lookup import recipe_at
from pinbot.project.project import Project
from pinbot.report import terminal
from pinbot.report.evidence import outcome
from pinbot.util.grouping import grouped
from pinbot.util.text import first_few, one_line, size

_NOT_RECORDED = "not recorded"
_SIGNATURES = {
    task.VERIFIED: "verified, by {signer}",
    task.UNTRUSTED: "signed, but by none of those under 'verify'",
    task.UNVERIFIED: "signed, and not verified: 'verify' is not set",
    task.UNSIGNED: "none",
    task.UNKNOWN: "unknown: {error}",
}
_BASE_KEY, _PARENT_KEY = formats.BASE_KEY.format(image=""), formats.PARENT_KEY.format(name="")
_ARGUMENT_KEY = formats.ARGUMENT_KEY.format(name="")


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="an image")
    parser.add_argument("--at", metavar="REV", help="the pin of this git revision")
    parser.add_argument("--json", action="store_true", help="print the result as JSON, with every file and package")


def run(args: Namespace) -> int:
    project = Project(args.file)
    record = task.record_of(project, recipe_at(project, args.name, args.at).name, args.at)
    if args.json:
        terminal.show_json(_json(record))
    else:
        _show_record(record)
    return ServiceError.exit_code if record.signature.state == task.UNKNOWN else 0


def _json(record: AuditRecord) -> dict[str, object]:
    image, summary, commit = record.image, record.summary, record.pinned_by
    inputs = image.label(formats.INPUTS_LABEL)
    platforms = {
        platform: {
            "digest": own.digest,
            "size": own.size,
            "built": task.builder_of(own).to_json(),
            "packages": (packages := _packages(record, platform)) and by_source(packages),
            "environments": packages and {origin: listed for origin, listed in packages.items() if " /" in origin},
        }
        for platform, own in sorted(image.platforms.items())
    }
    return {
        "name": record.name,
        "reference": str(record.pin),
        "digest": image.digest,
        "pinned": commit and {"commit": commit.id, "when": timestamp(commit.time), "subject": commit.subject},
        "commit": _label_values(record, formats.REVISION_LABEL) or None,
        "source": _label_values(record, formats.SOURCE_LABEL) or None,
        "fingerprint": image.fingerprint or None,
        "inputs": {"settings": stored_settings(inputs), "files": stored_files(inputs)},
        "bases": _base_digests(record),
        "platforms": platforms,
        "promoted": summary and Provenance.from_json(summary.provenance).to_json(),
        "reasons": summary.reasons if summary else [],
        "checks": [evidence.to_brief_json() for evidence in _evidence(record)],
        "signature": formats.to_json(record.signature, ("state", "signer", "error")),
    }


def _show_record(record: AuditRecord) -> None:
    image, summary, commit = record.image, record.summary, record.pinned_by
    builders = [task.builder_of(own) for _, own in sorted(image.platforms.items())]
    ran = [Provenance.from_json(each.provenance) for each in _evidence(record) if each.result != formats.NOT_RUN]
    commits, sources = _label_values(record, formats.REVISION_LABEL), _label_values(record, formats.SOURCE_LABEL)
    rows = {
        "Image": [str(record.pin._replace(digest=image.digest))],
        "Pinned": [
            f"{timestamp(commit.time)} in {commit.id[:9]}: {commit.subject}" if commit else "not on this branch"
        ],
        "Commit": [" of ".join(filter(None, (commits, sources)))] if commits else [],
        "Inputs": _input_lines(record),
        "Bases": [f"{name}@{digest}" for name, digest in _base_digests(record).items()]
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
    checks = [[each.check, each.platform, outcome(each), _command_cell(each)] for each in _evidence(record)]
    if checks:
        terminal.show("")
        terminal.show_table(("Check", "Platform", "Verdict", "Command"), checks)


def _label_values(record: AuditRecord, name: str) -> str:
    """Return a label's values on all platforms. One that staging had already may be from an earlier commit."""
    return ", ".join(sorted({own.labels[name] for own in record.image.platforms.values() if own.labels.get(name)}))


def _evidence(record: AuditRecord) -> list[Evidence]:
    return record.summary.evidence if record.summary else []


def _base_digests(record: AuditRecord) -> dict[str, str]:
    """Return the digest of each base image and parent that the image was built on."""
    digests = stored_digests(record.image) or {}
    return {key.removeprefix(_BASE_KEY).removeprefix(_PARENT_KEY): digest for key, digest in digests.items()}


def _input_lines(record: AuditRecord) -> list[str]:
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


def _packages(record: AuditRecord, platform: str) -> Inventory | None:
    gates = record.summary.gates.get(platform) if record.summary else None
    return packages_of(gates.inventory) if gates else None


def _contents_line(record: AuditRecord, platform: str) -> str:
    """Return a platform's size, toolchain and numbers of packages."""
    packages = _packages(record, platform)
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
