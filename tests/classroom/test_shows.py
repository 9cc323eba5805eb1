from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from pe_core.classroom import shows
from pe_core.classroom.decks import Deck, Question, Slide

ASKS = Slide("RoPE", question=Question("Which?", ("This", "That"), 2))
DECK = Deck(slides=(Slide("Rotation"), ASKS, ASKS))


def walk(show, *moves):
    places = []
    for move in moves:
        show = getattr(show, move)()
        places.append(f"{show.number} {show.step}")
    return ", ".join(places)


def test_with_no_room_a_question_is_asked_then_revealed_and_can_be_hidden_again():
    start = shows.resume(DECK, "", live=False)
    assert walk(start, "back", "forward", "forward", "back", "back") == (
        "1 picture, 2 ask, 2 picture, 2 ask, 1 picture"
    )


def test_a_room_sees_its_answers_and_votes_again_only_when_asked_again():
    start = shows.resume(DECK, "", live=True)
    assert walk(start, *["forward"] * 5, "back", "asked_again", "forward", "asked_again") == (
        "1 picture, 2 ask, 2 answers, 2 picture, 3 ask, 2 answers, 2 ask, 2 answers, 2 answers"
    )


def test_votes_follow_a_question_through_moves_and_rewording_but_not_new_options():
    before = shows.Show(DECK, live=True).opened(3)
    for options, same in [(("This", "That"), True), (("That", "This"), False)]:
        edited = replace(DECK.slides[2], title="New", question=Question("Which one?", options, 1))
        after = before.with_deck(Deck(slides=(edited, DECK.slides[1])))
        assert (after.number, after.ballots(after.deck.slides[1])) == (
            1,
            before.ballots(DECK.slides[1]),
        )
        assert after.step == before.step == shows.ASK
        assert (after.ballot == before.ballot) == same
    assert before.ballots(DECK.slides[1]) != before.ballots(DECK.slides[2])
    assert before.with_deck(Deck(slides=(Slide("RoPE"),) * 4)).number == 1


@given(st.lists(st.sampled_from(["forward", "forward", "back", "asked_again"])), st.booleans())
def test_any_walk_resumes_where_it_was_and_never_reopens_a_revealed_vote(moves, live):
    show, seen = shows.resume(DECK, "", live=live), set()
    for move in moves:
        show = getattr(show, move)()
        assert shows.resume(DECK, show.place(), live=live) == show
        assert shows.resume(Deck(slides=DECK.slides[:1]), show.place(), live=live).number <= 2
        assert show.step != shows.ASK or show.ballot not in seen
        if show.step == shows.ANSWERS:
            seen |= set(show.ballots(show.slide))


def test_a_question_added_to_the_slide_on_screen_is_asked_first():
    place = shows.resume(DECK, "", live=True).forward().place()
    assert shows.resume(DECK.spliced(0, 1, ASKS), place, live=True).step == shows.ASK


def test_a_damaged_place_gives_the_start():
    for place in ["", "[]", "5", '[1e999, "ask", 0, {}, {}]', '[2, "ask", 0, [], null]']:
        assert shows.resume(DECK, place, live=True).number == 0
