from released import recordings
from released.tour import tour


def test_all_that_the_release_printed_and_stored_is_still_there(project, github):
    lost = recordings.lost(recordings.load("tour"), tour(project, github))

    assert not lost, "\n".join(lost)
