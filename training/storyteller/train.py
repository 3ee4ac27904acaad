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
from training.storyteller.games import GAMES, Game, read_games
from training.storyteller.network import Network

_GAMES_A_STEP = 2
_BLOCK = 26  # games that are shuffled together
_HELD_OUT = 8
_RATE = 5e-4
_WARM_STEPS = 8
_SAVE_EVERY = 10


def main(
    work: Path = Path("build/storyteller"),
    games: Path = GAMES,
    base: Path | None = None,
    epochs: int = 1,
    planned: int = 0,
) -> None:
    """Writes adapter.safetensors in WORK.

    BASE is a folder with the base model, to save the download. While games are still being added to the
    file, PLANNED is how many there will be.
    """
    base = base or Path(snapshot_download(DEFAULT, allow_patterns=["*.json", "model.safetensors"]))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    torch.set_num_threads(1)  # a game a core is quicker than every core on one game
    network, tokenizer = Network(base, device), Tokenizer.from_file(str(base / "tokenizer.json")).compile()
    weights = list(network.parameters())
    optimiser = torch.optim.AdamW(weights, _RATE, betas=(0.9, 0.98), weight_decay=0, fused=True)

    def encoded(game: Game) -> tuple[Tensor, Tensor]:
        pairs = [
            (token, learned)
            for text, learned in game.parts()
            for token in tokenizer.encode(text, add_special_tokens=False).ids
        ]
        tokens, learned = (torch.tensor(column, device=device) for column in zip(*pairs, strict=True))
        return tokens, learned

    def slopes(game: tuple[Tensor, Tensor]) -> tuple[float, tuple[Tensor, ...]]:
        loss = network(*game)
        return loss.item(), torch.autograd.grad(loss, weights)

    scripts = [encoded(game) for game in read_games(games)]
    held_out, steps = scripts[:_HELD_OUT], _steps(scripts, epochs)
    total = max(len(steps), epochs * (planned - _HELD_OUT) // _GAMES_A_STEP)
    work.mkdir(parents=True, exist_ok=True)
    checkpoint, done = work / "checkpoint.pt", 0
    if checkpoint.exists():
        done, saved, moments = torch.load(checkpoint, device)
        network.load_state_dict(saved)
        optimiser.load_state_dict(moments)

    with ThreadPoolExecutor(_GAMES_A_STEP if device == "cpu" else 1) as cores:
        for step, batch in enumerate(steps[done:], done + 1):
            began, count = time.monotonic(), sum(int(learned.sum()) for _, learned in batch)
            losses, each = zip(*cores.map(slopes, batch), strict=True)
            for weight, *parts in zip(weights, *each, strict=True):
                weight.grad = sum(parts) / count
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            left = (total - step + 1) / total
            optimiser.param_groups[0]["lr"] = _RATE * min(step / _WARM_STEPS, 1, 1.5 * left)
            optimiser.step()
            speed = sum(len(tokens) for tokens, _ in batch) / (time.monotonic() - began)
            print(f"step {step}/{total}: loss {sum(losses) / count:.3f}, {speed:.0f} tokens/s", flush=True)
            if step % _SAVE_EVERY == 0 or step == len(steps):
                torch.save((step, network.state_dict(), optimiser.state_dict()), work / "new")
                (work / "new").replace(checkpoint)
                save_file(network.adapter(), work / "new")
                (work / "new").replace(work / "adapter.safetensors")
    with torch.no_grad():
        loss = sum(network(*game).item() for game in held_out)
    print(f"held-out loss {loss / sum(int(learned.sum()) for _, learned in held_out):.3f}")


def _steps(scripts: list[tuple[Tensor, Tensor]], epochs: int) -> list[list[tuple[Tensor, Tensor]]]:
    """The file's order, by blocks. A step's games are of like length, so no core waits for another."""
    steps = []
    for epoch in range(epochs):
        for first in range(0, len(scripts), _BLOCK):
            block = sorted(scripts[max(first, _HELD_OUT) : first + _BLOCK], key=lambda game: len(game[0]))
            batches = [block[n : n + _GAMES_A_STEP] for n in range(0, len(block), _GAMES_A_STEP)]
            steps += Random(f"{epoch} {first}").sample(batches, len(batches))
    return steps


if __name__ == "__main__":
    typer.run(main)
