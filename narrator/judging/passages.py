"""Cutting a text into the parts that are read and quoted. Every part is an exact slice of the text."""

import re

_SENTENCE_BREAK = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][\"”’')]))\s+(?![a-z]+ (?:said|cried|asked|shouted))")
_CLAUSE_BREAK = re.compile(r"[,;:]\s+|\s+(?=(?:and|but|because|so|then|when|until)\s)", re.IGNORECASE)
_SIGN_OFF = re.compile(r"(?:^|(?<=[.!?\"”]))\s*(?:the\s+end|fin)\W*$", re.IGNORECASE)
# Where a child who writes no full stops would have begun a new sentence.
_TURN = re.compile(r"(?<=\w )(?:but|and then)\s", re.IGNORECASE)
# With no full stop before it, "the end" is still a sign-off unless the sentence needs it.
_BARE_SIGN_OFF = re.compile(r"(\w+),? the end\W*$", re.IGNORECASE)
_NEEDS_THE_END = re.compile(
    r"in|at|to|till|until|near|by|of|for|from|on|off|before|towards?|is|s|was|be|been|not|t|never|just|only"
    r"|really|nearly|almost|and|like|reach\w*|sees?|saw|meant?|means|knew|know|heard|read|found|said|came",
    re.IGNORECASE,
)
_FEWEST_WORDS = 4
QUOTE_WORDS = 16


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_BREAK.split(text) if sentence]


def without_sign_off(text: str) -> str:
    bare = _BARE_SIGN_OFF.search(text[-60:])
    if bare and not _NEEDS_THE_END.fullmatch(bare[1]) and len(text.split()) > _FEWEST_WORDS:
        return text[: bare.end(1) - len(bare.string)]
    return _SIGN_OFF.sub("", text) or text


def last_part(text: str, limit: int) -> str:
    """The closing sentences that fit in `limit` words, or the last words of one long sentence."""
    kept: list[str] = []
    for sentence in reversed(sentences(text)):
        more = sentence.split()
        if len(kept) + len(more) > limit:
            # A few words are too little to read alone.
            return " ".join(kept if len(kept) >= limit // 3 else (more + kept)[-limit:])
        kept = more + kept
    return " ".join(kept)


def last_turn(text: str) -> str:
    """The text from the last place where its mood could turn: a new sentence, or "but" in a run-on."""
    starts = [
        *(mark.end() for mark in _SENTENCE_BREAK.finditer(text)),
        *(mark.start() for mark in _TURN.finditer(text)),
    ]
    return text[max((start for start in starts if len(text[start:].split()) >= _FEWEST_WORDS), default=0) :]


def phrases(text: str, limit: int = QUOTE_WORDS) -> list[str]:
    """Stretches short enough to quote: whole sentences where they fit, otherwise runs of clauses."""
    found: list[str] = []
    for sentence in sentences(without_sign_off(text)):
        start = end = 0
        for cut in [*(mark.start() for mark in _CLAUSE_BREAK.finditer(sentence)), len(sentence)]:
            if len(sentence[start:cut].split()) > limit and len(sentence[start:end].split()) > 2:
                found.append(sentence[start:end])
                start = end
            end = cut
        found.append(sentence[start:])
    trimmed = (phrase.strip(' ,;:."“”') for phrase in found)
    return [part for phrase in trimmed for part in _halved(phrase, limit) if any(map(str.isalpha, part))] or [
        text
    ]


def _halved(phrase: str, limit: int) -> list[str]:
    parts = phrase.split(" ")
    if len(parts) <= limit + 4:
        return [phrase]
    middle = len(parts) // 2
    return _halved(" ".join(parts[:middle]), limit) + _halved(" ".join(parts[middle:]), limit)


def left_open(story: str) -> str:
    """The story's last sentence if it is unfinished, as it is in play when an ending begins."""
    closed = re.search(r"(?<!\.)[.!?][\"”’')]*$", story)
    return "" if closed or not story else sentences(story)[-1]


def first_and_last(story: str, limit: int) -> str:
    """About `limit` words of a story: its opening, which sets the problem, and its latest sentences."""
    if len(story.split()) <= limit:
        return story
    opening = " ".join(sentences(story)[0].split()[: limit // 2])
    return f"{opening} {last_part(story.removeprefix(opening).strip(), limit - len(opening.split()))}"
