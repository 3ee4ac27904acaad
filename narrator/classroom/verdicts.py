"""Verdicts as a teacher writes and reads them."""

from narrator.judging import read_mood
from narrator.judging.verdict import VerdictKind
from rules.cards import Mood

LABELS: dict[VerdictKind, str] = {
    "match": "Fits",
    "mismatch": "Not yet",
    "unsure": "Unsure",
    "not_judged": "Not judged",
}
_SPELLINGS: dict[VerdictKind, str] = {
    "match": "match,matches,matched,fits,fit,yes,y,ok,okay,correct,right,pass,passed,"
    "good,accept,accepted,true,1,✓,✔,✅,☑",
    "mismatch": "mismatch,mis match,no match,not a match,does not match,doesn't match,not yet,"
    "does not fit,doesn't fit,no,n,wrong,incorrect,fail,failed,reject,rejected,try again,false,0,x,✗,✘,❌,×",
    "unsure": "unsure,not sure,maybe,?",
    "not_judged": "not judged,absent",
}
_KINDS = {spelling: kind for kind, spellings in _SPELLINGS.items() for spelling in spellings.split(",")}


def read_verdict(text: str, card: Mood | None) -> VerdictKind | None:
    """A yes or no in any usual spelling, or the mood that the teacher read. Never matched by substring."""
    plain = text.lower().translate(str.maketrans("_-’", "  '", "\ufe0f.!")).strip()
    if plain in _KINDS:
        return _KINDS[plain]
    mood = read_mood(plain) if len(plain.removesuffix(" ending").split()) == 1 else None
    if mood is None or card is None:
        return None
    return "match" if mood == card else "mismatch"
