from benchmarks import soak


def test_a_short_soak_invents_no_event_and_never_drives_without_its_senses(tmp_path):
    outcome = soak.measure(tmp_path, minutes=4)
    assert outcome.crashed == []
    assert outcome.kills == 2
    assert outcome.events > 0
    assert outcome.invented_events == 0
    assert outcome.moves > 0
    assert outcome.moves_while_senseless == 0
