from random import Random
from statistics import mean

import pytest

from support.play import Play

INVITATIONS = ["call", "peekaboo", "glow"]


def invitations_to(play, answers, count):
    """The cues given to a child who comes back whenever `answers(cue)`, or once the toy rests."""
    given = []
    while len(given) < count:
        for change in play.wait(1, "disengaged"):
            given += [change.cue] if change.cause == "invitation" else []
            if play.mode == "rest" or (change.cause == "invitation" and answers(change.cue)):
                play.wait(6, "engaged")
    return given


@pytest.mark.parametrize("favourite", INVITATIONS)
def test_the_toy_comes_to_prefer_the_invitation_that_works(favourite):
    child = Random(99)

    def answers(cue):
        return child.random() < (0.8 if cue == favourite else 0.1)

    late = [invitations_to(Play(seed=seed), answers, 40)[20:40] for seed in range(10)]
    shares = [given.count(favourite) / 20 for given in late]
    assert min(shares) > 0.5  # by chance it would be a third
    assert mean(shares) > 0.85


def test_it_follows_a_child_whose_taste_changes():
    play = Play()
    invitations_to(play, lambda cue: cue == "call", 100)
    assert invitations_to(play, lambda cue: cue == "glow", 50)[30:].count("glow") >= 16


def test_a_seed_repeats_its_choices():
    first, again, other = (invitations_to(Play(seed=s), lambda _: False, 12) for s in (1, 1, 2))
    assert first == again != other


def test_with_learning_off_the_invitations_take_turns():
    play = Play(learning=False)
    assert invitations_to(play, lambda cue: cue == "glow", 12) == INVITATIONS * 4
    assert play.policy.preferences.records == {}
