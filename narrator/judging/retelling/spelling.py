"""Whether a word could be a child's spelling of another."""

import re
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

REAL_WORD = 3.2
"""A word this common (Zipf scale) is taken to mean itself."""
RARE_WORD = 2.4
"""From here up to that, it may be a rare word or a common mistake."""
RIVALS = 6000
"""How many of the commonest words a misspelling is also tried against."""

_C = "[^aeiouyAEIOUWR]"
# Spelling to sound, in order. Capitals are long vowels, W is "ow", R is "er", and digits are ch, sh and th.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("^kn|^gn", "n"),
        ("^wr", "r"),
        ("(?<=[sxz]|(?<=[cs])h)es$", "is"),
        ("(?<=ll)e$", ""),
        ("^wh", "w"),
        ("^gh|gu(?=[aei])", "g"),
        ("mb$", "m"),
        ("ph", "f"),
        ("eigh", "A"),
        ("igh", "I"),
        ("(?<=[aeiou])gh", ""),
        ("(?<=s)t(?=le|en$)", ""),
        ("(?<=s)ch(?=oo)|ch(?=r)", "k"),
        ("ture(?=s?$)", "cher"),
        ("t?ch", "1"),
        ("sh|[ts]i(?=on)|ci(?=a)", "2"),
        ("th", "3"),
        ("s?c(?=[eiy])|z", "s"),
        ("qu", "kw"),
        ("ck|c|q", "k"),
        ("x", "ks"),
        ("dg|g(?=e$)", "j"),
        (f"(?<={_C})(le|[aeiou]l)$(?<=....)", "Rl"),
        ("(?<=[bpw])ear|air|are(?=s?$)", "Ar"),
        ("ower", "our"),
        *((f"(?<![aeiou]){v}({_C})e(?=s?$)", v.upper() + r"\1") for v in "aeiou"),
        ("ai|ay", "A"),
        ("ee|ea|ey$|ie(?=.)", "E"),
        ("oa|oe$|ow$|o$", "O"),
        ("oo|ew|ue$|ui", "U"),
        ("ou|ow", "W"),
        ("oy", "oi"),
        (f"^({_C}+)(y|ie)$", r"\1I"),
        ("(y|ie|i)$", "E"),
        ("(?<=.)y", "i"),
        ("[eiu]r(?![aeiouE])", "R"),
        ("(?<=...)e$", ""),
        (r"(.)\1", r"\1"),
    )
]
# Letters that may be said another way, or that children hear another way.
_OR_ELSE = [
    (re.compile(spelling), other)
    for spelling, other in (
        ("izz", "eets"),
        ("g(?=[eiy])", "j"),
        ("dr", "jr"),
        ("tr", "chr"),
        ("th", "f"),
        ("^u(?=.[aeiou])", "yu"),
        ("a(?=s[st]|ff|na)", "ar"),
        ("^isl", "il"),
        ("er$", "a"),
        ("a$", "er"),
        ("aw|au|al(?=l)", "or"),
    )
]
_SHORT = str.maketrans("AEIOUW", "aeiouo")
_MUDDLED = str.maketrans("3vdgj2", "ffbk11")


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    for spelling, said in _SOUNDS:
        word = spelling.sub(said, word)
    return word


@lru_cache(maxsize=20_000)
def _rough(word: str) -> str:
    """The sound without vowel length, and with every vowel after the first alike."""
    short = sound(word).translate(_SHORT).replace("Rl", "el").replace("R", "er")
    start = re.match("[^aeiou]*[aeiou]*", short)
    cut = start.end() if start else 0
    return short[:cut] + re.sub("[aeiou]+(r$)?", "e", short[cut:])


def _bones(word: str) -> str:
    return re.sub("[aeiou]", "", _rough(word)).translate(_MUDDLED)


@lru_cache(maxsize=20_000)
def is_real(word: str, least: float = REAL_WORD) -> bool:
    from wordfreq import zipf_frequency  # slow to load

    return bool(zipf_frequency(word, "en") >= least)


def _distance(written: str, meant: str) -> float:
    """Slips of the pen and of the ear together. Consonants count twice: children mostly get them right."""
    return (
        OSA.distance(written, meant) * 0.4
        + OSA.distance(_rough(written), _rough(meant)) * 0.4
        + OSA.distance(_bones(written), _bones(meant)) * 0.4
        + (_bones(written)[:1] != _bones(meant)[:1]) * 0.4
    )


@cache
def _common_words() -> list[str]:
    from wordfreq import top_n_list

    return [word for word in top_n_list("en", RIVALS) if word.isalpha()]


@cache
def _common_sounds() -> frozenset[str]:
    return frozenset(sound(word) for word in _common_words()[: RIVALS // 3])


@lru_cache(maxsize=4096)
def _nearest_rival(written: str) -> float:
    near = process.extract(written, _common_words(), scorer=OSA.distance, score_cutoff=2, limit=30)
    return min((_distance(written, word) for word, _, _ in near), default=9.0)


def could_spell(written: str, meant: str, *, shaky: bool) -> bool:
    """`shaky` says that the writer misspells other words, so that "plan" may be a try at "plane"."""
    if len(written) < 2 or len(meant) < 3 or abs(len(written) - len(meant)) > 4:
        return False
    if sound(written) == sound(meant):
        return True
    letters_dropped = LCSseq.similarity(written, meant) == len(written)
    one_slip = written[0] == meant[0] and len(meant) > 3 and OSA.distance(written, meant) == 1
    if is_real(written):
        return shaky and letters_dropped and (_rough(written) == _rough(meant) or one_slip)
    # The picture is expected here, so it wins a close call, unless the word sounds just like another.
    if one_slip and (shaky or not is_real(written, RARE_WORD)) and sound(written) not in _common_sounds():
        return True
    ways = [way for way in _ways(meant) if OSA.distance(written, way) <= max(len(way) * 0.6, 2)]
    if is_real(written, RARE_WORD):
        # "baboon" is not "balloon": only the vowels may be wrong, or two letters change places.
        ways = [way for way in ways if _bones(written) == _bones(way) or sorted(written) == sorted(way)]
    distance = min((_distance(written, way) for way in ways), default=9.0)
    return distance <= 0.65 + 0.2 * len(meant) and distance <= _nearest_rival(written) + (
        0.85 if letters_dropped else 0.45
    )


@lru_cache(maxsize=4096)
def _ways(word: str) -> frozenset[str]:
    ways = {word}
    for spelling, other in _OR_ELSE:
        ways |= {spelling.sub(other, way) for way in ways}
    return frozenset(ways)
