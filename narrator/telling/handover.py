"""Places to stop mid-sentence that invite the next player in."""

import re

from narrator.text import words

_FINDING = ("saw", "found", "heard", "noticed", "spotted", "discovered", "remembered", "grabbed")
JOINING = ("because", "but", "when", "until", "so", "where")
_BEFORE = {
    "to": "decided|tried|wanted|had|needed|promised|offered|agreed|led|came|ran|went|hurried|pointed",
    "that": "knew|realized|realised|saw|noticed|found|hoped|thought|learned|remembered|said|whispered|wished",
    "was": "there|inside",
    "for": "looked|searched|reached|asked|wished|look|search",
    "into": "turned|bumped|jumped|ran|fell|climbed|stepped|walked|went|peeked|crept",
    "like": "looked|sounded|smelled",
    "of": "full",
    "out": "pulled|took",
    "upon": "came|stumbled",
    "across": "came|stumbled",
    "towards": "ran|walked|hurried|crept|rushed",
    "if": "wondered|asked",
}
_LEADS_ON = frozenset(
    """about across at behind by from he how inside it on onto said she then they through under was were what
    which while who why with""".split()  # noqa: SIM905
).union(_FINDING, JOINING, _BEFORE)

_NOT_A_SUBJECT = {
    "a", "an", "the", "was", "were", "be", "been", "never", "ever", "had", "what", "that", "who",
}  # fmt: skip
_NOT_A_CLAUSE = {
    "a", "an", "the", "and", "but", "to", "of", "with", "his", "their", "like", "know", "wondered", "asked",
    "see", "nothing",
}  # fmt: skip
_RELATIVE = {"what", "that", "which", "everything", "all", "thing", "things"}


def is_left_open(sentence: str) -> bool:
    """Whether words that a storyteller stopped on leave the next player something to finish."""
    said = words(sentence)
    return len(said) >= 3 and sentence[-1].isalpha() and said[-1] in _LEADS_ON


def hand_over(sentence: str) -> str | None:
    """The last of these words, if a whole sentence that begins with them may be cut there."""
    said = words(sentence)
    if len(said) < 3 or not re.search(r"[a-z]$", sentence):
        return None
    last, before = said[-1], said[-2]
    if last in _FINDING:
        # "The key that she found" and "the key she had found" have their object already.
        fits = before not in _NOT_A_SUBJECT and not _RELATIVE & set(said[-4:-1])
        fits &= (
            said[0] not in ("as", "when", "after", "once", "if", "while", "until", "before")
            or "," in sentence
        )
        fits &= not (len(said) > 3 and said[-4] in ("the", "a") and before in ("he", "she", "they", "it"))
    elif last == "so":
        fits = sentence.endswith(", so")
    elif last in JOINING:
        fits = len(said) > 3 and before not in _NOT_A_CLAUSE
    else:
        fits = last in _BEFORE and re.fullmatch(_BEFORE[last], before) is not None
        # "A boat came to" leads nowhere, unlike "she came to".
        fits &= not (before == "came" and said[-4:-3] in (["a"], ["an"]))
    return last if fits else None
