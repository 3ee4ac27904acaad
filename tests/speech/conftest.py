import io

import av
import numpy as np
import pytest

from narrator.models.speech import MockSpeechModel


@pytest.fixture
def notes():
    """Stands for speech: a note that comes and goes, at 16 kHz."""

    def notes(seconds=2):
        time = np.arange(int(seconds * 16_000)) / 16_000
        return 0.3 * np.sin(1400 * time) * (time % 1 > 0.5)

    return notes


@pytest.fixture
def saved(notes):
    """A 16 kHz sound as a file."""

    def saved(sound=None, form="wav", codec="pcm_s16le", rate=16_000, layout="mono"):
        samples = (notes() if sound is None else sound).astype(np.float32)
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate = 16_000
        with av.open(data := io.BytesIO(), "w", form) as file:
            stream = file.add_stream(codec, rate, layout=layout)
            file.mux([*stream.encode(frame), *stream.encode(None)])
        return data.getvalue()

    return saved


@pytest.fixture
def script(monkeypatch):
    """What the mock will hear in the terminal's next recordings."""

    def script(*lines):
        speech = MockSpeechModel(lines)
        monkeypatch.setattr("narrator.cli.listening.open_speech_model", lambda *_: speech)
        return speech

    return script
