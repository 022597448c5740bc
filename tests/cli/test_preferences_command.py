import json
import subprocess
import sys

from click.testing import CliRunner

from ifusion.cli.main import main
from ifusion.preferences.cache import last_summary
from ifusion.preferences.types import empty_summary
from tests.histories import fill


def printed(*options):
    result = CliRunner().invoke(main, ["preferences", "--json", *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout_bytes)


def test_no_data_gives_an_empty_summary_and_makes_no_folder(tmp_path):
    assert printed() == empty_summary()
    assert not (tmp_path / "data").exists()


def test_it_prints_what_the_screen_shows_while_a_window_holds_the_folder(store):
    fill(store, 200, folded=False)
    summary = printed()
    assert summary == last_summary(store) == printed()
    assert len(summary["pages"]) == 50
    assert len(printed("--pages", "1000")["pages"]) == summary["totals"]["pages"]
    assert {page["site"] for page in printed("--search", "sourdough")["pages"]} == {"crumb.example"}


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "data" / "personal").mkdir(parents=True)
    (tmp_path / "data" / "personal" / "ifusion.sqlite").write_bytes(b"not a database" * 99)
    result = CliRunner().invoke(main, ["preferences", "--json"], catch_exceptions=False)
    assert result.exit_code == 1
    assert "ifusion.sqlite: it is damaged" in result.stderr


def test_the_window_side_loads_no_number_library():
    heavy = {"numpy", "pandas", "scipy", "matplotlib", "wordfreq"}
    modules = "ifusion.ui.preferences.controller, ifusion.ui.personal.rating_prompts"
    code = f"import sys, {modules}; print(list({heavy} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
