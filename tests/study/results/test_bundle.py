import gzip
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pyrage
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ifusion.errors import InputError
from ifusion.study.definition.keys import create_key, public_key_of, read_key, recipient
from ifusion.study.results.bundle import MAX_BUNDLE_BYTES
from ifusion.study.results.bundle_file import read_bundle, write_bundle
from ifusion.study.results.merge import merge
from tests.bundles import bundle

FORMATS = Path(__file__).parents[2] / "formats"


class Post:
    """Opens a sound bundle, and seals whatever it has been changed into."""

    def __init__(self, folder):
        self.file, self.key_file = folder / "one.ifusion", folder / "researcher.key"
        self.public_key = create_key(self.key_file)
        self.key = read_key(self.key_file)
        write_bundle(bundle(views=2), self.public_key, self.file)
        self.sealed = self.file.read_bytes()
        self.heading, self.contents = gzip.decompress(pyrage.decrypt(self.sealed, [self.key])).split(b"\n")

    def seal(self, plain):
        self.file.write_bytes(pyrage.encrypt(gzip.compress(plain, 1), [recipient(self.public_key)]))

    def change(self, path, value):
        holder = contents = json.loads(self.contents)
        for step in path[:-1]:
            holder = holder[step]
        holder[path[-1]] = value
        self.seal(self.heading + b"\n" + json.dumps(contents).encode())

    def read(self):
        return read_bundle(self.file, self.key)


@pytest.fixture(scope="module")
def post(tmp_path_factory):
    return Post(tmp_path_factory.mktemp("post"))


def test_a_bundle_comes_back_as_it_was_and_shows_nothing(post):
    post.file.write_bytes(post.sealed)
    assert post.read() == bundle(views=2)
    assert b"news.example" not in post.sealed


def test_a_bundle_of_version_1_still_merges(tmp_path):
    """The packed contents are kept unencrypted, so that the repository holds no private key."""
    public_key = create_key(tmp_path / "researcher.key")
    packed = gzip.compress((FORMATS / "bundle-1.jsonl").read_bytes())
    (tmp_path / "old.ifusion").write_bytes(pyrage.encrypt(packed, [recipient(public_key)]))
    merge([tmp_path], tmp_path / "researcher.key", tmp_path / "out")
    first = (tmp_path / "out" / "page_views.csv").read_text().splitlines()[1]
    assert first.startswith("p1,page000000000004,6,2,F,0.6855,2,1238,")


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("ratings", 0, "value"), 7, "a rating of 7"),
        (("ratings", 0, "page"), "unlisted", "rating's page"),
        (("participant",), "a\x1b[2J", "control character"),
        (("pilot",), "no", "pilot"),
        (("session", "seconds"), float("nan"), "finite"),
        (("session", "rules", "idle_limit"), -1, "rules are impossible"),
        (("session", "started"), "yesterday", "not a time"),
        (("session", "thumbnail"), "…", "thumbnail"),
        (("events", 1, 1), "dance", "dance"),
        (("events", 1, 3), {}, "impossible page"),
        (("events", 3, 3, "count"), 10**30, "impossible count"),
        (("events", 3, 3, "more"), [[]], "events.3"),
        (("tables",), {"../pages": []}, "unknown table"),
        (("tables",), {"page_views": [{"RT": 1}]}, "unknown table"),
        (("tables",), {"trials": [{"Secret": 1}]}, "unknown column"),
    ],
)
def test_an_impossible_value_is_named(post, path, value, message):
    post.change(path, value)
    with pytest.raises(InputError, match=rf"one\.ifusion: damaged.*{message}"):
        post.read()


def places(value, path=()):
    steps = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [place for step in steps for place in [(*path, step), *places(value[step], (*path, step))]]


@given(st.data(), st.sampled_from([None, True, -1, 0, 0.5, 10**20, 1e300, "", " ", "x", "\0", "\ud800", [], {}]))
def test_no_value_anywhere_can_stop_a_merge(post, data, value):
    post.change(data.draw(st.sampled_from(places(json.loads(post.contents)))), value)
    sound = post.file.with_name("sound.ifusion")
    write_bundle(bundle("p2", views=2), post.public_key, sound)
    merged = merge([post.file, sound], post.key_file, post.file.with_name("out"), study="reading", include_pilot=True)
    assert "p2" in [session.user for session in merged.sessions]


@given(st.data())
def test_any_changed_byte_is_noticed(post, data):
    sealed = bytearray(post.sealed)
    sealed[data.draw(st.integers(0, 999)) * len(sealed) // 1000] ^= 1
    post.file.write_bytes(sealed)
    with pytest.raises(InputError, match=r"damaged|another key"):
        post.read()


def test_size_and_nesting_are_bounded(post):
    post.seal(post.heading + b"\n" + b" " * 2 * MAX_BUNDLE_BYTES)
    with pytest.raises(InputError, match="unpacks to at most"):
        post.read()
    post.seal(post.heading + b"\n" + b"[" * 100_000)
    with pytest.raises(InputError, match="damaged"):
        post.read()
    os.truncate(post.file, MAX_BUNDLE_BYTES + 1)
    with pytest.raises(InputError, match="too large"):
        post.read()


def test_a_bundle_that_could_not_be_read_is_not_written(post, tmp_path):
    with pytest.raises(InputError, match="participant"):
        write_bundle(bundle(""), post.public_key, tmp_path / "new.ifusion")
    assert not (tmp_path / "new.ifusion").exists()


def test_making_a_bundle_needs_no_heavy_library():
    script = (
        "import sys, ifusion.study.results.bundle; sys.exit(bool({'numpy', 'pandas', 'pyarrow'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_key_is_private_and_never_overwritten(tmp_path):
    public_key = create_key(tmp_path / "key")
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "key").stat().st_mode) == 0o600
    with pytest.raises(InputError, match="never overwritten"):
        create_key(tmp_path / "key")
    text = (tmp_path / "key").read_text()
    (tmp_path / "key").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert public_key_of(read_key(tmp_path / "key")) == public_key
    for wrong, message in ((public_key, "not a private key"), (text[:-5], "damaged")):
        (tmp_path / "key").write_text(wrong)
        with pytest.raises(InputError, match=message):
            read_key(tmp_path / "key")
