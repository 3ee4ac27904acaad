"""OpenAI's Whisper on ONNX Runtime."""

import json
import math
import re
import threading
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from narrator.models.base import Download, Watcher
from narrator.models.local import HubFile, HubModel, load_runtime, loading, open_session
from narrator.models.speech.hints import Hints
from narrator.models.speech.sound import PART_SECONDS, RATE, Sound
from narrator.models.speech.speech_model import SpeechModel
from narrator.text import one_line

# fmt: off
MODEL = HubModel("openai/whisper-small.en", "e8727524f962ee844a7319d92be39ac1bd25655a", {
    "config.json": HubFile(1_943, "3441094addfb2a31ef62ea117e95bd6e437bbad8e93d3697fe420a4a6d3603a5"),
    "tokenizer.json": HubFile(2_405_679, "5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0"),
    "model.safetensors":
        HubFile(966_992_008, "6014ac49b506df900f66f4aca6b0801eed7245594ace97bcaf73e0ae5b863066"),
}, version=1)
# fmt: on

_END, _START, _EARLIER, _NO_SPEECH, _NO_TIMES = 50256, 50257, 50360, 50361, 50362
_FRAME, _HOP, _BANDS = 400, 160, 80
_HINT_TOKENS, _TOKENS_A_SECOND = 96, 6
_SHORTEST_WINDOW = 12
_NOISE = 0.4
_GUESSING = -1.5
"""The mean log-probability of a token."""
_LOOP = re.compile(r"\b((?:\S+ ){3,12}?)\1{2,}", re.IGNORECASE)

Floats = NDArray[np.float32]
Memory = dict[str, Floats]
"""The decoder's keys and values, for the sound and for the tokens so far."""


class Whisper(SpeechModel):
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._loaded: WhisperEngine | None = None
        self._busy = threading.RLock()

    def downloads(self) -> list[Download]:
        return MODEL.downloads()

    def prepare(self) -> None:
        self.engine()

    def engine(self) -> "WhisperEngine":
        with self._busy:
            if self._loaded is None:
                load_runtime()
                from narrator.models.speech.whisper_graphs import convert  # onnx is slow to import

                with loading(folder := MODEL.folder(self._watcher, convert)):
                    self._loaded = WhisperEngine(folder)
            return self._loaded

    def _transcribe(self, parts: list[Sound], hints: Hints) -> str:
        with self._busy:
            return one_line(" ".join(self._part(part, hints) for part in parts))

    def _part(self, sound: Sound, hints: Hints) -> str:
        engine, seconds = self.engine(), math.ceil(len(sound) / RATE)
        most = 10 + _TOKENS_A_SECOND * seconds
        # Whisper was trained on sound padded to 30 seconds. Less padding is several times quicker, but
        # now and then it loses its way. Then it gets what it was trained on.
        for window in sorted({min(max(seconds + 3, _SHORTEST_WINDOW), PART_SECONDS), PART_SECONDS}):
            memory = engine.listen(sound, window)
            if engine.chance_of_noise(memory) > _NOISE:
                break
            if (text := engine.write(memory, "", most)) and not (
                window < PART_SECONDS and _LOOP.search(text)
            ):
                earlier = hints.as_earlier_text
                text = hints.mend(text, engine.write(memory, earlier, most)) if earlier else text
                return _LOOP.sub(r"\1", text)
        return ""


class WhisperEngine:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        self._encoder = open_session(folder / "encoder.onnx")
        self._decoder = open_session(folder / "decoder.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._positions = np.load(folder / "positions.npy")
        # The brackets and music signs with which subtitles describe a noise.
        listed = json.loads((folder / "config.json").read_bytes())["suppress_tokens"]
        self._signs = [token for token in listed if token < _END]
        self._noise = [t for t in self._signs if self._tokenizer.decode([t]).strip() not in ('"', "-", ">>")]

    def listen(self, sound: Sound, seconds: int) -> Memory:
        names = [output.name for output in self._encoder.get_outputs()]
        memory = dict(zip(names, self._encoder.run(names, {"bands": _bands(sound, seconds)}), strict=True))
        return memory | {name.replace("sound", "text"): each[:, :0] for name, each in memory.items()}

    def chance_of_noise(self, memory: Memory) -> float:
        """That it would write nothing, or describe a noise. Asked without hints, which would sway it."""
        first, memory = self._step(memory, [_START])
        second, _ = self._step(memory, [_NO_TIMES])
        return float(max(np.exp(first[_NO_SPEECH]), np.exp(second[[_END, *self._noise]]).sum()))

    def write(self, memory: Memory, earlier: str, most: int) -> str:
        """The likeliest words. Blank if it is only guessing, or has not stopped after `most` tokens."""
        hint = self._tokenizer.encode(f" {earlier}", add_special_tokens=False, encode_special_tokens=True).ids
        new = [*([_EARLIER, *hint[-_HINT_TOKENS:]] if earlier else []), _START, _NO_TIMES]
        tokens, chances = list[int](), list[float]()
        while len(tokens) < most:
            scores, memory = self._step(memory, new)
            scores[self._signs] = -np.inf
            token = int(scores[: _END + bool(tokens)].argmax())
            chances.append(float(scores[token]))
            if token == _END:
                return str(self._tokenizer.decode(tokens)) if np.mean(chances) > _GUESSING else ""
            tokens += (new := [token])
        return ""

    def _step(self, memory: Memory, tokens: list[int]) -> tuple[Floats, Memory]:
        old = memory["text_k0"].shape[1]
        total = old + len(tokens)
        inputs = {
            "embedded": self._embeddings[tokens].astype(np.float32) + self._positions[old:total],
            "mask": np.triu(np.full((len(tokens), total), -np.inf, np.float32), old + 1),
        }
        grown = [name for name in memory if name.startswith("text")]
        wanted = ["scores", *(name.replace("text", "next") for name in grown)]
        scores, *results = self._decoder.run(wanted, memory | inputs)
        return scores[0], memory | dict(zip(grown, results, strict=True))


def _bands(sound: Sound, seconds: int) -> Floats:
    """The log-mel spectrogram that Whisper was trained on."""
    padded = np.pad(np.pad(sound, (0, seconds * RATE - len(sound))), _FRAME // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FRAME)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME + 1)[:-1])) ** 2
    bands = np.log10(np.maximum(_mel_filters() @ power.T, 1e-10))
    return np.asarray((np.maximum(bands, bands.max() - 8) + 4) / 4, np.float32)[None]


@cache
def _mel_filters() -> Floats:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    growth = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / growth, _BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(growth * (mels - 15)))
    hertz = np.fft.rfftfreq(_FRAME, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, each, [0, 2 / (each[2] - each[0]), 0]) for each in corners], np.float32)
