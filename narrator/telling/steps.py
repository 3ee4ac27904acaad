"""Telling a turn on a model that can only chat: ask in steps, keep what passes, and put the pieces together.

A strong model gives a whole turn at the first asking. A small one is asked again for what is missing.
"""

import re
from collections.abc import Iterator

from narrator.errors import BadReplyError, ModelError
from narrator.models import Model
from narrator.telling.brief import Brief
from narrator.telling.checks import fault, wording_fault
from narrator.telling.handover import hand_over
from narrator.telling.pictures import is_named
from narrator.telling.stock import break_off, lead_in, stock_hand_over
from narrator.telling.story import join_story, split_sentences
from narrator.text import one_line, words
from prompts import render
from rules.cards import Card

_ASKINGS = 7
_BAD_REPLIES = 3  # in a row, after which the server counts as down
_PATIENCE = 2  # askings for one missing piece before it is forced
_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "*": None, "_": None, ";": ",", "—": ", "}
)


def ask_in_steps(model: Model, brief: Brief) -> tuple[str, bool] | None:
    """A passing turn, and whether any of its words were forced."""
    told, stock, complaint, stuck, bad_replies = "", "", "", 0, 0
    for asking in range(_ASKINGS):
        # After a failed start, leave the open sentence behind rather than join it badly.
        if not told and (brief.memory.derailed or (brief.memory.unfinished and stuck > _PATIENCE + 1)):
            told = stock = f"{break_off(brief)} something happened."
        try:
            reply = _ask(model, brief, told, complaint, asking)
        except BadReplyError as error:
            bad_replies += 1
            if bad_replies == _BAD_REPLIES:
                raise ModelError(str(error)) from error
            continue
        bad_replies = 0
        new = _new_words(reply, "" if told else brief.memory.unfinished, brief)
        text = join_story([told, new])
        if new and (turn := _best_cut(text, len(told), brief)):
            return turn, bool(stock)
        kept = _worth_keeping(told, new, brief)
        stuck = 0 if kept != told else stuck + 1
        complaint = _complaint(told, new, brief) if stuck else ""
        told = kept
        # With none of the model's words in it, a turn is a stock line and not a repair.
        if (
            told != stock
            and (stuck >= _PATIENCE or asking == _ASKINGS - 1)
            and (turn := _repair(told, brief))
        ):
            return turn, True
    return None


def _missing(text: str, brief: Brief) -> list[Card]:
    return [card for card in brief.cards if not is_named(card, text)]


def _ask(model: Model, brief: Brief, told: str, complaint: str, asking: int) -> str:
    memory, missing = brief.memory, _missing(told, brief)
    joining = bool(memory.unfinished) and not told
    story = join_story([*memory.earlier, *([] if joining else [memory.unfinished, told])])
    needs = [f'Use the word "{card.name}".' for card in missing]
    if told and not missing and brief.shape == "open":
        needs.append(
            f'Use the word "{brief.chance(f"join {asking}").choice(("because", "but", "until", "when"))}".'
        )
    prompt = render(
        "tell_finish" if joining else "tell_next",
        story=story or "(not begun yet)",
        unfinished=memory.unfinished if joining else "",
        direction=brief.direction if missing or brief.shape == "close" or not told else "",
        needs=" ".join(
            [*needs, f"Keep each sentence under {brief.limits.sentence - 2} words.", complaint]
        ).strip(),
        # The mock reads these instead of the text.
        hero=brief.hero,
        is_new="yes" if memory.is_new and not told else "",
        cards="\n".join(card.model_dump_json(exclude={"image"}) for card in missing),
        ending=(brief.mood or "happy") if brief.shape == "close" else "",
    )
    seed = brief.chance(f"asking {asking}").getrandbits(31)
    return model.chat(
        prompt,
        max_tokens=brief.most_words + 2 * len(prompt.values["unfinished"].split()),
        temperature=0.7,
        seed=seed,
    )


def _new_words(reply: str, unfinished: str, brief: Brief) -> str:
    """The reply without its preamble or its copy of the story, if it joins the open sentence."""
    lines = [
        line for line in reply.translate(_TYPOGRAPHY).splitlines() if line.strip() and line.strip()[-1] != ":"
    ]
    text = one_line(" ".join(lines)).lstrip(".… ")
    if text.startswith('"') and (text.count('"') == 1 or (text.count('"') == 2 and text.endswith('"'))):
        text = text.replace('"', "")
    for sentence in brief.memory.earlier:
        text = text.removeprefix(sentence).lstrip()
    if not unfinished:
        return text
    echo = re.search(
        r"\b" + r"\W+".join(map(re.escape, words(unfinished)[-3:])) + r"\b(?:\.{2,}|…)?", text, re.I
    )
    if echo and words(unfinished):
        rest = text[echo.end() :].strip()
        rest = rest.removeprefix(",").strip() if unfinished.endswith(",") else rest
        return rest if re.match(r",? ?\w", rest) else ""
    return text if text[:1].islower() else ""


def _cuts(text: str, brief: Brief) -> Iterator[str]:
    if brief.shape == "open":
        for word in re.finditer(r"\w+(?= \w)", text + " more"):
            if hand_over(split_sentences(text[: word.end()])[1]):
                yield text[: word.end()]
    else:
        finished = split_sentences(text)[0]
        counts = range(1, len(finished) + 1)
        # An ending is taken as whole as it fits, because its mood comes last.
        least = 2 if brief.shape == "close" and brief.memory.unfinished else 1
        yield from (
            " ".join(finished[:n])
            for n in (reversed(counts) if brief.shape == "close" else counts)
            if n >= least
        )


def _best_cut(text: str, after: int, brief: Brief) -> str | None:
    passing = [cut for cut in _cuts(text, brief) if len(cut) > after and fault(cut, brief) is None]
    if brief.shape == "open":
        passing.sort(key=lambda cut: brief.memory.hand_overs[words(cut)[-1]])
    return passing[0] if passing else None


def _worth_keeping(told: str, new: str, brief: Brief) -> str:
    """`told`, and the new sentences that pass and get the turn further, leaving room for the rest of it."""
    for number, sentence in enumerate(split_sentences(new)[0]):
        grown = join_story([told, sentence])
        first = not told and number == 0
        helps = first or (bool(told) and len(_missing(grown, brief)) < len(_missing(told, brief)))
        room = brief.most_words - 4 - 5 * len(_missing(grown, brief))
        if (
            helps
            and len(grown.split()) <= room
            and grown.count('"') % 2 == 0
            and not wording_fault(grown, brief)
        ):
            told = grown
    return told


def _complaint(told: str, new: str, brief: Brief) -> str:
    finished = split_sentences(new)[0]
    problem = wording_fault(join_story([told, finished[0]]), brief) if finished else None
    return f"Your last try was not used. {problem}" if problem else ""


def _repair(told: str, brief: Brief) -> str | None:
    missing = _missing(told, brief)
    for attempt in range(6):
        parts = [told, f"{lead_in(brief, missing, attempt)}." if missing else ""]
        turn = join_story([*parts, stock_hand_over(brief, attempt) if brief.shape == "open" else ""])
        if fault(turn, brief) is None:
            return turn
    return None
