"""The consent screen's account of what is recorded. Its keys belong to `[texts.study]`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConsentTexts:
    recorded_heading: str = "What is recorded"
    records_reading: str = (
        "When and for how long you read each page, its length, and how much you scroll, point, click, select, copy, "
        "search within it, play media, print, save or bookmark."
    )
    records_full: str = "The address and title of each page, without passwords or sign-in codes."
    records_path: str = "The title of each page, and its address up to any question mark."
    records_site: str = "Which site each page is on, but not which page it is."
    searches_removed: str = (
        "Where an address or title repeats your searches, anything else that you enter in a page, or an email "
        "address, that part is taken out."
    )
    searches_kept: str = (
        "Search terms that appear in an address or title are kept. Where one repeats anything else that you enter in "
        "a page, or an email address, that part is taken out."
    )
    outside_unrecorded: str = "Other sites can be visited, and are not recorded."
    outside_blocked: str = "Other sites cannot be opened."
    records_ratings: str = "Your ratings, and how long each took."
    records_answers: str = "Your answers to the questions."
    records_camera: str = (
        "If you allow the camera: every {seconds} seconds, whether you are looking at the screen, the angle of your "
        "gaze and how open your eyes are. No picture is ever stored or sent."
    )
    records_device: str = "Your participant ID, your choices below, your screen's size and your software versions."
    never_recorded: str = "Keystrokes and anything outside this window are never recorded."
    thumbnails: str = "Small pictures of pages help you to rate them, and never leave this computer."
