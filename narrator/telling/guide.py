"""What a draft is aiming for, which words take it there best, and when it may stop."""

import re
from functools import cache

from narrator.english.card_names import any_of, is_named, missing_from, phrase, printed_forms
from narrator.english.level import zipf
from narrator.telling.brief import Brief, runs_of
from narrator.telling.checks import length_fault, repeats
from narrator.telling.directions import directions
from narrator.telling.gate import Gate
from narrator.telling.handover import HAND_OVERS, JOINING, hand_over
from narrator.telling.story import join_story, split_sentences
from narrator.text import words

# Speech needs quotation marks, which cannot be left open for the next player; so it is reported instead.
_SPEECH = re.compile(
    r"\b(?:said|asked|replied|shouted|whispered|exclaimed|cried|called|thought)(?: \w+){0,3},$"
)
_MISTAKEN_FOR = re.compile(r"\b(?:[Hh]e|[Ss]he|(?!There|It|Inside)[A-Z][a-z]+) was an?(?: \w+,?){0,2}$")
_TAKEN_AS_KNOWN = re.compile(
    r"\b(?:the|his|her|their|\w+'s)(?: (?!an?\b|of\b|some\b|and\b)\w+)?$", re.IGNORECASE
)
_ARTICLE = re.compile(
    r"\b(?:an?|the|his|her|its|their|my|our|this|that|one|another|\w+'s)(?:,? [\w-]+){0,3}$", re.IGNORECASE
)
_WRONG_ARTICLE = re.compile(r"\b(?:[Aa] (?!on|eu|ew)[aeio]|[Aa]n [bcdfgj-np-tv-z])[a-z]*$")
# Small models lean on these, and they move no story on.
_TIRED = frozenset({
    "suddenly", "adventure", "adventures", "explore", "exploring", "magical", "mysterious", "curious",
    "beautiful", "excited", "decided", "special", "continued", "journey", "day", "happy", "loved",
})  # fmt: skip
# Not unsafe in a child's own story, but a computer storyteller need not bring them in.
_GRIM = frozenset({"gun", "guns", "knife", "shot", "shoot", "kill", "killed", "blood", "bomb", "stupid"})


class Guide:
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        memory, notes = brief.memory, directions()
        self.goals = [printed_forms(card) for card in brief.cards]
        """Each is met by any one of its phrases."""
        if memory.is_new:
            self.goals.append((brief.hero,))
        self._new_cards = [c for c in brief.cards if c.kind != "action" and not brief.knows(c)]
        self._doers = {brief.hero.lower(), "he", "she", "they", "then", "soon", "next", "just"}
        self._last_lines: tuple[str, ...] = ()
        self._mood_words: tuple[str, ...] = ()
        self._avoided: frozenset[str] = frozenset()
        favoured = notes.voices[brief.voice].words
        if brief.shape == "close":
            mood = notes.moods[brief.mood or "happy"]
            self._last_lines, favoured = (brief.last_line,), ()
            self.goals += [(brief.hero.removeprefix("the "),)] if brief.hero and not memory.is_new else []
            if brief.mood:
                self._mood_words, self._avoided = mood.words, mood.avoid
                self.goals.append(mood.words)
            self.goals.append(self._last_lines)
        self._gate = Gate(brief, (form for goal in self.goals for form in goal))
        self._favoured = frozenset(favoured) - set(memory.said[-60:])
        self._pairs = set(runs_of(memory.said[-150:], 3))
        self._recent = set(memory.said[-40:]) - set(
            words(" ".join([*brief.names, *(c.name for c in brief.cards)]))
        )
        self._openers = [tuple(words(sentence)[:1]) for sentence in (*memory.earlier[-3:], memory.unfinished)]
        self._opened = min(len(memory.unfinished.split()), brief.limits.left_open)
        # Every candidate token after a draft asks the same questions of it.
        self._split = cache(split_sentences)
        self._unmet = cache(self._find_unmet)

    def goals_met(self, text: str) -> int:
        return len(self.goals) - len(self._unmet(text))

    def _find_unmet(self, text: str) -> list[tuple[str, ...]]:
        return [goal for goal in self.goals if not any_of(goal).search(text)]

    def _is_time_to_close(self, text: str) -> bool:
        """An ending finishes the open sentence and shows its mood before it says what became of the hero."""
        told = len(self._split(text)[0]) - bool(self.brief.memory.unfinished)
        return self._gate.begins_sentence(text) and told > 0 and self._mood_words not in self._unmet(text)

    def _closes_early(self, text: str, grown: str) -> bool:
        last_line = self._last_lines in self._unmet(text) and any_of(self._last_lines).search(grown)
        return bool(last_line and not self._is_time_to_close(grown[: last_line.start()].rstrip()))

    def may_stop(self, text: str) -> bool:
        finished, unfinished = self._split(text)
        if self._unmet(text):
            return False
        if self.brief.shape == "open":
            return bool(finished) and len(text.split()) >= self.brief.limits.turn * 0.4
        if self._last_lines and not (finished and any_of(self._last_lines).match(finished[-1])):
            return False
        return not unfinished and len(text.split()) >= self.brief.limits.turn // 4

    def wanted(self, text: str) -> list[list[str]]:
        """Groups of words to try next, however unlikely the model finds them."""
        finished, unfinished = self._split(text)
        begins = self._gate.begins_sentence(text)
        space = " " if text or self.brief.memory.unfinished or self.brief.memory.earlier else ""
        groups = []
        for goal in self._unmet(text):
            if goal is not self._last_lines or self._is_time_to_close(text):
                groups.append([space + (form[0].upper() + form[1:] if begins else form) for form in goal])
        if unfinished:
            groups.append([self._gate.full_stop(text)])
        if self.brief.shape == "open" and finished and not self._unmet(text):
            groups.append([f" {word}" for word in HAND_OVERS if hand_over(f"{unfinished} {word}")])
        return groups

    def weigh(self, text: str, piece: str) -> float | None:
        """What to add to the log-probability of `piece` after `text`, or None if it may not follow."""
        grown = text + piece
        if (
            not self._gate.may_follow(text, piece)
            or length_fault(grown, self.brief)
            or self._closes_early(text, grown)
        ):
            return None
        finished, unfinished = self._split(text)
        length = len(unfinished.split()) + (0 if finished else self._opened)
        if piece[0] in ".!":
            return self._weigh_stop(text, length, len(finished))
        if piece == ",":
            return None if _SPEECH.search(grown) else -0.3
        if piece[0] != " ":
            return 0.0
        if _WRONG_ARTICLE.search(grown) or repeats(grown, self.brief):
            return None
        return self._weigh_word(text, piece, length)

    def _weigh_stop(self, text: str, length: int, finished: int) -> float | None:
        if length < 4 or (not finished and len(text.split()) < 2):
            return None
        # "From that night on" is no sentence until it says what happened.
        if self._last_lines and re.search(rf"{self.brief.last_line}\W*(?: \S+){{0,2}}$", text):
            return None
        if self.brief.shape == "open" and finished and not self._unmet(text):
            return -1.5  # this sentence was the one to hand over in
        return float(min(3.0, max(0.0, 6 * (length / self.brief.limits.sentence - 0.35))))

    def _weigh_word(self, text: str, piece: str, length: int) -> float:
        brief, told = self.brief, words(text)
        word = words(piece)[-1]
        nudge = -4.0 if word in self._avoided or word in _GRIM else 0.0
        if word in self._favoured and self._favoured.isdisjoint(told):
            nudge += 1.8
        nudge += self._weigh_entrance(text, piece)
        if word in _TIRED and brief.shape != "close":
            nudge -= 1.0 + (word in brief.memory.said)
        if zipf(word) < 5.6 and (word in told or word in self._recent):
            nudge -= 1.5 if word in told else 0.5
        if (*[*brief.memory.said[-2:], *told][-2:], word) in self._pairs:
            nudge -= 1.0
        if self._gate.begins_sentence(text):
            openers = [*self._openers, *(tuple(words(s)[:1]) for s in self._split(text)[0][1:])][-4:]
            nudge -= 0.7 * openers.count((word,)) + (openers[-1] == (word,))
            # A picture is best brought in by something that the hero does.
            if word in self._doers and any(not is_named(card, text) for card in self._new_cards):
                nudge += 1.0
        if length > 0.8 * brief.limits.sentence:
            nudge -= 0.7
        finished, unfinished = self._split(text + piece)
        if brief.shape == "open" and finished and not self._unmet(text):
            if length >= brief.limits.left_open:
                nudge -= 1.0
            elif hand_over(unfinished) and self.may_stop(text + piece):
                nudge += (1.5 if word in JOINING else 3.0) - 2.0 * brief.memory.hand_overs[word]
        return nudge

    def _weigh_entrance(self, text: str, piece: str) -> float:
        """A new picture should arrive in the story, not be spoken of as if it had always been there."""
        for card in missing_from(text, self.brief.cards):
            if not is_named(card, piece):
                continue
            before = join_story([self.brief.memory.unfinished, text])
            if card.kind == "action":
                # It is what the character does, so the character comes first.
                actor = [c for c in self.brief.cards if c.kind == "character"][:1]
                return -4.0 if missing_from(text, actor) else 0.0
            needs_article = phrase(card).startswith(("a ", "an ")) and not piece.endswith("s")
            if needs_article and not _ARTICLE.search(before):
                return -6.0
            if card in self._new_cards:
                if _MISTAKEN_FOR.search(before):
                    return -5.0
                if self._gate.begins_sentence(text):
                    return -3.0
                if _TAKEN_AS_KNOWN.search(before) and not phrase(card).startswith("the "):
                    return -2.0 if card.kind == "place" else -4.0
        return 0.0
