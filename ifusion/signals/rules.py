"""The numbers that the measures depend on. A study can change them, and exports record them."""

from dataclasses import dataclass

# Raise this when the fold gives other results for the same events, so that cached views are rebuilt.
RULES_VERSION = 1

# How the browser measured pages, by version. Pages are not kept, so unlike the fold this cannot be done again.
# Add a version when the same visit would give other events.
CAPTURE_RULES = {
    1: "Words counts the page's main element, else its articles, else its body, and no frame. ScrollDepth is 1 on a "
    "page that cannot scroll, and includes a jump to an anchor.",
    2: "Words counts the article that an extractor finds, also in a frame or a dialog, and ScrollDepth follows that "
    "text. ScrollDepth is empty on a page that cannot scroll. Variants of an address are one page.",
}
CAPTURE_VERSION = max(CAPTURE_RULES)
CAPTURED_BY = "CaptureVersion"  # in a session's provenance


@dataclass(frozen=True)
class Rules:
    """Times are in seconds."""

    idle_limit: float = 900.0  # a stretch with no sign of the person adds at most this to RT
    active_limit: float = 30.0  # a longer stretch with no sign of the person adds nothing to ActiveTime
    looking_from: float = 0.5  # a camera sample at or above this is a sign of the person
    redirect_within: float = 1.0  # an untouched document that leaves this soon is a redirect hop
    scroll_gap: float = 0.3  # wheel and touchpad input closer than this is one gesture
    sample_every: float = 5.0  # between camera samples
    session_idle: float = 1800.0  # personal browsing ends its session after this long untouched
