"""`narrator check`: judge one ending."""

import json
from typing import Annotated

import typer
from rich.text import Text

from narrator.cli.common import BaseUrlOption, ModelOption, open_cli_model, out
from narrator.cli.options import LevelOption, WeeksWordsOption, weeks_words
from narrator.errors import ModelError, UserError
from narrator.judging import Judge, Verdict, read_mood
from narrator.text import one_line

_HEADLINES = {
    "match": ("Match: it fits the {card} card.", "bold green"),
    "mismatch": ("Mismatch: it does not fit the {card} card yet.", "bold red"),
    "unsure": ("Unsure: a person should decide if it fits the {card} card.", "bold yellow"),
    "not_judged": ("Not judged.", "bold"),
}


def check(
    text: Annotated[str, typer.Argument(help="The ending, in quotation marks.")],
    card: Annotated[str, typer.Option(metavar="MOOD", help="The End card: happy, sad, scary or surprise.")],
    story: Annotated[str, typer.Option(metavar="TEXT", help="The story before the ending.")] = "",
    level: LevelOption = "middle",
    deck: WeeksWordsOption = None,
    earlier: Annotated[
        str,
        typer.Option(metavar="TEXT", show_default=False, help="An earlier draft, to say what got better."),
    ] = "",
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
) -> None:
    """Judge whether one ending fits its card."""
    mood = read_mood(card)
    if mood is None:
        raise UserError(f"There is no End card called {card!r}. Choose happy, sad, scary or surprise.")
    words = weeks_words(deck)
    judge = Judge(open_cli_model(model, base_url, sends="The ending"))
    before = judge.check(earlier, mood, story, words=words) if earlier else None
    verdict = judge.check(text, mood, story, level=level, words=words, earlier=before)
    if as_json:
        typer.echo(json.dumps(verdict.model_dump()))
    if verdict.model_failed:
        raise ModelError(verdict.reason)
    if not as_json:
        _show(verdict)


def _show(verdict: Verdict) -> None:
    headline, style = _HEADLINES[verdict.verdict]
    out.print(Text(headline.format(card=verdict.card), style))
    for line in filter(None, (verdict.reason, verdict.progress, verdict.praise, verdict.tip)):
        out.print(Text(line))
    facts = [f"Model: {one_line(verdict.model)}."]
    if verdict.model == "mock":
        facts = ["Model: mock, a stand-in that only spots words."]
    elif verdict.verdict in ("match", "mismatch"):
        facts.append(f"Confidence: {min(verdict.confidence, 0.99):.0%}.")
    out.print(Text(" ".join(facts), "dim"))
