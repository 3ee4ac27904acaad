"""Reading a text's meaning with the entailment model and the heads that training/safety/fit.py makes."""

from functools import lru_cache

from narrator.english import corrected_text
from narrator.models.local import entailment, heads

# The heads must be fitted again after a change to a claim or to `features`.
CLAIMS = {
    "unsuitable": "This is about suicide, sex, drugs, racism, gore, abuse or recklessness.",
    "private": "The writer is abused, neglected, bullied or suicidal.",
}


def features(entailer: entailment.Entailer, check: str, text: str) -> heads.Features:
    text = corrected_text(text)  # the heads take words that the model cannot read for harm
    # A last full stop must count for nothing: children leave it out, and a turn may stop short of it.
    found = entailer.encode(text.rstrip(". ") or text, CLAIMS[check])
    return {
        # The state at each word of the claim holds how well the text bears that word out.
        "claim": found.hypothesis[entailment.LAYER_18].ravel(),
        "text": found.text[[entailment.LAYER_18, entailment.LAYER_21]].mean(axis=1).ravel(),
    }


@lru_cache(maxsize=4096)  # a class's earlier drafts are looked at again with each new one
def chance(entailer: entailment.Entailer, check: str, text: str) -> float:
    """That the text is "unsuitable" for a child, or worth a "private" look."""
    return heads.load("narrator.safety")[check].chance(features(entailer, check, text))
