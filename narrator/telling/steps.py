"""Telling a turn on a model that can only chat: ask in steps, keep what passes, and put the pieces together.

A strong model gives a whole turn at the first asking. A small one is asked again for what is missing.
"""

import re
from collections.abc import Iterator

from narrator.english.card_names import missing_from
from narrator.models import Model
from narrator.telling.asking import ASKINGS, Asker
from narrator.telling.brief import Brief
from narrator.telling.checks import fault, wording_fault
from narrator.telling.clauses import passing_part
from narrator.telling.handover import hand_over
from narrator.telling.stock import break_off, lead_in, stock_hand_over
from narrator.telling.story import join_story, split_sentences
from narrator.text import words

_JOININGS = 4  # askings before the open sentence is left behind, which is better than joining it badly
_PATIENCE = 2  # askings for any other piece before it is forced


def ask_in_steps(model: Model, brief: Brief) -> tuple[str, bool] | None:
    """A passing turn, and whether any of its words were forced. None if the model gave nothing of use."""
    told, forced, complaint, stuck = "", False, "", 0
    asker = Asker(model, brief)
    for asking in range(ASKINGS):
        lead = _lead(told, stuck, brief)
        new = asker.go_on(told, lead, complaint or _advice(told, brief, asking), asking)
        if turn := _best_turn(told, new, brief):
            return turn, forced or bool(lead)
        kept = _worth_keeping(told, new, brief)
        stuck = 0 if kept != told else stuck + 1
        complaint = _complaint(told, new, brief) if stuck else ""
        told, forced = kept, forced or bool(lead and not stuck)
        if told and (stuck >= _PATIENCE or asking == ASKINGS - 1) and (turn := _repair(told, brief)):
            return turn, True
    return None


def _lead(told: str, stuck: int, brief: Brief) -> str:
    """Words to put in the model's mouth, when asking has not been enough."""
    if told:
        missing = missing_from(told, brief.cards)
        return lead_in(brief, missing) if missing and stuck else ""
    return (
        break_off(brief) if brief.memory.derailed or (brief.memory.unfinished and stuck >= _JOININGS) else ""
    )


def _advice(told: str, brief: Brief, asking: int) -> str:
    if not told or brief.shape != "open" or missing_from(told, brief.cards):
        return ""
    ask = brief.chance(f"join {asking}").choice(("saw", "heard", "wanted to do", "tried to do", "noticed"))
    return f"Tell what {brief.hero or 'they'} {ask} next."


def _cuts(text: str, brief: Brief) -> Iterator[str]:
    if brief.shape == "open":
        for word in re.finditer(r"\w+(?= \w)", text + " more"):
            if hand_over(split_sentences(text[: word.end()])[1]):
                yield text[: word.end()]
        return
    finished = split_sentences(text)[0]
    # An ending is taken as whole as it fits, because its mood comes last.
    least = 2 if brief.memory.unfinished else 1
    counts = range(len(finished), least - 1, -1) if brief.shape == "close" else range(1, len(finished) + 1)
    yield from (" ".join(finished[:count]) for count in counts)


def _best_turn(told: str, new: str, brief: Brief) -> str | None:
    finished, unfinished = split_sentences(new)
    shortened = [passing_part(told, sentence, brief) or sentence for sentence in finished]
    # A sentence is shortened only if a later one is where the turn stops.
    texts = [join_story([told, *shortened[:n], *finished[n:], unfinished]) for n in range(len(finished) + 1)]
    cuts = dict.fromkeys(cut for text in texts for cut in _cuts(text, brief) if len(cut) > len(told))
    passing = [cut for cut in cuts if fault(cut, brief) is None]
    if brief.shape == "open":
        passing.sort(key=lambda cut: brief.memory.hand_overs[words(cut)[-1]])
    return passing[0] if passing else None


def _worth_keeping(told: str, new: str, brief: Brief) -> str:
    """`told`, and the new sentences that pass and get the turn further, leaving room for the rest of it."""
    for sentence in split_sentences(new)[0]:
        grown = join_story([told, passing_part(told, sentence, brief) or ""])
        missing = len(missing_from(grown, brief.cards))
        helps = not told or missing < len(missing_from(told, brief.cards))
        if helps and len(grown.split()) <= brief.most_words - 4 - 5 * missing:
            told = grown
        if not told:  # nothing can follow a sentence that is still open
            break
    return told


def _complaint(told: str, new: str, brief: Brief) -> str:
    finished = split_sentences(new)[0]
    problem = wording_fault(join_story([told, finished[0]]), brief) if finished else None
    return f"Your last try was not used. {problem}" if problem else ""


def _repair(told: str, brief: Brief) -> str | None:
    missing = missing_from(told, brief.cards)
    # "She opened the box, but" keeps to the model's own thread, as a stock hand-over cannot.
    may_turn = not brief.memory.hand_overs["but"] and "but" not in words(split_sentences(told)[0][-1])
    if may_turn and fault(turned := f"{told[:-1]}, but", brief) is None:
        return turned
    for attempt in range(6):
        parts = [told, f"{lead_in(brief, missing, attempt)}." if missing else ""]
        turn = join_story([*parts, stock_hand_over(brief, attempt) if brief.shape == "open" else ""])
        if fault(turn, brief) is None:
            return turn
    return None
