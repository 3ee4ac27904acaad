"""What a bare word probably is, and an emoji for it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from narrator.english import DETERMINERS, base_forms, forms, verb_form, zipf
from rules import Card, CardKind, PartOfSpeech, standard_deck

_CHARACTERS = """
    alien artist astronaut aunt baby baker brother builder captain chef child cook cousin cowboy dad dancer
    dentist dinosaur diver driver elf emperor fairy farmer father firefighter friend giant goblin grandad
    grandfather grandma grandmother grandpa guard hero hunter king kitten knight lamb librarian man mermaid
    monster mother mum musician neighbor neighbour nurse painter pharaoh pilot pirate policeman prince puppy
    queen sailor singer sister soldier stranger student teacher troll uncle vampire vet viking witch woman
    badger bear beetle bird butterfly caterpillar cat chicken cow crab crocodile crow deer dolphin donkey
    duck eagle elephant fish fox giraffe goat goose gorilla hedgehog hen horse jellyfish kangaroo koala
    lizard lobster mouse otter owl panda parrot rabbit rat seagull seal shark sheep snail squirrel starfish
    swan tiger wolf worm zebra
""".split()  # noqa: SIM905
_PLACES = """
    airport attic barn beach bridge canyon cellar church city cliff cottage desert factory farm field forest
    garden glacier harbor harbour hill hospital house jungle kitchen lagoon lake library lighthouse market
    meadow mountain museum ocean palace park planet pond pyramid rainforest reef restaurant school sea
    station street swamp temple tower town tunnel valley village waterfall zoo
""".split()  # noqa: SIM905
_STUFF = """
    air ash bread butter chocolate clay coal dust electricity energy flour fog food frost fuel furniture
    gold grass gravity hay homework honey ice ink jam juice lava lightning luggage magic magma milk mist
    money moss mud music oil oxygen pasta pollen rain rice rubbish salt sand seaweed silver smoke snow soap
    soil soup steam sugar sunlight sunshine tea thunder traffic treasure water wheat wood wool
    medicine people
""".split()  # noqa: SIM905
_ABSTRACT = """
    anger beauty courage danger envy faith fame fear fun glory grammar greed grief guilt history honesty hope
    hunger imagination joy justice knowledge liberty love loyalty luck mercy mischief nature panic peace
    poverty pride respect safety shame silence sorrow strength success trouble trust truth warmth wealth
    advice anxiety belief charity comfort compassion delight despair disgust doubt empathy friendship
    gratitude hate hatred health honor honour humor humour jealousy laughter leadership misery pain pity
    pleasure progress rage regret relief revenge sympathy teamwork terror thirst youth
""".split()  # noqa: SIM905
_ABSTRACT_ENDING = re.compile(
    r".{3,}(?:ness|dom|ism|hood|(?<![ert])ship|ity|[ae]nce|cy|ment|[ts]ion|ery|sis)"
)
_AFTER_A_VERB = r"up|down|in|out|on|off|away|over|back|after|around|for|(?:an?|the) \w+"
_GRAMMAR = """
    about above across after again against although always among because before behind below beneath beside
    between during even ever here if inside just maybe never now often once only outside quite rather
    seldom since sometimes soon than that then there they though through today together
    tomorrow too towards under unless until very what when where whether which while who whose why with
    without yesterday you could should would shall must might cannot
    a an the and but or nor so as at by for from in into of off on onto to up upon via despite except
    i me we us ours he him she her hers it them theirs yours whom none no not yes please
    myself yourself himself herself itself ourselves themselves
    anybody anyone anything everybody everyone everything nobody nothing somebody someone something
""".split()  # noqa: SIM905


def built_in(name: str) -> Card | None:
    """The card of this name in one of our own decks, whose details suit the word too."""
    cards = (*standard_deck("board").cards, *standard_deck("cards").cards)
    return next((card for card in cards if card.is_picture and card.name == name.lower()), None)


def guess_kind(name: str) -> CardKind:
    noun = name.lower().split(" of ")[0].split()[-1]
    for form in forms(noun, "noun"):
        if (card := built_in(form)) and card.kind != "action":
            return card.kind
        if form in _CHARACTERS or form.endswith(("ologist", "saurus")):
            return "character"
        if form in _PLACES:
            return "place"
    return "thing"


def guess_phrase(name: str, *, capitals_matter: bool) -> str:
    """How a story first mentions the word, where "a" or "an" by its first letter would be wrong."""
    if capitals_matter and name[0].isupper() and guess_kind(name) == "thing" and not guess_emoji(name):
        return name  # a proper name
    noun = name.lower().split(" of ")[0].split()[-1]
    base = base_forms(noun).get("noun")
    is_plural = base not in (None, noun) or (
        re.search("[^suiao']s$", noun) and not re.search("lens|ies$", noun)
    )
    plurals = _share(noun, *forms(noun, "noun")[1:])
    is_abstract = noun in _ABSTRACT or (base and _ABSTRACT_ENDING.fullmatch(noun) and plurals < 0.1)
    if is_abstract and noun not in _STUFF and guess_kind(name) == "thing" and not guess_emoji(name):
        return name
    is_uncounted = base and plurals < 0.012 and zipf(noun) > 3.3  # few write "advices"
    if (
        noun in _STUFF
        or is_plural
        or (is_uncounted and guess_kind(name) == "thing" and not guess_emoji(name))
    ):
        return f"some {name}"
    if re.match("uni[cfotv]|us[eu]|eu|ewe|uku|ute", name, re.IGNORECASE):
        return f"a {name}"
    return f"an {name}" if re.match("hour|heir|hono|x-", name, re.IGNORECASE) else ""


def guess_parts(names: Sequence[str]) -> list[PartOfSpeech]:
    """In a list of nouns "smoke" is a noun, and in a list of verbs it is a verb."""
    choices = [_possible_parts(name) for name in names]
    votes = Counter(parts[0] for parts in choices)
    theme = next((part for part, count in votes.items() if count * 3 >= len(names) * 2), None)
    # A list with other words that cannot be of the commonest part has no theme.
    is_themed = sum(theme not in parts for parts in choices) * 12 <= len(names)
    return [theme if is_themed and theme and theme in parts else parts[0] for parts in choices]


def _possible_parts(name: str) -> list[PartOfSpeech]:
    """The likeliest first, by how often the word's other forms are written."""
    word, *rest = name.lower().split()
    known = base_forms(word)
    if not rest and word in DETERMINERS:
        return ["adjective"]
    if not rest and (word in _GRAMMAR or re.search(r"n['’]t$|['’](?:m|re|ve|ll|d)$", word)):
        return ["adverb"]  # like one, it takes no article and never changes
    if word == "does":
        return ["verb"]
    if rest:
        return ["verb"] if "verb" in known and re.fullmatch(_AFTER_A_VERB, " ".join(rest)) else ["noun"]
    if not known:
        if word.endswith("ly") and name.islower():
            return ["adverb"]
        return ["adjective" if re.search("..(ful|ous|less|able)$", word) else "noun"]
    base = known.get("verb", word)
    plural = _share(word, *forms(word, "noun")[1:]) if known.get("noun") == word else 1
    pasts = (verb_form(base, "past"), verb_form(base, "participle"))
    # "Surprised" and "surprising" are mostly adjectives, and no sign that "surprise" is a verb.
    is_feeling = all("adjective" in base_forms(form) for form in (pasts[0], verb_form(base, "ing")))
    acted = 3 * _share(base, *pasts) + _share(base, verb_form(base, "ing")) / 2
    acted = acted * (0.25 if is_feeling else 1) + 0.4 * (not pasts[0].endswith("ed"))
    is_graded = any(zipf(form) > 2.5 for form in forms(word, "adjective") if form.endswith("est"))
    described = _share(
        word,
        *forms(word, "adjective")[1:],
        re.sub("l?e$(?<=le)", "l", word) + "y",
        word + "ly",
        word + "ness",
    )
    is_pictured = (
        word in (*_STUFF, *_ABSTRACT)
        or guess_kind(word) != "thing"
        or bool(_is_our_noun(word) or guess_emoji(word))
    )
    scores: dict[PartOfSpeech, float] = {
        "noun": 1 + 3 * is_pictured + (known.get("noun") != word and word.endswith("s")),
        "verb": acted
        if base == word
        else 0.9
        if "adjective" in known and word.endswith(("ed", "ing"))
        else 1.5,
        "adjective": 1.2 + described
        if is_graded or "noun" not in known or plural < max(described, 0.06)
        else 0.5,
        "adverb": 1.3 if (word.endswith("ly") and "adjective" not in known) else 0.4,
    }
    return sorted(known, key=scores.__getitem__, reverse=True)


def _is_our_noun(word: str) -> bool:
    card = built_in(word)
    return card is not None and card.kind != "action"


def _share(word: str, *others: str) -> float:
    """How often the other forms are written, for each time that the word is."""
    return sum(10 ** (zipf(other) - zipf(word)) for other in set(others) - {word} if zipf(other))


def guess_emoji(name: str) -> str:
    """Only when Unicode gives a picture exactly this name."""
    for official in (name, f"{name} face", name.removesuffix("s")):
        try:
            found = unicodedata.lookup(official)
        except (KeyError, UnicodeError):
            continue
        if len(found) == 1 and ord(found) >= 0x1F300 and unicodedata.east_asian_width(found) == "W":
            return found
    return ""
