"""Failures that reach the user as one plain message."""

UNTRUSTED_CERTIFICATE = (
    "Its certificate is not trusted. If your school's network has its own, name that file in SSL_CERT_FILE. "
    "Check this computer's date too."
)


class NarratorError(Exception):
    exit_code = 1


class UserError(NarratorError):
    """Something the user gave is wrong. The message names the cause and the fix."""

    exit_code = 2


class ModelError(NarratorError):
    """The model could not be loaded or reached. Nothing is lost, and trying again may work."""


class BadReplyError(ModelError):
    """The model answered, but with a refusal or with nothing usable. Another prompt may still work."""
