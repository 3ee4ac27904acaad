"""The printable report: the teacher's pages, then a slip for each pupil."""

import base64
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from narrator.classroom.marks import PRIVATE_LOOK, PRIVATE_LOOK_ADVICE, Mark
from narrator.classroom.sheet import LABELS, Sheet
from narrator.judging import NEXT_STEPS, VerdictKind, worrying_words
from narrator.publish import PRINT_SCRIPT, css_variables, font_bytes, mood_svg
from narrator.safety import unsafe
from rules import MOODS, Mood

_SLIP_CHARS = 500
_HEADLINES: dict[VerdictKind, str] = {
    "match": "It fits your card!",
    "mismatch": "Have another go",
    "unsure": "Let's talk about it",
    "not_judged": "Ask your teacher",
}
_REVIEW_ORDER: tuple[VerdictKind, ...] = ("unsure", "not_judged", "mismatch", "match")
_CHART_ORDER: tuple[VerdictKind, ...] = ("match", "unsure", "mismatch", "not_judged")


@dataclass(frozen=True)
class Slip:
    """All that a pupil is shown. A slip is drawn from nothing else, so no private note can reach it."""

    name: str
    card: Mood | None
    text: str
    colour: VerdictKind
    headline: str
    reason: str
    tip: str
    heard: bool = False
    praise: str = ""
    progress: str = ""
    comment: str = ""


@dataclass(frozen=True)
class BarSegment:
    verdict: VerdictKind
    count: int
    start: float
    width: float
    """In percent of the longest bar."""


def report_html(sheet: Sheet, marks: Sequence[Mark]) -> str:
    """One self-contained page. The slips start on a sheet of their own."""
    return _render(
        "report.html",
        sheet,
        marks,
        notes=[sheet.summary, *sheet.notes],
        totals=Counter(mark.verdict for mark in marks),
        chart=_chart(marks),
        chart_order=_CHART_ORDER,
        groups={kind: [mark for mark in marks if mark.verdict == kind] for kind in _REVIEW_ORDER},
        lessons=_lessons(marks),
        words={word: sum(word in mark.judged.words_used for mark in marks) for word in sheet.words},
        private=[mark for mark in marks if mark.private_words],
        private_look=PRIVATE_LOOK,
        private_advice=PRIVATE_LOOK_ADVICE,
        labels=LABELS,
    )


def slips_html(sheet: Sheet, marks: Sequence[Mark]) -> str:
    """The slips alone: nothing in this page is for the teacher only."""
    return _render("page.html", sheet, marks)


def _render(template: str, sheet: Sheet, marks: Sequence[Mark], **values: object) -> str:
    models = sorted({mark.judged.model for mark in marks})
    return render_page(
        template,
        title=sheet.title.replace("_", " "),
        slips=[slip_for(mark) for mark in marks],
        models=", ".join(models),
        mock=any(model.endswith("mock") for model in models),
        **values,
    )


def render_page(template: str, **values: object) -> str:
    return (
        _templates()
        .get_template(template)
        .render(
            pictures={mood: base64.b64encode(mood_svg(mood).encode()).decode() for mood in MOODS},
            print_script=PRINT_SCRIPT,
            palette=css_variables(),
            font=base64.b64encode(font_bytes()).decode(),
            **values,
        )
    )


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("narrator.classroom"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def slip_for(mark: Mark) -> Slip:
    row = mark.row
    if mark.neutral_slip:
        # It may go home to the person that the writing names, so it quotes nothing and hints at nothing.
        name = "" if worrying_words(row.name) else row.name
        reason, tip = "Thank you for writing an ending.", "In your next story, add one sound or smell."
        return Slip(name, row.card, "", "match", "Handed in", reason, tip)
    text = "" if row.fault or (row.heard and unsafe(row.text)) else row.text
    text = text if len(text) <= _SLIP_CHARS else "… " + text[-_SLIP_CHARS:].split(" ", 1)[-1]
    # Row numbers and server errors mean nothing to a child.
    technical = (row.problem or mark.judged.model_failed) and not mark.overruled
    reason = "This one has not been marked yet." if technical else mark.reason
    colour, headline = mark.verdict, _HEADLINES[mark.verdict]
    if mark.verdict == "match" and mark.judged.belongs is False and not row.teacher:
        colour, headline = "unsure", "Back to the story"
    return Slip(
        row.name,
        row.card,
        text,
        colour,
        headline,
        reason,
        mark.tip,
        bool(row.heard),
        mark.praise,
        mark.progress,
        row.comment,
    )


def _lessons(marks: Sequence[Mark]) -> dict[str, list[Mark]]:
    """The pupils who need each next step, the largest group first."""
    groups = {heading: [m for m in marks if m.next_step == step] for step, heading in NEXT_STEPS.items()}
    return {name: group for name, group in sorted(groups.items(), key=lambda item: -len(item[1])) if group}


def _chart(marks: Sequence[Mark]) -> dict[Mood | None, list[BarSegment]]:
    """A bar for each card, split by verdict."""
    counts = Counter((mark.row.card, mark.verdict) for mark in marks)
    cards = Counter(mark.row.card for mark in marks)
    scale = 100 / max(cards.values(), default=1)
    bars: dict[Mood | None, list[BarSegment]] = {}
    for card in (*MOODS, None):
        before = 0
        for verdict in _CHART_ORDER:
            if count := counts[card, verdict]:
                bars.setdefault(card, []).append(BarSegment(verdict, count, before * scale, count * scale))
                before += count
    return bars
