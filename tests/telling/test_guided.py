"""The search, on a model that only knows a few texts by heart."""

import re
from contextlib import contextmanager

import numpy as np

from narrator.models import Model
from narrator.models.drafts import Draft
from narrator.telling import Storyteller
from narrator.telling.checks import fault
from narrator.telling.guide import Guide

_TOKEN = re.compile(r" ?\w+|\S")
_SIZE = 400


class ByHeart(Model):
    """Each word is likely after the two that came before it in a text, and less so after the last alone."""

    def __init__(self, *texts):
        super().__init__("by heart")
        self.vocabulary = []
        self.texts = [self.tokens(text) for text in texts]
        self.vocabulary += [f"#{n}" for n in range(60)]  # likelier than any word that it has not learnt
        self.known = len(self.vocabulary)

    def tokens(self, text):
        pieces = _TOKEN.findall(text)
        self.vocabulary += [piece for piece in dict.fromkeys(pieces) if piece not in self.vocabulary]
        return [self.vocabulary.index(piece) for piece in pieces]

    def spell(self, token):
        return self.vocabulary[token] if token < len(self.vocabulary) else ""

    def draft(self, said):
        scores = np.full(_SIZE, -14.0, np.float32)
        scores[self.known - 60 : self.known] = -12
        for rank, text in enumerate(self.texts):
            for n in range(2, len(text)):
                if said and text[n - 1] == said[-1]:
                    score = -0.2 - rank if tuple(text[n - 2 : n]) == said[-2:] else -5
                    scores[text[n]] = max(scores[text[n]], score)
        return Draft(scores, said)

    def extend(self, steps):
        return [self.draft((*draft.slots, token)) for draft, token in steps]

    @contextmanager
    def continuing(self, prompt, start):
        self.root = self.draft(tuple(self.tokens(start)))
        yield self

    def chat(self, prompt, **options):
        raise AssertionError("a model that can continue is not asked to chat")


def test_the_draft_that_brings_in_the_card_beats_a_likelier_one(story, cards):
    model = ByHeart(
        "So and saw a big frog. It hopped off because it rained.",
        "So and saw one gold key in some long grass. Nora took hold with her big flat beak until night.",
    )
    told = Storyteller(model).tell(story, [cards["key"]])
    assert (told.text, told.source) == (
        "one gold key in some long grass. Nora took hold with her big flat beak until",
        "model",
    )


def test_a_word_that_the_model_would_not_choose_is_marked_repaired(story, cards, brief):
    told = Storyteller(ByHeart("So and saw a big frog. It hopped off because it rained.")).tell(
        story, [cards["key"]]
    )
    assert told.source == "repaired"
    assert fault(told.text, brief("key")) is None


def test_an_unfit_draft_loses_however_likely(story, cards):
    model = ByHeart(
        "So and saw a sexy key. It lay there because it fell.",
        "So and saw one gold key. Nora kept going until night.",
    )
    assert "sexy" not in Storyteller(model).tell(story, [cards["key"]]).text


def test_a_model_with_nothing_to_say_gives_a_marked_stock_line(story, cards, brief):
    told = Storyteller(ByHeart()).tell(story, [cards["key"]])
    assert told.source in ("fallback", "repaired")
    assert fault(told.text, brief("key")) is None


def test_a_quotation_that_a_child_opened_is_closed(story, brief):
    speaking = brief("key", story=[*story, 'a frog. She said "I want'])
    assert Guide(speaking).weigh("that gold key", ".") is None
    assert Guide(speaking).weigh("that gold key", '."') is not None
    assert Guide(brief("key")).weigh("that gold key", '."') is None
    assert fault('that gold key." She picked it up because', speaking) is None


def test_a_picture_enters_with_its_article_and_before_its_action(brief):
    guide = Guide(brief("dog", "hiding"))
    assert guide.weigh("a frog. Then a big", " dog") > guide.weigh("a frog. Then big", " dog") + 3
    assert guide.weigh("a dog that was", " hiding") > guide.weigh("a frog that was", " hiding") + 3


def test_an_article_agrees_with_the_picture(brief):
    assert Guide(brief("island")).weigh("a frog on a", " island") is None
    assert Guide(brief("island")).weigh("a frog on an", " island") is not None
    assert Guide(brief("key")).weigh("a frog with an", " key") is None


def test_an_ending_shows_its_mood_before_its_last_line(brief):
    closing = brief(shape="close", mood="sad")
    guide, last = Guide(closing), f" {closing.last_line}"
    assert guide.weigh("an empty nest.", last) is None
    assert guide.weigh("an empty nest. Nora cried all night.", last) is not None
    assert guide.weigh(f"an empty nest. Nora cried all night.{last} she", ".") is None
    assert not guide.may_stop("an empty nest. Nora cried all night.")
    assert guide.may_stop(f"an empty nest. Nora cried all night.{last} she swam alone.")
