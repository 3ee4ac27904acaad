"""`narrator mark`: judge the endings of a whole class."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from narrator.classroom import (
    PRIVATE_LOOK_ADVICE,
    Mark,
    SheetOptions,
    check_target,
    export,
    forget,
    mark_rows,
    slips_html,
)
from narrator.cli import common
from narrator.cli.common import BaseUrlOption, ModelOption, notice, open_cli_model, progress_bar
from narrator.cli.listening import read_and_hear
from narrator.cli.options import LevelOption, WeeksWordsOption, weeks_words
from narrator.errors import ModelError, UserError
from narrator.files import write_whole
from narrator.judging import Judge, VerdictKind, read_mood
from narrator.text import one_line

_STYLES: dict[VerdictKind, str] = {
    "match": "green",
    "unsure": "bold yellow",
    "mismatch": "blue",
    "not_judged": "dim",
}
_MOST_NOTES = 10
_SHOWN_CHARS = 200


def _column(holds: str) -> Any:
    return typer.Option(
        metavar="COLUMN", show_default=False, help=f"The header, letter or number of {holds}."
    )


def mark(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A workbook, CSV, Word table or JSON Lines, or a folder of .txt, .docx or sound files.",
        ),
    ],
    card: Annotated[
        str | None,
        typer.Option(metavar="MOOD", help="happy, sad, scary or surprise, for rows that have no card."),
    ] = None,
    story: Annotated[
        str, typer.Option(metavar="TEXT", show_default=False, help="The story that the class was finishing.")
    ] = "",
    level: LevelOption = "middle",
    deck: WeeksWordsOption = None,
    out: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Save the marks (.csv, .xlsx, .tsv, .jsonl) or the report (.html). May be repeated.",
        ),
    ] = None,
    slips: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the pupils' slips alone (.html).")
    ] = None,
    usual_slip: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Give this flagged pupil the usual slip. May be repeated."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object a line, not a table.")
    ] = False,
    name_column: Annotated[str, _column("the names")] = "",
    card_column: Annotated[str, _column("the cards")] = "",
    ending_column: Annotated[str, _column("the endings")] = "",
    story_column: Annotated[str, _column("each pupil's story so far")] = "",
    verdict_column: Annotated[str, _column("your own verdicts")] = "",
    worksheet: Annotated[
        str, typer.Option(metavar="NAME", show_default=False, help="Which worksheet of a workbook to mark.")
    ] = "",
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Judge again even the endings judged before.")
    ] = False,
    forgetting: Annotated[
        bool, typer.Option("--forget", help="Mark nothing; delete this sheet's remembered verdicts.")
    ] = False,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Judge the endings of a whole class. If interrupted, run it again to go on."""
    mood = None if card is None else read_mood(card)
    if card is not None and mood is None:
        raise UserError(f"“{card}” is not an End card. Choose happy, sad, scary or surprise.")
    options = SheetOptions(
        card=mood,
        different_cards=forgetting,
        story=one_line(story),
        name_column=one_line(name_column),
        card_column=one_line(card_column),
        ending_column=one_line(ending_column),
        story_column=one_line(story_column),
        verdict_column=one_line(verdict_column),
        worksheet=one_line(worksheet),
    )
    sheet, unheard = read_and_hear(file, options, model, base_url)
    if forgetting:
        notice(f"Deleted {forget(sheet.rows)} remembered verdicts of {sheet.name}.")
        return
    sheet = replace(sheet, level=level, words=weeks_words(deck))
    for pupil in usual_slip or []:
        named = [
            i
            for i, row in enumerate(sheet.rows)
            if one_line(pupil).lower() in (row.name.lower(), row.place.lower())
        ]
        if len(named) != 1:
            raise UserError(
                f"{len(named)} pupils are called “{pupil}”. Give the whole name, or a place such as “row 5”."
            )
        sheet = sheet.edited({named[0]: {"full_slip": True}})
    targets = {target: check_target(target, file, sheet) for target in out or []}
    if slips and (slips in targets or check_target(slips, file, sheet) != "html"):
        raise UserError("The slips need a file of their own, with a name that ends in .html.")
    notice(sheet.summary)
    for note in sheet.notes[:_MOST_NOTES]:
        notice(note)
    if len(sheet.notes) > _MOST_NOTES:
        notice(f"There are {len(sheet.notes) - _MOST_NOTES} more notes; the .html report lists them all.")

    opened = open_cli_model(
        model, base_url, sends="Your pupils' writing, without the name column,", checks_safety=True
    )
    coming = mark_rows(sheet, opened, fresh=fresh)
    if Judge(opened).downloads():
        coming = chain([next(coming)], coming)  # a download asks its question and draws a bar of its own
    # On a terminal the lines wait for the end, or they would run through the bar.
    streamed = as_json and not common.out.is_terminal
    marks = _follow(_printed(coming) if streamed else coming, len(sheet.rows))
    if not as_json:
        common.out.print(_table(marks))
    elif not streamed:
        marks = list(_printed(marks))
    for target, kind in targets.items():
        write_whole(target, export(sheet, marks, kind))
    if slips:
        write_whole(slips, slips_html(sheet, marks))
    _sum_up(marks, [*targets, *filter(None, [slips])], mock=opened.source == "mock")
    if unheard:
        raise unheard


def _printed(marks: Iterable[Mark]) -> Iterator[Mark]:
    for each in marks:
        typer.echo(json.dumps(each.as_json()))
        yield each


def _follow(coming: Iterator[Mark], total: int) -> list[Mark]:
    marks: list[Mark] = []
    try:
        with progress_bar() as bar:
            task = bar.add_task("Marking", total=total)
            for each in coming:
                marks.append(each)
                bar.update(task, advance=1, description=f"Marking {len(marks)} of {total}")
    except KeyboardInterrupt:
        notice(f"Stopped after {len(marks)} of {total}. Run it again to go on from there.")
        raise typer.Exit(130) from None
    return marks


def _table(marks: Sequence[Mark]) -> Table:
    table = Table(box=box.HORIZONTALS, show_lines=True, show_edge=False, pad_edge=False, border_style="dim")
    table.add_column("Pupil", max_width=20, overflow="fold")
    table.add_column("Card", no_wrap=True)
    table.add_column("Verdict", no_wrap=True)
    table.add_column("Ending, and why", overflow="fold")
    for each in marks:
        verdict = Text(each.verdict.replace("_", " "), _STYLES[each.verdict])
        text = one_line(each.row.text)
        lines = [Text(text if len(text) <= _SHOWN_CHARS else "…" + text[-_SHOWN_CHARS:])] if text else []
        if each.row.heard:
            lines.append(Text(each.row.heard, "italic"))
        if each.row.teacher:
            verdict.append("\n(yours)")
        elif each.verdict != "match":
            lines.append(Text(one_line(each.reason), "dim"))
        if each.teach_next:
            lines.append(Text(f"{each.findings} Next: {each.teach_next.lower()}.".lstrip(), "dim"))
        if each.private_words:
            lines.append(Text(each.private_note, "bold red"))
        table.add_row(
            Text(each.row.name or each.row.place), each.row.card or "", verdict, Text("\n").join(lines)
        )
    return table


def _sum_up(marks: Sequence[Mark], saved: Sequence[Path], *, mock: bool) -> None:
    counts = Counter(each.verdict for each in marks)
    totals = ", ".join(f"{n} {kind.replace('_', ' ')}" for kind in _STYLES if (n := counts[kind]))
    notice(f"Marked by {marks[0].judged.model}: {totals}." + " Mock marks are not real judgements." * mock)
    if steps := Counter(each.teach_next.lower() for each in marks if each.teach_next):
        notice(f"To teach next: {', '.join(f'{step} ({n})' for step, n in steps.most_common(3))}.")
    if remembered := sum(each.remembered for each in marks):
        notice(f"{remembered} had been judged before, and did not need judging again.")
    if private := [each for each in marks if each.private_words]:
        for each in private:
            notice(f"{each.row.name or each.row.place}. {each.private_note}")
        notice(f"{PRIVATE_LOOK_ADVICE} Each of these pupils gets a slip that quotes nothing.")
    if saved:
        notice(f"Saved {', '.join(map(str, saved))}.")
    elif common.out.is_terminal:
        notice(
            "Add --out marks.xlsx to keep the marks, or --out report.html for a report with slips to print."
        )
    if failed := [each for each in marks if each.judged.model_failed and not each.row.teacher]:
        raise ModelError(
            f"{failed[-1].reason} "
            f"{len(failed)} of {len(marks)} could not be judged; run it again to try just those."
        )
