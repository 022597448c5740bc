"""Uploads to a real WebDAV server and to the stand-ins, with each fault that they can have."""

import base64
import shutil
import subprocess
import threading
import time

import pytest
import urllib3
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from ifusion.cli.study import command
from ifusion.errors import InputError
from ifusion.i18n.translator import Translator
from ifusion.study.definition.keys import create_key
from ifusion.study.results.bundle_file import write_bundle
from ifusion.study.results.merge import merge
from ifusion.study.results.text_form import as_text, from_text
from ifusion.study.run.consent import consent_form
from ifusion.study.sending import delivery, services, transport
from ifusion.study.sending.delivery import Delivery, explanation
from ifusion.study.sending.faults import Fault, SendError
from ifusion.study.settings import Send
from tests.bundles import bundle
from tests.drop_servers import HANG_UP, STALL, STORE_AND_HANG_UP, DataPipe, Drop, Nextcloud, webdav_server
from tests.studies import make_study

KINDS = {"webdav": Drop, "nextcloud": Nextcloud, "datapipe": DataPipe}


@pytest.fixture(autouse=True)
def no_waits_or_proxy(monkeypatch):
    monkeypatch.setattr(delivery, "WAITS", (0, 0))
    for name in ("https_proxy", "http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "bücher-1-R.ifusion"
    write_bundle(bundle(), create_key(tmp_path / "researcher.key"), path)
    return path


@pytest.fixture
def drop(tmp_path):
    with Drop(tmp_path / "drop") as server:
        yield server


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    pem = tmp_path_factory.mktemp("tls") / "own.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    return pem


def send(file, address, to="webdav", **more):
    """The fault, or None if it arrived."""
    try:
        Delivery(Send(to=to, address=address, **more)).send(file)
    except SendError as error:
        return error.fault
    return None


def test_a_real_webdav_server_ends_with_one_whole_file(file, tmp_path):
    folder, login = tmp_path / "dav", {"username": "drop", "password": "sécret"}
    with webdav_server(folder, {"drop": "sécret"}) as address:
        assert send(file, address) is send(file, address, username="drop", password="no") is Fault.REFUSED
        assert send(file, address + "missing/", **login) is Fault.CLOSED
        assert not list(folder.iterdir())
        assert send(file, address, **login) is None
        (stored,) = folder.iterdir()
        stored.write_bytes(file.read_bytes()[:100])  # as a kill leaves it
        assert send(file, address.rstrip("/"), **login) is None
    assert [each.read_bytes() for each in folder.iterdir()] == [file.read_bytes()]
    assert send(file, address, **login) is Fault.UNREACHABLE


@pytest.mark.parametrize(("to", "copies"), [("webdav", 1), ("nextcloud", 3), ("datapipe", 1)])
def test_lost_replies_and_repeats_merge_as_one_session(file, tmp_path, to, copies):
    with KINDS[to](tmp_path / "drop") as server:
        server.faults += [STORE_AND_HANG_UP, (503, "")]
        assert send(file, server.address, to) is send(file, server.address, to) is None
    assert len(server.stored()) == copies
    server.stored()[0].rename(server.folder / "renamed")
    for download in (server.folder, shutil.make_archive(tmp_path / "download", "zip", server.folder)):
        merged = merge([tmp_path / download], tmp_path / "researcher.key", tmp_path / "data")
        assert [each.views for each in merged.sessions] == [8] and not merged.problems


def test_a_file_that_was_made_again_is_not_taken_for_the_first(file, tmp_path):
    with DataPipe(tmp_path / "drop") as server:
        send(file, server.address, "datapipe")
        file.write_bytes(file.read_bytes() + b"!")
        assert send(file, server.address, "datapipe") is None and len(server.stored()) == 2


@pytest.mark.parametrize(
    ("reply", "fault", "tries"),
    [
        (HANG_UP, Fault.UNREACHABLE, 3),
        ((502, ""), Fault.BUSY, 3),
        ((429, "", {"Retry-After": "soon"}), Fault.BUSY, 3),
        ((429, "", {"Retry-After": 3600}), Fault.BUSY, 1),
        ((403, ""), Fault.REFUSED, 1),
        ((200, "<html>Welcome</html>"), Fault.UNCONFIRMED, 1),
        ((302, "", {"Location": "/login"}), Fault.REDIRECTED, 1),
        ((307, "", {"Location": "/again"}), Fault.REDIRECTED, 4),
        ((307, "", {"Location": "http://["}), Fault.REDIRECTED, 1),
    ],
)
def test_only_passing_faults_are_tried_again(file, drop, reply, fault, tries):
    drop.faults += [reply] * 9
    assert (send(file, drop.address), len(drop.requests)) == (fault, tries)


def test_a_wait_that_is_asked_for_is_kept(file, drop):
    drop.faults.append((429, "", {"Retry-After": 1}))
    began = time.monotonic()
    assert send(file, drop.address) is None and time.monotonic() - began >= 1


def test_a_silent_server_is_given_up(file, drop, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", urllib3.Timeout(0.05))
    drop.faults += [STALL] * 3
    assert send(file, drop.address) is Fault.UNREACHABLE


def test_a_redirect_is_followed_only_on_the_named_host(file, drop, tmp_path):
    with Drop(tmp_path / "other") as other:
        for place in (other.address, f"http://localhost:{drop.server_port}/"):
            drop.faults.append((307, "", {"Location": f"{place}x"}))
            assert send(file, drop.address, username="u", password="p") is Fault.REDIRECTED
    assert not other.requests and not drop.stored()
    drop.faults.append((308, "", {"Location": "/moved/x"}))
    assert send(file, drop.address) is None and drop.stored()[0].read_bytes() == file.read_bytes()


def test_progress_rises_and_stopping_breaks_off(file, drop):
    shares = []
    transport.upload("PUT", drop.address + "x", {}, bytes(200_000), shares.append)
    assert shares == sorted(set(shares)) and shares[0] == 0 and 0.8 < shares[-1] < 1

    drop.faults.append((503, ""))
    waiting = Delivery(Send(to="webdav", address=drop.address), waits=[600])
    threading.Timer(0.2, waiting.stop.set).start()
    with pytest.raises(SendError) as caught:
        waiting.send(file)
    assert caught.value.fault is Fault.STOPPED and len(drop.stored()) == 1


def test_the_system_s_certificates_and_proxy_are_used(file, drop, tmp_path, certificate, monkeypatch):
    with Drop(tmp_path / "secure", certificate) as secure:
        assert send(file, secure.address) is Fault.CERTIFICATE and not secure.requests
        drop.tunnel_to = secure.server_address
        for name in ("https_proxy", "http_proxy"):
            monkeypatch.setenv(name, drop.root.replace("//", "//me:p%40ss@"))
        assert send(file, secure.address) is Fault.CERTIFICATE and not secure.requests
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert send(file, secure.address) is None and len(secure.stored()) == 1
        target, headers = drop.requests[-1]
        assert secure.root.endswith(target) and base64.b64decode(headers["Proxy-Authorization"][6:]) == b"me:p@ss"

        drop.requests.clear()
        with Drop(tmp_path / "plain") as plain:
            assert send(file, plain.address) is None
        monkeypatch.setenv("https_proxy", plain.root)  # which has closed
        assert send(file, secure.address) is Fault.PROXY
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert send(file, secure.address) is None and not drop.requests


@pytest.mark.parametrize(
    ("to", "state", "fault"),
    [
        ("nextcloud", {"password": "right"}, None),
        ("nextcloud", {"password": "other"}, Fault.REFUSED),
        ("nextcloud", {"is_file_request": True}, None),
        ("nextcloud", {"quota": 10}, Fault.FULL),
        ("nextcloud", {"largest": 10}, Fault.TOO_LARGE),
        ("datapipe", {"queued": True}, None),
        ("datapipe", {"active": False}, Fault.CLOSED),
        ("datapipe", {"finalized": True}, Fault.CLOSED),
        ("datapipe", {"most_sessions": 0}, Fault.FULL),
        ("datapipe", {"faults": [(400, '{"error": "OSF_UPLOAD_ERROR"}')]}, None),
        ("datapipe", {"faults": [(400, '{"error": "INVALID_DATA"}')]}, Fault.REFUSED),
        ("datapipe", {"faults": [(200, "<html>")]}, Fault.UNCONFIRMED),
    ],
)
def test_each_service_s_answers(file, tmp_path, to, state, fault):
    with KINDS[to](tmp_path / "drop") as server:
        vars(server).update(state)
        assert send(file, server.address, to, password="right") is fault
        assert bool(server.stored()) == (fault is None)
        assert send(file, server.address + "x", to) is Fault.CLOSED or fault is Fault.TOO_LARGE


def test_datapipe_s_older_codes_and_its_size_limit(file, tmp_path, monkeypatch):
    with DataPipe(tmp_path / "drop") as server:
        server.prefix = "OSF_"
        assert send(file, server.address, "datapipe") is send(file, server.address, "datapipe") is None
        monkeypatch.setattr(services, "DATAPIPE_BYTES", file.stat().st_size)  # base64 makes it larger
        assert send(file, server.address, "datapipe") is Fault.TOO_LARGE and len(server.requests) == 2


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.binary())
def test_the_text_form_gives_back_the_bytes(sealed):
    assert from_text(as_text(sealed).encode()) == from_text(as_text(sealed).encode("utf-8-sig") + b"\r\n") == sealed
    assert from_text(cut := as_text(sealed).encode()[:-3]) == cut


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_fault_is_worded_without_the_secret_address(language):
    to = Send(to="nextcloud", address="https://localhost/s/Secret")
    texts = {explanation(SendError(fault, "HTTP 400"), to, Translator(language)) for fault in Fault}
    assert len(texts) == len(Fault) and all("HTTP 400" in text and "Secret" not in text for text in texts)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"to": "webdav"}, "needs an address"),
        ({"address": "https://localhost/"}, "needs to ="),
        ({"to": "dropbox", "address": "https://localhost/"}, "must be"),
        ({"to": "webdav", "address": "http://files.example.org/"}, "plain http is only for this computer"),
        ({"to": "webdav", "address": "http://localhost.example.org/"}, "plain http is only for this computer"),
        ({"to": "webdav", "address": "https://me:secret@localhost/"}, "no space, name or password"),
        ({"to": "webdav", "address": "https://localhost:99999/"}, "must be a web address"),
        ({"to": "webdav", "address": "https://localhost/{participant}/"}, "the same for everyone"),
        ({"to": "nextcloud", "address": "https://localhost/apps/files"}, "the share's link"),
        ({"to": "datapipe", "address": "https://localhost/"}, "the experiment's page"),
    ],
)
def test_a_mistake_in_the_table_is_named(tmp_path, table, cause):
    with pytest.raises(InputError, match=rf"line \d+: send.*{cause}"):
        make_study(tmp_path, **{f"send__{name}": value for name, value in table.items()})


def test_the_consent_names_the_host_and_cannot_be_reworded_not_to(tmp_path):
    table = {"send__to": "nextcloud", "send__address": "https://localhost/s/Secret"}
    told = str(consent_form(make_study(tmp_path / "a", **table)))
    assert "uploaded to localhost" in told and "Secret" not in told
    assert "uploaded" not in str(consent_form(make_study(tmp_path / "b")))
    with pytest.raises(InputError, match="must hold"):
        make_study(tmp_path / "c", texts__study__sends_to="It goes somewhere.", **table)


def test_a_pilot_sends_only_when_asked_and_fails_if_one_did_not_arrive(tmp_path):
    path = make_study(tmp_path / "study", surfing__minutes=1).path

    def pilot(*more):
        return CliRunner().invoke(command, ["pilot", str(path), "-o", str(tmp_path / "pilot"), *more])

    assert "needs a [send] table" in str(pilot("--send").exception) and not (tmp_path / "pilot").exists()
    with webdav_server(tmp_path / "dav") as address:
        text = path.read_text("utf-8").replace("https://files.example.org/drop/", address)
        for start in ("[send]", "to =", 'address = "http'):
            text = text.replace(f"# {start}", start)
        path.write_text(text, "utf-8")
        assert "Wrote 1 bundle of" in pilot("--participants", "1").output and not list((tmp_path / "dav").iterdir())
        assert pilot("--participants", "2", "--send").exit_code == 0
    merged = merge([tmp_path / "dav"], path.with_name("researcher.key"), tmp_path / "data", include_pilot=True)
    assert [each.user for each in merged.sessions] == ["pilot-001", "pilot-002"]
    failed = pilot("--participants", "2", "--send")
    assert failed.exit_code == 1 and "pilot-002-1.ifusion: 127.0.0.1 cannot be reached" in failed.output
