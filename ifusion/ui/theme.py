"""The look of every screen: the system's font, its light or dark scheme, and one accent colour."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from ifusion.palette import DARK, LIGHT, Colours

SLIDER_HANDLE = 18  # pixels
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}

_STYLE = """
QLabel[role=title] {{ font-size: 22pt; font-weight: 600; }}
QLabel[role=heading] {{ font-size: 13pt; font-weight: 600; }}
QLabel[role=body], QLabel[role=strong], QLabel[role=warning] {{ font-size: 11pt; }}
QLabel[role=strong] {{ font-weight: 600; }}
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
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked, QRadioButton::indicator:unchecked {{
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
QPushButton[role=scale] {{ font-size: 16pt; font-weight: 600; }}
QAbstractButton[role=option] {{ spacing: 0; padding: 2px; border: 2px solid transparent; border-radius: 5px; }}
QAbstractButton[role=option][captioned=true] {{ spacing: 6px; }}
QAbstractButton[role=option]:focus {{ border-color: {c.accent}; }}
QPushButton[role=compact] {{ padding: 4px 10px; }}
QPushButton[role=digit] {{ padding: 6px 0; }}
QLineEdit[role=code] {{ font-size: 13pt; }}
QLineEdit[role=participant] {{ font-size: 20pt; font-weight: 600; }}
QLineEdit#search {{ border: 2px solid {c.line}; border-radius: 7px; padding: 0 8px; background: {c.base}; }}
QLineEdit#search:focus {{ border-color: {c.accent}; }}
QPlainTextEdit[role=warning] {{ color: {c.warning}; }}
QFrame[role=card] QListWidget {{ border: 1px solid {c.quiet}; border-radius: 4px; }}
QFrame[role=card] QListWidget:focus {{ border-color: {c.accent}; }}
QComboBox:focus {{ background-color: {c.accent}; color: {c.on_accent}; }}
QComboBox QAbstractItemView {{ background-color: {c.base}; color: {c.text}; }}
QAbstractItemView[role=list]::item {{ padding: 4px; }}
QAbstractItemView[role=table]::item {{ padding: 6px 18px 6px 2px; }}
[slim="true"] QScrollBar:vertical {{ background: transparent; width: 10px; margin: 0 0 0 4px; }}
[slim="true"] QScrollBar::handle:vertical {{ background: {c.line}; border-radius: 3px; min-height: 32px; }}
[slim="true"] QScrollBar::add-line, [slim="true"] QScrollBar::sub-line {{ height: 0; }}
[slim="true"] QScrollBar::add-page, [slim="true"] QScrollBar::sub-page {{ background: transparent; }}
QSlider {{ min-height: 26px; border: 2px solid transparent; border-radius: 7px; }}
QSlider:focus {{ border-color: {c.accent}; }}
QSlider::groove {{ height: 4px; border-radius: 2px; background: {c.quiet}; }}
QSlider::handle {{ width: {handle}px; margin: -7px 0; border-radius: 9px; background: {c.accent}; }}
QSlider[role=unanswered]::handle {{ background: transparent; }}
QProgressBar {{ background: {c.line}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {c.accent}; border-radius: 3px; }}
"""

# For the browser alone, whose fields, tabs and menus look unlike those of other screens.
BROWSER_STYLE = """
#toolbar, #find { background: palette(base); border-bottom: 1px solid palette(mid); }
#notice { background: palette(window); border-bottom: 1px solid palette(mid); }
#notice QPushButton { padding: 3px 12px; }
#panel { background: palette(window); border-left: 1px solid palette(mid); }
#panel QPlainTextEdit { background: palette(base); border: 2px solid palette(mid); border-radius: 7px; }
#panel QPlainTextEdit:focus { border-color: palette(highlight); }
#placeholder { background: palette(base); }
#bubble { background: palette(window); border: 1px solid palette(mid); border-radius: 4px; padding: 3px 8px; }
QToolButton { border: 2px solid transparent; border-radius: 7px; padding: 3px; background: transparent; }
QToolButton:hover { background: rgba(128, 128, 128, 45); }
QToolButton:pressed, QToolButton:checked { background: rgba(128, 128, 128, 80); }
QToolButton:focus { border-color: palette(highlight); }
QTabBar QToolButton { padding: 0; border-width: 0; border-radius: 4px; }
QTabBar > QToolButton[arrowType="3"], QTabBar > QToolButton[arrowType="4"] { background: palette(window); }
QLineEdit { background: palette(window); border: 2px solid transparent; border-radius: 8px; padding: 4px 6px; }
#notice QLineEdit { background: palette(base); border-color: palette(mid); padding: 2px 6px; }
QLineEdit:focus, #notice QLineEdit:focus { background: palette(base); border-color: palette(highlight); }
QTabBar::tab {
    background: transparent; color: palette(placeholder-text); border: 0; padding: 0 6px 0 12px;
    border-top-left-radius: 8px; border-top-right-radius: 8px;
}
QTabBar::tab:hover { background: rgba(128, 128, 128, 35); }
QTabBar::tab:selected { background: palette(base); color: palette(text); }
QTabBar::tear { width: 0; }
#indicator, #end { padding: 4px 12px; border: 2px solid palette(mid); border-radius: 8px; background: palette(base); }
#indicator:hover, #end:hover { border-color: palette(placeholder-text); }
#indicator:focus, #end:focus { border-color: palette(highlight); }
QMenu { background: palette(base); border: 1px solid palette(mid); padding: 4px; }
QMenu::item { padding: 4px 22px; border-radius: 5px; }
QMenu::item:selected { background: palette(highlight); color: palette(highlighted-text); }
QMenu::item:disabled { color: palette(placeholder-text); }
QMenu::separator { height: 1px; margin: 4px 8px; background: palette(mid); }
QMenu#bookmarks { menu-scrollable: 1; }
QTabBar #close { margin-right: 6px; }
QPushButton[role=link] { text-align: left; padding: 10px 14px; }
#progress { background: palette(highlight); }
"""


def colours() -> Colours:
    """Those in use now."""
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


def change_role(widget: QWidget, role: str) -> None:
    """For a widget that is already shown, since a style sheet reads properties only when it is applied."""
    widget.setProperty("role", role)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def follow_system_theme(application: QApplication) -> None:
    _follow(application)
    application.styleHints().colorSchemeChanged.connect(lambda: _follow(application))


def use_theme(name: str) -> None:
    """Light, dark, or the system's for any other name."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if name != (application.property("theme") or ""):
        application.setProperty("theme", name)
        application.styleHints().setColorScheme(_SCHEMES.get(name, Qt.ColorScheme.Unknown))  # for frames and pages
        _follow(application)  # some platforms ignore that request


def _follow(application: QApplication) -> None:
    scheme = _SCHEMES.get(application.property("theme"), application.styleHints().colorScheme())
    apply_theme(application, DARK if scheme == Qt.ColorScheme.Dark else LIGHT)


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
    application.setStyleSheet(_STYLE.format(c=c, handle=SLIDER_HANDLE))
