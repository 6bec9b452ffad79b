"""Every name that pinbot stores, or prints for other programs to read. docs/formats.md describes them.

Users hold these in registries, commits, pull requests and scripts. So a name here may be added, but
never changed or removed, and none is derived from a name in the code.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

# Labels of an image.
FINGERPRINT_LABEL = "dev.pinbot.fingerprint"
INPUTS_LABEL = "dev.pinbot.inputs"
STAMP_LABEL = "dev.pinbot.stamp"
REFRESHED_LABEL = "dev.pinbot.refreshed"
PROVENANCE_LABEL = "dev.pinbot.provenance"
CREATED_LABEL = "org.opencontainers.image.created"
REVISION_LABEL = "org.opencontainers.image.revision"
SOURCE_LABEL = "org.opencontainers.image.source"
TITLE_LABEL = "org.opencontainers.image.title"
VERSION_LABEL = "org.opencontainers.image.version"

# In the config of an image that reuses the pinned layers. Unlike a label, no child inherits it.
REUSE_FIELD = "dev.pinbot.reuse"

# On a document that is stored in the media types of an image: its own.
TYPE_ANNOTATION = "dev.pinbot.type"

# The keys of a fingerprint's settings. Changing one would rebuild every image that has it.
FINGERPRINT_VERSION = 1
PLATFORMS_KEY = "platforms"
CONTEXT_KEY = "context"
TARGET_KEY = "target"
BUILD_FLAGS_KEY = "build_flags"
SECRETS_KEY = "secrets"
GIT_KEY = "git"
ARGUMENT_KEY = "argument {name}"
PLATFORM_ARGUMENT_KEY = "argument {name} for {platform}"
BASE_KEY = "base image {image}"
PARENT_KEY = "parent {name}"
NAMED_CONTEXT_KEY = "context {name}"
TRIGGERS_KEY = "ONBUILD of {image}"
BASE_ENV_KEY = "ENV of its bases"


class TagShape:
    """A kind of tag, whose one template both writes and parses it.

    `{name:.12}` stands for 12 hex digits, to which a longer hash is cut, and `{name}` for any text. A field
    that is neither has its regex in `patterns`.
    """

    def __init__(self, template: str, **patterns: str) -> None:
        self.template = template
        self.prefix = template.partition("{")[0]

        def group(field: re.Match[str]) -> str:
            name, digits = field.groups()
            default = f"[0-9a-f]{{{digits}}}" if digits else ".+"
            return f"(?P<{name}>{patterns.get(name, default)})"

        self._regex = re.sub(r"\\{(\w+)(?::\\.(\d+))?\\}", group, re.escape(template))

    def format(self, **fields: str) -> str:
        return self.template.format(**fields)

    def parse(self, tag: str) -> dict[str, str] | None:
        """Return the fields of a tag, or None if it has another shape."""
        match = re.fullmatch(self._regex, tag)
        return match.groupdict() if match else None


# Tags, beside those of a recipe's own template.
BUILD_TAG = TagShape("fp-{fingerprint:.64}-{platform}")
INPUTS_TAG = TagShape("inputs-{hash:.64}-{platform}")  # of an image's own inputs, or of a fingerprint and a plan
CACHE_TAG = TagShape("cache-{name_hash:.12}-{platform}")
JOINED_TAG = TagShape("joined-{digest:.64}")  # on an index in staging that may not have its own tag yet
STAGE_TAG = TagShape("{tag}-stage-{stage_hash:.8}")  # of a builder stage, after a build's or a cache's tag
EVIDENCE_TAG = TagShape("evidence-{digest:.40}-{key:.40}")
BASELINE_TAG = TagShape("baseline-{digest:.40}-{key:.40}")
FAILURE_TAG = TagShape("failure-{hash:.12}-{platform}")
SUMMARY_TAG = TagShape("summary-{digest:.64}")
LATER_SUMMARY_TAG = TagShape("summary-{digest:.64}-{pinned:.40}", pinned="[0-9a-f]{40}|none")
REFRESH_TAG = TagShape("summary-{digest:.64}-refresh-{key:.32}")
PRUNING_TAG = TagShape("prune-{digest:.64}")  # on a part of an image that is being deleted
REFERRERS_TAG = TagShape("sha256-{digest:.64}")  # OCI's, for a registry without the referrers API
COSIGN_TAG = TagShape("sha256-{digest:.64}.{kind}", kind="sig|att|sbom")
TAG_SHAPES = [value for value in globals().values() if isinstance(value, TagShape)]
# No alias may start with one of these.
OWN_TAG_PREFIXES = tuple(dict.fromkeys(shape.prefix for shape in TAG_SHAPES if shape.prefix))
LOCAL_REPOSITORY = "localhost/pinbot/{name}-{hash:.8}"  # in the engine, for the builds of `try`

# Files in the folder of receipts. Their names are legal in an artifact of Actions.
RECEIPT_FILE = TagShape("{tag_hash:.32}-{hash:.32}.json")
STARTED_FILE = "{hash:.32}.started"  # holds a build's stamp, from its start to its receipt

# Branches, commit trailers, and the comments that are hidden in a pull request.
BUMP_BRANCH = "pinbot/bump"
UPGRADE_BRANCH = "pinbot/upgrade"
ROLLBACK_BRANCH = "pinbot/rollback-{name}"
JOINT_ROLLBACK_BRANCH = "pinbot/rollback-{name}-and-{hash:.6}"
SCOPED_BRANCH = "{branch}-{words:.60}-{hash:.6}"
KEPT_BRANCH = "{branch}-kept-{commit:.9}"
MOVE_TRAILER = "Pinbot-Move"
CHANGE_TRAILER = "Pinbot-Change"
TREE_TRAILER = "Pinbot-Tree"
ROLLBACK_TRAILER = "Pinbot-Rollback"
UPGRADE_TRAILER = "Pinbot-Upgrade"
CONSTRAINT_TRAILER = "Pinbot-Constraint"
UPGRADE_ID = "{user}:{subject}={new}"  # in a marker's keys, and for --skip
BASE_TRAILER = "Pinbot-Base"
HERE_TRAILER = "Pinbot-Here"
TRIAL_TRAILER = "Pinbot-Trial"
AWAITS_TRAILER = "Pinbot-Awaits"
CHECKOUT_TRAILER = "Pinbot-Checkout"
MARKER = "<!-- pinbot {json} -->"
MARKER_VERSION = 1
MARKER_FIELDS = ("keys", "state", "unfinished", "ini", "title", "lines", "automerge", "armed", "changes")
CLOSED_MARKER = "<!-- pinbot closed {commit} -->"
STOPPED_MARKER = "<!-- pinbot stopped {commit} -->"
HERE_MARKER = "<!-- pinbot here {ini} -->"
ALERT_LABEL = "pinbot-alert"
ALERT_MARKER = "<!-- pinbot alert {scope} {packed} -->"
ALERT_VERSION = 1
SUMMARY_REF = "refs/pinbot/summaries/{key}"  # of a followed image: a commit of one file
SIGNING_REF = "refs/pinbot/signing/{key:.12}"  # holds a commit while GitHub signs it
SUMMARY_KEY = "{digest:.40}-{hash:.12}"
SUMMARY_FILE = "summary.json"
PENDING_REF = "refs/worktree/pinbot/pending"

# Layers' tables, in the user's cache folder.
TABLES_FOLDER = "pinbot/tables"
TABLE_FILE = "v1-{readers:.12}-{digest}"

# Values in evidence. No [check NAME] can have a space in its name, so none is taken for a built-in one.
PASSED, FAILED, NOT_RUN = "passed", "failed", "not run"
LOCAL_SIZE = "local"  # in "sizes", of an image that was never pushed
REUSE_ESTIMATE = "reuse_estimate"  # in "sizes"
GATES, STAGING_CI, SAME_CONTENT = "built-in gates", "staging CI", "same content"

# The kinds of statement that cosign attaches to an image.
SIGNATURE_TYPE = "https://sigstore.dev/cosign/sign/v1"
TEST_RESULT_TYPE = "https://in-toto.io/attestation/test-result/v0.1"


class Format(NamedTuple):
    """A kind of JSON document. A new field needs a default; a new meaning needs a new version."""

    version: int
    fields: tuple[str, ...]
    media_type: str = ""  # for those that a registry stores


EVIDENCE = Format(
    version=1,
    fields=(
        *("check", "platform", "digest", "result", "commit", "where", "problems", "warnings"),
        *("counts", "tests", "metrics", "links", "sizes", "inventory", "pinned_inventory", "waived", "roster"),
        *("command", "provenance", "differences", "culprits", "failed_gates", "unlisted"),
    ),
    media_type="application/vnd.pinbot.evidence.v1+json",
)
SUMMARY = Format(
    version=1,
    fields=("name", "digest", "commit", "reasons", "pinned_digest", "checks", "provenance", "promoter", "rules"),
    media_type="application/vnd.pinbot.summary.v1+json",
)
REFRESH = Format(
    version=1,
    fields=("digest", "build", "fingerprint", "refreshed"),
    media_type="application/vnd.pinbot.refresh.v1+json",
)
FAILURE = Format(version=1, fields=("stamp", "reason"), media_type="application/vnd.pinbot.failure.v1+json")
BASELINE = Format(
    version=1,
    fields=("digest", "exit_code", "tests", "inventory", "broken"),
    media_type="application/vnd.pinbot.baseline.v1+json",
)
BASELINE_TEST_FIELDS = ("name", "group", "suite", "file", "host", "root", "report")  # in this order
RECEIPT = Format(version=1, fields=("tag", "digest", "time", "replaces", "failure", "flags"))
PLAN = Format(
    version=1,
    fields=(
        "commit",
        "branch_commit",
        "tree",
        "stamp",
        "images",
        "base",
        "branch",
        "here",
        "upgrades",
        "source_commit",
    ),
)

# The objects inside a plan, and in the output of --json.
PLAN_IMAGE_FIELDS = (
    *("name", "action", "reasons", "help", "pin", "pinned_digest", "proposed", "platforms", "source", "tag"),
    *("args", "bases", "parents", "settings", "files_hash", "own_hash", "fingerprint", "to_build", "no_cache"),
    *("not_before", "uncommitted", "commit", "refresh", "refreshed", "forced"),
)
UPGRADE_FIELDS = ("subject", "old", "new", "level", "users", "places", "adds_variant", "images")
PLAN_UPGRADE_FIELDS = (*UPGRADE_FIELDS, "edits", "is_proposed", "broke")
STATUS_FIELDS = (
    *("name", "reference", "state", "digest", "created", "size", "platforms", "stale", "reasons"),
    *("hold", "newer_tag", "errors", "help", "status", "next"),
)
PULL_REQUEST_FIELDS = ("outcome", "branch", "url", "title", "body")
PRUNE_FIELDS = ("name", "store", "repository", "tags", "digests", "created", "state", "bytes", "reason", "where")
DOCTOR_FIELDS = ("subject", "state", "message", "help")
PROVENANCE_FIELDS = ("who", "when", "machine", "run", "command")
PACKAGE_CHANGE_FIELDS = ("source", "name", "old", "new", "environment")


def to_json(value: object, fields: Iterable[str]) -> dict[str, Any]:
    """Return these attributes of an object. Renaming one in the code fails here, and not in a user's script."""
    return {name: getattr(value, name) for name in fields}


def known_fields(document: Mapping[str, Any], fields: Iterable[str]) -> dict[str, Any]:
    """Return a document's fields less those of later releases. Those that it lacks are left to their defaults."""
    return {name: document[name] for name in fields if name in document}


class Document:
    """A dataclass that is stored as versioned JSON."""

    FORMAT: ClassVar[Format]

    def to_json(self) -> dict[str, Any]:
        return to_json(self, self.FORMAT.fields) | {"version": self.FORMAT.version}

    @classmethod
    def from_json(cls, document: Mapping[str, Any]) -> Self:
        """Read a document of this version or an earlier one. Raises ValueError, KeyError or TypeError for others."""
        if document["version"] not in range(1, cls.FORMAT.version + 1):
            raise ValueError("a later release wrote this document")
        return cls(**known_fields(document, cls.FORMAT.fields))

    def encode(self) -> bytes:
        return json.dumps(self.to_json(), sort_keys=True).encode()

    @classmethod
    def decode(cls, data: bytes) -> Self | None:
        """Parse stored bytes. Return None for what is not such a document, which proves nothing."""
        try:
            return cls.from_json(json.loads(data))
        except (ValueError, KeyError, TypeError, RecursionError):
            return None
