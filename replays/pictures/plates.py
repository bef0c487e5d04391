"""A seat's plate, centred on the origin: who sits there, their cards and score, and any flag."""

from finalcard.engine.outcomes import WIN
from finalcard.engine.state import PLAYING
from finalcard.engine.view import View
from finalcard.words import captions
from finalcard.words.terms import seat_label
from replays.pictures.cards import PAPER
from replays.pictures.lettering import BLACK, Names, words
from replays.pictures.svg import at, box, gradient, stroke, tag

HEIGHT = 56
TEXT, MUTED, ACCENT, ON_ACCENT = "#f8f4ff", "#c4b5e6", "#ffcf4a", "#2e1a00"
_DARK, _DANGER, _QUIET = "#180b30", "#c81e45", "#5d449b"
_TEAM_COLOURS = ("#7fe3ff", "#ffa8d9")
_HUES = (268, 172, 18, 205, 328, 96, 42, 236, 352, 148)
ROBOT = (
    "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3z"
    "M12 8V4h2M9 13v1.5M15 13v1.5M1.5 13v2M22.5 13v2"
)
_TEXT_STARTS = 74

GRADIENTS = "".join(
    gradient("linear", f"seat{seat}", {0: f"hsl({hue},70%,50%)", 1: f"hsl({hue},72%,26%)"}, y2=1)
    for seat, hue in enumerate(_HUES)
)


def plate(view: View, number: int, width: float, names: Names) -> str:
    seat, on_turn = view["seats"][number], view["turn"] == number
    team = _TEAM_COLOURS[number % 2] if view["options"]["teams"] else None
    edge = ACCENT if on_turn or seat["outcome"] == WIN else team or "#ffffff30"
    left, room = _TEXT_STARTS - width / 2, width - _TEXT_STARTS - 12
    name = names.fitted(seat["name"], seat_label(number), 22, room)
    score = words(" · ".join(filter(None, [captions.score(seat), captions.role(view, number)])), 16)
    fill = ACCENT if on_turn else _DARK
    return "".join(
        [
            box(width, HEIGHT, HEIGHT / 2, fill=fill, stroke=edge, stroke_width=2),
            at(HEIGHT / 2 - width / 2, 0, _avatar(view, number, names)),
            at(52 - width / 2, 13, _count(seat["cards"]), turn=8),
            name.starting(left, -10, ON_ACCENT if on_turn else TEXT),
            score.starting(left, 16, ON_ACCENT if on_turn else team or MUTED),
            _flag(view, number, width),
        ]
    )


def _avatar(view: View, number: int, names: Names) -> str:
    seat = view["seats"][number]
    disc = tag("circle", r=24, fill=f"url(#seat{number})", stroke="#ffffff59", stroke_width=2)
    if seat["kind"] == "bot" or seat["away"]:
        return disc + at(-15, -16, stroke(ROBOT, "#fff", 2.2), scale=1.25)
    return disc + names.initial(seat["name"], str(number), 24).centred(0, 0, "#fff")


def _count(cards: int) -> str:
    number = words(str(cards), {1: 19, 2: 17, 3: 12}[len(str(cards))], BLACK)
    card = box(max(22, number.width + 5), 30, 5, fill=PAPER, stroke=_DARK, stroke_width=1.5)
    return card + number.centred(0, 0, _DARK)


def _flag(view: View, number: int, width: float) -> str:
    seat, is_running = view["seats"][number], view["status"] == PLAYING
    flags = [
        (seat.get("resigned") and not view["voided"], "Gave up", _QUIET, TEXT),
        (seat["outcome"] == WIN, "Winner", ACCENT, ON_ACCENT),
        (is_running and view["uncalled"] == number, "Not called", _DANGER, TEXT),
        (is_running and seat["away"], "Away", _QUIET, TEXT),
        (is_running and seat["cards"] == 1, "Last card", ACCENT, ON_ACCENT),
    ]
    for applies, label, fill, ink in flags:
        if applies:
            text = words(label, 14, BLACK)
            chip = box(text.width + 18, 20, 10, fill=fill, stroke=_DARK, stroke_width=1.5)
            return at(
                width / 2 - text.width / 2 - 22, -HEIGHT / 2 - 6, chip, text.centred(0, 0, ink)
            )
    return ""
