"""Signs pinbot's commits where a rule asks for it: with git's own key if it has one, and else through GitHub."""

import contextlib

from pinbot.core import formats
from pinbot.core.inputs.fingerprint import hash_of
from pinbot.errors import ServiceError
from pinbot.project.clone import Clone
from pinbot.report import progress
from pinbot.services.git.repository import Commit, Git, GitError
from pinbot.services.github.rules import SIGNATURES

HOW_TO_SIGN = "use an App's token or the job's own, for which GitHub signs, or give git a key with user.signingkey"


def branch_needing_signatures(clone: Clone, *branches: str) -> str:
    """Return the first of these branches that takes only signed commits, if one does."""
    for branch in filter(None, branches):
        if any(rule.kind == SIGNATURES for rule in clone.rules(branch)):
            return branch
    return ""


def has_key(git: Git) -> bool:
    """Return whether git is set up to sign commits."""
    signs_always = git.run("config", "--type=bool", "commit.gpgsign", ok=(0, 1)).stdout.strip() == b"true"
    return signs_always or bool(git.setting("user.signingkey"))


def can_sign(clone: Clone) -> bool:
    """Return whether git's key or GitHub signs a trial commit. A key that does not work is an error."""
    if has_key(clone.git):
        return bool(_sign_with_key(clone, clone.git.head))
    return bool(clone.pusher and clone.pusher.signs_commits())


def signed(clone: Clone, commit: str, branch: str, base: str = "", *, may_upload: bool = True) -> str:
    """Return the commit, signed if `branch` or `base` requires that. If nothing can sign it, this only warns.

    With no key in git, GitHub signs it, unless `may_upload` is off.
    """
    asking = branch_needing_signatures(clone, branch, base)
    if not asking:
        return commit
    (unsigned,) = clone.git.commits([commit])
    if has_key(clone.git):
        return _sign_with_key(clone, unsigned)
    made = _sign_by_github(clone, unsigned, branch) if may_upload else ""
    if not made:
        help = HOW_TO_SIGN if may_upload else "add --push, or give git a key with user.signingkey"
        progress.warn(f"{asking} takes only signed commits, and this one is not signed; {help}")
    return made or commit


def _sign_with_key(clone: Clone, commit: Commit) -> str:
    try:
        return clone.git.commit(commit.tree, commit.parents, commit.message, clone.author, sign=True)
    except GitError as error:
        help = "check user.signingkey and gpg.format, and that the key is unlocked"
        raise ServiceError(f"cannot sign a commit: {error.message}", help) from None


def _sign_by_github(clone: Clone, commit: Commit, branch: str) -> str:
    """Return a copy of a commit that GitHub has signed, or "" if it does not sign for this token.

    The files go up under a ref that is no branch, which no rule covers. The signed commit is fetched,
    so that git can push it with a lease. The API's own way to move a branch has none.
    """
    assert clone.pusher  # its rules asked for this
    ref = formats.SIGNING_REF.format(key=hash_of(branch))
    clone.remote.put_ref(ref, commit.id)
    try:
        made = clone.pusher.signed_commit(commit.tree, commit.parents, commit.message)
    finally:
        with contextlib.suppress(ServiceError):  # the next run would write over it
            clone.remote.put_ref(ref, "")
    if not made:
        return ""
    clone.remote.fetch(made)
    (fetched,) = clone.git.commits([made])
    if (fetched.tree, fetched.parents) != (commit.tree, commit.parents):
        raise ServiceError(f"GitHub signed {made[:9]}, which is not the commit that it was given", "run again")
    return made
