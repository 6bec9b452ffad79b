from differential.compare import Batch, push_bases


def test_images_and_fingerprints_agree_with_buildkit(project):
    batch = Batch(project, push_bases(project), seeds=range(20))

    batch.compare(through_command=2)

    assert not batch.findings, "\n".join(batch.findings)
    assert batch.counts["of those, the same from pinbot"] >= 12
    assert batch.counts["edits that kept the fingerprint"] >= 20 and batch.counts["also through the command"] == 2
