"""Turns the built app into the one file that people download, signed where certificates are supplied."""

import os
import platform
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from ifusion import __version__
from ifusion.resources import PACKED_SUFFIX

HERE = Path(__file__).resolve().parent
_NAME = f"iFusion-{__version__}"


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def linux_archive(app: Path, compression: int) -> Path:
    script = (HERE / "linux" / "add-to-menu").read_text().replace("@SUFFIX@", PACKED_SUFFIX)
    (app / "add-to-menu").write_text(script)
    (app / "add-to-menu").chmod(0o755)
    archive = app.with_name(f"{_NAME}-linux-{platform.machine()}.tar.xz")
    _run("tar", "--owner=0", "--group=0", "-I", f"xz -T0 -{compression}", "-cf", archive, "-C", app.parent, app.name)
    return archive


def _sign_for_windows(*files: Path) -> None:
    """A new certificate's key cannot be exported: it is on a hardware token, or with a service that signs."""
    if metadata := os.environ.get("WINDOWS_SIGNING_METADATA"):  # Microsoft's Artifact Signing
        key = ["/dlib", os.environ["WINDOWS_SIGNING_DLIB"], "/dmdf", metadata]
        clock = "http://timestamp.acs.microsoft.com"
    elif thumbprint := os.environ.get("WINDOWS_SIGNING_THUMBPRINT"):  # in the user's store, as a token's is too
        key, clock = ["/sha1", thumbprint], "http://timestamp.digicert.com"
    else:
        return
    tool = max(Path(os.environ["PROGRAMFILES(X86)"]).glob("Windows Kits/10/bin/*/x64/signtool.exe"))
    _run(tool, "sign", *key, "/fd", "SHA256", "/tr", clock, "/td", "SHA256", *files)


def windows_installer(app: Path, icon: Path) -> Path:
    installer = app.with_name(f"{_NAME}-windows-setup.exe")
    Image.open(icon).save(icon.with_suffix(".ico"))
    _sign_for_windows(*app.glob("*.exe"))
    values = {"APP": app, "ICON": icon.with_suffix(".ico"), "OUTPUT": installer}
    defines = [
        f"-D{name}={value}" for name, value in (values | {"SUFFIX": PACKED_SUFFIX, "VERSION": __version__}).items()
    ]
    makensis = shutil.which("makensis") or Path(os.environ["PROGRAMFILES(X86)"], "NSIS", "makensis.exe")
    _run(makensis, "-V2", "-WX", *defines, HERE / "windows" / "installer.nsi")
    _sign_for_windows(installer)
    return installer


def macos_image(app: Path) -> Path:
    """PyInstaller has already signed the app with MACOS_SIGNING_IDENTITY, if that is set."""
    image = app.with_name(f"{_NAME}-macos-{platform.machine()}.dmg")
    with tempfile.TemporaryDirectory() as scratch:
        _run("ditto", app, Path(scratch, app.name))
        _run("hdiutil", "create", "-volname", "iFusion", "-srcfolder", scratch, "-format", "ULMO", "-ov", image)
    if identity := os.environ.get("MACOS_SIGNING_IDENTITY"):
        _run("codesign", "--sign", identity, "--timestamp", image)
    if keychain := os.environ.get("MACOS_NOTARY_KEYCHAIN"):
        _run("xcrun", "notarytool", "submit", image, "--keychain", keychain, "--keychain-profile", "ifusion", "--wait")
        _run("xcrun", "stapler", "staple", image)
    return image
