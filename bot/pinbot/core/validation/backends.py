"""What a package was built to compute on, going by its name, its local version or its conda build."""

from __future__ import annotations

import re

CUDA = "CUDA"

_MARK_IN_NAME = re.compile(r"-(cu(?:da)?\d\d[\dx]?|gpu|cpu|rocm)(?=-|$)")
_BACKENDS = {  # in this order: "nocuda" holds "cuda"
    "CPU": r"cpu|no_?cuda|no_?gpu|cuda_?none",
    "ROCm": r"rocm",
    "XPU": r"xpu",
    CUDA: r"cuda|gpu|cu\d\d",
}


def backend_of(name: str, version: str) -> str:
    """Such as CUDA for `torch 2.8.0+cu128`, `faiss-gpu` or `2.4.0 cuda120_py312_0`. Empty if nothing says."""
    marks = " ".join([*_MARK_IN_NAME.findall(name), version.lower()])
    return next((backend for backend, sign in _BACKENDS.items() if re.search(sign, marks)), "")


def family_of(name: str) -> str:
    """The name that a package's builds share, such as `nixl` for `nixl-cu12` and `nixl-cu13`."""
    return _MARK_IN_NAME.sub("", name)
