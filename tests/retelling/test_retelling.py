import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from narrator.judging.retelling import check_retelling
from rules import Card, standard_deck

DECK = {card.name: card for card in standard_deck("cards").cards if card.is_picture}


def cards(names):
    return [DECK.get(name) or Card(id=name, name=name) for name in names.split(", ")]


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("candy", "sweets"),
        ("painting", "he loves to paint"),
        ("fisherman", "a man who catches fish"),
        ("snowman", "two snow men"),
        ("detective", "a ditektiv"),
        ("glasses", "his glases"),
        ("whale", "a wail"),
        ("pizza", "🍕"),
        ("knight", "a nite"),
        ("witch", "a which"),
        ("bicycle", "her bike"),
        ("wolves", "a wolf"),
        ("swimming", "she swam"),
        ("ice cream", "an icecream"),
        ("a big red bus", "the buses"),
        ("message in a bottle", "a bottle"),
        ("piñata", "a PINATA"),
        ("собака", "Собака бежит"),
        ("熊猫", "有一只熊猫在吃饭"),
        ("R2-D2", "r2 d2"),
    ],
)
def test_a_picture_is_recognised(name, told):
    assert check_retelling(f"Then came {told}.", cards(name)).passed


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("house", "a horse"),
        ("mouse", "a hous"),
        ("crown", "a crow"),
        ("balloon", "a baboon"),
        ("cheese", "some chess"),
        ("bee", "what would be"),
        ("apple", "a pineapple"),
        ("plane", "a plan"),
        ("glasses", "a glass"),
        ("star", "she stared"),
    ],
)
def test_one_word_is_not_taken_for_another(name, told):
    assert check_retelling(f"Then came {told}.", cards(name)).missed == tuple(cards(name))


def test_a_shaky_speller_gets_the_benefit_of_the_doubt():
    assert check_retelling("thay wentid on a plan to the seesid", cards("plane")).passed


def test_what_was_missed_and_swapped_is_said():
    pictures = cards("lion, hat, cake, moon, glasses")
    result = check_retelling("A lion had a cake and then a hat.", pictures)
    assert result.missed == (DECK["moon"], DECK["glasses"])
    assert result.swapped == ((DECK["hat"], DECK["cake"]),)
    assert result.reason == (
        "The retelling left out the moon and the glasses. The hat came before the cake in the story."
    )


def test_one_moved_picture_is_one_swap():
    result = check_retelling("moon lion hat cake", cards("lion, hat, cake, moon"))
    assert result.swapped == ((DECK["cake"], DECK["moon"]),)


@pytest.mark.parametrize(
    ("text", "passed"),
    [
        ("A lion lost a hat, the lion found a cake, and the hat was in it.", True),
        ("A lion wanted cake. He put on a hat and got the cake.", True),
        ("A lion had a cake, no wait, a hat, and then a cake.", True),
        ("A lion ate a cake after he found a hat.", True),
        ("A lion ate a cake. But first he found a hat.", True),
        ("A lion ate a cake. After that he found a hat.", False),
        ("A lion ate a cake, found a hat, and ate more cake.", False),
        ("cake hat lion cake hat lion cake hat lion", False),
    ],
)
def test_order(text, passed):
    assert check_retelling(text, cards("lion, hat, cake")).passed == passed


def test_a_picture_that_a_piece_named_early_may_come_early_but_must_come_in_its_turn():
    pictures, pieces = (
        cards("lion, hat, cake"),
        ["A lion sold cake.", "He had a hat.", "It fell in the cake."],
    )
    assert check_retelling("A lion with cake dropped a hat in the cake.", pictures, pieces).passed
    assert not check_retelling("A lion with cake had a hat.", pictures, pieces).passed


def test_pictures_with_the_same_name_each_need_a_mention():
    assert check_retelling("a lion, a hat, another lion", cards("lion, hat, lion")).passed
    assert not check_retelling("a lion and a hat", cards("lion, hat, lion")).passed
    assert not check_retelling("a hot dog", cards("hot dog, dog")).passed


def test_a_picture_is_known_by_what_its_teller_called_it():
    pictures, pieces = cards("lion, hat"), ["There was a lion called Barnaby.", "He wore a purple trilby."]
    assert check_retelling("Barnaby had a trilby", pictures, pieces).passed
    assert not check_retelling("Barnaby had a nap", pictures, pieces).passed


@pytest.mark.parametrize("text", ["", " ", "?!", "\ud800"])
def test_saying_nothing_fails(text):
    assert not check_retelling(text, cards("lion"), ["A lion roared."]).passed


def test_the_whole_deck_in_other_words():
    pictures = list(DECK.values())
    names = [card.name for card in pictures]
    assert check_retelling(" and then a ".join(names), pictures, [f"A {name} came." for name in names]).passed
    for gone in range(0, len(names), 7):
        text = " and then a ".join(names[:gone] + names[gone + 1 :])
        assert check_retelling(text, pictures).missed == (pictures[gone],)


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(list(DECK.values())), st.text(max_size=20)), min_size=1, max_size=5)
)
def test_word_for_word_always_passes(story):
    pictures, pieces = zip(*story, strict=True)
    assert check_retelling(" ".join(pieces), pictures, pieces).passed


@pytest.mark.parametrize(
    ("name", "written"),
    [("handle", "handel"), ("bottle", "bottel"), ("pedal", "peddle"), ("mattress", "matres")],
)
def test_a_weak_last_syllable_counts_however_it_is_spelt(name, written):
    assert check_retelling(f"Then came a {written}.", cards(name)).passed


@pytest.mark.parametrize(("name", "told"), [("princess", "prince"), ("castle", "cattle"), ("table", "label")])
def test_a_weak_last_syllable_does_not_make_two_words_one(name, told):
    assert not check_retelling(f"Then came a {told}.", cards(name)).passed
