"""The forms that an English word takes."""

import re
from functools import lru_cache

_IRREGULAR = """
beat beaten; bite bit bitten; bleed bled; blow blew blown; break broke broken; burn burnt; buy bought
catch caught; child children; come came; dig dug; do did done does; draw drew drawn; drink drank drunk
drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt; fight fought; find found
fly flew flown; foot feet; freeze froze frozen; get got gotten; give gave given; go went gone; goose geese
grow grew grown; hang hung; have has had; hide hid hidden; hold held; keep kept; leap leapt; leave left
lie lay lain; light lit; make made; meet met; mouse mice; ox oxen; pay paid; person people; ride rode ridden
run ran; say said; see saw seen; sell sold; send sent; shake shook shaken; shoot shot; show shown
sing sang sung; sit sat; sleep slept; slide slid; spill spilt; spit spat; stand stood; steal stole stolen
stick stuck; strike struck; swim swam swum; take took taken; tear tore torn; tell told; think thought
throw threw thrown; tooth teeth; wake woke woken; wear wore worn; write wrote written; cactus cacti
"""
_FORMS = {forms[0]: forms[1:] for entry in re.split("[;\n]", _IRREGULAR) if (forms := entry.split())}
_PLURALS = {"children", "feet", "geese", "mice", "oxen", "people", "teeth", "cacti"}
IRREGULAR_VERB_FORMS = frozenset(form for forms in _FORMS.values() for form in forms) - _PLURALS


@lru_cache(maxsize=4096)
def inflections(word: str) -> frozenset[str]:
    """The word with its plural and verb forms. Some are not real words, which does no harm in a search."""
    forms = {word, word + "s", *_FORMS.get(word, ())}
    if re.search("(s|x|z|ch|sh|o)$", word):
        forms.add(word + "es")
    if word.endswith("man"):
        forms.add(word[:-3] + "men")
    if re.search("(lf|af|rf|ef|ife)$", word):
        forms.add(word.removesuffix("e")[:-1] + "ves")
    if re.search("[^aeiou]y$", word):
        forms |= {word[:-1] + "ies", word[:-1] + "ied", word + "ing"}
    elif word.endswith("ie"):
        forms |= {word + "d", word[:-2] + "ying"}
    elif word.endswith("e"):
        forms |= {word + "d", (word if word.endswith("ee") else word[:-1]) + "ing"}
    else:
        # "star" gives "starred": "stared" is another word's.
        stem = word + word[-1] if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", word) else word
        forms |= {stem + "ed", stem + "ing"}
    return frozenset(forms)
