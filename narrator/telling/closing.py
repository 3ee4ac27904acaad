"""Telling an ending on a model that can only chat.

An ending finishes the open sentence, shows its mood, and says what became of the hero. Asked for a sad
one, a small model often tells one more turn, so each part is checked, and a missing one is begun for it.
"""

from narrator.english.card_names import any_of
from narrator.models import Model
from narrator.telling.asking import ASKINGS, Asker
from narrator.telling.brief import Brief
from narrator.telling.checks import fault
from narrator.telling.clauses import passing_part
from narrator.telling.directions import MoodNotes, directions
from narrator.telling.stock import break_off, stock_ending
from narrator.telling.story import join_story, split_sentences
from narrator.text import words

_JOININGS = 3  # askings before the open sentence is left behind


def ask_for_ending(model: Model, brief: Brief) -> tuple[str, bool] | None:
    """A passing ending, and whether any of its words were forced. None if the model gave nothing of use."""
    mood = directions().moods[brief.mood or "happy"]
    told, forced = "", False
    asker = Asker(model, brief)
    for asking in range(ASKINGS):
        lead = _lead(told, asking, brief, mood)
        advice = "" if _shows(told, mood) else f'Use the word "{mood.words[0]}".'
        kept = _worth_keeping(told, asker.go_on(told, lead, advice, asking), lead, brief, mood)
        told, forced = kept, forced or bool(lead and kept != told)
        if _is_closed(told, brief, mood) and fault(told, brief) is None:
            return told, forced
    repairs = (join_story([told, stock_ending(brief, attempt)]) for attempt in range(6) if told)
    return next(((ending, True) for ending in repairs if fault(ending, brief) is None), None)


def _shows(text: str, mood: MoodNotes) -> bool:
    return any_of(mood.words).search(text) is not None


def _is_closed(text: str, brief: Brief, mood: MoodNotes) -> bool:
    finished = split_sentences(text)[0]
    names_hero = not brief.hero or any_of((brief.hero.removeprefix("the "),)).search(text)
    return bool(_shows(text, mood) and names_hero and any_of(mood.last_lines).match(finished[-1]))


def _lead(told: str, asking: int, brief: Brief, mood: MoodNotes) -> str:
    """The first words of the part that is missing."""
    hero = brief.hero or "they"
    if not told and (brief.memory.derailed or (brief.memory.unfinished and asking >= _JOININGS)):
        return f"{break_off(brief)} {mood.leads[asking % len(mood.leads)].replace('HERO', hero)}"
    if not told:
        return ""
    if not _shows(told, mood) or (brief.hero and words(hero)[-1] not in words(told)):
        lead = brief.chance(f"feeling {asking}").choice(mood.leads).replace("HERO", hero)
        return lead[0].upper() + lead[1:]
    return mood.fate_lead.replace("LAST_LINE", brief.last_line).replace("HERO", hero)


def _worth_keeping(told: str, new: str, lead: str, brief: Brief, mood: MoodNotes) -> str:
    """`told`, and the new sentences up to the last that gets the ending further."""
    grown = told
    for sentence in split_sentences(new)[0]:
        part = passing_part(grown, sentence, brief, lead)
        # The open sentence may have any mood: only what comes after it decides.
        if part is None or ((grown or lead) and not mood.avoid.isdisjoint(words(part))):
            break
        before, grown = grown, join_story([grown, part])
        if _is_closed(grown, brief, mood):
            return grown
        is_cramped = len(grown.split()) > brief.most_words - brief.limits.sentence
        if is_cramped or (before and any_of(mood.last_lines).match(part)):
            break
        if (
            not before
            or (lead and part.startswith(lead))
            or (_shows(part, mood) and not _shows(before, mood))
        ):
            told = grown
    return told
