"""The sentences for a draw. Each reason has its own, so that none is glued together."""

from django.utils.translation import ngettext

from finalcard.engine.events import DrawReason


def sentences(reason: DrawReason, count: int) -> tuple[str, str, str]:
    """The reader's own draw, another's whose cards they see, and one whose cards are hidden."""
    match reason:
        case "turn":
            return (
                ngettext("You drew {cards}.", "You drew {count} cards: {cards}.", count),
                ngettext("{name} drew {cards}.", "{name} drew {count} cards: {cards}.", count),
                ngettext("{name} drew a card.", "{name} drew {count} cards.", count),
            )
        case "penalty":
            return (
                ngettext(
                    "You drew {cards} as a penalty.",
                    "You drew {count} cards as a penalty: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew {cards} as a penalty.",
                    "{name} drew {count} cards as a penalty: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew a card as a penalty.",
                    "{name} drew {count} cards as a penalty.",
                    count,
                ),
            )
        case "starter":
            return (
                ngettext(
                    "You drew {cards} for the starter card.",
                    "You drew {count} cards for the starter card: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew {cards} for the starter card.",
                    "{name} drew {count} cards for the starter card: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew a card for the starter card.",
                    "{name} drew {count} cards for the starter card.",
                    count,
                ),
            )
        case "caught":
            return (
                ngettext(
                    "You drew {cards} for the missed call.",
                    "You drew {count} cards for the missed call: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew {cards} for the missed call.",
                    "{name} drew {count} cards for the missed call: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew a card for the missed call.",
                    "{name} drew {count} cards for the missed call.",
                    count,
                ),
            )
        case "bluff":
            return (
                ngettext(
                    "You drew {cards} for bluffing.",
                    "You drew {count} cards for bluffing: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew {cards} for bluffing.",
                    "{name} drew {count} cards for bluffing: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew a card for bluffing.",
                    "{name} drew {count} cards for bluffing.",
                    count,
                ),
            )
        case "wrong_challenge":
            return (
                ngettext(
                    "You drew {cards} for the wrong challenge.",
                    "You drew {count} cards for the wrong challenge: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew {cards} for the wrong challenge.",
                    "{name} drew {count} cards for the wrong challenge: {cards}.",
                    count,
                ),
                ngettext(
                    "{name} drew a card for the wrong challenge.",
                    "{name} drew {count} cards for the wrong challenge.",
                    count,
                ),
            )
