"""Participants' ids, and the id and receipt of a new session."""

import re
from random import Random

from ifusion.errors import InputError
from ifusion.study.definition.study import Study
from ifusion.study.steps.run import SessionProgress

# Nothing that looks like something else, and no vowels to spell words with.
_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
_SYMBOLS = _LETTERS + "346789"
_ID = re.compile(r"[^\W_][\w.-]{0,39}")


def random_code(random: Random, length: int) -> str:
    return random.choice(_LETTERS) + "".join(random.choices(_SYMBOLS, k=length - 1))


def new_session(random: Random) -> SessionProgress:
    return SessionProgress(
        session=f"s{random.getrandbits(64):016x}", receipt="-".join(random_code(random, 4) for _ in range(3))
    )


def checked_id(study: Study, typed: str) -> str:
    if not _ID.fullmatch(typed.strip()):
        raise InputError(study.tr("study.id_invalid"))
    return typed.strip()
