"""The files whose content the file table keeps: packages' records, the loader's settings, and namespace stubs."""

import re

_RECORDS = re.compile(
    r"""/(
        dpkg/(status | diversions | status\.d/[^/]+ | info/[^/]+\.(list|md5sums))
      | apk/db/installed
      | rpm/(rpmdb\.sqlite | Packages | Packages\.db)
      | [^/]+\.dist-info/(METADATA|RECORD)
      | [^/]+\.egg-info | ([^/]+\.egg-info|EGG-INFO)/(PKG-INFO|installed-files\.txt)
      | pyvenv\.cfg
      | conda-meta/[^/]+\.json
      | etc/(ld\.so\.(conf[^/]*|conf\.d/.+|cache) | ld-musl-[^/]+\.path)
      | cudnn(_version)?(_v\d+)?\.h
    )\Z""",
    re.VERBOSE,
)
_STUB_BYTES = 2000  # an __init__.py with a licence, and a line that lets packages share its folder


def keep(path: str, size: int) -> bool:
    """Return whether the entry for this absolute path holds the file's content."""
    return bool(_RECORDS.search(path)) or (path.endswith("/__init__.py") and 0 < size < _STUB_BYTES)
