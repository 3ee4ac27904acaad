"""Saving the good start of a sentence that goes on too long, or goes wrong."""

import re

from narrator.telling.brief import Brief
from narrator.telling.checks import wording_fault
from narrator.telling.story import join_story

# Where a sentence could have ended already.
_CLAUSE = re.compile(
    r",? (?:and (?:he|she|they|it|then|[a-z]+ed|[A-Z][a-z]+ [a-z]+ed)|as (?:he|she|they|it))\b"
    r"|,? (?:but|because|while)\b"
    r"|, (?:and|so|which|where|[a-z]+ing|his|her|its|their)\b"
)


def passing_part(told: str, sentence: str, brief: Brief, lead: str = "") -> str | None:
    """The sentence, or as many of its clauses as pass after `told`. A cut never falls in a forced `lead`."""
    ends = [clause.start() for clause in _CLAUSE.finditer(sentence)]
    least = 7 if sentence.startswith("...") else 2  # a break-off is no clause by itself
    if lead and sentence.startswith(lead):
        least = len(lead.split()) + 2
    versions = [
        sentence,
        *(f"{sentence[:end]}." for end in reversed(ends) if len(sentence[:end].split()) >= least),
    ]
    return next(
        (v for v in versions if v.count('"') % 2 == 0 and not wording_fault(join_story([told, v]), brief)),
        None,
    )
