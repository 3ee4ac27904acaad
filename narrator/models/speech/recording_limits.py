"""Which recordings are taken."""

from narrator.errors import UserError

MAX_RECORDING_SECONDS = 120
MAX_RECORDING_BYTES = 25_000_000
"""Two minutes of a stereo WAV fit."""
RECORDING_SUFFIXES = (
    *(".wav", ".mp3", ".m4a", ".aac", ".flac", ".ogg", ".oga", ".opus", ".webm", ".weba", ".mka", ".wma"),
    *(".aif", ".aiff", ".caf", ".qta", ".amr", ".3ga", ".3gp", ".3gpp", ".mp4", ".mov"),
)


class RecordingError(UserError):
    """This recording is damaged or beyond a limit. Others may be fine."""
