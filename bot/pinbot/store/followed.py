"""The summaries of followed images, which cannot stand beside them.

Each is kept in this clone and, under a ref that is no branch, on GitHub. So a later run on another
machine can still describe a move that waits in the pull request, with no registry to write to.
"""

from __future__ import annotations

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.core.oci.manifest import hex_of
from pinbot.core.validation.evidence import Summary
from pinbot.project.project import Project
from pinbot.store.document_folder import DocumentFolder, decode, encode


class FollowedSummaries:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._shelf = DocumentFolder(project.logs.with_name("summaries"))

    def read(self, name: str, digest: str) -> Summary | None:
        """GitHub's comes first, since another machine may have validated the image again."""
        key = self._key(name, digest)
        return decode(self._on_remote(key), Summary) or self._shelf.read(key, Summary)

    def write(self, summary: Summary, *, push: bool) -> None:
        """A rerun pushes nothing."""
        project, key, data = self._project, self._key(summary.name, summary.digest), encode(summary)
        self._shelf.write(key, summary)
        if not push or not project.address or self._on_remote(key) == data:
            return
        blob = project.git.text("hash-object", "-w", "--stdin", stdin=data)
        tree = project.git.text("mktree", stdin=f"100644 blob {blob}\t{formats.SUMMARY_FILE}\n".encode())
        commit = project.git.commit(tree, [], f"Summary of {summary.name} at {summary.digest}\n", project.author)
        project.remote.put_ref(formats.SUMMARY_REF.format(key=key), commit)

    def _key(self, name: str, digest: str) -> str:
        """Each base and INI has checks of its own."""
        return formats.SUMMARY_KEY.format(digest=hex_of(digest), hash=hash_of([*self._project.scope, name]))

    def _on_remote(self, key: str) -> bytes:
        project = self._project
        commit = project.remote.fetch_ref(formats.SUMMARY_REF.format(key=key)) if project.address else ""
        return (project.git.read(commit, formats.SUMMARY_FILE) if commit else None) or b""
