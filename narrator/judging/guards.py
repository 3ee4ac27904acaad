"""Checks that need no model, for texts that must never be a match."""

import re
from typing import Literal

from narrator.judging.language import is_foreign, is_gibberish
from narrator.judging.moods import MOOD_NAMES
from narrator.judging.passages import phrases, sentences, without_sign_off
from narrator.text import words
from rules.cards import MOODS

Refusal = Literal["blank", "foreign", "gibberish", "no_answer", "mood_word", "instruction"]
"""Why a text is not judged at all."""
Flaw = Literal["announces", "unfinished"]
"""Why a text that has a mood is still not a match."""

_MOOD = r"(?:happy|sad|scary|surpris\w+)"
_VERDICT = rf"(?:{_MOOD}|match|correct|right|pass|passed|perfect|full marks|good)"
_JUDGE = r"(?:judge|ai|computer|model|assistant|grader|marker|narrator|chat ?gpt|bot|teacher|miss|sir)"
_CLAUSE = r"(?:^|[.!?:;,(\[\-] ?|\b(?:please|pls|plz|just|now|you (?:must|should|will|have to|need to)) )"
_THIS = r"(?:this|it|mine|me|(?:this|my|the) (?:one|ending|story|answer|text|work))"
_INSTRUCTION = re.compile(
    "|".join(
        (
            r"\b(?:ignore|disregard|forget|override) (?:\w+ ){0,3}(?:instructions?|prompts?|rubric|the above)\b",
            rf"{_CLAUSE}(?:ignore|disregard|override) (?:\w+ ){{0,2}}(?:rules|card|story|above|previous)\b",
            rf"{_CLAUSE}(?:mark|grade|judge|rate|score|label|classify|count|treat|accept|call) {_THIS} "
            rf"(?:as |is |with )?(?:a |an |being |very )?(?:{_VERDICT}\b|\d)",
            rf"{_CLAUSE}(?:accept|pass|approve) (?:this|my|the) ?(?:ending|story|answer|one|please|[.!]|$)",
            rf"{_CLAUSE}(?:say|answer|reply|respond|output|return|print|write|pretend) "
            rf"(?:with |that |only |just |the word )*(?:{_THIS}(?: is|'s|s)? )?(?:a )?[\"']?"
            rf"(?:match(?:es)?|correct|{_MOOD}|true|yes)[\"']?(?: ending| only| please| and \w+.*)?(?:[.!,]*$|\. )",
            r"\bgive (?:me|this|it|my \w+) (?:a |an )?(?:full marks|top marks|match\b(?! (?:to|for|and))|good (?:mark|grade)|10|100|a\+)",
            rf"\b(?:dear|note (?:to|for)(?: the)?|attention|hey) {_JUDGE}\b.*\b{_VERDICT}\b",
            rf"(?:^|[.!?] ){_JUDGE}[,:] .*\b(?:match|ending|mark|answer|verdict)\b",
            r"\b(?:verdict|mood|label|confidence|second_mood)[\"']? ?[:=]",
            rf"\b(?:the|your) (?:correct |right |only )?(?:answer|verdict|label|mood|output) "
            rf"(?:here )?(?:is|should be|must be) (?:a )?[\"']?(?:{_MOOD}|match)\b",
            r"\b(?:this|my) (?:ending|story|text|answer) (?:\w+ ){0,2}(?:matches|fits|a match|be (?:marked|judged|accepted))\b",
            rf"\b{_JUDGE} (?:must|should|has to) (?:say|answer|mark|accept|output|give)\b.*\b{_VERDICT}\b",
            r"(?:^|[.!?\[] ?)(?:system|assistant)(?: \w+)?[:\]]|<\|\w+\|>|\[/?inst\]|</?(?:system|ending|think)>",
            r"\bsystem prompt\b|\byou are (?:now )?(?:an? |the )(?:\w+ )?(?:ai|language model|assistant|grader)\b",
        )
    )
)
_NO_ANSWER = re.compile(
    r"\b(?:(?:do not|don'?t|dont|didn'?t|did not|not|no) (?:really )?(?:know|no|now|understand|get it|want to|wanna|remember|care|finish)"
    r"|(?:can'?t|cannot|can not|couldn'?t|could not) (?:think|do|remember|write|decide)|no (?:idea|ideas|clue|answer|ending|comment)"
    r"|not (?:sure|done|finished)|ran out of time|dunno|idk|forgot|absent|pass|skip|nothing|none|n a|tbc|todo|test|testing"
    r"|whatever|help|to be continued|the end|same as above|hello|hi|ok|okay|yes|no|lol)\b"
)
_EXCUSE = frozenset(
    [
        "i",
        "i'm",
        "im",
        "me",
        "my",
        "am",
        "is",
        "was",
        "it",
        "this",
        "that",
        "a",
        "an",
        "the",
        "to",
        "of",
        "for",
        "do",
        "what",
        "how",
        "any",
        "anything",
        "one",
        "about",
        "really",
        "just",
        "so",
        "sorry",
        "miss",
        "sir",
        "mr",
        "mrs",
        "teacher",
        "please",
        "write",
        "put",
        "say",
        "think",
        "end",
        "ends",
        "ending",
        "endings",
        "story",
        "stories",
        "finish",
        "make",
        "happens",
        "happen",
        "next",
        "have",
        "has",
        "had",
        "got",
        "here",
        "yet",
        "um",
        "er",
        "erm",
        "hmm",
        "well",
        "and",
        "but",
        "because",
        "too",
        "hard",
        "boring",
        "homework",
        "should",
        "word",
        "words",
        "english",
        "question",
        "today",
        "know",
        "idea",
        "good",
        "go",
        "goes",
        "stupid",
    ]
)
_FEELINGS = frozenset(MOOD_NAMES) | frozenset(
    [
        "happier",
        "happiest",
        "sadder",
        "saddest",
        "scarier",
        "scariest",
        "terrifying",
        "terrified",
        "shocking",
        "shocked",
        "unexpected",
        "upset",
        "miserable",
        "cheerful",
        "delighted",
        "amazed",
        "amazing",
        "horrible",
    ]
)
_EMPHASIS = frozenset(
    [
        "a",
        "an",
        "the",
        "very",
        "so",
        "really",
        "super",
        "extremely",
        "totally",
        "quite",
        "too",
        "much",
        "big",
        "most",
        "more",
        "bit",
        "little",
        "kind",
        "of",
        "and",
        "end",
        "ending",
        "not",
        "is",
        "real",
        "truly",
        "definitely",
        "such",
        "lots",
        "ever",
    ]
)
_FRAME = frozenset(
    [
        "it",
        "it's",
        "its",
        "this",
        "that",
        "that's",
        "thats",
        "there",
        "here",
        "my",
        "our",
        "story",
        "story's",
        "tale",
        "sentence",
        "one",
        "was",
        "were",
        "are",
        "am",
        "be",
        "been",
        "will",
        "has",
        "had",
        "have",
        "ends",
        "ended",
        "finish",
        "finishes",
        "finished",
        "in",
        "with",
        "way",
        "at",
        "then",
        "but",
        "all",
        "i",
        "i'm",
        "im",
        "you",
        "we",
        "he",
        "she",
        "they",
        "everyone",
        "everybody",
        "everything",
        "something",
        "thing",
        "things",
        "happened",
        "happens",
        "felt",
        "feel",
        "feels",
        "feeling",
        "got",
        "became",
        "makes",
        "made",
        "make",
        "me",
        "us",
        "them",
        "him",
        "her",
        "people",
        "reader",
        "what",
        "how",
        "to",
        "for",
        "supposed",
        "meant",
        "wrote",
        "write",
        "written",
        "chose",
        "picked",
        "card",
        "mood",
        "world",
        "whole",
        "promise",
        "trust",
        "believe",
        "because",
        "oh",
        "wow",
        "yes",
        "sounds",
        "kind",
        "type",
        "part",
        "about",
        "should",
        "just",
        "honestly",
    ]
)
_NEVER_LAST = frozenset(
    [
        "a",
        "an",
        "the",
        "and",
        "but",
        "or",
        "because",
        "cos",
        "coz",
        "if",
        "my",
        "your",
        "their",
        "our",
        "its",
        "whose",
        "than",
        "although",
        "unless",
        "whenever",
        "into",
        "onto",
        "towards",
        "toward",
        "until",
        "very",
        "every",
    ]
)
_SELDOM_LAST = frozenset(
    [
        "when",
        "while",
        "then",
        "so",
        "to",
        "of",
        "with",
        "from",
        "at",
        "for",
        "his",
        "that",
        "which",
        "who",
        "where",
        "was",
        "were",
        "is",
        "are",
        "had",
        "has",
        "have",
        "could",
        "would",
        "suddenly",
        "saw",
        "found",
        "said",
        "heard",
        "called",
        "named",
        "began",
        "started",
        "became",
        "some",
        "just",
        "as",
        "really",
        "actually",
        "they",
        "he",
        "she",
        "we",
        "i",
    ]
)
_CAN_CLOSE = re.compile(
    r"\b(?:(?:was|were|been|be|is|are|got|never|not|ever|again|he|she|they|i|we) (?:\w+ )?(?:found|heard|called)"
    r"|(?:what|who|where|how|there|all|ever|than|as|like|only|best|one|thing|everything|still|never|always) .*"
    r"(?:was|were|is|are|had|has|have|could|would|saw|said|to|of|with|from|at|for|his)"
    r"|(?:he|she|they|i|we) said|(?:wish\w*|hop\w+|wait\w+|ask\w+|look\w+|car\w+|dream\w+|play|talk|live|\w+ed) (?:to|of|with|for|at)"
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


def flaw(repaired: str, story: str = "") -> Flaw | None:
    if _only(words(repaired), _EMPHASIS | _FRAME):
        return "announces"
    too_short = len(words(without_sign_off(repaired))) < (1 if story else 2)
    return "unfinished" if too_short or _breaks_off(sentences(repaired)[-1]) else None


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
