"""Gathers the findings of `pinbot check`, and makes those on stale inputs, aliases and signatures."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import compress

from pinbot.errors import PinbotError, Refusal, ServiceError
from pinbot.features.check.copies import copy_findings
from pinbot.features.check.finding import ERROR, UNKNOWN, WARNING, Finding
from pinbot.features.check.pins import PinAuditor
from pinbot.pipeline.plan.changed import Changes
from pinbot.pipeline.plan.gather import Gatherer
from pinbot.project.aliases import Target, merged_targets, targets_in
from pinbot.project.history import History
from pinbot.project.project import Project
from pinbot.project.workflow_files import WorkflowFolder
from pinbot.project.workflow_needs import UPDATE_HELP, workflows_behind
from pinbot.store.signatures import Signatures
from pinbot.tree.snapshot import Snapshot
from pinbot.util.parallel import parallel_map
from pinbot.util.text import first_few

_COSIGNS_AT_ONCE = 4


def audit(project: Project, against: str | None, *, offline: bool) -> list[Finding]:
    """Return all that is wrong with the pins and their copies, by file and line. `against` is an earlier revision."""
    config = project.config
    history = project.local_history if offline else project.history
    findings = PinAuditor(project, history, against, offline=offline).findings()
    if config.copy_patterns:
        findings += copy_findings(project.pin_files(offline=offline), config, project.location)
    for name in sorted(history.retired_pins(config)):
        help = f"delete this line and the pin's copies; or, to keep it as it is, add an empty [image {name}]"
        findings.append(Finding(WARNING, name, config.place(name), f"{name}: its recipe is gone", help))
    for name, reasons in _pins_behind(project, history, offline=offline).items():
        message = f"{name} is behind its inputs: {'; '.join(reasons)}"
        help = (
            f"CI in the pin does not test this change: see 'pinbot try {name}', "
            f"and use 'pinbot get {name} --candidate' in CI until a bump moves the pin; "
            "after a rollback or a decline, that takes another change or --retry"
        )
        findings.append(Finding(WARNING, name, config.place(name), message, help))
    behind = workflows_behind(WorkflowFolder(project.location), config)
    findings += [Finding(WARNING, "", place, message, UPDATE_HELP) for place, message in behind]
    if not offline:
        findings += _alias_findings(project) if config.aliases else []
        findings += _signature_findings(project)
    return sorted(findings, key=lambda finding: (finding.place.file, finding.place.line))


def _alias_findings(project: Project) -> Iterator[Finding]:
    """Yield a warning for each image whose aliases lag behind its pin."""
    config = project.config
    tags = defaultdict(list)
    try:
        for target in _lagging_aliases(project):
            tags[target.name].append(target.alias.tag)
    except PinbotError as error:
        level = UNKNOWN if isinstance(error, ServiceError) else WARNING
        place = config.recipes[next(iter(config.aliases.values()))].at("aliases")
        yield Finding(level, "", place, f"the aliases could not be compared with their pins: {error}", error.help)
    help = "run 'pinbot alias' on the base branch; 'pinbot init --workflow' writes a workflow that does so on merges"
    for name, behind in tags.items():
        lag = f"the alias {behind[0]} lags" if len(behind) == 1 else f"the aliases {first_few(behind)} lag"
        yield Finding(WARNING, name, config.recipes[name].at("aliases"), f"{name}: {lag} behind its pin", help)


def _lagging_aliases(project: Project) -> list[Target]:
    """Return the aliases that are not at their pins' images, except where the base branch has yet to get that pin."""

    def lags(target: Target) -> bool:
        try:
            image = project.images.get(target.pin) if target.pin else None
        except Refusal:  # a pin that is broken, or gone, is a finding of its own
            return False
        return bool(image and project.registry.digest(target.alias) != image.digest)

    targets = targets_in(project.config, base="").values()
    lagging = list(compress(targets, parallel_map(lags, targets)))
    if not lagging or not project.git.has_commits():
        return lagging
    tips = project.clone.bases.read_tips()
    wanted = set(merged_targets(project.clone, project.clone.base, tips).values())
    return [target for target in lagging if target._replace(base=project.clone.base) in wanted]


def _signature_findings(project: Project) -> list[Finding]:
    """Return an error for each pin that no signer under `verify` has signed."""
    config, signing = project.config, project.settings.signing
    names = [name for name in config.pinned if config.recipes[name].verify]
    if not signing.trusted or not names:
        return []
    signatures = Signatures(project.root, project.settings, project.registry)
    try:
        signatures.require_verifier()
    except ServiceError as error:
        return [Finding(UNKNOWN, "", signing.verify_place, error.message, error.help)]
    verify = partial(_signature_finding, project, signatures)
    return list(filter(None, parallel_map(verify, names, _COSIGNS_AT_ONCE)))


def _signature_finding(project: Project, signatures: Signatures, name: str) -> Finding | None:
    config = project.config
    pin, place = config.pinned[name], config.place(name)
    try:
        image = project.images.get(pin)
    except (Refusal, ServiceError):
        image = None
    if not image:  # that is a finding already
        return None
    signed = pin.at(image.digest)
    try:
        if signatures.trusted_signer(signed):
            return None
        is_anothers = signatures.has_signature(signed)
    except ServiceError as error:
        return Finding(UNKNOWN, name, place, f"{name}: cannot verify its signature: {error.message}", error.help)

    trusted = first_few([str(signer) for signer in config.settings.signing.trusted])
    message = f"{name}: it is signed, but not by {trusted}" if is_anothers else f"{name}: it is not signed"
    help = f"sign it with 'cosign sign {signed}', add its signer to 'verify', or with 'sign' set, 'pinbot bump --force'"
    if config.recipes[name].follow:
        help = f"add its publisher's key or identity to 'verify', or write 'verify: no' under [image {name}]"
    return Finding(ERROR, name, place, message, help)


def _pins_behind(project: Project, history: History, *, offline: bool) -> dict[str, list[str]]:
    """Return the changed inputs of each pin, uncommitted files included. Skip one on hold, or whose look-up fails."""
    config, git = project.config, project.git
    names = [name for name in config.pinned if config.recipes[name].dockerfile and not config.recipes[name].hold]
    if not names or not git.has_commits() or (offline and git.is_shallow()):
        return {}
    snapshot = Snapshot(project.ini, git.head.tree, git.uncommitted())
    changes = Changes(Gatherer(project.clone, project.images, config), snapshot, history)

    def reasons(name: str) -> list[str]:
        try:
            return changes.reasons(name, offline=offline)
        except PinbotError:  # a look-up that failed, or a missing Dockerfile, is a finding of its own
            return []

    return {name: found for name, found in zip(names, parallel_map(reasons, names), strict=True) if found}
