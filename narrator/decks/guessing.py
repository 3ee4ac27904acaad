"""What a bare word probably is, and an emoji for it."""

import re
import unicodedata

from narrator.english.inflection import inflections
from rules.cards import Card, CardKind
from rules.deck import standard_deck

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
    children geese men mice people teeth women
""".split()  # noqa: SIM905


def built_in(name: str) -> Card | None:
    """The card of this name in one of our own decks, whose details suit the word too."""
    cards = (*standard_deck("board").cards, *standard_deck("cards").cards)
    return next((card for card in cards if card.is_picture and card.name == name.lower()), None)


def guess_kind(name: str) -> CardKind:
    noun = name.lower().split(" of ")[0].split()[-1]
    for form in (noun, noun.removesuffix("s")):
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
    if noun in _STUFF or (re.search("[^suiao']s$", noun) and noun not in ("lens", "series", "species")):
        return f"some {name}"
    if re.match("uni[cfotv]|us[eu]|eu|ewe|uku|ute", name, re.IGNORECASE):
        return f"a {name}"
    return f"an {name}" if re.match("hour|heir|hono|x-", name, re.IGNORECASE) else ""


def doing(verb: str) -> str:
    """An action as a character does it: "climb" is "climbing"."""
    first, space, rest = verb.lower().partition(" ")
    if not first.isascii() or re.search("[aeiouy].*ing$|[^e]ed$", first) or first in ("lost", "stuck"):
        return verb
    forms = {"be": "being", "begin": "beginning", "forget": "forgetting"}
    found = forms.get(first) or max(
        form for form in inflections(first) if form.endswith("ing") and form != first
    )
    return found + space + rest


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
