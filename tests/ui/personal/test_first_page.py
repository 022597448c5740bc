import subprocess
import sys


def test_no_screen_is_loaded_before_it_is_asked_for():
    program = "import sys, ifusion.ui.home.controller; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    screens = tuple(f"ifusion.ui.{name}" for name in ("library", "settings", "help", "preferences", "rating"))
    assert "ifusion.ui.personal.saved_tabs" in loaded
    assert [name for name in loaded if name.startswith(screens)] == []
