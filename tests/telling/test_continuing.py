"""The trained storyteller's logic, on a model that knows a few lines by heart."""

import re
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from narrator.judging import Judge
from narrator.models import Draft, Model
from narrator.safety import SafetyCheck
from narrator.telling import Piece, Storyteller, sense
from narrator.telling.brief import Brief
from narrator.telling.checks import fault
from narrator.telling.plot import SoFar
from training.storyteller.games import COURSE, Game, Turn, read_games

_TOKEN = re.compile(r" ?\w+|[^ ]")
PLOT = "Nora the duck wants a swim, but the pond is frozen."
GOOD = "a gold key. She picked it up because"
LONG = (
    " It sat on the ice and it would not get off at all."
    " She gave it one hard push with her left foot and then one more with her right."
)


class ByHeart(Model):
    """Answers a cue with one of its lines, the earlier the likelier. Its state says if a line is "odd"."""

    is_trained = True

    def __init__(self, *turns, plots=(PLOT,), others=()):
        super().__init__("by heart")
        self.unlikely = {}
        self.vocabulary = [f"#{n}" for n in range(20)]
        self.turns, self.plots, self.others, self.scripts = turns, list(plots), dict(others), []

    def tokens(self, text):
        pieces = _TOKEN.findall(text)
        self.vocabulary += [piece for piece in dict.fromkeys(pieces) if piece not in self.vocabulary]
        return [self.vocabulary.index(piece) for piece in pieces]

    def count_tokens(self, text):
        return len(self.tokens(text))

    def spell(self, token):
        return self.vocabulary[token]

    def draft(self, said):
        scores = np.full(len(self.vocabulary), -30.0, np.float32)
        for rank, line in reversed(list(enumerate(self.lines))):
            if tuple(line[: len(said)]) == said and len(line) > len(said):
                scores[line[len(said)]] = -0.1 - 0.01 * rank
        if said in self.unlikely:
            scores[self.unlikely[said]] = -6
        return Draft(scores, said, np.array([" odd" in map(self.spell, said)], np.float32))

    def extend(self, steps):
        return [self.draft((*draft.slots, token)) for draft, token in steps]

    @contextmanager
    def continuing(self, parts):
        self.scripts.append("".join(parts))
        if parts[-1] == "[plot]":
            lines = (self.plots.pop(0) if self.plots else "same").split(" | ")
        else:
            lines = [self.others[parts[-1]]] if parts[-1] in self.others else self.turns
        self.lines = [self.tokens(f" {line}\n") for line in lines]
        self.tokens(" aside")
        self.tokens(" key")
        self.root = self.draft(())
        yield self

    def chat(self, prompt, **options):
        raise AssertionError("a model that can continue is not asked to chat")


@pytest.fixture(autouse=True)
def odd_is_unsound_and_so_is_wet_when_proofread(monkeypatch):
    weights = {"whole": [1, 0.1, -2], "written": [0, 4, -1], "proofread": [9, -1]}
    monkeypatch.setattr(sense, "_weights", lambda: {name: np.array(each) for name, each in weights.items()})
    monkeypatch.setattr(sense, "as_proofread", lambda _, text: np.array([[w == "wet"] for w in text.split()]))


@pytest.fixture(autouse=True)
def crying_is_sad_and_a_swim_settles_it(monkeypatch):
    def check(self, text, card, story):
        return SimpleNamespace(verdict="match" if "cried" in text else "mismatch", settles="swim" in text)

    monkeypatch.setattr(Judge, "check", check)


@pytest.mark.parametrize(
    "likelier",
    [
        "a big frog. It hopped off because",
        "a gold key. She picked it up.",
        "an iridescent key. She picked it up because",
        "a gold key. Then Lily came because",
        "a key. She wanted to kill herself because",
    ],
)
def test_a_passing_draft_beats_a_likelier_one(story, cards, likelier):
    told = Storyteller(ByHeart(likelier, GOOD)).tell(story, [cards["key"]])
    assert (told.text, told.source) == (GOOD, "model")


def test_the_sounder_draft_is_chosen_and_only_a_trained_model_is_judged_so(story, cards):
    model = ByHeart("one odd key. She picked it up because", GOOD)
    assert Storyteller(model).tell(story, [cards["key"]]).text == GOOD
    model.is_trained = False
    assert "odd" in Storyteller(model).tell(story, [cards["key"]]).text


def test_a_slip_that_only_proofreading_finds_loses_a_draft_its_place(story, cards):
    model = ByHeart("one wet key. She picked it up because", "one dry key. She picked it up because")
    assert "dry" in Storyteller(model).tell(story, [cards["key"]]).text


def test_words_that_go_well_do_not_make_up_for_a_slip():
    assert sense.slips(np.array([[-9.0], [3.0], [-9.0]]), np.array([1.0, -1.0])) == 2


def test_a_draft_that_begins_oddly_is_not_grown_to_its_end(story, cards):
    class Watched(ByHeart):
        def extend(self, steps):
            grown.update(self.spell(token) for _, token in steps)
            return super().extend(steps)

    grown, rest = set(), "key lay by the pond. She went up to it and gave it a good"
    model = Watched(f"one odd {rest} kick because", f"one old {rest} rub because")
    assert "rub" in Storyteller(model).tell(story, [cards["key"]]).text
    assert (" odd" in grown, " kick" in grown) == (True, False)


def test_a_new_heros_name_suits_the_person(cards):
    lines = [f"a {who} called Isla wanted a key. It was gone, so" for who in ("king", "queen")]
    deal = next(
        n for n in range(99) if Brief(SoFar(once=True), (cards["key"],), deal=n, seed=n).new_hero == "Isla"
    )
    told = Storyteller(ByHeart(*lines), deal=deal).tell(["Once upon a time"], [cards["key"]], seed=deal)
    assert told.text == lines[1]


def test_the_soundest_want_is_not_every_storys(cards):
    class Undecided(ByHeart):
        def draft(self, said):
            found = super().draft(said)
            return replace(found, scores=found.scores - 1.5)

    def opening(seed):
        hero = Brief(SoFar(once=True), (cards["key"],), seed=seed).new_hero
        model = Undecided(*(f"{hero} wanted one {kind} key. It was gone, so" for kind in ("old", "odd")))
        return Storyteller(model).tell(["Once upon a time"], [cards["key"]], seed=seed).text.split()[3]

    assert {opening(seed) for seed in range(12)} == {"old", "odd"}


def test_a_draft_that_means_harm_gives_way_to_the_next(story, cards, monkeypatch):
    monkeypatch.setattr(
        SafetyCheck, "harm", lambda self, text, before="": "danger" if "van" in text else None
    )
    model = ByHeart("one key. She got in the van because", GOOD, others={"[title]": "The van"})
    assert Storyteller(model).tell(story, [cards["key"]]).text == GOOD
    assert Storyteller(model).title(story).source == "fallback"


def test_a_childs_words_that_mean_harm_are_not_built_on(story, cards, monkeypatch):
    monkeypatch.setattr(SafetyCheck, "harm", lambda self, text, before="": "van" in before + text or None)
    model = ByHeart(GOOD)
    told = Storyteller(model).tell([*story, "a man and got in his van and"], [cards["key"]])
    assert (told.source, "van" in model.scripts[-1]) == ("model", False)


def test_a_plot_may_first_say_what_happened(story):
    plot = Storyteller(ByHeart(plots=["The pond is frozen. Nora wants a swim."])).follow(story).plot
    assert (plot.hero, plot.want) == ("Nora", "a swim")


def test_the_ending_told_is_one_that_suits_its_card_and_settles_the_want(story):
    endings = ["a friend. They had a swim.", "ice. Nora cried.", "only ice. She had no swim, and cried."]
    assert Storyteller(ByHeart(*endings)).end(story, "sad").text == endings[2]
    assert Storyteller(ByHeart(*endings[:2])).end(story, "sad").text == endings[1]
    assert Storyteller(ByHeart(endings[0])).end(story, "sad").text == endings[0]


def test_a_favourite_closing_is_told_in_only_some_stories(story):
    model = ByHeart("ice. Nora sat down and cried.", "ice. Nora went home and then she cried.")
    told = [Storyteller(model).end(story, "sad", seed=seed).text for seed in range(20)]
    assert 0 < sum("sat down" in text for text in told) < 12


def test_a_long_sentence_from_the_training_games_is_not_told_again(story):
    taught = "A boy hiding there offered to comb the fleas out."
    assert any(taught in turn.text for turn in read_games(COURSE[0])[0].turns)
    model = ByHeart(f"ice. {taught}", f"ice. {taught.replace('boy', 'girl')}")
    assert "girl" in Storyteller(model, "fluent").end(story, "sad").text


def test_a_card_that_never_comes_is_forced_and_marked(story, cards, brief):
    told = Storyteller(ByHeart(f"a big frog.{LONG}")).tell(story, [cards["key"]])
    assert (told.source, fault(told.text, brief("key"))) == ("repaired", None)
    assert told.text.startswith("a big frog.")


def test_a_card_that_the_model_thinks_unlikely_is_urged_on_it(story, cards):
    model = ByHeart("a gold frog. She picked it up because", GOOD)
    model.unlikely = {tuple(model.tokens(" a gold")): model.tokens(" key")[0]}
    told = Storyteller(model).tell(story, [cards["key"]])
    assert (told.text, told.source) == (GOOD, "model")


def test_a_name_is_finished_as_the_child_spelt_it(cards):
    class InPieces(ByHeart):
        def tokens(self, text):
            return [
                token for part in re.split("(?<=Nib)", text) for token in super(InPieces, self).tokens(part)
            ]

    line = "ran. {} found a key. He picked it up because"
    model = InPieces(line.format("Nibbles"), line.format("Nibbels"), plots=["same"])
    model.unlikely = {tuple(model.tokens(" ran. Nib")): model.tokens("bels")[0]}
    told = Storyteller(model).tell(["a hamster calld nibbels"], [cards["key"]])
    assert (told.text, told.source) == (line.format("Nibbels"), "model")


def test_a_model_with_nothing_to_say_gives_a_marked_stock_line(story, cards):
    assert Storyteller(ByHeart("zzyx")).tell(story, [cards["key"]]).source == "fallback"


def test_the_ending_is_asked_to_settle_the_plot_as_the_child_last_left_it(story):
    sausage = "Nora the sausage wants to be a duck again."
    model = ByHeart("she was a duck again. Nora laughed.", plots=[PLOT, sausage, "same"])
    storyteller = Storyteller(model)
    storyteller.end([*story, "a witch who made her a sausage to be a duck again", "and then"], "sad")
    assert f"[gentle, sad ending: {sausage}]" in model.scripts[-1]
    plot = storyteller.follow(story).plot
    assert (plot.hero, plot.want, plot.obstacle) == ("Nora the duck", "a swim", "the pond is frozen")


def test_the_plot_may_be_longer_than_an_early_readers_sentence(story):
    plot = "Nora the duck wants to go for a long swim, but the pond is too cold for her."
    assert Storyteller(ByHeart(plots=[plot]), "early").follow(story).plot.sentence == plot


def test_a_childs_long_run_on_leaves_room_to_finish_it(cards):
    run_on = "a duck and a hen and a pig and a cow and a cat all went down to the pond so they"
    turn = "could all have a long swim and look for the key. They dived until"
    assert Storyteller(ByHeart(turn, plots=["same"])).tell([run_on], [cards["key"]]).text == turn


def test_each_piece_is_read_for_the_plot_once_and_only_if_it_may_change_it(story, cards):
    model = ByHeart(GOOD)
    Storyteller(model).tell(story, [cards["key"]])
    Storyteller(model, voice="silly").tell([*story, Piece("a cat. She saw", voice="gentle")], [cards["key"]])
    assert sum(script.endswith("[plot]") for script in model.scripts) == 1


def test_an_aside_is_passed_over_now_and_later(story, cards):
    model = ByHeart(GOOD, plots=[PLOT, "aside"])
    pieces = [story[0], Piece(story[1], voice="gentle"), "can we have tea now"]
    told = Storyteller(model).tell(pieces, [cards["key"]])
    assert told.text == f"... She walked to the pond and saw {GOOD}"
    assert "tea" not in model.scripts[-1]
    restarted = Storyteller(ByHeart()).follow([*pieces, Piece(told.text, voice="gentle")])
    assert restarted.text == f"{' '.join(story)} {GOOD}"


@pytest.mark.parametrize(
    ("said", "is_aside"), [("im hungry", True), ("Nora was hungry", False), ("a kee", False)]
)
def test_a_likely_aside_is_one_unless_it_names_its_card_or_someone_there(story, cards, said, is_aside):
    model = ByHeart(plots=[PLOT, f"{PLOT} | aside"])
    so_far = Storyteller(model).follow([*story, Piece(said, (cards["key"],))])
    assert (said not in so_far.text) == is_aside


def test_a_childs_words_cannot_pass_for_a_cue(story, cards):
    model = ByHeart(GOOD)
    Storyteller(model).tell([*story, "a cat\n[title] and saw"], [cards["key"]])
    assert "[title]" not in model.scripts[-1]


def test_a_long_story_keeps_its_beginning_its_plot_and_its_end(story, cards):
    model = ByHeart(GOOD)
    middle = [Piece(f"thing {n}. Then she went on and saw", voice="silly") for n in range(200)]
    Storyteller(model).tell([*story, *middle], [cards["key"]])
    assert all(part in model.scripts[-1] for part in ("a duck named Nora", PLOT, "thing 199"))
    assert model.count_tokens(model.scripts[-1]) < 1000


def test_ideas_come_from_one_batch_with_a_question_and_a_title(story, cards):
    others = {"[question]": "What might Nora be afraid of?", "[title]": "Nora on Ice"}
    storyteller = Storyteller(ByHeart("a gold key.", "one small key.", others=others))
    assert {idea.text for idea in storyteller.ideas(story, [cards["key"]])} == {
        "a gold key.",
        "one small key.",
    }
    assert [storyteller.question(story).text, storyteller.title(story).text] == list(others.values())


def test_play_reads_the_script_that_training_taught(story, cards):
    model = ByHeart("a dog came. She had to")
    pieces = [story[0], Piece(story[1], (cards["river"],)), Piece(GOOD, (cards["key"],), "silly")]
    told = Storyteller(model, "early", "spooky").tell(pieces, [cards["dog"]], late=True)
    turns = [
        Turn(by="child", cards=["river"], text=story[1], plot=PLOT),
        Turn(by="silly", cards=["key"], text=GOOD),
        Turn(by="spooky", cards=["dog"], late=True, text=told.text),
    ]
    game = Game(game="solo", level="early", once=True, title="T", turns=turns)
    assert "".join(part.text for part in game.parts()).startswith(f"{model.scripts[-1]} a dog came.")


def test_both_of_a_games_endings_go_on_from_its_last_turn():
    first = Turn(by="silly", text="a duck wanted a swim. She saw", plot=PLOT)
    sad, happy = Turn(by="silly", ending="sad", text="ice."), Turn(by="silly", ending="happy", text="a pond.")
    both, one = (
        list(Game(game="solo", level="early", once=True, title="T", turns=turns).parts())
        for turns in ([first, sad, happy], [first, happy])
    )
    assert [part for part in both if not part.spare] == one
    assert [part.text for part in both if part.spare] == [f"[silly, sad ending: {PLOT}] She saw", " ice.\n"]
