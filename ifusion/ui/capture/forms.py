"""Follows what is entered in one tab, and says which of it led to each page."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ifusion.recording.privacy import PrivacyFilter
from ifusion.recording.typed_text import Entry, Form
from ifusion.signals.addresses import is_same_page

_MOST_FIELDS = 500
_WORTH_KEEPING = 8  # characters, from which text that is being deleted again is remembered


class Forms:
    def __init__(self, privacy: PrivacyFilter) -> None:
        self.pending = Form()  # since the document began. A report that comes late lands here too
        self.is_framed = False  # something was entered in a frame, which the top document cannot look into
        self._privacy = privacy
        self._led_here = Form()
        self._search = Form()
        self._drafts: dict[str, Entry] = {}  # by field: the values that typing on will replace
        self._shortened: set[str] = set()  # fields whose draft is what was left of a longer value
        self._used: set[Entry] = set()  # drafts that have led to a route
        self._submitted_to: str | None = None

    def hear(self, message: Mapping[str, Any]) -> None:
        is_submission = message["kind"] == "submitted"
        for each in message["entries"]:
            entry = Entry(each["text"], each["name"], each["search"], each["local"])
            # A choice that the person left as it was says nothing on other pages.
            self._note(each["field"], entry, remember=not (is_submission and each["choice"]))
            self.is_framed |= not message["document"]
        if is_submission:
            self._drafts.clear()
            self.pending.action, self.pending.is_posted = message["action"], message["posted"]

    def answered(self, text: str) -> None:
        """A page's `prompt()`."""
        self._note(text, Entry(text))

    def searched(self, words: str, url: str) -> None:
        """From the address bar or a menu."""
        name = next((name for name, text in parse_qsl(urlsplit(url).query) if text == words), "")
        entry = Entry(words, name, is_search=True)
        self._search = Form({"": entry})
        if self._privacy.is_private(entry):
            self._privacy.typed.add(entry)

    def submitting(self, url: str | None) -> None:
        """A navigation begins, which Qt says is a form's, or with None is not."""
        self._submitted_to = url

    def leading_to(self, url: str, how: str, is_untouched: bool, opener: "Forms | None") -> Form:
        """A new page has opened. `opener` is given for a tab's first."""
        form = opener.pending if opener else self.pending
        if self._submitted_to and form.action is None:  # the script's report is late, or it could not see the form
            pairs = parse_qsl(urlsplit(self._submitted_to).query)
            for name, text in pairs:
                self._note(f"?{name}={text}", Entry(text, name, len(pairs) == 1))
            form = Form(form.entries | self.pending.entries, self._submitted_to)
        if how in ("typed", "traverse"):
            form = self._search
        elif is_untouched and not form.entries and not opener:  # a page that only passed the person on
            form = replace(self._led_here, action=None, is_posted=False)
        elif self._submitted_to or (opener and is_same_page(url, form.action or "")):
            # After other forms, sites send people on to pages that are the same for everyone.
            is_answer = is_same_page(url, form.action or "") or any(each.is_search for each in form.entries.values())
            form = replace(form, is_posted=form.is_posted and is_answer)
        else:
            form = replace(form, action=form.action if how == "push" else None, is_posted=False)
        # A page that searches at each key would otherwise have every beginning of a word remembered.
        self._drafts = {field: draft for field, draft in self._drafts.items() if how == "push"}
        self._used = set(self._drafts.values())
        self._led_here = replace(form, entries=dict(form.entries))
        self.pending, self._search, self._submitted_to = Form(), Form(), None
        if opener and form.action:
            opener.pending.action, opener.pending.is_posted = None, False
        return self._led_here

    def _note(self, field: str, entry: Entry, remember: bool = True) -> None:
        typed, fields = self._privacy.typed, self.pending.entries
        before = fields.pop(field, None)
        if entry.text.strip():
            fields[field] = entry
        if len(fields) > _MOST_FIELDS:
            del fields[next(iter(fields))]
        if not remember or not self._privacy.is_private(entry):
            return
        draft = self._drafts.pop(field, None)
        if draft and self._is_passing(field, draft, entry):
            typed.discard(draft)
        elif draft and before and not entry.is_local:
            fields[f"{field} before"] = replace(draft, name="")
        (self._shortened.add if draft and draft.text[:-1] == entry.text else self._shortened.discard)(field)
        if entry.text.strip() and (entry == draft or entry not in typed):
            self._drafts[field] = entry
            typed.add(entry)

    def _is_passing(self, field: str, draft: Entry, entry: Entry) -> bool:
        """Whether the draft was only a step on the way to what followed."""
        if entry.text.startswith(draft.text):
            return True
        change = len(entry.text) - len(draft.text)
        is_slight = field in self._shortened or len(draft.text) < _WORTH_KEEPING
        return draft not in self._used and (change in (0, 1) or (change == -1 and is_slight))
