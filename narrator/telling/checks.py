"""The checks that every computer turn passes before anyone sees it."""

import re

from narrator.english import corrected, is_familiar, missing_from, phrase, zipf
from narrator.safety import BANNED_WORDS, unsafe
from narrator.telling.brief import MEN, REPEAT, WOMEN, Brief, runs_of
from narrator.telling.directions import directions
from narrator.telling.handover import is_left_open
from narrator.telling.story import join_story, split_sentences
from narrator.text import words

# Talk about the game, the task, or another player's writing.
_OUT_OF_STORY = frozenset(
    """assistant card cards chapter character characters ending grammar misspelled misspelt narrator
    paragraph player players prompt reader readers sentence sentences spelled spelling spelt story
    storyteller tale typo user
    """.split()  # noqa: SIM905
)
_OTHER_TURN = re.compile(
    r"\b(?:your|my|next|whose) turn\b|\bonce upon a time\b|\bthe end\b\W*$", re.IGNORECASE
)
_HERO = re.compile(r"(?:^|[.,!?] |\b(?:the|our|and|but|so|soon|then) )hero\b", re.IGNORECASE)
# Slips that the word counts take for words, and slips of grammar.
_SLIP = re.compile(
    r"\b(?:(?:ca|wo|do|did|does|is|was|were|could|would|had|has|have)nt|im|ive|thats|whats|hes|shes|wen|wot"
    r"|(?:i|he|she|we|they) (?:seen|done|been|gone)|(?:we|they|you) was|(?:could|would|should) of"
    r"|\w+n't (?:no|got no|have no))\b",
    re.IGNORECASE,
)
_WRONG_SOUND = re.compile(
    r"\b(?:[Aa] (?!on[ce]|e[uw]|o$|on$|e$)(?:[aeio]|u[gmp])|[Aa]n [^\WA-Z\daeiouhx])\w*"
)
_PLAIN = re.compile(r"(?:[^\W\d_]|[ ,.!?'\"-])*")


def word_fault(word: str, begins_sentence: bool, brief: Brief) -> str | None:
    """What is wrong with one word, as it is written."""
    plain, lower = word.removesuffix("'s"), word.lower().removesuffix("'s")
    if lower in BANNED_WORDS:
        return "It is not fit for children."
    if plain in brief.names or plain.startswith("I'"):
        return None
    if lower in _OUT_OF_STORY and lower not in brief.card_words:
        return "It talks about the story. Only tell it."
    if plain[1:] != lower[1:] or (plain != lower and not begins_sentence):
        return f"Nobody in the story is called {plain}."
    if lower in brief.card_words:
        return None
    if lower in brief.peoples_words and corrected(lower) != lower:
        return f'"{lower}" is misspelt.'
    if not is_familiar(lower, brief.level) and not (zipf(lower) >= 2.5 and lower in brief.said):
        return f'The word "{lower}" is too hard.' if zipf(lower) else f'"{plain}" is not in the story.'
    return None


def length_fault(text: str, brief: Brief) -> str | None:
    finished, unfinished = split_sentences(text)
    lengths = [len(sentence.split()) for sentence in (*finished, unfinished)]
    if sum(lengths) > brief.most_words:
        return "It is too long."
    # A person's long opening does not leave the computer with no room at all, and a break-off starts afresh.
    if not text.startswith("..."):
        before = len(brief.so_far.unfinished.split())
        lengths[0] += before if before <= brief.limits.left_open else brief.limits.left_open // 2
    room = brief.limits.sentence + sum(len(card.name.split()) - 1 for card in brief.cards)
    return "A sentence is too long." if max(lengths) > room else None


def wrong_article(text: str, brief: Brief) -> str:
    """Words such as "a explorer" or "a footprints", if the text has any."""
    plurals = (card.name for card in brief.cards if re.fullmatch(r"(some|the) .*[^s]s", phrase(card)))
    found = (re.search(rf"\ban? {re.escape(name)}\b", text, re.IGNORECASE) for name in plurals)
    return next((slip[0] for slip in (_WRONG_SOUND.search(text), *found) if slip), "")


def is_misnamed(text: str, brief: Brief) -> bool:
    """Whether a new hero's name is given to the wrong kind of person, as in "a king called Isla"."""
    others = "|".join(sorted(MEN if brief.new_hero in directions().girls else WOMEN))
    return bool(brief.new_hero and re.search(rf"\b(?:{others}) (?:called|named) {brief.new_hero}", text))


def repeats(text: str, brief: Brief) -> bool:
    said = words(text)
    runs = runs_of([*brief.said[1 - REPEAT :], *said], REPEAT)
    loops = any(len(set(run)) == 1 for run in runs_of(said, 3))
    return loops or len(set(runs)) < len(runs) or not brief.runs.isdisjoint(runs)


def wording_fault(text: str, brief: Brief) -> str | None:
    """What is wrong with the words told so far, whether or not the turn is complete."""
    bare = text
    for card in brief.cards:  # a user's card may be called "R2-D2" or "PE kit"
        bare = re.sub(rf"(?<!\w){re.escape(card.name)}(?!\w)", "it", bare, flags=re.IGNORECASE)
    if not _PLAIN.fullmatch(bare) or not words(bare) or re.search(r"(?<!\w)['-]", bare):
        return "Use only plain words."
    if unsafe(text) or unsafe(join_story([brief.so_far.unfinished, text])):
        return "It is not fit for children."
    opens_story = not brief.so_far.text
    if _OTHER_TURN.search(text, pos=opens_story):  # only a story's first words may be "Once upon a time"
        return "It talks about the story. Only tell it."
    if _HERO.search(bare) and "hero" not in brief.said:
        return "Call the hero by name."
    if slip := found[0] if (found := _SLIP.search(bare)) else wrong_article(text, brief):
        return f'"{slip}" is not correct English.'
    for match in re.finditer(r"[^\W\d_]+(?:'[^\W\d_]+)*", bare):
        before = bare[: match.start()].rstrip()
        begins = before[-1] in '.!?"' if before else not brief.so_far.unfinished
        if problem := word_fault(match[0], begins, brief):
            return problem
    return length_fault(text, brief) or ("It repeats the story." if repeats(text, brief) else None)


def fault(text: str, brief: Brief) -> str | None:
    """Why a turn may not be shown, in words that a model can act on, or None if it passes."""
    if missing := missing_from(text, brief.cards):
        return f'It must use the word "{missing[0].name}".'
    finished, unfinished = split_sentences(text)
    if brief.new_hero not in text:
        return f"It must name {brief.new_hero}."
    if is_misnamed(text, brief):
        return f"{brief.new_hero} is not the name for that person."
    if text.count('"') % 2 and not len(re.findall('["“”]', brief.so_far.unfinished)) % 2:
        return "It leaves a quotation open."
    if brief.shape != "open":
        if unfinished or not finished:
            return "It must end with a full stop."
    elif not finished and brief.so_far.unfinished:
        return "It must finish the open sentence."
    elif not is_left_open(unfinished) or len(unfinished.split()) > brief.limits.left_open:
        return "It must stop mid-sentence, where the next player can go on."
    return wording_fault(text, brief)
