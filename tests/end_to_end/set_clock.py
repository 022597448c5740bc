"""Runs the real program with the date and time that a file holds: `python -m tests.end_to_end.set_clock FILE ...`."""

import sys
from datetime import datetime
from pathlib import Path

if __name__ == "__main__":
    from ifusion.cli.main import main
    from ifusion.study import schedule

    clock = Path(sys.argv.pop(1))
    schedule.local_now = lambda: datetime.fromisoformat(clock.read_text())  # before anything else has imported it
    main()
