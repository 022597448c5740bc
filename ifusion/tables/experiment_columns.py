"""The registry's columns for the tables of the basket and pairs experiments, after UserId and SessionId."""

from ifusion.signals.columns import Column

_PROTOCOL = Column("Protocol", "text", "basket or pairs.", public=True)
_POSITION = Column("Position", "integer", "1 for the first that the participant was shown.", minimum=1, public=True)
_TIME = Column("RT", "number", "The page's reading time as recorded, summed over its views.", "seconds", 0, public=True)


def _flag(name: str, meaning: str) -> Column:
    return Column(name, "flag", meaning, public=True)


def _count(name: str, meaning: str, minimum: int) -> Column:
    return Column(name, "integer", meaning, minimum=minimum, public=True)


TRIALS = (
    _PROTOCOL,
    _POSITION,
    Column("PageID", "text", "The item's catalog id.", public=True, holds_page=True),
    _TIME,
    _flag("Details", "Whether the item's details were opened."),
    _count("DetailWords", "Words in the item's details, opened or not.", 0),
    _flag("InBasket", "basket: whether the item was left in the basket."),
    _flag("Chosen", "basket: whether it was the final choice."),
    Column("Seed", "integer", "What the session's orders, pairs, sides and shuffles were drawn from.", minimum=0),
)
CHOICES = (
    _PROTOCOL,
    _POSITION,
    Column(
        "PageID", "text", "pairs: the pair's page, `left | right`. basket: the choice.", public=True, holds_page=True
    ),
    Column("ChosenItem", "text", "The catalog id of the item chosen. Empty if none was, after an empty basket."),
    _count("BasketSize", "basket: items in the basket. With none, the choice was from all items.", 0),
    _flag("Control", "pairs: T if the pair was ranked from shuffled times. This and the rest are for pairs only."),
    _flag("Correct", "Whether the higher-ranked item was chosen."),
    _flag("Undecided", "Whether “I can't decide” was ticked."),
    _TIME,
    Column("HighItem", "text", "The catalog id of the higher-ranked item."),
    Column("LowItem", "text", "The catalog id of the lower-ranked item."),
    Column("HighSide", "text", "left or right: where the higher-ranked item stood.", public=True),
    _count("HighRank", "Its rank among the unseen items, in the ranking that the pair came from.", 1),
    _count("LowRank", "The other item's rank.", 1),
    _flag("HighDetails", "Whether the higher-ranked item's details were opened."),
    _flag("LowDetails", "Whether the lower-ranked item's details were opened."),
    Column(
        "ShuffledLead",
        "number",
        "The higher item's desirability less the lower's, averaged over 100 shuffles of the participant's times.",
        minimum=-1,
        maximum=1,
        public=True,
    ),
    Column("ShuffleOrder", "text", "A control pair's shuffle: for each training item, the Position whose time it got."),
)
RANKINGS = (
    Column("Rank", "integer", "1 for the most desirable.", minimum=1),
    Column("Item", "text", "The item's catalog id."),
    Column("Desirability", "number", "The recommender's score.", minimum=0, maximum=1),
    Column("Method", "text", "desire or blend."),
)
