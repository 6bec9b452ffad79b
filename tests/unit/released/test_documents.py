"""Each document that a release left in a registry opens with all its fields."""

import json

import pytest
from released import recordings

from pinbot.core.validation.evidence import Evidence, PinnedRun, Summary
from pinbot.features.alerts.alert import StageFailure

KINDS = {"evidence": Evidence, "summary": Summary, "baseline": PinnedRun, "failure": StageFailure}


def documents(recording, prefix):
    tags, content = recording["registry"]["tags"], recording["registry"]["content"]
    digests = [digest for found in tags.values() for tag, digest in found.items() if tag.startswith(f"{prefix}-")]
    return [json.loads(content[json.loads(content[digest])["layers"][0]["digest"]]) for digest in digests]


@pytest.mark.parametrize(
    ("name", "release", "prefixes"),
    [("holdings", "29c9a11", ["evidence", "summary"]), ("unattended", "cb36e8c", KINDS)],
)
def test_a_document_opens_whole(name, release, prefixes):
    recording = recordings.load(name, release)
    for prefix in prefixes:
        stored = documents(recording, prefix)
        opened = [json.loads(json.dumps(KINDS[prefix].from_json(document).to_json())) for document in stored]
        assert stored and not recordings.lost(stored, opened)


def test_a_baseline_gives_the_pinned_images_results():
    runs = map(PinnedRun.from_json, documents(recordings.load("unattended", "cb36e8c"), "baseline"))

    outcomes = {test.name: outcome for run in runs for test, outcome in run.results.tests.items()}

    assert outcomes == {"good": "passed", "bad": "failed"}
