"""Joins what other machines have built and validated. It runs nothing, and needs no engine."""

from __future__ import annotations

from pinbot.pipeline.run import Run


def collect(run: Run) -> None:
    """An image passes with all the evidence that promotion needs, but for the staging branch's."""
    run.attempt([item for item in run.unfailed() if item.is_new], run.evidence.require)
    run.attempt(run.remaining_images(), run.candidates.publish)  # a job that builds one platform stores no index
    run.attempt(run.remaining_images(), run.candidates.offer_to_ci)
