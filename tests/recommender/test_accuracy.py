import os
import subprocess
import sys


def test_the_default_method_orders_held_out_games(shared):
    catalogs = shared / "data" / "catalogs"
    check = [shared / "checks" / "score_recommendations.py", catalogs / "games.csv", catalogs / "games-played.csv"]
    done = subprocess.run(
        [sys.executable, *check, "--chosen", "69", "--longer", "56"],
        env={**os.environ, "IFUSION": f'"{sys.executable}" -m ifusion'},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
