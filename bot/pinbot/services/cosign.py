"""The cosign program, in version 2 or 3.

A signature that is made with a key goes to no transparency log, so it needs no service but the registry.
"""

import base64
import json
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pinbot.core.config.settings import Key, Signer
from pinbot.core.formats import SIGNATURE_TYPE
from pinbot.core.oci.manifest import Json
from pinbot.core.oci.reference import Reference, Repository
from pinbot.errors import ServiceError
from pinbot.services.programs import run_program
from pinbot.services.registry.client import Registry
from pinbot.services.registry.credentials import docker_config
from pinbot.services.registry.transport import is_loopback
from pinbot.util import limits
from pinbot.util.parallel import once_property, parallel_map
from pinbot.util.secrets import conceal, without_logins
from pinbot.util.text import one_line

PASSWORD = "COSIGN_PASSWORD"
IDENTITY_VARIABLES = ("ACTIONS_ID_TOKEN_REQUEST_URL", "SIGSTORE_ID_TOKEN")  # keyless signing needs one

_SECRETS = (PASSWORD, "COSIGN_PKCS11_PIN", "SIGSTORE_ID_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN")
# cosign takes any COSIGN_NAME for its flag --name. Only these may reach it: they open a key, or say which Sigstore.
_ALLOWED = re.compile(
    r"(?!COSIGN_)|COSIGN_"
    r"(PASSWORD|PKCS11_\w+|OIDC_\w+|FULCIO_URL|REKOR_URL|(USE_)?SIGNING_CONFIG|TRUSTED_ROOT|DOCKER_MEDIA_TYPES)\Z"
)
_BUNDLE_TYPE = "dev.sigstore.bundle.predicateType"
_PUBLIC_KEY = "PINBOT_PUBLIC_KEY"  # a variable of cosign's alone
_TAGGED_SIGNATURE_TYPE = "cosign container image signature"
_INSTALL_HELP = "install cosign 2 or 3; in a workflow, add a step that uses sigstore/cosign-installer"
_RUN_HELP = f"'sign' and 'verify' need it: {_INSTALL_HELP}. If it hung, run again"
_NONE_MATCHES = re.compile(r"no matching (signatures|attestations): *\S|none of the attestations matched")
# It says the same if it could not fetch one of them, or what it checks them against.
_FETCH_FAILED = re.compile(r"/v2/|\bGet \"|\bGET http|dial tcp|connection reset|\bEOF\b|deadline exceeded")


class CosignError(ServiceError):
    pass


class Cosign:
    def __init__(self, root: Path, config_folder: Callable[[Repository], str], insecure: Collection[str]) -> None:
        self._root = root
        self._config_folder = config_folder
        self._insecure = insecure
        self._public_key = ""
        for name in _SECRETS:
            conceal(os.environ.get(name))

    @once_property
    def knows_bundles(self) -> bool:
        """Whether cosign is 2.6 or newer. Its help is asked, since a distribution's build calls its version "devel"."""
        help = self._run("sign", "--help")
        if "--use-signing-config" in help:
            return True
        if "--tlog-upload" in help:
            return False
        raise ServiceError("this cosign is neither version 2 nor version 3", _INSTALL_HELP)

    def public_half(self, key: Key) -> Key:
        """Return a private key's public half, as a key for the other methods. It needs the password."""
        self._public_key = self._run("public-key", _key_flag(key))
        return Key(f"env://{_PUBLIC_KEY}")

    def sign(self, image: Reference, key: Key | None) -> None:
        self._run("sign", *self._signing_flags(key), image=image)

    def attest(self, image: Reference, key: Key | None, kind: str, predicate: Json) -> None:
        flags = [*self._signing_flags(key), f"--type={kind}", "--predicate=-"]
        self._run("attest", *flags, image=image, stdin=json.dumps(predicate))

    def is_signed(self, image: Reference, signer: Signer, *, in_bundle: bool) -> bool:
        """Whether the signer signed the image, in the bundle format if `in_bundle`. An attestation does not count."""
        with _reading_output():
            found = self._verified("verify", image, signer, in_bundle)
            kinds = [claim["critical"]["type"] for claims in found for claim in claims]
        return SIGNATURE_TYPE in kinds or _TAGGED_SIGNATURE_TYPE in kinds

    def predicates(self, image: Reference, signer: Signer, kind: str, *, in_bundle: bool) -> list[Json]:
        """Return the predicates of the signer's attestations of one type, in the bundle format if `in_bundle`."""
        with _reading_output():
            envelopes = self._verified("verify-attestation", image, signer, in_bundle, f"--type={kind}")
            return [{**json.loads(base64.b64decode(signed["payload"]))["predicate"]} for signed in envelopes]

    def _signing_flags(self, key: Key | None) -> list[str]:
        if not key:
            return ["--yes"]
        flags = ["--yes", _key_flag(key), "--tlog-upload=false"]
        return [*flags, "--use-signing-config=false"] if self.knows_bundles else flags

    def _verified(self, verb: str, image: Reference, signer: Signer, in_bundle: bool, *more: str) -> list[Any]:
        """Run a verifying command, and return its lines of JSON: none if all that is attached is another signer's."""
        flags = [*_signer_flags(signer), *more]
        if self.knows_bundles:  # left to itself, it passes over the tags once there is any bundle
            flags.append(f"--new-bundle-format={str(in_bundle).lower()}")
        try:
            output = self._run(verb, *flags, image=image)
            return [json.loads(line) for line in output.splitlines() if line.strip()]
        except CosignError as error:
            if _NONE_MATCHES.search(error.message) and not _FETCH_FAILED.search(error.message):
                return []
            raise

    def _run(self, verb: str, *flags: str, image: Reference | None = None, stdin: str = "") -> str:
        command = ["cosign", verb, *flags]
        env = {name: os.environ[name] for name in os.environ if _ALLOWED.match(name) or f"--key=env://{name}" in flags}
        env[_PUBLIC_KEY] = self._public_key
        env.setdefault(PASSWORD, "")  # or it would read one from its input
        if env.get("REQUESTS_CA_BUNDLE"):
            env["SSL_CERT_FILE"] = os.path.abspath(env["REQUESTS_CA_BUNDLE"])
        if image:
            host = image.repository.host
            folder = self._config_folder(image.repository)
            env["DOCKER_CONFIG"] = os.path.abspath(folder)
            if folder != docker_config():  # it would hide the second account
                env.pop("DOCKER_AUTH_CONFIG", None)
            if host in self._insecure or is_loopback(host):
                command.append("--allow-http-registry")
            command.append(str(image.at(image.digest)))
        done = run_program(command, limits.COSIGN_SECONDS, _RUN_HELP, cwd=self._root, env=env, input=stdin)
        if done.returncode:
            said = done.stderr.rpartition("error during command execution:")[2] or f"exit code {done.returncode}"
            help = "check the key and the registry's login, and run again"
            raise CosignError(f"cosign {verb} failed: {one_line(without_logins(said), 2000)}", help)
        return done.stdout


@contextmanager
def _reading_output() -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError):
        raise CosignError("cannot read what cosign printed", _INSTALL_HELP) from None


def _key_flag(key: Key) -> str:
    if key.variable:
        conceal(os.environ.get(key.variable))
    return f"--key={os.path.expanduser(key.address)}"


def _signer_flags(signer: Signer) -> list[str]:
    if isinstance(signer, Key):
        return [_key_flag(signer), "--insecure-ignore-tlog"]
    return [
        f"--certificate-identity-regexp={_regexp(signer.subject)}",
        f"--certificate-oidc-issuer-regexp={_regexp(signer.issuer)}",
    ]


def _regexp(glob: str) -> str:
    """Return a glob as an anchored regex, since cosign looks for a match anywhere."""
    return "^" + ".*".join(map(re.escape, glob.split("*"))) + "$"


class Attached(NamedTuple):
    """In which of cosign's two formats an image has a signature or attestation. It may be anyone's."""

    under_tag: bool  # cosign 2
    in_bundle: bool  # cosign 3


def attached(registry: Registry, image: Reference, kind: str) -> Attached:
    """Return whether an image has a signature or attestation of a type. cosign can take a failed look-up for "none"."""
    tag = image.digest.replace(":", "-")
    if kind == SIGNATURE_TYPE:
        under_tag = bool(registry.digest(image.tagged(f"{tag}.sig")))
    else:
        attestations = registry.manifest(image.tagged(f"{tag}.att"))
        layers = attestations.layers if attestations else []
        under_tag = any(_annotation(layer, "predicateType") == kind for layer in layers)

    entries = registry.referrers(image)
    if entries is None:
        listing = registry.manifest(image.tagged(tag))
        entries = listing.children if listing else []
    # A list need not repeat the annotations of what it lists.
    referrers = parallel_map(lambda entry: registry.manifest(image.at(entry["digest"])), entries)
    in_bundle = any(_annotation(referrer.body, _BUNDLE_TYPE) == kind for referrer in referrers if referrer)
    return Attached(under_tag, in_bundle)


def _annotation(holder: Json, name: str) -> object:
    annotations = holder.get("annotations")
    return annotations.get(name) if isinstance(annotations, dict) else None
