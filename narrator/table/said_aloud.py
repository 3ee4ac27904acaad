"""What stands in the story for a turn that was told to the room, and not to the computer."""

from narrator.english import stock_clause
from narrator.table.entries import Opinion, Played
from narrator.table.position import Position
from narrator.telling import open_sentence
from narrator.text import listed
from rules import JUDGE, Action, Task


def said_aloud(now: Position, move: Action, task: Task) -> list[Played | Opinion]:
    """A stock line brings in the pictures, so that a computer can go on. No judge has heard the words."""
    gap = "… " * bool(now.plan.game.hands_on_sentences and open_sentence(now.pieces))
    if task.kind == "retelling":
        text = "The story was told aloud from memory."
    elif task.kind == "ending":
        text = f"{gap}And the story had a {task.mood} ending."
    else:
        text = f"{gap}Then {listed(stock_clause(card) for card in task.pictures)}."
    played = Played(action=move, text=text, source="fallback")
    if now.after(played).state.to_act != (JUDGE,):
        return [played]
    return [played, Opinion(judged="unsure", reason="It was said aloud, so the players decide.")]
