import numpy as np
import pytest

from narrator.models.speech import MAX_RECORDING_BYTES, RecordingError
from narrator.models.speech.sound import RATE, decode, spoken_parts

FORMS = {
    "Chrome": ("webm", "libopus", 48_000, "mono"),
    "Firefox and WhatsApp": ("ogg", "libopus", 48_000, "stereo"),
    "iPhone": ("ipod", "aac", 44_100, "mono"),
    "iPhone, lossless": ("ipod", "alac", 48_000, "stereo"),
    "Android": ("3gp", "aac", 16_000, "mono"),
    "raw AAC": ("adts", "aac", 44_100, "stereo"),
    "MP3": ("mp3", "libmp3lame", 44_100, "stereo"),
    "FLAC": ("flac", "flac", 44_100, "mono"),
    "24-bit WAV": ("wav", "pcm_s24le", 96_000, "stereo"),
    "telephone WAV": ("wav", "pcm_mulaw", 8_000, "mono"),
    "AIFF": ("aiff", "pcm_s16be", 22_050, "mono"),
    "CAF": ("caf", "pcm_s16le", 44_100, "mono"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_sound(saved, form):
    sound = decode(saved(None, *FORMS[form]))
    assert len(sound) / RATE == pytest.approx(2, abs=0.15)
    assert np.abs(np.fft.rfft(sound, 2 * RATE)).argmax() / 2 == pytest.approx(1400 / 2 / np.pi, abs=2)


def test_damaged_recordings(saved):
    cut_short = saved(None, *FORMS["iPhone"])[:3000]
    for recording in (b"", b"Once upon a time", saved()[:44], cut_short, b"#EXTM3U\n#EXTINF:1,\nother.wav\n"):
        with pytest.raises(RecordingError, match="damaged"):
            decode(recording)


def test_the_limits(saved, notes):
    assert len(decode(saved(notes(120)))) == 120 * RATE
    with pytest.raises(RecordingError, match="limit is 2 minutes"):
        decode(saved(notes(122)))
    with pytest.raises(RecordingError, match="limit is 25 MB"):
        decode(bytes(MAX_RECORDING_BYTES + 1))


def test_silence_steady_noise_and_a_click_never_reach_the_model():
    silence = np.zeros(3 * RATE, np.float32)
    hiss = np.random.default_rng(0).normal(0, 0.1, len(silence))
    click = np.where(abs(np.arange(len(silence)) - RATE) < 100, 5 * hiss, 0)
    for sound in (silence, hiss, 0.2 * np.sin(np.arange(len(silence)) / 20), click, hiss[:10]):
        assert spoken_parts(sound) == []


def test_a_long_recording_is_cut_in_its_pauses_and_loses_nothing(notes):
    sound = notes(70)
    parts = spoken_parts(sound)
    assert np.array_equal(np.concatenate(parts), sound)
    assert all(len(part) <= 30 * RATE and not part[:800].any() for part in parts)
