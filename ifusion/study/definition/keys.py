"""The researcher's key pair, in the format of the `age` tool. The study holds the public half."""

import os
from pathlib import Path

import pyrage
from pyrage.x25519 import Identity, Recipient

from ifusion.errors import InputError

KEY_FILE = "researcher.key"
_MAX_KEY_BYTES = 65_536


def create_key(path: Path) -> str:
    """Write a new private key that only its owner can read, and return the public key. Never overwrites."""
    key = Identity.generate()
    text = (
        "# The private key of an iFusion study. Back it up: without it, nobody can open the results.\n"
        "# Never give it to participants.\n"
        f"# public key: {public_key_of(key)}\n{key}\n"
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "x", encoding="utf-8", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(text)
    except FileExistsError as error:
        raise InputError("already exists, and a key is never overwritten. Choose another folder.", path) from error
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from error
    return public_key_of(key)


def read_key(path: Path) -> Identity:
    try:
        with path.open("rb") as file:
            words = file.read(_MAX_KEY_BYTES).decode("utf-8-sig", "replace").split()
    except OSError as error:
        raise InputError(f"the key cannot be read: {error.strerror}", path) from error
    secret = next((word for word in words if word.startswith("AGE-SECRET-KEY-")), None)
    if secret is None:
        raise InputError(f"this is not a private key. Give the {KEY_FILE} that was made with the study.", path)
    try:
        return Identity.from_str(secret)
    except pyrage.IdentityError as error:
        raise InputError("this key is damaged. Use your backup of it.", path) from error


def public_key_of(key: Identity) -> str:
    return str(key.to_public())


def recipient(public_key: str) -> Recipient:
    """Raises InputError, which is a ValueError, unless this is a public key."""
    try:
        return Recipient.from_str(public_key)
    except pyrage.RecipientError as error:
        raise InputError("this is not a public key. One begins with age1, and is made with the study.") from error
