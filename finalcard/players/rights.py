"""What each kind of token may do."""

from enum import Enum

from finalcard.common import problems

FULL, READ, PLAY = "full", "read", "play"
APP = "app"  # an app's key
ACTING = "acting"  # an app's key, with the header that names one of its players
GRANT = "grant"  # held by nobody: while it exists, an app may play for a player who claimed theirs
CHOSEN_SCOPES = (READ, PLAY)


class Right(Enum):
    READ = "read"
    PLAY = "play, chat or change anything"
    COMMIT = "ask for a commitment"
    PROFILE = "rename or erase its player, take their data, or declare them a program"
    ACCOUNT = "make accounts or recovery codes, change passwords, or make or revoke other tokens"
    APP = "use an app's routes"


_RIGHTS = {
    FULL: {Right.READ, Right.PLAY, Right.COMMIT, Right.PROFILE, Right.ACCOUNT},
    # A token or an account of their own would outlive the app's keys.
    ACTING: {Right.READ, Right.PLAY, Right.COMMIT, Right.PROFILE},
    PLAY: {Right.READ, Right.PLAY, Right.COMMIT},
    READ: {Right.READ},
    APP: {Right.READ, Right.APP, Right.COMMIT},
}
_NAMES = {
    FULL: "A player's token",
    ACTING: "An app that acts for a player",
    APP: "An app's key without the header `Finalcard-Player`",
}


def require(scope: str, right: Right) -> None:
    if right not in _RIGHTS[scope]:
        token = _NAMES.get(scope, f"A token with the scope `{scope}`")
        raise problems.forbidden(f"{token} cannot {right.value}.")
