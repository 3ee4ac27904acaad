"""Which recordings are taken."""

from narrator.errors import UserError

MAX_RECORDING_SECONDS = 120
MAX_RECORDING_BYTES = 25_000_000
"""Two minutes of a stereo WAV fit."""
RECORDING_SUFFIXES = frozenset(
    ".3gp .aac .aif .aiff .amr .caf .flac .m4a .mov .mp3 .mp4 .oga .ogg .opus .wav .weba .webm .wma".split()  # noqa: SIM905
)


class RecordingError(UserError):
    """This recording is damaged or beyond a limit. Others may be fine."""
