"""What a person reads while rating. A study can replace each text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RatingTexts:
    title: str = "Rate your pages"
    question: str = "How interesting was this page?"
    progress: str = "Page {number} of {total}"
    least: str = "Least interesting"
    most: str = "Most interesting"
    dont_remember: str = "Don't remember (0)"
    undo: str = "Undo (Backspace)"
    later: str = "Carry on later"
    no_picture: str = "No picture was kept of this page"
    not_saved: str = (
        "That rating could not be saved. Free some disk space, or close the program that has iFusion's data open, "
        "then try again."
    )
