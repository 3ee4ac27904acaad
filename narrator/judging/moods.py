"""The names that people give to the four End cards."""

from rapidfuzz.distance import OSA

from narrator.text import words
from rules import MOODS, Mood

_NAMES: dict[Mood, str] = {
    "happy": "happy happily happiness joy joyful glad",
    "sad": "sad sadly sadness unhappy",
    "scary": "scary scarey scared scare scariness frightening frightened spooky creepy fear fearful afraid",
    "surprise": "surprise surprises surprising surprised surprisingly suprise suprised suprising twist",
}
MOOD_NAMES: dict[str, Mood] = {name: mood for mood, names in _NAMES.items() for name in names.split()}
_FACES: dict[str, Mood] = {
    face: mood
    for mood, faces in zip(MOODS, ("😀😃😄😊🙂", "😢😭😞🙁☹", "😱😨👻", "😮😲😯"), strict=True)
    for face in faces
}
_PADDING = frozenset({"a", "an", "the", "end", "ending", "endings", "card", "mood", "story"})


def read_mood(text: str) -> Mood | None:
    """The End card that a cell or an option names, or None if it names none or several."""
    named = {_named(word) for word in words(text) if word not in _PADDING}
    named = named or {_FACES[face] for face in text if face in _FACES}
    return named.pop() if len(named) == 1 else None


def _named(word: str) -> Mood | None:
    if word in MOOD_NAMES:
        return MOOD_NAMES[word]
    # One slip from "sad" is "bad" or "mad", so only the longer names forgive one.
    slips = (mood for mood in MOODS if len(mood) > 3 and word[0] == mood[0] and OSA.distance(word, mood) == 1)
    return next(slips, None)
