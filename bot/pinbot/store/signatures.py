"""The signatures and signed verdicts that stand beside an image in production."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from pinbot.core.config.settings import ACTIONS_ISSUER, Identity, Key, Settings, Signer
from pinbot.core.formats import FAILED, PASSED, SIGNATURE_TYPE, TEST_RESULT_TYPE
from pinbot.core.oci.manifest import Json
from pinbot.core.oci.reference import Reference
from pinbot.core.validation.evidence import Evidence
from pinbot.core.validation.verdict import TOLERATED
from pinbot.errors import Place, ServiceError, UsageError
from pinbot.services import cosign
from pinbot.services.cosign import attached
from pinbot.services.registry.client import Registry
from pinbot.util.parallel import once_property

_VERDICT_FIELDS = ("result", "passedTests", "warnedTests", "failedTests")  # whatever the run and the commit


class Signatures:
    """Signs and verifies images, which are given with their digests."""

    def __init__(self, root: Path, settings: Settings, registry: Registry) -> None:
        self._root = root
        self._registry = registry
        self._settings = settings.signing
        self._cosign = cosign.Cosign(root, registry.config_folder, settings.insecure)

    def require_signer(self) -> None:
        """Raise an error for anything that would keep this machine from signing."""
        _ = self._own_signer

    def require_verifier(self) -> None:
        """Raise an error if a key under `verify`, or cosign itself, is missing."""
        for signer in self._settings.trusted:
            if isinstance(signer, Key):
                self._require_key_exists(signer, self._settings.verify_place)
        _ = self._cosign.knows_bundles

    def sign(self, image: Reference, verdicts: Json) -> bool:
        """Add what is missing of the signature and the signed test result. Return whether anything was."""
        key, own = self._settings.key, self._own_signer
        lacks_signature = not self._is_signed(image, own)
        if lacks_signature:
            self._cosign.sign(image, key)
        attested = (
            found
            for in_bundle in self._formats(image, TEST_RESULT_TYPE)
            for found in self._cosign.predicates(image, own, TEST_RESULT_TYPE, in_bundle=in_bundle)
        )
        lacks_verdicts = not any(all(found.get(key) == verdicts[key] for key in _VERDICT_FIELDS) for found in attested)
        if lacks_verdicts:
            self._cosign.attest(image, key, TEST_RESULT_TYPE, verdicts)
        return lacks_signature or lacks_verdicts

    def has_signature(self, image: Reference) -> bool:
        """Return whether anyone has signed the image. It needs no cosign."""
        return any(attached(self._registry, image, SIGNATURE_TYPE))

    def has_test_result(self, image: Reference) -> bool:
        """Return whether anyone has attached a test result to the image. It needs no cosign."""
        return any(attached(self._registry, image, TEST_RESULT_TYPE))

    def trusted_signer(self, image: Reference) -> Signer | None:
        """Return the first signer under `verify` that has signed the image."""
        signer = next((known for known in self._settings.trusted if self._is_signed(image, known)), None)
        if signer or self._cosign.knows_bundles:
            return signer
        if attached(self._registry, image, SIGNATURE_TYPE).in_bundle:
            raise ServiceError("cosign 3 has signed it, and this cosign is too old to read that", "install cosign 3")
        return None

    def _is_signed(self, image: Reference, signer: Signer) -> bool:
        formats = self._formats(image, SIGNATURE_TYPE)
        return any(self._cosign.is_signed(image, signer, in_bundle=in_bundle) for in_bundle in formats)

    def _formats(self, image: Reference, kind: str) -> Iterator[bool]:
        """Yield, for each signature format that is there and that this cosign reads, whether it is the bundle."""
        found = attached(self._registry, image, kind)
        if found.in_bundle and self._cosign.knows_bundles:
            yield True
        if found.under_tag:
            yield False

    @once_property
    def _own_signer(self) -> Signer:
        """This project's public key or identity, which tells its signatures from those that came with an image."""
        _ = self._cosign.knows_bundles
        key = self._settings.key
        if not key:
            return self._own_identity()
        self._require_key_exists(key, self._settings.sign_place)
        try:
            return self._cosign.public_half(key)
        except cosign.CosignError as error:
            help = f"name a private key that cosign made or imported, and put its password in ${cosign.PASSWORD}"
            kind = UsageError if key.is_file or key.variable else ServiceError
            raise kind(f"cannot sign with {key}: {error.message}", help, self._settings.sign_place) from None

    def _own_identity(self) -> Identity:
        if not any(map(os.environ.get, cosign.IDENTITY_VARIABLES)):
            raise UsageError(
                "keyless signing needs an identity, and this run has none",
                "on GitHub Actions, give the job 'id-token: write'; elsewhere, put an OIDC token in $SIGSTORE_ID_TOKEN",
                self._settings.sign_place,
            )
        repository = os.environ.get("GITHUB_REPOSITORY")
        if repository and not os.environ.get("SIGSTORE_ID_TOKEN"):
            return Identity(f"https://github.com/{repository}/*", f"{ACTIONS_ISSUER}*")
        return next((known for known in self._settings.trusted if isinstance(known, Identity)), Identity("*", "*"))

    def _require_key_exists(self, key: Key, place: Place) -> None:
        if key.is_file and not (self._root / os.path.expanduser(key.address)).is_file():
            help = "its path starts at the repository's root; 'cosign generate-key-pair' makes a pair"
            raise UsageError(f"there is no key file '{key}'", help, place)
        if key.variable and not os.environ.get(key.variable):
            raise UsageError(f"${key.variable} is empty, and should hold a key", "set it, as from a secret", place)


def predicate_of(evidence: Iterable[Evidence], ini: str, commit: str, run: str) -> Json:
    """Return the predicate, in which a test is the gates or a check on one platform. `run` is the CI run's URL."""
    tests: dict[str, list[str]] = {"PASSED": [], "WARNED": [], "FAILED": []}
    for found in evidence:
        tests[_attested_result(found)].append(f"{found.check} ({found.platform})" if found.platform else found.check)
    predicate: Json = {
        "result": next((result for result in ("FAILED", "WARNED") if tests[result]), "PASSED"),
        "configuration": [{"name": ini, "digest": {"gitCommit": commit}}],
        "passedTests": tests["PASSED"],
        "warnedTests": tests["WARNED"],
        "failedTests": tests["FAILED"],
    }
    return predicate | {"url": run} if run else predicate


def _attested_result(evidence: Evidence) -> str:
    if evidence.result == FAILED:
        return "FAILED"
    is_excused = evidence.waived or evidence.warnings or any(evidence.counts.get(kind) for kind in TOLERATED)
    return "PASSED" if evidence.result == PASSED and not is_excused else "WARNED"
