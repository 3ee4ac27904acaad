"""From a recording's bytes to the stretches of sound that may hold speech."""

import io

import av
import numpy as np
from numpy.typing import NDArray

from narrator.models.speech.recording_limits import MAX_RECORDING_BYTES, MAX_RECORDING_SECONDS, RecordingError

Sound = NDArray[np.float32]
"""One channel, RATE samples a second."""
RATE = 16_000
PART_SECONDS = 30
"""The most that Whisper takes at once."""

# FFmpeg also reads playlists, which name other files and addresses. Those formats are left out.
_FORMATS = "aac,aiff,amr,asf,caf,flac,matroska,mov,mp3,ogg,wav"
_DAMAGED = "The recording is damaged, or is not a sound file. Record it again."
_STEP = RATE // 50
_QUIETEST = 0.001  # 60 dB below full scale


def decode(recording: bytes) -> Sound:
    if len(recording) > MAX_RECORDING_BYTES:
        raise RecordingError(f"The recording is too large. The limit is {MAX_RECORDING_BYTES // 10**6} MB.")
    pieces: list[Sound] = []
    samples = 0
    resampler = av.AudioResampler("flt", "mono", RATE)
    try:
        options = {"format_whitelist": _FORMATS}
        with av.open(io.BytesIO(recording), "r", options=options, metadata_errors="ignore") as file:
            if not file.streams.audio:
                raise RecordingError("The recording has no sound in it. Record it again.")
            for frame in file.decode(file.streams.audio[0]):
                for piece in resampler.resample(frame):
                    pieces.append(np.asarray(piece.to_ndarray()[0], np.float32))
                    samples += piece.samples
                # Counted, because a browser's recording does not state its length.
                if samples > (MAX_RECORDING_SECONDS + 1) * RATE:
                    minutes = MAX_RECORDING_SECONDS // 60
                    raise RecordingError(f"The recording is too long. The limit is {minutes} minutes.")
    except (av.FFmpegError, ValueError, OSError) as error:
        raise RecordingError(_DAMAGED) from error
    if not pieces or not np.isfinite(sound := np.concatenate(pieces)).all():
        raise RecordingError(_DAMAGED)
    return sound


def spoken_parts(sound: Sound) -> list[Sound]:
    """Parts that Whisper can take, cut in pauses. Silence, steady noise and lone clicks are left out."""
    parts = []
    while len(sound) > PART_SECONDS * RATE:
        start = PART_SECONDS * RATE * 2 // 3
        around = np.convolve(_loudness(sound[start : PART_SECONDS * RATE]), np.ones(15), "valid")
        cut = start + (int(around.argmin()) + 7) * _STEP
        parts.append(sound[:cut])
        sound = sound[cut:]
    return [part for part in (*parts, sound) if _rises_and_falls(part)]


def _loudness(sound: Sound) -> Sound:
    return np.asarray(sound[: len(sound) // _STEP * _STEP].reshape(-1, _STEP).std(axis=1), np.float32)


def _rises_and_falls(sound: Sound) -> bool:
    """Even one word stands out from the background for a tenth of a second."""
    if len(sound) < 10 * _STEP:
        return False
    loudness = _loudness(sound)
    return bool((loudness > max(2 * float(np.quantile(loudness, 0.1)), _QUIETEST)).sum() >= 5)
