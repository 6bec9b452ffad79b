"""What a file is called from one release of its package to the next."""

import re

_OF_A_RELEASE = re.compile(r"\.(cpython|pypy|abi3)[^./]*|[-.][0-9a-f]{8,16}(?=[-.])|[-_.]?[0-9]+")


def without_versions(path: str) -> str:
    """Return a path less Python's tag, the hash that auditwheel adds, and any version."""
    return _OF_A_RELEASE.sub("", path)
