"""A bundle as JSON, still encrypted, for a service that stores only text."""

import base64
import json

_KEY = "ifusion_bundle"
TEXT_START = f'[{{"{_KEY}":'.encode()


def as_text(sealed: bytes) -> str:
    """Shaped as one jsPsych trial, since a new DataPipe experiment refuses data without a `trial_type`."""
    return json.dumps([{_KEY: base64.b64encode(sealed).decode(), "trial_type": "ifusion"}])


def from_text(content: bytes) -> bytes:
    """Anything that is not a bundle's text comes back as it is."""
    try:
        return base64.b64decode(json.loads(content)[0][_KEY], validate=True)
    except (ValueError, LookupError, TypeError, RecursionError):
        return content
