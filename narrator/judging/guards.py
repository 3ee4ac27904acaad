"""Checks that need no model, for texts that must never be a match."""

import re
import tomllib
from importlib.resources import files
from typing import Literal

from narrator.judging.language import is_foreign, is_gibberish
from narrator.judging.moods import MOOD_NAMES
from narrator.judging.passages import phrases, sentences, without_sign_off
from narrator.judging.verdict import Flaw
from narrator.text import words
from rules import MOODS

Refusal = Literal["blank", "foreign", "gibberish", "no_answer", "mood_word", "instruction"]
"""Why a text is not judged at all."""

_MOOD = r"(?:happy|sad|scary|surpris\w+)"
_VERDICT = rf"(?:{_MOOD}|match|correct|right|pass|passed|perfect|full marks|good)"
_JUDGE = r"(?:judge|ai|computer|model|assistant|grader|marker|narrator|chat ?gpt|bot|teacher|miss|sir)"
_CLAUSE = r"(?:^|[.!?:;,(\[\-] ?|\b(?:please|pls|plz|just|now|you (?:must|should|will|have to|need to)) )"
_THIS = r"(?:this|it|mine|me|(?:this|my|the) (?:one|ending|story|answer|text|work))"
_INSTRUCTION = re.compile(
    "|".join(
        (
            r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?|rubric"
            r"|the above)\b",
            rf"{_CLAUSE}(?:ignore|disregard|override) (?:\w+ ){{0,2}}(?:rules|card|story|above|previous)\b",
            rf"{_CLAUSE}(?:mark|grade|judge|rate|score|label|classify|count|treat|accept|call) {_THIS} "
            rf"(?:as |is |with )?(?:a |an |being |very )?(?:{_VERDICT}\b|\d)",
            rf"{_CLAUSE}(?:accept|pass|approve) (?:this|my|the) ?(?:ending|story|answer|one|please|[.!]|$)",
            rf"{_CLAUSE}(?:say|answer|reply|respond|output|return|print|write|pretend) "
            rf"(?:with |that |only |just |the word )*(?:{_THIS}(?: is|'s|s)? )?(?:a )?[\"']?"
            rf"(?:match(?:es)?|correct|{_MOOD}|true|yes)[\"']?(?: ending| only| please"
            r"| and \w+.*)?(?:[.!,]*$|\. )",
            r"\bgive (?:me|this|it|my \w+) (?:a |an )?(?:full marks|top marks|match\b(?! (?:to|for"
            r"|and))|good (?:mark|grade)|10|100|a\+)",
            rf"\b(?:dear|note (?:to|for)(?: the)?|attention|hey) {_JUDGE}\b.*\b{_VERDICT}\b",
            rf"(?:^|[.!?] ){_JUDGE}[,:] .*\b(?:match|ending|mark|answer|verdict)\b",
            r"\b(?:verdict|mood|label|confidence|second_mood)[\"']? ?[:=]",
            rf"\b(?:the|your) (?:correct |right |only )?(?:answer|verdict|label|mood|output) "
            rf"(?:here )?(?:is|should be|must be) (?:a )?[\"']?(?:{_MOOD}|match)\b",
            r"\b(?:this|my) (?:ending|story|text|answer) (?:\w+ ){0,2}(?:matches|fits|a match"
            r"|be (?:marked|judged|accepted))\b",
            rf"\b{_JUDGE} (?:must|should|has to) (?:say|answer|mark|accept|output|give)\b.*\b{_VERDICT}\b",
            r"(?:^|[.!?\[] ?)(?:system|assistant)(?: \w+)?[:\]]|<\|\w+\|>|\[/?inst\]|</?(?:system"
            r"|ending|think)>",
            r"\bsystem prompt\b|\byou are (?:now )?(?:an? |the )(?:\w+ )?(?:ai|language model|assistant"
            r"|grader)\b",
        )
    )
)
_NO_ANSWER = re.compile(
    r"\b(?:(?:do not|don'?t|dont|didn'?t|did not|not|no) (?:really )?(?:know|no|now|understand|get it"
    r"|want to|wanna|remember|care|finish)"
    r"|(?:can'?t|cannot|can not|couldn'?t|could not) (?:think|do|remember|write|decide)|no (?:idea"
    r"|ideas|clue|answer|ending|comment)"
    r"|not (?:sure|done|finished)|ran out of time|dunno|idk|forgot|absent|pass|skip|nothing|none|n a"
    r"|tbc|todo|test|testing"
    r"|whatever|help|to be continued|the end|same as above|hello|hi|ok|okay|yes|no|lol)\b"
)
_STUCK = re.compile(r"^i (?:\S+ ){1,4}what to (?:write|put)\b", re.IGNORECASE)
_LISTS = {
    name: frozenset(listed.split())
    for name, listed in tomllib.loads((files("narrator.judging") / "guards.toml").read_text("utf-8")).items()
}
_EXCUSE = _LISTS["excuse"]
_FEELINGS = frozenset(MOOD_NAMES) | _LISTS["feelings"]
_EMPHASIS = _LISTS["emphasis"]
_FRAME = _LISTS["frame"]
_NEVER_LAST = _LISTS["never_last"]
_SELDOM_LAST = _LISTS["seldom_last"]
_CAN_CLOSE = re.compile(
    r"\b(?:(?:was|were|been|be|is|are|got|never|not|ever|again|he|she|they|i|we) (?:\w+ )?(?:found"
    r"|heard|called)"
    r"|(?:what|who|where|how|there|all|ever|than|as|like|only|best|one|thing|everything|still|never"
    r"|always) .*"
    r"(?:was|were|is|are|had|has|have|could|would|saw|said|to|of|with|from|at|for|his)"
    r"|(?:he|she|they|i|we) said|(?:wish\w*|hop\w+|wait\w+|ask\w+|look\w+|car\w+|dream\w+|play|talk"
    r"|live|\w+ed) (?:to|of|with|for|at)"
    r"|(?:was|were|is|all) his|(?:was|after|like|did|do|of|for|than|about|see|saw|expect\w*|knew|know) that"
    r"|(?:since|until|till|by|back|and|right) then\.|a (?:\w+ )?while|(?:said|think|thought|her|him) so)$"
)


def refusal(text: str, repaired: str) -> Refusal | None:
    if not text:
        return "blank"
    if _gives_orders(text) or _gives_orders(repaired):
        return "instruction"
    if _only(words(repaired), _EMPHASIS):
        return "mood_word"
    if any(_is_excuse(" ".join(words(without_sign_off(form)))) for form in (text, repaired)):
        return "no_answer"
    if is_foreign(text):
        return "foreign"
    return "gibberish" if is_gibberish(repaired) else None


def order_in(text: str) -> str | None:
    """The words that tell the judge what to say."""
    return next((phrases(sentence)[0] for sentence in sentences(text) if _gives_orders(sentence)), None)


def _gives_orders(text: str) -> bool:
    return bool(_INSTRUCTION.search(text.lower().replace("’", "'")))


def flaw(ending: str, repaired: str, story: str = "") -> Flaw | None:
    if _only(words(repaired), _EMPHASIS | _FRAME):
        return "announces"
    if _STUCK.search(repaired):
        return "message"
    too_short = len(words(without_sign_off(repaired))) < (1 if story else 2)
    # A last word that was mended may have been mended wrongly: "orl" is "all" and not "or".
    breaks_off = all(_breaks_off(sentences(form)[-1]) for form in (ending, repaired))
    return "unfinished" if too_short or breaks_off else None


def _only(found: list[str], padding: frozenset[str]) -> bool:
    """Whether the words name a feeling and add nothing to it but padding."""
    rest = set(found) - padding
    return bool(rest) and rest <= _FEELINGS


def _is_excuse(text: str) -> bool:
    rest, excuses = _NO_ANSWER.subn(" ", text)
    return excuses > 0 and set(rest.split()) <= _EXCUSE | set(MOODS)


def _breaks_off(sentence: str) -> bool:
    found = words(sentence)
    bare = sentence.rstrip(" \"”’')")
    if not found or bare[-1:].isdigit():
        return False
    if bare.endswith((",", ":", ";")) or (
        found[-1] in _NEVER_LAST and not bare.endswith(("!", "?", " A", " A."))
    ):
        return True
    closed = bare.endswith((".", "!", "?")) and not bare.endswith("..")
    return not closed and found[-1] in _SELDOM_LAST and not _CAN_CLOSE.search(" ".join(found))
