"""Whether the screen is locked, as each system announces it. The window may well stay active behind the lock."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import SLOT, QCoreApplication, QObject, Signal, Slot
from PySide6.QtGui import QWindow

_SCREEN_SAVERS = (
    "org.freedesktop.ScreenSaver",
    "org.gnome.ScreenSaver",
    "org.cinnamon.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.xfce.ScreenSaver",
)
_WM_WTSSESSION_CHANGE, _NOTIFY_FOR_THIS_SESSION = 0x02B1, 0
_SESSION_CHANGES = {0x7: True, 0x8: False}  # WTS_SESSION_LOCK and WTS_SESSION_UNLOCK
_MAC_NOTIFICATIONS = {b"com.apple.screenIsLocked": True, b"com.apple.screenIsUnlocked": False}
_CF_UTF8, _CF_DELIVER_IMMEDIATELY = 0x08000100, 4


class ScreenLock(QObject):
    changed = Signal(bool)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.locked = False
        self._receivers: list[object] = []  # the system calls these, so they must stay alive
        if sys.platform == "win32":
            self._receivers.append(_SessionWindow(self.announce))
        elif sys.platform == "darwin":
            self._watch_notifications()
        else:
            self._watch_screen_savers()

    @Slot(bool)
    def announce(self, locked: bool) -> None:
        self.locked = locked
        self.changed.emit(locked)

    def _watch_screen_savers(self) -> None:
        from PySide6.QtDBus import QDBusConnection

        for saver in _SCREEN_SAVERS:
            QDBusConnection.sessionBus().connect("", "", saver, "ActiveChanged", self, SLOT("announce(bool)"))  # type: ignore[call-overload]

    def _watch_notifications(self) -> None:
        """Through ctypes, since importing PyObjC would stall the window."""
        core, pointer = (
            ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"),
            ctypes.c_void_p,
        )
        callback = ctypes.CFUNCTYPE(None, *[pointer] * 5)
        centre, string = core.CFNotificationCenterGetDistributedCenter, core.CFStringCreateWithCString
        observe = core.CFNotificationCenterAddObserver
        centre.restype = string.restype = pointer
        string.argtypes = [pointer, ctypes.c_char_p, ctypes.c_uint32]
        observe.restype, observe.argtypes = None, [pointer, pointer, callback, pointer, pointer, ctypes.c_long]
        for name, locked in _MAC_NOTIFICATIONS.items():
            receiver = callback(lambda *_, locked=locked: self.announce(locked))
            self._receivers.append(receiver)
            observe(centre(), id(self), receiver, string(None, name, _CF_UTF8), None, _CF_DELIVER_IMMEDIATELY)


if sys.platform == "win32":
    from ctypes import wintypes

    class _SessionWindow(QWindow):
        """Never shown. Windows tells only the windows that have asked."""

        def __init__(self, announce: Callable[[bool], None]) -> None:
            super().__init__()
            self._announce = announce
            self.setObjectName("session")
            ctypes.windll.wtsapi32.WTSRegisterSessionNotification(wintypes.HWND(self.winId()), _NOTIFY_FOR_THIS_SESSION)

        def nativeEvent(self, kind: Any, address: int) -> tuple[bool, int]:
            message = wintypes.MSG.from_address(int(address))
            if message.message == _WM_WTSSESSION_CHANGE and message.wParam in _SESSION_CHANGES:
                self._announce(_SESSION_CHANGES[message.wParam])
            return False, 0


@cache
def screen_lock() -> ScreenLock:
    """One for the whole process, which outlives every browser that asks."""
    return ScreenLock(QCoreApplication.instance())
