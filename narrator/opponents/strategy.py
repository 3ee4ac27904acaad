"""Choosing a move in any game, from one seat's view alone."""

from random import Random

from narrator.opponents import board_play, continue_play, solver
from narrator.opponents.difficulty import Skill
from narrator.opponents.race import react
from rules import Action, ContinueView, NeverEndingView, PizzaView, Setup, View


def choose(setup: Setup, view: View, difficulty: Skill, rng: Random) -> Action:
    if not view.moves:
        raise ValueError("this seat has no move now")
    if isinstance(view, NeverEndingView):
        return _on_the_board(setup, view, difficulty, rng)
    if isinstance(view, PizzaView) and view.phase == "race":
        return react(setup, view, difficulty, rng).action
    if isinstance(view, ContinueView) and len(view.moves) > 1 and difficulty != "random":
        if difficulty == "easy":
            return continue_play.easy(view, rng)
        if difficulty == "normal":
            return continue_play.normal(setup.deck, view, rng)
        return continue_play.hard(setup, view, rng)
    return rng.choice(view.moves)


def _on_the_board(setup: Setup, view: NeverEndingView, difficulty: Skill, rng: Random) -> Action:
    moves = [move for move in view.moves if move.cards] or [view.moves[0]]  # never gives up or declines
    if len(moves) == 1:
        return moves[0]
    if difficulty == "random":
        return board_play.at_random(moves, rng)
    if difficulty == "easy":
        return board_play.easy(setup.deck, view, moves, rng)
    if difficulty == "normal":
        return board_play.normal(setup.deck, view, moves, rng)
    if view.game == "solo":
        return solver.best_move(setup, view, moves, rng)[0]
    from narrator.opponents import lookahead  # brings in numpy, which other players do without

    return lookahead.hard(setup, view, moves, rng)
