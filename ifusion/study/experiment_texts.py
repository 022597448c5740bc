"""What participants read on an experiment's pages. `[texts.experiment]` in the study file replaces any of it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ExperimentTexts:
    language: str = "en"  # a language tag, for screen readers

    basket_outline: str = (
        "You will look at {items} items, one to a page, put those that you like in a basket, and then choose one."
    )
    pairs_outline: str = (
        "You will look at {items} items, one to a page, and then choose between {pairs} pairs of others."
    )
    records_items: str = "Which items you are shown, whether you open their details, and which ones you choose."

    basket_title: str = "Go shopping"
    basket_introduction: str = (
        "You will see {items} items, one to a page. Look at each for as long as you like, and add it to your basket if "
        "you might want it. You cannot go back.\n\nAt the end you will choose the one that you would most like to have."
    )
    pairs_title: str = "First, have a look"
    pairs_introduction: str = (
        "You will see {items} items, one to a page. Look at each as you would in a shop, and open its details if you "
        "want to know more. You cannot go back.\n\nAfter that you will be asked to choose between some others."
    )
    keys_help: str = "Use the mouse, or Tab and Enter, or the key that is shown on each button."
    begin: str = "Begin"

    item_progress: str = "Item {number} of {total}"
    more_details: str = "More details"
    no_details: str = "There are no more details for this one."
    add: str = "Add to basket"
    remove: str = "Remove from basket"
    basket_count: str = "In your basket: {count}"
    next: str = "Next"

    choice_title: str = "Your basket"
    choice_help: str = "Choose the one item that you would most like to have."
    empty_title: str = "Your basket is empty"
    empty_help: str = "That is fine. If you could have one of these, which would it be?"
    choose: str = "Choose this one"
    choose_none: str = "None of these"

    halfway_title: str = "Halfway there"
    halfway: str = (
        "Next come {pairs} pages with two items each. On each page, choose the one that you prefer.\n\nIf you like "
        "them equally, tick “I can't decide”, and then pick one anyway."
    )
    pair_title: str = "Which do you prefer?"
    pair_progress: str = "Pair {number} of {total}"
    prefer: str = "I prefer this one"
    undecided: str = "I can't decide"
    undecided_help: str = "Noted. Please still pick one of the two."

    basket_closing: str = "You chose “{title}”."
    pairs_closing: str = (
        "From how long you looked at the first items, the system guessed which you would prefer. It was right for "
        "{right} of {total} pairs ({percent}%). Guessing at random is right half of the time."
    )
    control_closing: str = "The other {count} pairs were a check, made without your real times, and are not counted."
