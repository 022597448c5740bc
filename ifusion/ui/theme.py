"""The look of every screen: the system's font, its light or dark scheme, and one accent colour."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    base: str
    line: str
    text: str
    quiet: str
    accent: str
    on_accent: str
    warning: str


LIGHT = Colours("#f4f5f7", "#ffffff", "#d3d7de", "#1b1f27", "#5a6272", "#1f62d0", "#ffffff", "#b3261e")
DARK = Colours("#1c1f25", "#272b33", "#434955", "#e8eaef", "#a4abb9", "#82b1ff", "#10141b", "#ff9d94")

_STYLE = """
QLabel[role=title] {{ font-size: 22pt; font-weight: 600; }}
QLabel[role=heading] {{ font-size: 13pt; font-weight: 600; }}
QLabel[role=body], QLabel[role=warning] {{ font-size: 11pt; }}
QLabel[role=quiet] {{ color: {c.quiet}; }}
QLabel[role=warning] {{ color: {c.warning}; }}
QFrame[role=card] {{ background: {c.base}; border: 1px solid {c.line}; border-radius: 10px; }}
QPushButton {{ background: {c.base}; border: 2px solid {c.line}; border-radius: 7px; padding: 6px 16px; outline: 0; }}
QPushButton:hover {{ border-color: {c.quiet}; }}
QPushButton:focus {{ border-color: {c.accent}; }}
QPushButton[role=primary], QPushButton:checked {{
    background: {c.accent}; border-color: {c.accent}; color: {c.on_accent}; font-weight: 600;
}}
QPushButton[role=primary]:focus, QPushButton:checked:focus {{ border-color: {c.text}; }}
QPushButton:disabled {{ background: {c.window}; border-color: {c.line}; color: {c.quiet}; }}
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{
    width: 12px; height: 12px; background: {c.base}; border: 1px solid {c.quiet}; border-radius: 2px;
}}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QRadioButton::indicator:checked {{
    width: 6px; height: 6px; background: {c.base}; border: 4px solid {c.accent}; border-radius: 7px;
}}
QCheckBox::indicator:unchecked:focus, QRadioButton::indicator:unchecked:focus {{ border-color: {c.accent}; }}
QFrame[role=card] QLineEdit, QFrame[role=card] QPlainTextEdit {{
    background: {c.base}; border: 1px solid {c.quiet}; border-radius: 4px;
}}
QFrame[role=card] QLineEdit:focus, QFrame[role=card] QPlainTextEdit:focus {{ border-color: {c.accent}; }}
QProgressBar {{ background: {c.line}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
"""


def colours() -> Colours:
    """Those in use now."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def follow_system_theme(application: QApplication) -> None:
    def follow(scheme: Qt.ColorScheme) -> None:
        apply_theme(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)

    follow(application.styleHints().colorScheme())
    application.styleHints().colorSchemeChanged.connect(follow)


def apply_theme(application: QApplication, c: Colours) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(c.window), QColor(c.window))
    for colour, roles in (
        (c.base, (role.Base, role.Button, role.ToolTipBase)),
        (c.window, (role.AlternateBase,)),
        (c.line, (role.Mid,)),
        (c.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.quiet, (role.PlaceholderText,)),
        (c.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (c.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(c.quiet))
    application.setStyle("Fusion")
    application.setPalette(palette)
    application.setStyleSheet(_STYLE.format(c=c))
