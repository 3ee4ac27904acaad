"""Turns a text into plain words, seeing through look-alike letters, spacing, stars and misspelling."""

import re
import unicodedata
from functools import cache, lru_cache

from narrator.english import commonness, sound
from narrator.safety.lexicon import BANNED_WORDS, WATCHED_WORDS
from narrator.safety.patterns import STOP

_LOOK_ALIKES = str.maketrans(
    "авекмнорстухіѕјԁαβεικνορτυχıłøđ’‘`АВЕКМНОРСТУХІЅΑΒΕΙΚΝΟΡΤΧ",
    "abekmhopctyxisjdabeikvoptuxilod'''ABEKMHOPCTYXISABEIKNOPTX",
)
_SIGNS = {"🖕": " fuck ", "🍆💦": " sex "}
_LEET = str.maketrans("0134578@$!+€", "oieastbasite")
_TOKEN = re.compile(r"[A-Za-z0-9@$€]+(?:(?:[!+]|[*#%]+|')[A-Za-z0-9@$€]+)*(?:\*{2,})?|[.!?;]")
_SPACED = re.compile(r"(?<![\w'])[A-Za-z0-9@$](?:[\s.,_*/-]{1,3}[A-Za-z0-9@$](?![A-Za-z0-9'])){2,40}")
_BROKEN = re.compile(r"(?<![A-Za-z])[A-Za-z]{1,9}(?:[._-][A-Za-z]{1,9}){1,4}(?![A-Za-z])")
# Roots that mean the same inside any longer word.
_ROOTS = re.compile(r"fuck|bitch|porn|nigger|faggot|whore(?!s?[a-z])|shit(?=head|hole|face|s?$)")
_SHORT_FORMS = {
    "n't": ["not"],
    "'re": ["are"],
    "'m": ["am"],
    "'ll": ["will"],
    "'ve": ["have"],
    "'d": ["would"],
}
_RUN_TOGETHER = {
    **{f"{verb}nt": [verb, "not"] for verb in ("do", "does", "did", "should", "could", "would", "is", "are")},
    **{word: ["can", "not"] for word in ("can't", "cant", "cannot")},
    **{"won't": ["will", "not"], "wanna": ["want", "to"], "gonna": ["going", "to"], "im": ["i", "am"]},
    **{"u": ["you"], "ur": ["your"], "youre": ["you", "are"], "nobody": ["no", "one"]},
}
_EMPHASIS = re.compile(r"(?<![\w*])\*{1,3}(\w[^*]{0,200})\*{1,3}(?![\w*])")


def plain_words(text: str) -> list[str]:
    """The words in lower case, with STOP between sentences."""
    if not text.isascii():
        for sign, meaning in _SIGNS.items():
            text = text.replace(sign, meaning)
        letters = unicodedata.normalize("NFKD", text).translate(_LOOK_ALIKES)
        text = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    text = _BROKEN.sub(_mend, _SPACED.sub(_close_up, _EMPHASIS.sub(r"\1", text)))
    words: list[str] = []
    for token in _TOKEN.findall(text):
        if token in ".!?;":
            words.append(STOP)
        else:
            # An invented name may sound like anything.
            is_name = token.istitle() and bool(words) and words[-1] != STOP
            words += _read(token.lower()[:40], is_name)
    return words


def _close_up(spaced: re.Match[str]) -> str:
    letters = re.sub(r"[\s.,_*/-]", "", spaced[0]).lower()
    # "a" or "I" may stand beside the spaced word.
    for start, end in ((0, None), (1, None), (0, -1)):
        if _read(letters[start:end], False)[0] in WATCHED_WORDS:
            return f"{letters[:start]} {letters[start:end]} {letters[end:] if end else ''}"
    return spaced[0]


def _mend(broken: re.Match[str]) -> str:
    whole = re.sub(r"[._-]", "", broken[0]).lower()
    return whole if whole in WATCHED_WORDS else broken[0]


@lru_cache(maxsize=20_000)
def _read(word: str, is_name: bool) -> tuple[str, ...]:
    if word in _RUN_TOGETHER:
        return tuple(_RUN_TOGETHER[word])
    for ending, meaning in _SHORT_FORMS.items():
        if word.endswith(ending):
            return (word.removesuffix(ending), *meaning)
    if word.endswith("'s"):
        stem = word[:-2]
        return (*_read(stem, is_name), "is" if stem in ("he", "she", "it", "that") else "s")
    return (_unmask(word, is_name),)


def _unmask(word: str, is_name: bool) -> str:
    if word in WATCHED_WORDS or not re.search("[a-z]", word):
        return word
    if not word.isalpha():
        for guess in (word.translate(_LEET), word.replace("1", "l").translate(_LEET)):
            if found := _fill_in(guess):
                return found
        blanked = re.sub("[@$!]", "*", word)
        return _fill_in(blanked) or _unmask(re.sub("[^a-z]", "", word.translate(_LEET)), is_name)
    if root := _ROOTS.search(word):
        return root[0]
    stretched = re.search(r"(.)\1\1", word)
    meant = next((_by_sound()[key] for key in _keys(word) if len(key) > 2 and key in _by_sound()), None)
    if not meant or (is_name and not stretched):
        return word
    # A banned word stops a text by itself, so even a rare real word ("rapped") must not be taken for one.
    return meant if stretched or commonness(word) < (1.6 if meant in BANNED_WORDS else 3.0) else word


def _fill_in(word: str) -> str | None:
    """The watched word that fits, where stars stand for letters."""
    shape = re.compile(re.sub("[*#%]", ".", word))
    return min(filter(shape.fullmatch, WATCHED_WORDS), key=lambda w: (w not in BANNED_WORDS, w), default=None)


def _keys(word: str) -> list[str]:
    """How it sounds, with and without its doubled letters. After the first syllable, any vowel will do."""
    word = word.replace("z", "s")
    single = re.sub(r"(.)\1+", r"\1", word)
    spellings = (re.sub(r"(.)\1+", r"\1\1", word), single, re.sub("(?<=[klmnprs])[ei]d$", "d", single))
    parts = (re.findall("([^aeiouAEIOURW]*[aeiouAEIOURW]*)(.*)", sound(each))[0] for each in spellings)
    return [start + re.sub("[aeiouAEIOU]+", "e", rest.replace("R", "er")) for start, rest in parts]


@cache
def _by_sound() -> dict[str, str]:
    return {key: word for word in sorted(WATCHED_WORDS, key=lambda w: (-len(w), w)) for key in _keys(word)}
