"""Telling on a model that can only chat. A strong one gives the plot and a whole turn in one reply.

A small one is asked again for what is missing, and the pieces that pass are put together.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from narrator.english import missing_from
from narrator.errors import BadReplyError, ModelError
from narrator.models import Model
from narrator.safety import SafetyCheck
from narrator.telling.brief import Brief
from narrator.telling.checks import fault, wording_fault
from narrator.telling.handover import hand_over
from narrator.telling.plot import RESUMED, Plot, PlotNotes, SoFar
from narrator.telling.request import request_turn
from narrator.telling.script import ASIDE, SAME
from narrator.telling.stock import lead_in, repaired
from narrator.telling.story import join_story, split_sentences
from narrator.text import one_line
from prompts import render

ASKINGS = 7
"""The most requests for one turn."""
_BAD_REPLIES = 3  # in a row, after which the server counts as down
_JOININGS = 4  # askings before the open sentence is left behind, which is better than joining it badly
_PATIENCE = 2  # askings for any other piece before it is forced
# Where a sentence that goes on too long, or goes wrong, could have ended already.
_CLAUSE = re.compile(
    r",? (?:and (?:he|she|they|it|then|[a-z]+ed)|as (?:he|she|they|it)|but|because|while)\b"
    r"|, (?:and|so|which|where|[a-z]+ing|his|her|its|their)\b"
)


class Asking:
    def __init__(self, model: Model, safety: SafetyCheck, notes: PlotNotes) -> None:
        self._model, self._safety, self._notes = model, safety, notes

    def turns(self, brief: Brief, count: int) -> list[tuple[str, bool]]:
        """Passing turns, and whether any of their words were forced."""
        turns = (self._turn(replace(brief, seed=brief.seed * count + n)) for n in range(count))
        return list(dict.fromkeys(filter(None, turns)))

    def plot(self, brief: Brief) -> str:
        """Nothing yet: it comes with the next turn's reply."""
        return ""

    def question(self, brief: Brief) -> str:
        return self._remark("tell_question", brief)

    def title(self, brief: Brief) -> str:
        return self._remark("tell_title", brief)

    def _remark(self, name: str, brief: Brief) -> str:
        prompt = render(name, story=brief.so_far.in_brief)
        try:
            reply = self._model.chat(prompt, max_tokens=24, temperature=0.5, seed=brief.seed)
        except BadReplyError:
            return ""
        return one_line(reply.partition("\n")[0])

    def _turn(self, brief: Brief) -> tuple[str, bool] | None:
        told, forced, complaint, stuck, bad_replies = "", False, "", 0, 0
        needs_plot = brief.so_far.is_unread
        for asking in range(ASKINGS):
            lead = _lead(told, stuck, brief)
            try:
                note, new = request_turn(self._model, brief, told, lead, complaint, asking, needs_plot)
                bad_replies = 0
            except BadReplyError as error:
                note, new, bad_replies = "", "", bad_replies + 1
                if bad_replies == _BAD_REPLIES:
                    raise ModelError(str(error)) from error
            if needs_plot and (note := _believed(note, brief.so_far)):
                self._notes.keep(brief.so_far, note)
                if note == ASIDE:
                    return None
                notes = (*brief.so_far.notes[:-1], note)
                brief, needs_plot = replace(brief, so_far=replace(brief.so_far, notes=notes)), False
            if new and self._safety.harm(join_story([told, new]), brief.so_far.unfinished):
                stuck, complaint = stuck + 1, "Your last try was not used. It is not fit for children."
                continue
            if turn := _best_turn(told, new, brief):
                return turn, forced or bool(lead)
            kept = _worth_keeping(told, new, brief)
            stuck = 0 if kept != told else stuck + 1
            problem = wording_fault(join_story([told, new]), brief) if stuck and new else None
            complaint = f"Your last try was not used. {problem}" if problem else ""
            told, forced = kept, forced or bool(lead and not stuck)
            if told and (stuck >= _PATIENCE or asking == ASKINGS - 1) and (turn := repaired(told, brief)):
                return turn, True
        return None


def _believed(note: str, so_far: SoFar) -> str:
    """A small model calls anything an aside."""
    if note.lower().strip(".") == ASIDE:
        return ASIDE if so_far.may_end_in_aside else SAME
    return note if Plot.read(note) else ""


def _lead(told: str, stuck: int, brief: Brief) -> str:
    """Words to put in the model's mouth, when asking has not been enough."""
    if told:
        missing = missing_from(told, brief.cards)
        return lead_in(brief, missing) if missing and stuck else ""
    return f"{RESUMED}but just then" if brief.so_far.unfinished and stuck >= _JOININGS else ""


def _cuts(text: str, brief: Brief) -> Iterator[str]:
    """Where the turn might stop. An ending is taken as whole as it fits, because its mood comes last."""
    yield text
    finished = split_sentences(text)[0]
    if brief.shape == "open":
        ends = (word.end() for word in re.finditer(r"\w+(?= \w)", text))
        yield from (text[:end] for end in ends if hand_over(split_sentences(text[:end])[1]))
    else:
        least = 2 if brief.shape == "close" and brief.so_far.unfinished else 1
        yield from (" ".join(finished[:count]) for count in range(len(finished), least - 1, -1))


def _best_turn(told: str, new: str, brief: Brief) -> str | None:
    finished, unfinished = split_sentences(new)
    shortened = [_passing_part(told, sentence, brief) or sentence for sentence in finished]
    texts = [join_story([told, *shortened[:n], *finished[n:], unfinished]) for n in range(len(finished) + 1)]
    cuts = (cut for text in texts for cut in _cuts(text, brief) if len(cut) > len(told))
    return next((cut for cut in cuts if not fault(cut, brief)), None)


def _passing_part(told: str, sentence: str, brief: Brief) -> str | None:
    """The sentence, or as many of its clauses as pass after `told`."""
    least = 7 if sentence.startswith(RESUMED) else 2  # a break-off is no clause by itself
    starts = [sentence[: clause.start()] for clause in _CLAUSE.finditer(sentence)]
    versions = [sentence, *(f"{start}." for start in reversed(starts) if len(start.split()) >= least)]
    return next(
        (v for v in versions if v.count('"') % 2 == 0 and not wording_fault(join_story([told, v]), brief)),
        None,
    )


def _worth_keeping(told: str, new: str, brief: Brief) -> str:
    """`told`, and the new sentences that pass and get the turn further, leaving room for the rest of it."""
    for sentence in split_sentences(new)[0]:
        grown = join_story([told, _passing_part(told, sentence, brief) or ""])
        missing = len(missing_from(grown, brief.cards))
        helps = not told or missing < len(missing_from(told, brief.cards))
        if helps and brief.new_hero in grown and len(grown.split()) <= brief.most_words - 4 - 5 * missing:
            told = grown
        if not told:  # nothing can follow a sentence that is still open
            break
    return told
