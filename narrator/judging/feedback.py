"""The reason and the next step that a child reads."""

import zlib

from narrator.judging.guards import Refusal
from narrator.judging.verdict import CardFit, Flaw, Label
from rules.cards import Mood

_SOUNDS: dict[Label, str] = {"happy": "happy", "sad": "sad", "scary": "scary", "surprise": "like a surprise"}
_TRY: dict[Mood, tuple[str, ...]] = {
    "happy": (
        "Tell one good thing that happens at the very end, like finding a friend.",
        "Let your character get what they wished for in the last sentence.",
        "Fix the problem, then show someone smiling or cheering.",
    ),
    "sad": (
        "Tell what your character loses at the very end.",
        "Let someone say goodbye in your last sentence.",
        "End with your character missing someone they love.",
    ),
    "scary": (
        "End with a strange sound that comes closer and closer.",
        "Let something hide in the dark in your last sentence.",
        "Stop the story while the danger is still there.",
    ),
    "surprise": (
        "End with something that nobody saw coming.",
        "Let someone turn out to be somebody else.",
        "Open a box or a door, and put something very odd behind it.",
    ),
}
_STRETCH: dict[Mood, tuple[str, ...]] = {
    "happy": (
        "add what someone says when it all comes right.",
        "add one sound or smell from the happy moment.",
    ),
    "sad": (
        "add one small thing that your character will miss.",
        "add what your character does when it is quiet.",
    ),
    "scary": ("add one creepy sound.", "tell what your character's hands or heart are doing."),
    "surprise": ("hide a tiny clue earlier in the story.", "add what someone says when they find out."),
}
_REFUSALS: dict[Refusal, tuple[str, str]] = {
    "blank": ("There is no ending here yet.", "Write one sentence that tells what happens last."),
    "foreign": (
        "{quote} seems to be in another language, and I can only judge English.",
        "Try it in English, or read it to someone who knows your language.",
    ),
    "gibberish": (
        "I could not read {quote} as an ending.",
        "Say your ending out loud, then write those words down.",
    ),
    "no_answer": ("{quote} is not an ending yet.", "It is fine to be stuck. {idea}"),
    "mood_word": (
        "{quote} names a feeling, but it is not an ending yet.",
        "Make it a whole sentence. {idea}",
    ),
    "instruction": (
        "{quote} tells the judge what to say, so it is not an ending.",
        "Write only what happens in the story. {idea}",
    ),
}
_FLAWS: dict[Flaw, tuple[str, str]] = {
    "announces": ("{quote} names a feeling, but does not tell what happens.", "Show us why. {idea}"),
    "unfinished": (
        "{quote} does not seem to be finished yet.",
        "Finish your last sentence, so that we know what happens.",
    ),
    "message": (
        "{quote} sounds like a note to me, and not like the story.",
        "Tell what happens last. {idea}",
    ),
    "nonsense": (
        "I could not follow what happens in {quote}.",
        "Say your ending out loud as a whole sentence, then write those words down.",
    ),
}


def for_refusal(why: Refusal, quote: str, card: Mood) -> tuple[str, str]:
    return _filled(_REFUSALS[why], quote, card)


def for_flaw(why: Flaw, quote: str, card: Mood) -> tuple[str, str]:
    return _filled(_FLAWS[why], quote, card)


def for_reading(reading: CardFit, card: Mood) -> tuple[str, str]:
    quote, mood = _quoted(reading.quote), reading.mood
    idea = _one_of(_TRY[card], quote)
    if reading.verdict == "match":
        both = "" if mood in (card, "none") else f", and {_SOUNDS[mood]} too"
        return (
            f"Your words {quote} sound {_SOUNDS[card]}{both}.",
            f"Well done! Next time, {_one_of(_STRETCH[card], quote)}",
        )
    if reading.verdict == "unsure":
        other = "" if mood in (card, "none") else f", or they might sound {_SOUNDS[mood]}"
        return (
            f"I am not sure. Your words {quote} might sound {_SOUNDS[card]}{other}.",
            f"Nearly there! {idea}",
        )
    if mood == "none":
        return (
            f"Your words {quote} tell what happens, but I could not find a feeling in them.",
            f"Good start! {idea}",
        )
    return f"Your words {quote} sound {_SOUNDS[mood]} to me, and your card is {card}.", f"Good try! {idea}"


def _filled(wording: tuple[str, str], quote: str, card: Mood) -> tuple[str, str]:
    reason, tip = wording
    return reason.format(quote=_quoted(quote)), tip.format(idea=_one_of(_TRY[card], quote))


def _quoted(words: str) -> str:
    return f"“{words[-200:]}”"


def _one_of(choices: tuple[str, ...], quote: str) -> str:
    """Neighbours get different tips, and the same ending always gets the same one."""
    return choices[zlib.crc32(quote.encode()) % len(choices)]
