"""Train the storyteller's adapter. Run it again to go on from where it stopped."""

import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import torch
import typer
from huggingface_hub import snapshot_download
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor

from narrator.models.local.source import DEFAULT
from training.storyteller.games import COURSE, Game, read_games
from training.storyteller.network import Network

_GAMES_A_STEP = 2
_BLOCK = 26  # games that are shuffled together
_HELD_OUT = 8
_RATE = 5e-4
_WARM_STEPS = 8
_SAVE_EVERY = 10

Script = tuple[Tensor, ...]
"""A game's tokens, and whether each is learned and is spare."""


def main(work: Path = Path("build/storyteller"), base: Path | None = None, planned: int = 0) -> None:
    """Writes adapter.safetensors in WORK.

    BASE is a folder with the base model, to save the download. While games are still being added to the
    last file, PLANNED is how many it will hold.
    """
    base = base or Path(snapshot_download(DEFAULT, allow_patterns=["*.json", "model.safetensors"]))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    torch.set_num_threads(1)  # a game a core is quicker than every core on one game
    network, tokenizer = Network(base, device), Tokenizer.from_file(str(base / "tokenizer.json")).compile()
    weights = list(network.parameters())
    optimiser = torch.optim.AdamW(weights, _RATE, betas=(0.9, 0.98), weight_decay=0, fused=True)

    def encoded(game: Game) -> Script:
        rows = [
            (token, part.learned, part.spare)
            for part in game.parts()
            for token in tokenizer.encode(part.text, add_special_tokens=False).ids
        ]
        return tuple(torch.tensor(column, device=device) for column in zip(*rows, strict=True))

    def slopes(game: Script) -> tuple[float, tuple[Tensor, ...]]:
        loss = network(*game)
        return loss.item(), torch.autograd.grad(loss, weights)

    files = [[encoded(game) for game in read_games(path)] for path in COURSE]
    steps = [step for games in files for step in _steps(games, planned if games is files[-1] else 0)]
    work.mkdir(parents=True, exist_ok=True)
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        done, saved, moments = torch.load(checkpoint, device)
        network.load_state_dict(saved)
        optimiser.load_state_dict(moments)

    with ThreadPoolExecutor(_GAMES_A_STEP if device == "cpu" else 1) as cores:
        for step, (batch, rate) in enumerate(steps[done:], done + 1):
            began, count = time.monotonic(), _learned(batch)
            losses, each = zip(*cores.map(slopes, batch), strict=True)
            for weight, *parts in zip(weights, *each, strict=True):
                weight.grad = sum(parts) / count
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
            speed = sum(len(game[0]) for game in batch) / (time.monotonic() - began)
            print(f"step {step}/{len(steps)}: loss {sum(losses) / count:.3f}, {speed:.0f} tokens/s")
            if step % _SAVE_EVERY == 0 or step == len(steps):
                torch.save((step, network.state_dict(), optimiser.state_dict()), work / "new")
                (work / "new").replace(checkpoint)
                save_file(network.adapter(), work / "new")
                (work / "new").replace(work / "adapter.safetensors")
    held_out = files[-1][:_HELD_OUT]
    with torch.no_grad():
        print(f"held-out loss {sum(network(*game).item() for game in held_out) / _learned(held_out):.3f}")


def _learned(games: list[Script]) -> int:
    return sum(int(learned.sum()) for _, learned, _ in games)


def _steps(games: list[Script], planned: int) -> list[tuple[list[Script], float]]:
    """One pass in the file's order, by blocks, with each step's learning rate.

    A step's games are of like length, so no core waits for another.
    """
    steps = []
    for first in range(0, len(games), _BLOCK):
        block = sorted(games[max(first, _HELD_OUT) : first + _BLOCK], key=lambda game: len(game[0]))
        batches = [block[n : n + _GAMES_A_STEP] for n in range(0, len(block), _GAMES_A_STEP)]
        steps += Random(f"0 {first}").sample(batches, len(batches))
    total = max(len(steps), (planned - _HELD_OUT) // _GAMES_A_STEP)
    return [
        (batch, _RATE * min((n + 1) / _WARM_STEPS, 1, 1.5 * (1 - n / total))) for n, batch in enumerate(steps)
    ]


if __name__ == "__main__":
    typer.run(main)
