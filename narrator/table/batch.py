"""Many games with no people at the table, several at a time."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from narrator.english import Level
from narrator.errors import UserError
from narrator.models import Model, open_model
from narrator.table.plan import Plan, new_plan, own_deck
from narrator.table.table import THREADS, Table
from narrator.table.transcript import Transcript
from narrator.telling import Voice
from rules import DEFAULT_GAME, Action, Mood

MAX_JOBS = 256
_AHEAD = 4
"""Games begun for each job, so that none is idle while a long game holds up the order."""


@dataclass(frozen=True)
class Batch:
    """Games that differ only in their seed."""

    plan: Plan
    model: Model | None
    ending: Mood | None = None
    cards: Sequence[str] = ()

    def script(self, seed: int) -> list[Action]:
        """The stacked deal that gives the ending and cards asked for. Raises UserError if there is none."""
        if not (self.ending or self.cards):
            return []
        gameplay, rng = self.plan.gameplay, Random(f"{seed}/script")
        return gameplay.deal(gameplay, self.plan.difficulty, rng, self.ending, self.cards).script()

    def tell(self, seeds: Iterable[int], *, jobs: int = 1, in_order: bool = True) -> Iterator[Transcript]:
        """Each game as soon as it can be given. Only a few for each job are ever in memory."""
        if not 1 <= jobs <= MAX_JOBS:
            raise UserError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs}.")
        return self._tell(iter(seeds), jobs, in_order)

    def _tell(self, seeds: Iterator[int], jobs: int, in_order: bool) -> Iterator[Transcript]:
        stop = threading.Event()
        if jobs == 1:
            yield from (self._game(seed, stop) for seed in seeds)
            return
        if self.model:
            # Word lists and patterns load at first use. Without a rehearsal, every job loads its own at once.
            replace(self, model=open_model("mock"))._game(self.plan.seed, stop)
        pool = ThreadPoolExecutor(jobs, thread_name_prefix=THREADS)
        begun: list[Future[Transcript]] = []
        try:
            while begun := begun + [
                pool.submit(self._game, seed, stop) for seed in islice(seeds, jobs * _AHEAD - len(begun))
            ]:
                done = wait(begun[:1] if in_order else begun, return_when=FIRST_COMPLETED).done
                # Finished stories are handed over before a failure is.
                for game in sorted(done, key=lambda game: game.exception() is not None):
                    begun.remove(game)
                    yield game.result()
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _game(self, seed: int, stop: threading.Event) -> Transcript:
        tables = [self._played(seed, stop, told_again=False)]
        if tables[0].transcript().stock_lines:
            tables.append(self._played(seed, stop, told_again=True))
        best = min(reversed(tables), key=lambda t: (not t.transcript().winners, t.transcript().stock_lines))
        best.give_title()
        return best.transcript().model_copy(update={"told_again": len(tables) > 1})

    def _played(self, seed: int, stop: threading.Event, *, told_again: bool) -> Table:
        plan = self.plan.model_copy(update={"seed": seed})
        table = Table.begin(plan, self.model, script=self.script(seed), told_again=told_again)
        while table.waiting.automatic and not stop.is_set():
            table.step()
        return table


def tell_stories(
    model: Model | None,
    game: str = DEFAULT_GAME,
    *,
    count: int = 1,
    players: int | None = None,
    seed: int | None = None,
    level: Level = "middle",
    ending: Mood | None = None,
    cards: Sequence[str] = (),
    jobs: int = 1,
    opening: str = "",
    deck: str | Path | None = None,
    voice: Voice | None = None,
) -> Iterator[Transcript]:
    """Whole games between computer storytellers, from consecutive seeds, as in `narrator story`."""
    own = own_deck(deck, game, players)
    plan = new_plan(game, players=players, seed=seed, level=level, opening=opening, deck=own, voice=voice)
    if count < 0:
        raise UserError(f"The count cannot be {count}.")
    batch = Batch(plan, model, ending, [cards] if isinstance(cards, str) else cards)
    batch.script(plan.seed)  # so that an impossible wish is refused now
    return batch.tell(range(plan.seed, plan.seed + count), jobs=jobs)
