"""What a tab knows of a document, beyond what the recorder does."""

import time
from dataclasses import dataclass, field

from ifusion.recording.document import Document
from ifusion.recording.typed_text import Form
from ifusion.ui.capture.main_text import TextSource


@dataclass
class Shown:
    document: Document
    url: str
    form: Form  # that led to it
    is_titled: bool  # its fragment is the title of a wiki's article
    script_id: str = ""  # what the script calls it, since its last reload
    began: float = field(default_factory=time.monotonic)
    is_described: bool = False  # it has been looked at, for its title and for signs that it is confidential
    measured: bool = False
    words: int = 0
    is_narrowed: bool = False  # the words are those of one article among several in the document
    text: TextSource = field(default_factory=TextSource)
    depth: float = 0.0
    depth_before: float = 0.0  # a reload starts the script's count again, while the view goes on
    missed_depth: bool = False  # it changed while recording was off
    has_moved: bool = False  # it was reloaded at another address, whose title and content are not its page's
    has_secret_field: bool = False
    has_secret_frame: bool = False
    pictured: int = -1  # the words that it had in its thumbnail
    grabs: int = 0
    was_covered: bool = False  # in its thumbnail
    playing_frames: dict[str, bool] = field(default_factory=dict)
