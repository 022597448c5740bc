"""What participants read on the study's own screens. `[texts.study]` in the study file replaces any of it."""

import unicodedata
from dataclasses import dataclass

from ifusion.study.consent_texts import ConsentTexts


@dataclass(frozen=True)
class StudyTexts(ConsentTexts):
    go_on: str = "Continue"
    leave: str = "Close for now"
    session: str = "Session {number} of {total}"

    returning: str = "This study has been opened on this computer before. Each person's part is kept separate."
    new_heading: str = "First time here?"
    new_participant: str = "Start as a new participant"
    returning_heading: str = "Coming back?"
    returning_help: str = "Type your participant ID to carry on where you stopped, or to see your results file again."
    unknown_id: str = "Nobody has taken part on this computer with that ID. If you have lost yours, ask the researcher."
    resume_unnamed: str = "I agreed on {time} and have no ID yet"
    stranded: str = "A results file here has lost its participant ID. If it is yours and not sent yet, send it."

    task_heading: str = "What you will do"
    surfing_outline: str = (
        "You will browse {sites} for {minutes} minutes, as you normally would, and then say how interesting each "
        "page was."
    )
    any_site: str = "any sites you like"
    demo_site: str = "a small built-in site"
    several_sessions: str = "There are {total} such sessions."
    rights_heading: str = "You stay in control"
    rights: str = (
        "Nothing is sent by itself. At the end you see what was recorded, remove any page you like, and send one "
        "encrypted file that only the researcher can open. You can withdraw at any time without giving a reason, "
        "which erases everything on this computer. After sending, give the researcher your receipt to have your data "
        "removed."
    )
    contact: str = "Contact: {contact}"
    agree: str = "I have read this and agree to take part."
    agree_camera: str = "The camera may be used to measure whether I am looking at the screen. (Optional)"
    agree_camera_required: str = "The camera may be used to measure whether I am looking at the screen. (Required)"
    agree_publish: str = (
        "My reading measures and ratings may be published under a new number, without addresses, titles, answers or "
        "clock times. (Optional)"
    )
    consent_given: str = "Agree and continue"
    consent_refused: str = "I do not want to take part"
    consent_missing: str = "To take part, tick this box: {box}"

    id_title: str = "Your participant ID"
    id_label: str = "Participant ID"
    id_random: str = "This stands in for your name. Write it down: you need it to carry on if iFusion closes."
    id_typed: str = "Type the ID that the researcher gave you, not your name. You need it again if iFusion closes."
    id_invalid: str = "An ID has up to 40 letters, digits, dots, hyphens and underscores, and no spaces."
    id_taken: str = "That ID has already been used on this computer. Check it, or ask the researcher for another."
    own_computer: str = "This is my own computer: do not ask for my ID again, and keep what I browsed after the study."

    before_title: str = "Before you start"
    after_title: str = "A few last questions"
    optional: str = "(Optional)"
    clear_answer: str = "Clear"
    answer_needed: str = "Please answer this question."
    number_needed: str = "Please give a number, such as 25 or 2.5, with no thousands separator."
    number_too_low: str = "The lowest allowed is {minimum}."
    number_too_high: str = "The highest allowed is {maximum}."

    camera_needed: str = "This study needs a camera, and iFusion was started without one."
    ready_title: str = "Ready to begin"
    resume_title: str = "Ready to carry on"
    resume_note: str = "What you did before iFusion closed has been kept."
    begin: str = "Begin"
    minutes_left: str = "{minutes} min left"
    time_left: str = "{time} left"
    time_nearly_up: str = "One minute of browsing is left."
    time_up: str = "Browsing time is up"
    time_up_help: str = "When you are ready, press Enter or click the button."

    review_title: str = "Review what you will send"
    review_help: str = "Untick any page that you would rather not share. It is then left out of everything you send."
    review_empty: str = "No pages were recorded in this session."
    review_count: str = "{kept} of {total} pages will be sent."
    review_pages: str = "Pages"
    review_rest: str = "Answers and details"
    review_raw: str = "Everything, as stored"
    column_title: str = "Page"
    column_address: str = "Address"
    column_views: str = "Visits"
    column_time: str = "Time"
    column_rating: str = "Rating"
    yes: str = "Yes"
    no: str = "No"
    camera_agreed: str = "Camera allowed"
    publish_agreed: str = "Publication allowed"
    app_version: str = "iFusion's version"
    engine_version: str = "Browser engine's version"
    system: str = "Operating system"
    screen: str = "Screen size and scale"
    camera_used: str = "Camera used"
    calibration: str = "Camera calibration"
    settings: str = "The study's settings"
    make_file: str = "Make my results file"

    finish_title: str = "One last step: send your results"
    not_sent: str = "Your results have not been sent yet. iFusion never sends anything by itself."
    how_to_return: str = "Send this file to the researcher in the way that they asked."
    open_link: str = "Open {address}"
    write_to: str = "Write to {address}"
    save_copy: str = "Save a copy…"
    show_file: str = "Show in folder"
    saved_copy: str = "Saved as {file}"
    receipt: str = "Receipt"
    receipt_help: str = "Keep your receipt. Give it to the researcher if you later want your data removed."
    completion_code: str = "Completion code"
    next_session: str = "Start session {number}"
    see_preferences: str = "See what iFusion learned"
    done: str = "Done"
    file_gone: str = "This file has been moved or deleted. Look for it by its name."
    only_results_stay: str = "When you leave, your browsing is erased here. Your encrypted files and receipts stay."
    reopen_help: str = "To see this screen again, open the study again."

    withdraw: str = "Withdraw…"
    withdraw_title: str = "Withdraw from this study?"
    withdraw_warning: str = "Everything that this study recorded about you on this computer will be erased for good."
    erase: str = "Erase my data…"
    erase_title: str = "Erase your data from this computer?"
    erase_warning: str = (
        "Your results files go too, so send them or save a copy first. Files that you have sent or saved elsewhere "
        "stay where they are."
    )
    erase_sessions_left: str = "You could not carry on with your remaining sessions."
    keep: str = "Keep my data"
    erase_now: str = "Erase everything"
    erased_title: str = "Your data has been erased"
    erased: str = "Nothing of your part in this study is left in iFusion on this computer."
    erased_receipts: str = "To have results that you already sent removed, give the researcher your receipt: {receipts}"
    declined_title: str = "You are not taking part"
    declined: str = "Nothing was recorded. Thank you for considering it."
    problem_title: str = "Something needs your attention"
    storage_problem: str = (
        "iFusion could not save or read your data. What it saved earlier is kept. If the disk is full, make some room "
        "and try again."
    )
    problem_help: str = "If you cannot put this right, show this screen to the researcher."
    try_again: str = "Try again"

    @property
    def right_to_left(self) -> bool:
        """A study translated into Arabic or Hebrew is laid out from the right."""
        return any(unicodedata.bidirectional(character) in ("R", "AL") for character in self.go_on)
