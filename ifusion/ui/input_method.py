"""Lets people type Chinese, Japanese, Korean and Vietnamese through Fcitx on Linux."""

from collections.abc import Mapping

_FCITX = ("fcitx", "fcitx5")


def input_method_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """What to change in the environment before Qt starts.

    Workaround: PySide6 6.12 has no plugin for Fcitx and cannot load the system's, which is built for another Qt.
    Fcitx also speaks the protocol of IBus. Qt's plugin for that looks for IBus itself, unless told to use the portal,
    and lets quickly typed keys overtake each other, unless told to wait for each.
    """
    listed = environment.get("QT_IM_MODULES") or environment.get("QT_IM_MODULE")
    if not listed and "WAYLAND_DISPLAY" not in environment:  # there the compositor passes the text on
        listed = environment.get("XMODIFIERS", "").removeprefix("@im=")
    modules = (listed or "").split(";")
    if not set(modules) & set(_FCITX):
        return {}
    modules = list(dict.fromkeys("ibus" if module in _FCITX else module for module in modules))
    return {"QT_IM_MODULES": ";".join(modules), "IBUS_USE_PORTAL": "1", "IBUS_ENABLE_SYNC_MODE": "1"}
