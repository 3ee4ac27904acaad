"""Reading a child's spelling by its sound."""

import re
from collections.abc import Container, Iterable
from functools import cache, lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from narrator.english.inflection import listed_words

SMALL_WORDS = frozenset(
    """a an the some of in on at to with from for and or but so that this it its he she they him her them his
    their my your our i you we was were is are be been had has have did do then there when who which because
    as by up out into not no very once upon time one day named called would could where while here
    """.split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_VOCABULARY, _EVERYDAY = 55_000, 3000
_SURELY_MEANT = 4.2
_SELDOM_MEANT = 2.5
_RIVALS = 6000
"""How many of the commonest words a misspelling of a card is also tried against."""
_SHORT = str.maketrans({"A": "a", "E": "e", "I": "i", "O": "o", "U": "u", "W": "o", "R": "er"})
_MUDDLED = str.maketrans("TvdgjS", "ffbkCC")

# Spelling to sound, in order. Capitals are long vowels and sounds with no letter of their own.
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"'", ""),
        (r"one$(?<=...one)|^one$", "wun"),
        (r"some", "sum"),
        (r"^said$", "sed"),
        (r"every", "evry"),
        (r"ause$", "os"),
        (r"^kn|^gn", "n"),
        (r"^wr", "r"),
        (r"^who(?![op])", "ho"),
        (r"^wh", "w"),
        (r"mb$", "m"),
        (r"^gh|^gu(?=[aei])", "g"),
        (r"(?<=s)t(?=le|en$)", ""),
        (r"(?<=s)ch(?=oo)|ch(?=r)", "k"),
        (r"ower", "our"),
        (r"(?<=^[bpw])ear(?=s?$)|are(?=[ds]?$)(?<=.are)", "air"),
        (r"augh(?!t)", "arf"),
        (r"[ao]ught", "ort"),
        (r"eigh", "A"),
        (r"igh", "I"),
        (r"ough", "U"),
        (r"ould|(?<=l)ood", "ud"),
        (r"alk", "ork"),
        (r"[ts]ion", "Sun"),
        (r"[ct]ious", "Sus"),
        (r"ture", "Cer"),
        (r"sure", "Ser"),
        (r"t?ch", "C"),
        (r"sh", "S"),
        (r"ph", "f"),
        (r"th", "T"),
        (r"s?c(?=[eiy])", "s"),
        (r"(?<=[^aeioulrw])le(?=[ds]?$)(?<=...le)", "ul"),
        (r"(?<=..[^aeioulrw])[aeio]l(?=s?$)", "ul"),  # camel and pedal end like table
        (r"^(.{1,2})ie(?=[ds]?$)", r"\1I"),
        (r"^([^aeiou]{1,3})ye?(?=d?$|ed$|ing$)", r"\1I"),
        (r"(?<![aeiou])a(?=[^aeiourwy]e[ds]?$)|ai|ay|ey$(?<=^.ey)", "A"),
        (r"(?<![aeiou])i(?=[^aeiouwy]e[ds]?$)", "I"),
        (r"(?<![aeiou])o(?=[^aeiourwyv]e[ds]?$)|oa|oe$", "O"),
        (r"(?<![aeiou])u(?=[^aeiourwy]e[ds]?$)|oo|ew|ue$", "U"),
        (r"ee|ea|ie|ey$|(?<=..)y(?=(?:e?d)?$)", "E"),
        (r"dg|g(?=e[ds]?$)(?<!gg)", "j"),
        (r"ck|c|q(?!u)", "k"),
        (r"qu", "kw"),
        (r"x", "ks"),
        (r"z", "s"),
        (r"(?<=...)ow$|(?<=...)o$", "O"),
        (r"ow|ou", "W"),
        (r"aw|au", "or"),
        (r"(?<=..[td])ed$", "id"),
        (r"(?<=..)e(?=d?$)|(?<=.[^sSCj])e(?=s$)", ""),  # silent in cakes, but said in foxes
        (r"[eiu]r", "R"),
        (r"(?<=...)a$|(?<=...)or$", "R"),
        (r"(?<=.)y", "i"),
        (r"(.)\1", r"\1"),
    )
]
_HABITS = (
    ("(?<=.)[fv](?=.?.?.?$)|(?<=r)f", "th"),  # teef
    ("(?<=[pkfsh])t$|(?<=[^aeiou])d$", "ed"),  # jumpt, cryd
    ("(?<=[^aeiou][aeiou])([bgkmnp])[td]$", r"\1\1ed"),  # popt
)
"""How children write a sound, and how the word is then spelt."""
_SAID = (
    ("izz", "eets"),
    ("g(?=[eiy])", "j"),
    ("dr", "jr"),
    ("tr", "chr"),
    ("th", "f"),
    ("^u(?=.[aeiou])", "yu"),
    ("a(?=s[st]|ff|na)", "ar"),
    ("^isl", "il"),
    ("(?<=[sxzh])es$", "is"),
    ("er$", "a"),
    ("a$", "er"),
    ("aw|au|al(?=l)", "or"),
)
"""Letters of a rightly spelt word that may be said, or heard, another way."""


@lru_cache(maxsize=20_000)
def sound(word: str) -> str:
    for spelling, said in _SOUNDS:
        word = spelling.sub(said, word)
    return word


def _heard(word: str) -> set[str]:
    return {sound(form) for form in (word, *(re.sub(*habit, word) for habit in _HABITS))}


@lru_cache(maxsize=20_000)
def commonness(word: str, language: str = "en") -> float:
    """The Zipf frequency: 7 for "the", 4 for "dragon", 0 for a word never seen."""
    from wordfreq import zipf_frequency  # slow to import

    return float(zipf_frequency(word, language, wordlist="best" if language == "en" else "small"))


def is_mashed(word: str) -> bool:
    """Whether the letters look like a hand run over the keyboard."""
    if len(word) == 1:
        return word not in "aiu"
    if commonness(word) >= 4.2:
        return False
    runs = (row[start : start + 4] for row in _KEY_ROWS for start in range(len(row) - 3))
    return bool(re.search(r"^[^aeiouy]+$|[^aeiouy']{6}|^(.{1,3})\1{2,}$", word)) or (
        commonness(word) < 3 and any(run in word or run[::-1] in word for run in runs)
    )


def corrected_text(text: str, story: str = "") -> str:
    """The text with its misspelt words replaced, one for one. Names and real words are left alone.

    The names in `story` are expected, so "oto" is Otto there.
    """
    if text.isupper():
        text = text.capitalize()
    names = [name for name in re.findall(r"\b[A-Z][a-z]{2,}\b", story) if name.lower() not in SMALL_WORDS]

    def mended(found: re.Match[str]) -> str:
        word = found.group()
        opens = not text[max(found.start() - 3, 0) : found.start()].strip(' "“')[-1:].strip(".!?")
        if not word.isascii() or (word.istitle() and not opens):
            return word
        if not is_word(word.lower()) and (name := next((n for n in names if _is_try_at(word, n)), "")):
            return name
        meant = _meant(word.lower(), maybe_name=word.istitle())
        return word if meant == word.lower() else meant.capitalize() if word[0].isupper() else meant

    return _WORD.sub(mended, text)


def _is_try_at(word: str, name: str) -> bool:
    return _rough(word.lower()) == _rough(name.lower())


def corrected(word: str) -> str:
    """The likeliest right spelling of a child's word, in lower case, or else the word itself."""
    meant = _meant(word.lower(), maybe_name=False) if word.isascii() else word.lower()
    return word if meant == word.lower() else meant


@lru_cache(maxsize=20_000)
def _meant(word: str, *, maybe_name: bool) -> str:
    if is_word(word) or not 2 <= len(word) <= 20 or "'" in word or is_mashed(word) or word in _story_words():
        return word
    spellings, sounds = _vocabulary()
    heard = _heard(word)
    near = {
        index
        for target, choices in ((word, spellings), *((said, sounds) for said in heard))
        for _, _, index in process.extract(
            target, choices, scorer=OSA.distance, score_cutoff=min(max(len(target) // 2, 1), 3), limit=80
        )
        if spellings[index] != word
    }

    # The weights are from a logistic regression on 680 model-written misspellings.
    def likelihood(index: int) -> float:
        meant, right = spellings[index], sounds[index]
        said = min(sorted(heard), key=lambda said: _unlike(said, right))
        return (
            1.4 * min(commonness(meant), 5.6)
            + 2.1 * (meant in _story_words())
            + 1.9 * (said == right)
            - 1.7 * _unlike(said, right)
            - 1.2 * OSA.distance(word, meant)
            # Children leave letters out far more often than they put them in.
            + 1.4 * _beyond(meant, word)
            - 1.7 * (_beyond(word, meant) + _beyond(_consonants(said), _consonants(right)))
        )

    best = max(sorted(near), key=likelihood, default=None)
    as_it_is = 1.8 + 2.1 * commonness(word) + 4.3 * (word in _dictionary()) - 0.7 * min(len(word), 9)
    return spellings[best] if best is not None and likelihood(best) > as_it_is + 2 * maybe_name else word


def _beyond(word: str, other: str) -> int:
    """How many of a word's letters the other lacks."""
    return len(word) - LCSseq.similarity(word, other)


def _unlike(said: str, other: str) -> float:
    """A wrong consonant counts most, and a short vowel for a long one least."""
    return (
        0.4 * OSA.distance(said, other)
        + 0.5 * OSA.distance(said.translate(_SHORT), other.translate(_SHORT))
        + 1.0 * OSA.distance(_consonants(said), _consonants(other))
    )


def _consonants(said: str) -> str:
    return re.sub(r"(?<=.)[aeiouAEIOUW]", "", said.replace("R", "er"))


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker().word_frequency.keys())


@cache
def _vocabulary() -> tuple[list[str], list[str]]:
    """Words and their sounds. Rare words with no forms are mostly names, which no slip should turn into."""
    known = (word for word in _commonest(_VOCABULARY) if word in _dictionary())
    listed = listed_words().union(_commonest(_EVERYDAY))
    plain = (word for word in known if word in listed or word.endswith("n't"))
    spellings = list(dict.fromkeys([*plain, *sorted(_story_words())]))
    return spellings, [sound(word) for word in spellings]


@cache
def _story_words() -> frozenset[str]:
    """Written by training/storyteller/words.py."""
    return frozenset((files("narrator.english") / "story_words.txt").read_text("utf-8").split())


@cache
def _commonest(count: int) -> list[str]:
    from wordfreq import top_n_list

    return [word for word in top_n_list("en", count) if word.isascii()]


@lru_cache(maxsize=20_000)
def is_word(word: str) -> bool:
    """Whether a lower-case word is taken to mean itself. Common mistakes are in the word counts too."""
    return commonness(word) >= _SURELY_MEANT or (commonness(word) >= _SELDOM_MEANT and word in _dictionary())


def is_shaky(words: Iterable[str]) -> bool:
    """Whether a writer misspells enough that "plan" may be a try at "plane"."""
    return sum(not is_word(word) for word in set(words)) >= 2


def could_spell(written: str, meant: str, *, shaky: bool = False) -> bool:
    """Whether a child who is expected to write `meant` may have meant it. Both are in lower case."""
    parts, written, meant = written.split(), written.replace(" ", ""), re.sub(r"[ -]", "", meant)
    if written == meant:
        return True
    if len(written) < 2 or len(meant) < 3 or abs(len(written) - len(meant)) > 4:
        return False
    # Two words are only ever a long name taken apart.
    if len(parts) > 1 and (len(meant) < max(7, len(written) - 1) or min(map(commonness, parts)) > 3.3):
        return False
    if sound(written) in map(sound, _ways(meant) if shaky else [meant]):
        return True
    letters_dropped = LCSseq.similarity(written, meant) == len(written)
    one_slip = written[0] == meant[0] and len(meant) > 3 and OSA.distance(written, meant) == 1
    if is_word(written):
        return shaky and letters_dropped and (_rough(written) == _rough(meant) or one_slip)
    # The card is expected here, so it wins a close call, unless the word sounds just like another.
    if one_slip and sound(written) not in _common_sounds():
        return True
    if not _heard(written).isdisjoint(map(sound, _ways(meant))):
        return True
    ways = (way for way in _ways(meant) if OSA.distance(written, way) <= max(len(way) * 0.6, 2))
    distance = min((_distance(written, way) for way in ways), default=9.0)
    lead = 0.85 if letters_dropped else 0.05 if sound(written) in _common_sounds() else 0.45
    return distance <= 0.65 + 0.2 * len(meant) and distance <= _nearest_rival(written) + lead


@lru_cache(maxsize=4096)
def _ways(word: str) -> frozenset[str]:
    ways = {word}
    for spelling, other in _SAID:
        ways |= {re.sub(spelling, other, way) for way in ways}
    return frozenset(ways)


@lru_cache(maxsize=20_000)
def _rough(word: str) -> str:
    """The sound without vowel length, and with every vowel after the first alike."""
    start, rest = re.findall("(?s)([^aeiou]*[aeiou]*)(.*)", sound(word).translate(_SHORT))[0]
    return str(start + re.sub("[aeiou]+(r$)?", "e", rest))


def _distance(written: str, meant: str) -> float:
    """Slips of the pen and of the ear together. Consonants count twice: children mostly get them right."""
    bones, other = (re.sub("[aeiou]", "", _rough(word)).translate(_MUDDLED) for word in (written, meant))
    slips = OSA.distance(written, meant) + OSA.distance(_rough(written), _rough(meant))
    return 0.4 * (slips + OSA.distance(bones, other) + (bones[:1] != other[:1]))


@cache
def _common_sounds() -> frozenset[str]:
    return frozenset(map(sound, _commonest(_RIVALS // 3)))


@lru_cache(maxsize=4096)
def _nearest_rival(written: str) -> float:
    near = process.extract(written, _commonest(_RIVALS), scorer=OSA.distance, score_cutoff=2, limit=30)
    return min((_distance(written, word) for word, _, _ in near), default=9.0)
