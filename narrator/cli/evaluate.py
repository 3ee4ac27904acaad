"""`narrator eval`: score the judge on labelled endings."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Table

from narrator.cli.common import BaseUrlOption, ModelOption, open_cli_model, out, progress_bar
from narrator.errors import ModelError
from narrator.judging import READINGS, Evaluation, Figure, Judge, Judged, read_labelled, score
from narrator.text import one_line

_FAILURES_IN_A_ROW = 5


def evaluate(
    file: Annotated[
        Path,
        typer.Argument(
            help="JSON Lines, CSV or a workbook with text, label (a mood or none) and perhaps story."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    no_story: Annotated[
        bool, typer.Option("--no-story", help="Judge each ending without its story.")
    ] = False,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Score the judge on labelled endings."""
    endings = read_labelled(file)
    chosen = open_cli_model(model, base_url, sends="The endings")
    judge = Judge(chosen)
    judge.prepare()
    judged: list[Judged] = []
    failures = []
    in_a_row = 0
    with progress_bar() as bar:
        for ending in bar.track(endings, description="Judging"):
            verdicts = judge.check_every_card(ending.text, "" if no_story else ending.story)
            judged.append((ending, verdicts))
            first = verdicts["happy"]
            if first.model_failed:
                failures.append(first.reason)
                in_a_row += 1
            elif first.mood:
                in_a_row = 0
            if in_a_row == _FAILURES_IN_A_ROW:
                raise ModelError(
                    f"Stopped at ending {len(judged)}, after {in_a_row} failures in a row. {first.reason}"
                )
    result = score(judged, chosen.name)
    if as_json:
        typer.echo(json.dumps(result.model_dump()))
    else:
        _show(result)
    if failures:
        raise ModelError(
            f"The model failed on {len(failures)} of the endings, counted as misses. {failures[-1]}"
        )


def _show(result: Evaluation) -> None:
    out.print(f"Endings: {result.count}. Not judged: {result.not_judged}. Model: {one_line(result.model)}.")
    if result.model == "mock":
        out.print("The mock only spots words: these figures say nothing about the real judge.")

    summary = _table("Measure", "Value (95% interval)")
    summary.add_row("Macro-F1 over the moods", _figure(result.macro_f1, ".3f"))
    summary.add_row("Accuracy", _figure(result.accuracy))
    summary.add_row("Right card called a mismatch", _figure(result.false_mismatch))
    summary.add_row("Wrong card accepted", _figure(result.false_match))
    summary.add_row("Unsure, right card", _figure(result.unsure))
    summary.add_row("Unsure, wrong card", _figure(result.unsure_wrong_card))
    summary.add_row("Calibration error", _figure(Figure(value=result.calibration_error), ".3f"))

    moods = _table("Mood", "Count", "Precision", "Recall", "F1")
    confusion = _table("Label \\ read as", *(name.replace("_", " ") for name in READINGS))
    for label, mood in result.moods.items():
        if mood.count:
            f1 = _figure(Figure(value=mood.f1), ".3f")
            moods.add_row(label, str(mood.count), _figure(mood.precision), _figure(mood.recall), f1)
            confusion.add_row(label, *map(str, result.confusion[label].values()))
    out.print(summary, moods, confusion)


def _table(first: str, *others: str) -> Table:
    table = Table(first, box=box.SIMPLE_HEAD)
    for header in others:
        table.add_column(header, justify="right")
    return table


def _figure(figure: Figure, form: str = ".1%") -> str:
    if figure.value is None:
        return "-"
    interval = "" if figure.low is None else f" ({figure.low:{form}} to {figure.high:{form}})"
    return f"{figure.value:{form}}{interval}"
