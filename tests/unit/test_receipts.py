"""Which receipt counts, once the folders of several jobs are merged."""

import itertools
import re
import shutil
from types import SimpleNamespace

import pytest

from pinbot.core.oci.reference import Reference
from pinbot.errors import UsageError
from pinbot.store import receipts

TAG = Reference("127.0.0.1:1/staging/ci", "evidence-1")


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Opens a job's folder, after copying in those of other jobs. Each clock is behind the one before."""
    monkeypatch.setattr(receipts, "time", SimpleNamespace(time=itertools.count(1000, -1).__next__))

    def job(name, after=""):
        for other in after:
            shutil.copytree(tmp_path / other, tmp_path / name, dirs_exist_ok=True)
        monkeypatch.setenv("PINBOT_RECEIPTS", str(tmp_path / name))
        return receipts.Receipts(None, "")

    return job


@pytest.mark.parametrize(
    ("jobs", "counts"),
    [
        ([("a", "", "pass"), ("b", "", "fail")], "b"),
        ([("a", "", "fail"), ("b", "", "pass")], "a"),
        ([("a", "", "pass"), ("b", "a", "fail")], "b"),
        ([("a", "", "fail"), ("b", "a", "pass")], "b"),
        ([("a", "", "fail"), ("b", "a", "pass"), ("c", "", "fail")], "c"),
        ([("a", "", "fail"), ("b", "", "fail"), ("c", "ab", "pass")], "c"),
    ],
)
def test_a_failure_gives_way_only_to_a_job_that_has_seen_it(job, jobs, counts):
    for name, after, result in jobs:
        job(name, after).add(TAG, f"sha256:{name * 64}", {"result": "failed"} if result == "fail" else None)

    merged = job("merged", [name for name, _, _ in jobs])

    assert merged.latest(TAG).digest == f"sha256:{counts * 64}"
    assert merged.latest(TAG._replace(tag="evidence-2")) is None
    assert all(re.fullmatch(r"[0-9a-f-]+\.json", file.name) for file in merged.folder.iterdir())


@pytest.mark.parametrize(("old", "new"), [('"version": 1', '"version": 2'), ("sha256:", "../"), ("{", "")])
def test_a_receipt_that_cannot_be_read_is_an_error(job, tmp_path, old, new):
    job("a").add(TAG, f"sha256:{'a' * 64}")
    (file,) = (tmp_path / "a").iterdir()
    file.write_text(file.read_text().replace(old, new))

    with pytest.raises(UsageError, match="not a receipt"):
        job("a").latest(TAG)
