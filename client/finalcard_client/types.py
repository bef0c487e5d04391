"""The API's types. `.ci/client_types.py` generates them from the OpenAPI document."""

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict


class AppPlayerChanges(TypedDict):
    name: NotRequired[str | None]


class AuthorizationQuery(TypedDict):
    query: str


class ClaimSecret(TypedDict):
    secret: str


class Credentials(TypedDict):
    username: str
    password: str


class Joining(TypedDict):
    commitment: NotRequired[str]
    entropy: NotRequired[str]


class NewAppSeat(TypedDict):
    kind: NotRequired[Literal["human", "bot"]]
    name: NotRequired[str]
    level: NotRequired[Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"]]
    player: NotRequired[str]


class NewAppeal(TypedDict):
    reason: str
    match: NotRequired[str | None]
    against: NotRequired[Literal["banned", "muted", "name_reset", "voided"] | None]


class NewAttempt(TypedDict):
    bot_delay_ms: NotRequired[int]


class NewBranch(TypedDict):
    at: int
    seat: NotRequired[int | None]
    level: NotRequired[Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"]]
    bot_delay_ms: NotRequired[int]


class NewChatMessage(TypedDict):
    text: str


class NewClaim(TypedDict):
    secret: str
    username: str
    password: str
    keep_app: NotRequired[bool]


class NewEntry(TypedDict):
    program: NotRequired[bool]
    check_in: NotRequired[bool]
    entropy: NotRequired[str]


class NewGuest(TypedDict):
    name: NotRequired[str | None]


class NewHost(TypedDict):
    player: NotRequired[str | None]


class NewHouseBot(TypedDict):
    level: NotRequired[Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"]]


class NewInvite(TypedDict):
    player: str


class NewOwnTicket(TypedDict):
    views: NotRequired[bool]


class NewReport(TypedDict):
    """
    Give `player`, or `match`, or `match` and `seat`, or `room` and `seq`.
    """

    reason: str
    player: NotRequired[str | None]
    match: NotRequired[str | None]
    seat: NotRequired[int | None]
    room: NotRequired[str | None]
    seq: NotRequired[int | None]


class NewRoomMatch(TypedDict):
    even_if_deserted: NotRequired[bool]
    members: NotRequired[list[str]]


class NewSeat(TypedDict):
    kind: NotRequired[Literal["human", "bot"]]
    name: NotRequired[str]
    level: NotRequired[Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"]]


class NewTicket(TypedDict):
    seat: NotRequired[int | Literal["all", "none"] | None]


class NewToken(TypedDict):
    name: str
    scope: Literal["read", "play"]


class OptionOverrides(TypedDict):
    target_score: NotRequired[int]
    draw_when_able: NotRequired[bool]
    call: NotRequired[Literal["before_play", "before_move", "automatic"]]
    challenge: NotRequired[bool]
    stacking: NotRequired[bool]
    jump_in: NotRequired[bool]
    seven_zero: NotRequired[bool]
    force_play: NotRequired[bool]
    draw_to_play: NotRequired[bool]
    teams: NotRequired[bool]
    turn_seconds: NotRequired[int]
    turn_hours: NotRequired[int]
    forfeit_after: NotRequired[int]


class OwnSeat(TypedDict):
    seat: NotRequired[int | None]


class PasswordChange(TypedDict):
    current_password: str
    new_password: str


class PushKeys(TypedDict):
    p256dh: str
    auth: str


class RoomEntropy(TypedDict):
    commitment: str
    entropy: str


class RulingsRead(TypedDict):
    through: int


class SeenChat(TypedDict):
    seq: int


class SeenEndings(TypedDict):
    until: str


class SeenTo(TypedDict):
    version: int


class SignIn(TypedDict):
    """
    Give `username` and `password`, or else `recovery_code`.
    """

    username: NotRequired[str]
    password: NotRequired[str]
    recovery_code: NotRequired[str]
    new_password: NotRequired[str | None]


class AboutService(TypedDict):
    """
    What the operator has not given is null.
    """

    version: str
    contact: str | None
    privacy_url: str | None
    terms_url: str | None


class PlayerName(TypedDict):
    id: str
    name: str


class WebhookDelivery(TypedDict):
    type: Literal["turn", "match_started", "match_ended", "ruling"] | str
    timestamp: str
    data: dict[str, Any]
    id: str
    status: Literal["pending", "delivered", "failed"] | str
    attempts: int
    error: str | None
    next_attempt_at: str | None


class Competitor(TypedDict):
    id: str
    name: str
    username: str | None
    demo: bool
    program: NotRequired[bool]


class SeatPlayer(TypedDict):
    id: str
    username: str | None
    program: bool


class BranchPoint(TypedDict):
    match: str
    at: int


class PlayerRecord(TypedDict):
    played: int
    wins: int
    stand_in_wins: int
    draws: int
    losses: int
    rounds_won: int
    best_round: int
    daily_wins: int


class MadeClaimLink(TypedDict):
    url: str
    expires_at: str


class Webhook(TypedDict):
    url: str | None
    status: Literal["none", "on", "paused", "gone"] | str
    paused_until: str | None


class Claimable(TypedDict):
    app: str
    name: str
    level: int
    record: PlayerRecord


class NewCommitment(TypedDict):
    commitment: str


class DailyStanding(TypedDict):
    rank: int
    player: Competitor
    match: str
    won: bool
    score: int
    rounds: int
    finished_at: str


class Unranked(TypedDict):
    code: (
        Literal[
            "practice",
            "voided",
            "tournament",
            "pass_and_play",
            "forfeit",
            "unfinished",
            "late",
            "left_seat",
            "stand_in",
        ]
        | str
    )
    detail: str


class Par(TypedDict):
    match: str
    won: bool
    score: int
    rounds: int
    beaten_by: int


class ScoreBand(TypedDict):
    least: int
    most: int | None
    attempts: int


class FieldRound(TypedDict):
    round: int
    attempts: int
    wins: list[int]
    par: int | None
    mine: int | None


class SplitExample(TypedDict):
    match: str
    at: int
    rank: int
    name: str | None


class PendingAnalysis(TypedDict):
    status: Literal["pending"]
    read: int
    attempts: int


class SharedResult(TypedDict):
    text: str
    url: str
    streak: int


class SignedReceipt(TypedDict):
    match: str
    version: int
    hash: str
    public_key: str
    signature: str


class Ruling(TypedDict):
    outcome: Literal["dismissed", "upheld", "voided", "reinstate"] | str
    reason: str | None
    at: str


class Key(TypedDict):
    public_key: str
    retired: bool
    verifier_key: str


class Leader(TypedDict):
    rank: int
    player: Competitor
    played: int
    wins: int
    points: int
    rating: NotRequired[int]
    margin: NotRequired[int]


class Consistency(TypedDict):
    old: int
    size: int
    proof: list[str]


class LedgerEntries(TypedDict):
    results: list[str]
    next: str | None


class ProvenLeaf(TypedDict):
    index: int
    leaf: str
    proof: list[str]


class PendingReview(TypedDict):
    seat: int
    status: Literal["pending"]


class RoundSkill(TypedDict):
    round: int
    won: bool
    skill: float
    luck: float


class Ticket(TypedDict):
    url: str


class Failure(TypedDict):
    seq: int | None
    check: (
        Literal[
            "chain",
            "seed",
            "asked",
            "rules",
            "bots",
            "ending",
            "signature",
            "signer",
            "receipt",
            "ledger",
        ]
        | str
    )
    part: (
        Literal[
            "chain",
            "seed",
            "asked",
            "rules",
            "bots",
            "ending",
            "signature",
            "signer",
            "receipt",
            "ledger",
        ]
        | str
    )
    reason: str


class Rating(TypedDict):
    rating: int
    margin: int
    played: int
    provisional: bool


class Appeal(TypedDict):
    id: str
    against: Literal["banned", "muted", "name_reset", "voided"] | str
    stands: bool
    match: str | None
    reason: str
    status: Literal["open", "dismissed", "upheld", "voided", "reinstate"] | str
    created_at: str
    rulings: list[Ruling]


class NamedPlayer(TypedDict):
    id: str
    name: str
    username: str | None
    program: bool


class DailyChallenge(TypedDict):
    id: str
    title: str
    goal: int
    progress: int
    done: bool
    xp: int


class OwnRatingChange(TypedDict):
    rating: int
    change: int
    margin: int
    played: int
    gave_up: bool


class Unrated(TypedDict):
    code: Literal["met_often", "newcomer", "no_result", "voided"] | str
    detail: str


class Place(TypedDict):
    room: str
    pool: Literal["duel", "four"] | str | None
    removed: bool
    match: str | None
    away: bool
    on_turn: bool
    slow: bool
    deserted: bool
    seen_to: int
    unread: int


class PushState(TypedDict):
    public_key: str
    subscribed: bool


class HeldRecoveryCode(TypedDict):
    created_at: str | None


class MadeRecoveryCode(TypedDict):
    recovery_code: str


class Report(TypedDict):
    id: str
    kind: Literal["player", "match", "message"] | str
    name: str | None
    player: str | None
    match: str | None
    seat: int | None
    room: str | None
    seq: int | None
    reason: str
    status: Literal["open", "dismissed", "upheld", "voided", "reinstate"] | str
    match_voided: bool
    created_at: str
    rulings: list[Ruling]


class RulingNotice(TypedDict):
    id: int
    new: bool
    about: Literal["dispute", "report", "match", "you", "appeal"] | str
    outcome: (
        Literal[
            "dismissed",
            "upheld",
            "voided",
            "reinstate",
            "banned",
            "unbanned",
            "muted",
            "unmuted",
            "name_reset",
            "name_restored",
        ]
        | str
    )
    match: str | None
    dispute: str | None
    report: str | None
    appeal: str | None
    can_appeal: bool
    until: str | None
    reason: str | None
    at: str


class Streak(TypedDict):
    current: int
    best: int
    today: Literal["open", "counted", "missed"] | str
    unfinished: str | None


class MadeToken(TypedDict):
    id: str
    created_at: str
    current: bool
    name: str | None
    scope: str | None
    app: bool
    token: str


class TournamentEntry(TypedDict):
    entrant: int
    state: Literal["in", "awaited", "left", "removed", "absent", "erased"] | str
    awaited_until: str | None
    program: bool
    check_in: bool


class Consent(TypedDict):
    url: str


class AuthorizationRequest(TypedDict):
    client_id: str
    scope: str
    destination: str
    destination_kind: Literal["site", "loopback", "scheme"] | str
    redirect_uri: str
    deny_url: str


class PublicProfile(TypedDict):
    id: str
    name: str
    username: str | None
    demo: bool
    created_at: str
    record: PlayerRecord
    level: int
    ratings: dict[str, Rating]
    program: NotRequired[bool]


class RatingChange(TypedDict):
    rating: int
    change: int
    margin: int
    played: int


class RatingPoint(TypedDict):
    rating: int
    change: int
    margin: int
    played: int
    match: str
    ended_at: str


class RoomMember(TypedDict):
    id: str
    name: str
    team: int | None
    username: str | None
    program: bool


class ChatMessage(TypedDict):
    seq: int
    at: str
    player: PlayerName
    text: str


class SentInvite(TypedDict):
    id: str
    room: str
    created_at: str
    expires_at: str
    player: NamedPlayer


class PlayerNameList(TypedDict):
    results: list[PlayerName]
    next: str | None


class HeldToken(TypedDict):
    id: str
    created_at: str
    current: bool
    name: str | None
    scope: str | None
    app: bool


class TournamentSeat(TypedDict):
    entrant: int | None
    name: str
    result: Literal["win", "loss", "forfeit", "uncounted"] | str | None


class Options(TypedDict):
    target_score: int
    draw_when_able: bool
    call: Literal["before_play", "before_move", "automatic"] | str
    challenge: bool
    stacking: bool
    jump_in: bool
    seven_zero: bool
    force_play: bool
    draw_to_play: bool
    teams: bool
    turn_seconds: int
    turn_hours: int
    forfeit_after: int


Card: TypeAlias = Literal[
    "violet-0",
    "violet-1",
    "violet-2",
    "violet-3",
    "violet-4",
    "violet-5",
    "violet-6",
    "violet-7",
    "violet-8",
    "violet-9",
    "violet-skip",
    "violet-reverse",
    "violet-draw2",
    "crimson-0",
    "crimson-1",
    "crimson-2",
    "crimson-3",
    "crimson-4",
    "crimson-5",
    "crimson-6",
    "crimson-7",
    "crimson-8",
    "crimson-9",
    "crimson-skip",
    "crimson-reverse",
    "crimson-draw2",
    "gold-0",
    "gold-1",
    "gold-2",
    "gold-3",
    "gold-4",
    "gold-5",
    "gold-6",
    "gold-7",
    "gold-8",
    "gold-9",
    "gold-skip",
    "gold-reverse",
    "gold-draw2",
    "ocean-0",
    "ocean-1",
    "ocean-2",
    "ocean-3",
    "ocean-4",
    "ocean-5",
    "ocean-6",
    "ocean-7",
    "ocean-8",
    "ocean-9",
    "ocean-skip",
    "ocean-reverse",
    "ocean-draw2",
    "wild",
    "wild-draw4",
]


Colour: TypeAlias = Literal["violet", "crimson", "gold", "ocean"]


Ending: TypeAlias = Literal["won", "forfeit", "resigned", "idle", "voided", "event_limit"]


Level: TypeAlias = Literal["casual", "smart", "master", "expert"]


MoveType: TypeAlias = Literal["play", "draw", "pass", "call", "challenge"]


Phase: TypeAlias = Literal["play", "drawn", "penalty"]


RulesetName: TypeAlias = Literal["final_card", "ono", "scuffed"]


SeatOutcome: TypeAlias = Literal["win", "draw", "loss"]


Sender: TypeAlias = Literal["player", "bot", "timer", "service"]


Status: TypeAlias = Literal["playing", "finished", "abandoned"]


ProblemCode: TypeAlias = Literal[
    "invalid",
    "unauthenticated",
    "not_your_seat",
    "sealed",
    "banned",
    "muted",
    "forbidden",
    "not_found",
    "method_not_allowed",
    "too_slow",
    "match_finished",
    "stale_turn",
    "call_too_late",
    "not_your_turn",
    "card_not_in_hand",
    "card_does_not_fit",
    "illegal_move",
    "already_appealed",
    "already_signed_up",
    "entropy_given",
    "host_present",
    "invites_off",
    "match_running",
    "nothing_to_appeal",
    "room_changed",
    "room_full",
    "room_locked",
    "stale_commitment",
    "too_few_entrants",
    "too_many_tokens",
    "tournament_finished",
    "tournament_full",
    "tournament_started",
    "too_large",
    "idempotency_key_reused",
    "throttled",
    "internal_error",
    "unavailable",
]


class RoomEventData(TypedDict):
    player: NotRequired[PlayerName]
    text: NotRequired[str]
    match: NotRequired[str]
    was: NotRequired[str]
    changed: NotRequired[dict[str, Any]]


class TournamentAlert(TypedDict):
    """
    You have entered it or are out of it, it has started or finished, or it awaits you.
    """

    tournament: str


class MatchMessageUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    event: Literal["(unknown)"]
    data: Any


class RoomMessageUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    event: Literal["(unknown)"]
    data: Any


class MyMessageMyMessageTournament(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["tournament"]
    data: TournamentAlert


class MyMessageUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    event: Literal["(unknown)"]
    data: Any


class AppMessageUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    event: Literal["(unknown)"]
    data: Any


class StoredCommand(TypedDict):
    """
    Kept, with its sender in `by`, in the first event that it caused.
    """

    type: (
        Literal[
            "start",
            "play",
            "draw",
            "pass",
            "call",
            "challenge",
            "leave",
            "return",
            "hurry",
            "restart_clock",
            "abandon",
            "take_seat",
        ]
        | str
    )
    seat: NotRequired[int]
    card: NotRequired[Card | str]
    colour: NotRequired[Colour | str]
    target: NotRequired[int]
    call: NotRequired[bool]
    reason: NotRequired[str]
    level: NotRequired[Level | str]
    seconds: NotRequired[int]


class SeatKind(TypedDict):
    kind: Literal["human", "bot"] | str
    level: NotRequired[Level | str]


class RoundDealtData(TypedDict):
    v: int
    round: int
    first: int
    hands: list[list[Card | str] | None]
    counts: list[int]
    top: Card | str
    colour: Colour | str
    draw_pile: int
    shuffles: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    pile: NotRequired[list[Card | str]]
    returned: NotRequired[list[Card | str]]


class RoundDealt(TypedDict):
    """
    Hands are dealt and the starter is turned. `returned` are the wilds that came up first.
    """

    seq: int
    type: Literal["round_dealt"]
    at: str
    data: RoundDealtData
    text: NotRequired[str]
    minor: NotRequired[bool]


class TurnStartedData(TypedDict):
    v: int
    seat: int
    phase: Phase | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class TurnStarted(TypedDict):
    """
    A turn, and its clock, begins.
    """

    seq: int
    type: Literal["turn_started"]
    at: str
    data: TurnStartedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class TurnSkippedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class TurnSkipped(TypedDict):
    """
    A seat misses its turn.
    """

    seq: int
    type: Literal["turn_skipped"]
    at: str
    data: TurnSkippedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class TurnPassedData(TypedDict):
    v: int
    seat: int
    passes: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class TurnPassed(TypedDict):
    """
    A seat passes. `passes` counts those in a row that lead to a blocked round.
    """

    seq: int
    type: Literal["turn_passed"]
    at: str
    data: TurnPassedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class CardPlayedData(TypedDict):
    v: int
    seat: int
    card: Card | str
    colour: Colour | str
    jump_in: bool
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    bluff: NotRequired[bool]


class CardPlayed(TypedDict):
    """
    A card lands. `bluff` comes with a Wild Draw Four that can be challenged.
    """

    seq: int
    type: Literal["card_played"]
    at: str
    data: CardPlayedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class CardsDrawnData(TypedDict):
    v: int
    seat: int
    count: int
    reason: Literal["turn", "penalty", "starter", "caught", "bluff", "wrong_challenge"] | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    cards: NotRequired[list[Card | str]]


class CardsDrawn(TypedDict):
    """
    A seat draws. A reshuffle splits one draw into two of these.
    """

    seq: int
    type: Literal["cards_drawn"]
    at: str
    data: CardsDrawnData
    text: NotRequired[str]
    minor: NotRequired[bool]


class DrawnCardFittedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    card: NotRequired[Card | str]


class DrawnCardFitted(TypedDict):
    """
    The phase becomes `drawn`.
    """

    seq: int
    type: Literal["drawn_card_fitted"]
    at: str
    data: DrawnCardFittedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class PileReshuffledData(TypedDict):
    v: int
    draw_pile: int
    shuffles: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    pile: NotRequired[list[Card | str]]


class PileReshuffled(TypedDict):
    """
    The discards under the top card become the draw pile.
    """

    seq: int
    type: Literal["pile_reshuffled"]
    at: str
    data: PileReshuffledData
    text: NotRequired[str]
    minor: NotRequired[bool]


class DirectionReversedData(TypedDict):
    v: int
    direction: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class DirectionReversed(TypedDict):
    """
    Play turns round.
    """

    seq: int
    type: Literal["direction_reversed"]
    at: str
    data: DirectionReversedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class DebtRaisedData(TypedDict):
    v: int
    seat: int
    added: int
    debt: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class DebtRaised(TypedDict):
    """
    A seat owes `debt` cards.
    """

    seq: int
    type: Literal["debt_raised"]
    at: str
    data: DebtRaisedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class DebtSettledData(TypedDict):
    v: int
    seat: int
    paid: int
    forgiven: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class DebtSettled(TypedDict):
    """
    The debt is gone. What could not be drawn is forgiven.
    """

    seq: int
    type: Literal["debt_settled"]
    at: str
    data: DebtSettledData
    text: NotRequired[str]
    minor: NotRequired[bool]


class ChallengeDecidedData(TypedDict):
    v: int
    seat: int
    accused: int
    upheld: bool
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class ChallengeDecided(TypedDict):
    """
    A Wild Draw Four is challenged; `upheld` if it was a bluff.
    """

    seq: int
    type: Literal["challenge_decided"]
    at: str
    data: ChallengeDecidedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class HandsSwappedData(TypedDict):
    v: int
    seat: int
    target: int
    hands: list[list[Card | str] | None]
    counts: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class HandsSwapped(TypedDict):
    """
    A 7 swaps two hands. `hands` are as they now are.
    """

    seq: int
    type: Literal["hands_swapped"]
    at: str
    data: HandsSwappedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class HandsRotatedData(TypedDict):
    v: int
    seat: int
    direction: int
    hands: list[list[Card | str] | None]
    counts: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class HandsRotated(TypedDict):
    """
    A 0 moves every hand on. `hands` are as they now are.
    """

    seq: int
    type: Literal["hands_rotated"]
    at: str
    data: HandsRotatedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class CallOmittedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class CallOmitted(TypedDict):
    """
    A seat is down to one card and is uncalled.
    """

    seq: int
    type: Literal["call_omitted"]
    at: str
    data: CallOmittedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class CallMadeData(TypedDict):
    v: int
    seat: int
    automatic: bool
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class CallMade(TypedDict):
    """
    A seat calls Final Card.
    """

    seq: int
    type: Literal["call_made"]
    at: str
    data: CallMadeData
    text: NotRequired[str]
    minor: NotRequired[bool]


class SeatCaughtData(TypedDict):
    v: int
    seat: int
    catcher: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class SeatCaught(TypedDict):
    """
    An uncalled seat is caught.
    """

    seq: int
    type: Literal["seat_caught"]
    at: str
    data: SeatCaughtData
    text: NotRequired[str]
    minor: NotRequired[bool]


class RoundEndedData(TypedDict):
    v: int
    round: int
    winner: int
    winners: list[int]
    blocked: bool
    points: int
    hands: list[list[Card | str]]
    scores: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class RoundEnded(TypedDict):
    """
    A round is scored, and every hand is shown.
    """

    seq: int
    type: Literal["round_ended"]
    at: str
    data: RoundEndedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class MatchFinishedData(TypedDict):
    v: int
    winners: list[int]
    scores: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    forfeit: NotRequired[bool]


class MatchFinished(TypedDict):
    """
    The match is won: by `forfeit`, if every other side has given up.
    """

    seq: int
    type: Literal["match_finished"]
    at: str
    data: MatchFinishedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class MatchAbandonedData(TypedDict):
    v: int
    reason: Literal["resigned", "idle", "voided", "event_limit"] | str
    losers: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    resigned: NotRequired[bool]


class MatchAbandoned(TypedDict):
    """
    The match ends with no winner. With `resigned`, no person was left to play it.
    """

    seq: int
    type: Literal["match_abandoned"]
    at: str
    data: MatchAbandonedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class SeatLeftData(TypedDict):
    v: int
    seat: int
    reason: Literal["left", "absent", "hurried", "resigned", "erased", "timeouts"] | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    resigned: NotRequired[bool]
    draw: NotRequired[bool]


class SeatLeft(TypedDict):
    """
    A bot takes a person's seat: for good with `resigned`, which is a loss unless `draw`.
    """

    seq: int
    type: Literal["seat_left"]
    at: str
    data: SeatLeftData
    text: NotRequired[str]
    minor: NotRequired[bool]


class SeatHurriedData(TypedDict):
    v: int
    seat: int
    asker: int
    grace: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class SeatHurried(TypedDict):
    """
    The person on turn has `grace` seconds to move, or a bot takes their seat.
    """

    seq: int
    type: Literal["seat_hurried"]
    at: str
    data: SeatHurriedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class SeatReturnedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class SeatReturned(TypedDict):
    """
    A person takes their seat back.
    """

    seq: int
    type: Literal["seat_returned"]
    at: str
    data: SeatReturnedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class SeatTakenData(TypedDict):
    v: int
    seat: int
    seats: list[SeatKind]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class SeatTaken(TypedDict):
    """
    A branch parts from its parent.
    """

    seq: int
    type: Literal["seat_taken"]
    at: str
    data: SeatTakenData
    text: NotRequired[str]
    minor: NotRequired[bool]


class ClockRestartedData(TypedDict):
    v: int
    seat: int
    reason: Literal["outage", "resumed"] | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    seconds: NotRequired[int]


class ClockRestarted(TypedDict):
    """
    The turn timer starts afresh, or at a slow table with the `seconds` that it is owed.
    """

    seq: int
    type: Literal["clock_restarted"]
    at: str
    data: ClockRestartedData
    text: NotRequired[str]
    minor: NotRequired[bool]


class StoredOptions(TypedDict):
    """
    An option from a later release is left out unless the match sets it.
    """

    target_score: int
    draw_when_able: bool
    call: Literal["before_play", "before_move", "automatic"] | str
    challenge: bool
    stacking: bool
    jump_in: bool
    seven_zero: bool
    force_play: bool
    draw_to_play: bool
    teams: bool
    turn_seconds: int
    turn_hours: NotRequired[int]
    forfeit_after: NotRequired[int]


class EventUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    seq: int
    type: Literal["(unknown)"]
    at: str
    data: Any
    text: NotRequired[str]
    minor: NotRequired[bool]


class FullMatchStartedData(TypedDict):
    v: int
    ruleset: RulesetName | str
    options: StoredOptions
    seats: list[SeatKind]
    practice: bool
    deck: list[Card | str]
    daily: str | None
    parent: BranchPoint | None
    bot_delay_ms: int
    rules_version: int
    bots_version: int
    seed_hash: str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    commitment: NotRequired[str]
    entropy: NotRequired[list[str | None]]
    lot: NotRequired[bool]


class FullMatchStarted(TypedDict):
    """
    The rules and seats are fixed.
    """

    seq: int
    type: Literal["match_started"]
    at: str
    data: FullMatchStartedData
    hash: str


class FullRoundDealtData(TypedDict):
    v: int
    round: int
    first: int
    hands: list[list[Card | str]]
    counts: list[int]
    top: Card | str
    colour: Colour | str
    pile: list[Card | str]
    draw_pile: int
    returned: list[Card | str]
    shuffles: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullRoundDealt(TypedDict):
    """
    Hands are dealt and the starter is turned. `returned` are the wilds that came up first.
    """

    seq: int
    type: Literal["round_dealt"]
    at: str
    data: FullRoundDealtData
    hash: str


class FullTurnStartedData(TypedDict):
    v: int
    seat: int
    phase: Phase | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullTurnStarted(TypedDict):
    """
    A turn, and its clock, begins.
    """

    seq: int
    type: Literal["turn_started"]
    at: str
    data: FullTurnStartedData
    hash: str


class FullTurnSkippedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullTurnSkipped(TypedDict):
    """
    A seat misses its turn.
    """

    seq: int
    type: Literal["turn_skipped"]
    at: str
    data: FullTurnSkippedData
    hash: str


class FullTurnPassedData(TypedDict):
    v: int
    seat: int
    passes: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullTurnPassed(TypedDict):
    """
    A seat passes. `passes` counts those in a row that lead to a blocked round.
    """

    seq: int
    type: Literal["turn_passed"]
    at: str
    data: FullTurnPassedData
    hash: str


class FullCardPlayedData(TypedDict):
    v: int
    seat: int
    card: Card | str
    colour: Colour | str
    jump_in: bool
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    bluff: NotRequired[bool]


class FullCardPlayed(TypedDict):
    """
    A card lands. `bluff` comes with a Wild Draw Four that can be challenged.
    """

    seq: int
    type: Literal["card_played"]
    at: str
    data: FullCardPlayedData
    hash: str


class FullCardsDrawnData(TypedDict):
    v: int
    seat: int
    count: int
    cards: list[Card | str]
    reason: Literal["turn", "penalty", "starter", "caught", "bluff", "wrong_challenge"] | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullCardsDrawn(TypedDict):
    """
    A seat draws. A reshuffle splits one draw into two of these.
    """

    seq: int
    type: Literal["cards_drawn"]
    at: str
    data: FullCardsDrawnData
    hash: str


class FullDrawnCardFittedData(TypedDict):
    v: int
    seat: int
    card: Card | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullDrawnCardFitted(TypedDict):
    """
    The phase becomes `drawn`.
    """

    seq: int
    type: Literal["drawn_card_fitted"]
    at: str
    data: FullDrawnCardFittedData
    hash: str


class FullPileReshuffledData(TypedDict):
    v: int
    pile: list[Card | str]
    draw_pile: int
    shuffles: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullPileReshuffled(TypedDict):
    """
    The discards under the top card become the draw pile.
    """

    seq: int
    type: Literal["pile_reshuffled"]
    at: str
    data: FullPileReshuffledData
    hash: str


class FullDirectionReversedData(TypedDict):
    v: int
    direction: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullDirectionReversed(TypedDict):
    """
    Play turns round.
    """

    seq: int
    type: Literal["direction_reversed"]
    at: str
    data: FullDirectionReversedData
    hash: str


class FullDebtRaisedData(TypedDict):
    v: int
    seat: int
    added: int
    debt: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullDebtRaised(TypedDict):
    """
    A seat owes `debt` cards.
    """

    seq: int
    type: Literal["debt_raised"]
    at: str
    data: FullDebtRaisedData
    hash: str


class FullDebtSettledData(TypedDict):
    v: int
    seat: int
    paid: int
    forgiven: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullDebtSettled(TypedDict):
    """
    The debt is gone. What could not be drawn is forgiven.
    """

    seq: int
    type: Literal["debt_settled"]
    at: str
    data: FullDebtSettledData
    hash: str


class FullChallengeDecidedData(TypedDict):
    v: int
    seat: int
    accused: int
    upheld: bool
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullChallengeDecided(TypedDict):
    """
    A Wild Draw Four is challenged; `upheld` if it was a bluff.
    """

    seq: int
    type: Literal["challenge_decided"]
    at: str
    data: FullChallengeDecidedData
    hash: str


class FullHandsSwappedData(TypedDict):
    v: int
    seat: int
    target: int
    hands: list[list[Card | str]]
    counts: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullHandsSwapped(TypedDict):
    """
    A 7 swaps two hands. `hands` are as they now are.
    """

    seq: int
    type: Literal["hands_swapped"]
    at: str
    data: FullHandsSwappedData
    hash: str


class FullHandsRotatedData(TypedDict):
    v: int
    seat: int
    direction: int
    hands: list[list[Card | str]]
    counts: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullHandsRotated(TypedDict):
    """
    A 0 moves every hand on. `hands` are as they now are.
    """

    seq: int
    type: Literal["hands_rotated"]
    at: str
    data: FullHandsRotatedData
    hash: str


class FullCallOmittedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullCallOmitted(TypedDict):
    """
    A seat is down to one card and is uncalled.
    """

    seq: int
    type: Literal["call_omitted"]
    at: str
    data: FullCallOmittedData
    hash: str


class FullCallMadeData(TypedDict):
    v: int
    seat: int
    automatic: bool
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullCallMade(TypedDict):
    """
    A seat calls Final Card.
    """

    seq: int
    type: Literal["call_made"]
    at: str
    data: FullCallMadeData
    hash: str


class FullSeatCaughtData(TypedDict):
    v: int
    seat: int
    catcher: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullSeatCaught(TypedDict):
    """
    An uncalled seat is caught.
    """

    seq: int
    type: Literal["seat_caught"]
    at: str
    data: FullSeatCaughtData
    hash: str


class FullRoundEndedData(TypedDict):
    v: int
    round: int
    winner: int
    winners: list[int]
    blocked: bool
    points: int
    hands: list[list[Card | str]]
    scores: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullRoundEnded(TypedDict):
    """
    A round is scored, and every hand is shown.
    """

    seq: int
    type: Literal["round_ended"]
    at: str
    data: FullRoundEndedData
    hash: str


class FullMatchFinishedData(TypedDict):
    v: int
    winners: list[int]
    scores: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    forfeit: NotRequired[bool]


class FullMatchFinished(TypedDict):
    """
    The match is won: by `forfeit`, if every other side has given up.
    """

    seq: int
    type: Literal["match_finished"]
    at: str
    data: FullMatchFinishedData
    hash: str


class FullMatchAbandonedData(TypedDict):
    v: int
    reason: Literal["resigned", "idle", "voided", "event_limit"] | str
    losers: list[int]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    resigned: NotRequired[bool]


class FullMatchAbandoned(TypedDict):
    """
    The match ends with no winner. With `resigned`, no person was left to play it.
    """

    seq: int
    type: Literal["match_abandoned"]
    at: str
    data: FullMatchAbandonedData
    hash: str


class FullSeatLeftData(TypedDict):
    v: int
    seat: int
    reason: Literal["left", "absent", "hurried", "resigned", "erased", "timeouts"] | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    resigned: NotRequired[bool]
    draw: NotRequired[bool]


class FullSeatLeft(TypedDict):
    """
    A bot takes a person's seat: for good with `resigned`, which is a loss unless `draw`.
    """

    seq: int
    type: Literal["seat_left"]
    at: str
    data: FullSeatLeftData
    hash: str


class FullSeatHurriedData(TypedDict):
    v: int
    seat: int
    asker: int
    grace: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullSeatHurried(TypedDict):
    """
    The person on turn has `grace` seconds to move, or a bot takes their seat.
    """

    seq: int
    type: Literal["seat_hurried"]
    at: str
    data: FullSeatHurriedData
    hash: str


class FullSeatReturnedData(TypedDict):
    v: int
    seat: int
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullSeatReturned(TypedDict):
    """
    A person takes their seat back.
    """

    seq: int
    type: Literal["seat_returned"]
    at: str
    data: FullSeatReturnedData
    hash: str


class FullSeatTakenData(TypedDict):
    v: int
    seat: int
    seats: list[SeatKind]
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]


class FullSeatTaken(TypedDict):
    """
    A branch parts from its parent.
    """

    seq: int
    type: Literal["seat_taken"]
    at: str
    data: FullSeatTakenData
    hash: str


class FullClockRestartedData(TypedDict):
    v: int
    seat: int
    reason: Literal["outage", "resumed"] | str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    seconds: NotRequired[int]


class FullClockRestarted(TypedDict):
    """
    The turn timer starts afresh, or at a slow table with the `seconds` that it is owed.
    """

    seq: int
    type: Literal["clock_restarted"]
    at: str
    data: FullClockRestartedData
    hash: str


class FullEventUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    seq: int
    type: Literal["(unknown)"]
    at: str
    data: Any
    hash: str


FullEvent: TypeAlias = (
    FullMatchStarted
    | FullRoundDealt
    | FullTurnStarted
    | FullTurnSkipped
    | FullTurnPassed
    | FullCardPlayed
    | FullCardsDrawn
    | FullDrawnCardFitted
    | FullPileReshuffled
    | FullDirectionReversed
    | FullDebtRaised
    | FullDebtSettled
    | FullChallengeDecided
    | FullHandsSwapped
    | FullHandsRotated
    | FullCallOmitted
    | FullCallMade
    | FullSeatCaught
    | FullRoundEnded
    | FullMatchFinished
    | FullMatchAbandoned
    | FullSeatLeft
    | FullSeatHurried
    | FullSeatReturned
    | FullSeatTaken
    | FullClockRestarted
    | FullEventUnknown
)


class MatchStartedAlert(TypedDict):
    match: str
    seats: list[int]
    room: str | None


class RulingAlert(TypedDict):
    match: str
    dispute: str | None


class AppMatchStartedAlert(TypedDict):
    match: str
    seats: list[int]
    room: str | None
    player: str
    metadata: Any


class AppRulingAlert(TypedDict):
    match: str
    dispute: str | None
    player: str
    metadata: Any


class WebhookMessageWebhookMatchStarted(TypedDict):
    type: Literal["match_started"]
    timestamp: str
    data: AppMatchStartedAlert


class WebhookMessageWebhookRuling(TypedDict):
    type: Literal["ruling"]
    timestamp: str
    data: AppRulingAlert


class WebhookMessageUnknown(TypedDict):
    """
    A kind from a later release. Ignore it.
    """

    type: Literal["(unknown)"]
    timestamp: str
    data: Any


class Command(TypedDict):
    """
    An entry of `legal`, to which may be added `seat`, `call` and `turn_id`.
    """

    type: MoveType | str
    card: NotRequired[Card | str | None]
    colour: NotRequired[Colour | str | None]
    target: NotRequired[int | None]
    call: NotRequired[bool | None]
    seat: NotRequired[int | None]
    turn_id: NotRequired[int | None]


class NewAppMatch(TypedDict):
    ruleset: NotRequired[RulesetName]
    options: NotRequired[OptionOverrides]
    bot_delay_ms: NotRequired[int]
    seats: list[NewAppSeat]
    seed: NotRequired[str]
    deck: NotRequired[list[Card]]
    commitment: NotRequired[str]
    entropy: NotRequired[str]
    metadata: NotRequired[Any]


class NewDispute(TypedDict):
    seq: int
    reason: str
    seat: NotRequired[int | None]
    receipt: NotRequired[SignedReceipt | None]


class NewLine(TypedDict):
    at: int
    seat: NotRequired[int | None]
    moves: NotRequired[list[Command]]


class NewMatch(TypedDict):
    ruleset: NotRequired[RulesetName]
    options: NotRequired[OptionOverrides]
    bot_delay_ms: NotRequired[int]
    seats: NotRequired[list[NewSeat]]
    seed: NotRequired[str]
    deck: NotRequired[list[Card]]
    commitment: NotRequired[str]
    entropy: NotRequired[str]


class NewPushSubscription(TypedDict):
    """
    What a browser's `PushSubscription.toJSON()` gives.
    """

    endpoint: str
    keys: PushKeys
    expirationTime: NotRequired[float | None]


class NewRoom(TypedDict):
    ruleset: NotRequired[RulesetName]
    options: NotRequired[OptionOverrides]
    size: NotRequired[int]
    bot_level: NotRequired[Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"]]
    bot_delay_ms: NotRequired[int]


class NewTournament(TypedDict):
    name: NotRequired[str]
    ruleset: NotRequired[RulesetName]
    options: NotRequired[OptionOverrides]
    seats: NotRequired[int]
    matches: NotRequired[int]
    listed: NotRequired[bool]


class PatchedRoomChanges(TypedDict):
    ruleset: NotRequired[RulesetName]
    options: NotRequired[OptionOverrides]
    size: NotRequired[int]
    bot_level: NotRequired[Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"]]
    bot_delay_ms: NotRequired[int]
    teams: NotRequired[dict[str, int]]
    locked: NotRequired[bool]


class PreferenceChanges(TypedDict):
    mode: NotRequired[str | None]
    bot_level: NotRequired[
        Literal["casual", "smart", "master", "expert", "easy", "medium", "hard"] | None
    ]
    player_count: NotRequired[int | None]
    ruleset: NotRequired[RulesetName | None]


class SignedIn(TypedDict):
    token: str
    player: PlayerName
    recovery_code: NotRequired[str]


class WebhookDeliveryList(TypedDict):
    results: list[WebhookDelivery]
    next: str | None


class AppLeader(TypedDict):
    rank: int
    player: Competitor
    played: int
    wins: int
    points: int
    ref: str
    rating: NotRequired[int]
    margin: NotRequired[int]


class AppSeat(TypedDict):
    kind: Literal["human", "bot"] | str
    score: int
    outcome: SeatOutcome | str | None
    moves: int
    stand_in_moves: int
    name: str
    player: SeatPlayer | None
    away: bool
    ref: str | None
    level: NotRequired[Level | str]
    resigned: NotRequired[bool]
    gave_up: NotRequired[Literal["resigned", "erased", "timeouts"] | str]


class LegalMove(TypedDict):
    type: MoveType | str
    card: NotRequired[Card | str]
    colour: NotRequired[Colour | str]
    target: NotRequired[int]


class SeatView(TypedDict):
    kind: Literal["human", "bot"] | str
    score: int
    outcome: SeatOutcome | str | None
    moves: int
    stand_in_moves: int
    away: bool
    missed: int
    may_go: bool
    cards: int
    hand: list[Card | str] | None
    name: str
    player: SeatPlayer | None
    level: NotRequired[Level | str]
    resigned: NotRequired[bool]
    gave_up: NotRequired[Literal["resigned", "erased", "timeouts"] | str]


class AppPlayer(TypedDict):
    id: str
    ref: str
    name: str
    username: str | None
    banned: bool
    created_at: str
    record: PlayerRecord
    xp: int
    level: int


class DailyAttempt(TypedDict):
    match: str
    player: Competitor | None
    status: Status | str
    practice: bool
    ranked: bool
    unranked: Unranked | None
    voided: bool
    won: bool
    score: int
    rounds: int
    started_at: str
    finished_at: str | None


class DailyStandings(TypedDict):
    date: str
    sealed: bool
    ends_at: str
    players: int
    winner: DailyStanding | None
    attempt: DailyAttempt | None
    results: list[DailyStanding]
    next: str | None
    me: DailyStanding | None


class SplitLine(TypedDict):
    move: LegalMove
    attempts: int
    share: float
    won: int
    points: int | None
    few: bool
    example: SplitExample


class SplitTable(TypedDict):
    top: Card | str
    colour: Colour | str
    hand: list[Card | str]
    drawn: Card | str | None
    cards: list[int]


class DailyAttemptList(TypedDict):
    results: list[DailyAttempt]
    next: str | None


class Dispute(TypedDict):
    id: str
    match: str
    seq: int
    seat: int
    mine: bool
    reason: str | None
    status: Literal["open", "dismissed", "upheld", "voided", "reinstate"] | str
    match_voided: bool
    created_at: str
    rulings: list[Ruling]
    receipt: NotRequired[SignedReceipt]


class KeyList(TypedDict):
    results: list[Key]
    next: str | None


class Leaders(TypedDict):
    results: list[Leader]
    next: str | None
    me: Leader | None


class HistorySeat(TypedDict):
    kind: Literal["human", "bot"] | str
    score: int
    outcome: SeatOutcome | str | None
    moves: int
    stand_in_moves: int
    name: str
    player: SeatPlayer | None
    away: bool
    level: NotRequired[Level | str]
    resigned: NotRequired[bool]
    gave_up: NotRequired[Literal["resigned", "erased", "timeouts"] | str]


class DisputeList(TypedDict):
    results: list[Dispute]
    next: str | None


class ExportFile(TypedDict):
    format: Literal["finalcard-match/1"]
    match: str
    seed: str
    public_key: str
    signature: str
    events: list[FullEvent]
    secret: NotRequired[str]


class MatchLedger(TypedDict):
    leaves: list[ProvenLeaf]
    size: int
    checkpoint: str
    match: str


class Alternative(TypedDict):
    move: LegalMove
    win_chance: float
    uncertainty: float
    played: bool
    mark: Literal["mistake", "inaccuracy"] | str | None
    reason: str


class Round(TypedDict):
    """
    The fields from `winner` on are null until the round has ended.
    """

    round: int
    first_seq: int
    last_seq: int
    winner: int | None
    winners: list[int] | None
    blocked: bool | None
    points: int | None
    hands: list[list[Card | str]] | None
    scores: list[int] | None


class SkillAndLuck(TypedDict):
    seat: int
    won: int
    even: float
    skill: float
    calls: float
    luck: float
    margin: float
    among_equals: bool
    rounds: list[RoundSkill]
    truncated: bool


class MatchSplit(TypedDict):
    position: str
    round: int
    attempts: int
    lines: list[SplitLine]
    par: LegalMove | None
    played: LegalMove | None
    at: int


class Verdict(TypedDict):
    valid: bool
    match: str
    events: int
    checked: list[str]
    unproven: list[str]
    blind: bool
    bot_moves: int | None
    voided: bool | None
    failure: Failure | None


class Preferences(TypedDict):
    mode: str | None
    bot_level: Level | str | None
    player_count: int | None
    ruleset: RulesetName | str | None


class AppealList(TypedDict):
    results: list[Appeal]
    next: str | None


class Block(TypedDict):
    player: NamedPlayer
    created_at: str


class DailyChallenges(TypedDict):
    results: list[DailyChallenge]
    next: str | None
    date: str
    ends_at: str


class Invite(TypedDict):
    id: str
    room: str
    created_at: str
    expires_at: str
    sender: NamedPlayer
    ruleset: RulesetName | str
    size: int
    quiet: bool


class HistoryEntry(TypedDict):
    id: str
    status: Status | str
    ending: Ending | str | None
    version: int
    voided: bool
    practice: bool
    daily: str | None
    ruleset: RulesetName | str
    options: Options
    round: int
    turn: int | None
    deadline: str | None
    winners: list[int]
    my_seats: list[int]
    seen_to: int
    seat: int
    seats: list[HistorySeat]
    outcome: SeatOutcome | str | None
    ranked: bool
    unranked: Unranked | None
    xp: int
    pool: Literal["duel", "four"] | str | None
    rating: OwnRatingChange | None
    unrated: Unrated | None
    started_at: str
    ended_at: str | None


class PlaceList(TypedDict):
    results: list[Place]
    next: str | None


class ReportList(TypedDict):
    results: list[Report]
    next: str | None


class RulingNoticeList(TypedDict):
    results: list[RulingNotice]
    next: str | None


class TournamentSummary(TypedDict):
    id: str
    url: str
    name: str
    status: Literal["open", "running", "finished"] | str
    stopped: bool
    listed: bool
    organiser: Competitor | None
    ruleset: RulesetName | str
    options: Options
    seats: int
    matches: int
    created_at: str
    started_at: str | None
    finished_at: str | None
    me: TournamentEntry | None


class PlayerMatch(TypedDict):
    id: str
    status: Status | str
    ending: Ending | str | None
    voided: bool
    ruleset: RulesetName | str
    options: Options
    round: int
    winners: list[int]
    pool: Literal["duel", "four"] | str | None
    seats: list[HistorySeat]
    started_at: str
    ended_at: str | None
    seat: int
    outcome: SeatOutcome | str | None
    rating: RatingChange | None


class RatingPointList(TypedDict):
    results: list[RatingPoint]
    next: str | None


class Pool(TypedDict):
    id: Literal["duel", "four"] | str
    name: str
    seats: int
    ruleset: RulesetName | str
    options: Options
    waiting: int


class Room(TypedDict):
    code: str
    invite_url: str
    version: int
    status: Literal["lobby", "playing", "closed"] | str
    match: str | None
    host: str | None
    members: list[RoomMember]
    ruleset: RulesetName | str
    options: Options
    size: int
    bot_level: Level | str
    bot_delay_ms: int
    commitment: str | None
    locked: bool
    present: list[str] | None
    pool: Literal["duel", "four"] | str | None
    starts_at: str | None
    paired_from: str | None
    rematch: list[str]


class RoomList(TypedDict):
    results: list[Room]
    next: str | None


class ChatMessageList(TypedDict):
    results: list[ChatMessage]
    next: str | None


class Invitation(TypedDict):
    code: str
    status: Literal["lobby", "playing", "closed"] | str
    match: str | None
    host: str | None
    names: list[str]
    ruleset: RulesetName | str
    options: Options
    size: int
    commitment: str
    locked: bool
    let_back: bool
    joined: bool


class RoomMatchSeat(TypedDict):
    score: int
    outcome: SeatOutcome | str | None
    moves: int
    stand_in_moves: int
    name: str
    resigned: NotRequired[bool]
    gave_up: NotRequired[Literal["resigned", "erased", "timeouts"] | str]


class Ruleset(TypedDict):
    name: RulesetName | str
    title: str
    min_seats: int
    max_seats: int
    options: Options


class HeldTokenList(TypedDict):
    results: list[HeldToken]
    next: str | None


class TournamentStanding(TypedDict):
    entrant: int
    name: str
    player: Competitor | None
    level: Level | str | None
    state: Literal["in", "awaited", "left", "removed", "absent", "erased"] | str
    rank: int
    played: int
    wins: int
    forfeits: int
    score: float
    interval: list[float]
    entropy: str | None


class TournamentMatch(TypedDict):
    id: str
    number: int
    status: Status | str
    voided: bool
    annulled: bool
    seats: list[TournamentSeat]
    replay_url: str
    started_at: str
    ended_at: str | None


class ViewChanges(TypedDict):
    """
    The fields of the view that an event changed. The first step of an answer has them all.
    """

    version: NotRequired[int]
    status: NotRequired[Status | str]
    ending: NotRequired[Ending | str | None]
    practice: NotRequired[bool]
    daily: NotRequired[str | None]
    parent: NotRequired[BranchPoint | None]
    ruleset: NotRequired[RulesetName | str]
    rules_version: NotRequired[int]
    options: NotRequired[Options]
    round: NotRequired[int]
    direction: NotRequired[int]
    turn: NotRequired[int | None]
    turn_id: NotRequired[int]
    phase: NotRequired[Phase | str | None]
    top: NotRequired[Card | str | None]
    colour: NotRequired[Colour | str | None]
    debt: NotRequired[int]
    draw_pile: NotRequired[int]
    drawn: NotRequired[Card | str | None]
    uncalled: NotRequired[int | None]
    hurried: NotRequired[bool]
    seat: NotRequired[int | None]
    legal: NotRequired[list[LegalMove]]
    last_round: NotRequired[Round | None]
    winners: NotRequired[list[int]]
    seed_hash: NotRequired[str]
    seed: NotRequired[str | None]
    id: NotRequired[str]
    hash: NotRequired[str]
    voided: NotRequired[bool]
    deadline: NotRequired[str | None]
    my_seats: NotRequired[list[int]]
    seats: NotRequired[list[SeatView | None]]
    labels: NotRequired[list[str]]
    text: NotRequired[str]
    hand_text: NotRequired[str]


class Problem(TypedDict):
    type: str
    title: str
    status: int
    code: ProblemCode | str
    detail: str
    errors: NotRequired[dict[str, list[str]]]
    version: NotRequired[int]
    legal: NotRequired[list[LegalMove]]
    labels: NotRequired[list[str]]
    reason: NotRequired[str]
    until: NotRequired[str | None]
    player: NotRequired[str]


class RoomEvent(TypedDict):
    seq: int
    type: (
        Literal[
            "chat",
            "member_joined",
            "member_renamed",
            "member_left",
            "member_removed",
            "host_changed",
            "settings_changed",
            "match_started",
            "rematch_changed",
            "erased",
            "history_rewritten",
        ]
        | str
    )
    at: str
    data: RoomEventData


class RoomMessageRoomMessageMessage(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["message"]
    data: RoomEvent


class RoomMessageRoomMessageRoom(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["room"]
    data: Room


RoomMessage: TypeAlias = (
    RoomMessageRoomMessageMessage | RoomMessageRoomMessageRoom | RoomMessageUnknown
)


class MyMessageMyMessageMatchStarted(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["match_started"]
    data: MatchStartedAlert


class MyMessageMyMessageRuling(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["ruling"]
    data: RulingAlert


class MyMessageMyMessageInvited(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["invited"]
    data: Invite


class AppMessageAppMessageMatchStarted(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["match_started"]
    data: AppMatchStartedAlert


class AppMessageAppMessageRuling(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["ruling"]
    data: AppRulingAlert


class MatchStartedData(TypedDict):
    v: int
    ruleset: RulesetName | str
    options: StoredOptions
    seats: list[SeatKind]
    practice: bool
    daily: str | None
    parent: BranchPoint | None
    bot_delay_ms: int
    rules_version: int
    bots_version: int
    seed_hash: str
    command: NotRequired[StoredCommand]
    by: NotRequired[Sender | str]
    deck: NotRequired[list[Card | str]]
    commitment: NotRequired[str]
    entropy: NotRequired[list[str | None]]
    lot: NotRequired[bool]


class MatchStarted(TypedDict):
    """
    The rules and seats are fixed.
    """

    seq: int
    type: Literal["match_started"]
    at: str
    data: MatchStartedData
    text: NotRequired[str]
    minor: NotRequired[bool]


Event: TypeAlias = (
    MatchStarted
    | RoundDealt
    | TurnStarted
    | TurnSkipped
    | TurnPassed
    | CardPlayed
    | CardsDrawn
    | DrawnCardFitted
    | PileReshuffled
    | DirectionReversed
    | DebtRaised
    | DebtSettled
    | ChallengeDecided
    | HandsSwapped
    | HandsRotated
    | CallOmitted
    | CallMade
    | SeatCaught
    | RoundEnded
    | MatchFinished
    | MatchAbandoned
    | SeatLeft
    | SeatHurried
    | SeatReturned
    | SeatTaken
    | ClockRestarted
    | EventUnknown
)


class PatchedProfileChanges(TypedDict):
    name: NotRequired[str]
    preferences: NotRequired[PreferenceChanges]
    program: NotRequired[bool]
    accepts_invites: NotRequired[bool]


class AppLeaderList(TypedDict):
    results: list[AppLeader]
    next: str | None


class AppMatch(TypedDict):
    id: str
    status: Status | str
    ending: Ending | str | None
    version: int
    voided: bool
    practice: bool
    daily: str | None
    ruleset: RulesetName | str
    options: Options
    round: int
    turn: int | None
    deadline: str | None
    winners: list[int]
    seats: list[AppSeat]
    metadata: Any
    started_at: str
    ended_at: str | None


class View(TypedDict):
    version: int
    status: Status | str
    ending: Ending | str | None
    practice: bool
    daily: str | None
    parent: BranchPoint | None
    ruleset: RulesetName | str
    rules_version: int
    options: Options
    round: int
    direction: int
    turn: int | None
    turn_id: int
    phase: Phase | str | None
    top: Card | str | None
    colour: Colour | str | None
    debt: int
    draw_pile: int
    drawn: Card | str | None
    uncalled: int | None
    hurried: bool
    seat: int | None
    legal: list[LegalMove]
    last_round: Round | None
    winners: list[int]
    seed_hash: str
    seed: str | None
    id: str
    hash: str
    voided: bool
    deadline: str | None
    my_seats: list[int]
    seats: list[SeatView]
    labels: NotRequired[list[str]]
    text: NotRequired[str]
    hand_text: NotRequired[str]


class AppPlayerList(TypedDict):
    results: list[AppPlayer]
    next: str | None


class DailyDay(TypedDict):
    date: str
    sealed: bool
    ends_at: str
    players: int
    winner: DailyStanding | None
    attempt: DailyAttempt | None


class DaySplit(TypedDict):
    position: str
    round: int
    attempts: int
    lines: list[SplitLine]
    par: LegalMove | None
    played: LegalMove | None
    table: SplitTable


class PublicMatch(TypedDict):
    id: str
    status: Status | str
    ending: Ending | str | None
    voided: bool
    ruleset: RulesetName | str
    options: Options
    round: int
    winners: list[int]
    pool: Literal["duel", "four"] | str | None
    seats: list[HistorySeat]
    started_at: str
    ended_at: str | None


class Outcome(TypedDict):
    events: list[Event]
    view: View


class EventList(TypedDict):
    results: list[Event]
    next: str | None


class Frame(TypedDict):
    event: Event
    view: View


class Decision(TypedDict):
    seq: int
    at: int
    round: int
    played: LegalMove
    by: Sender | str
    win_chance: float
    loss: float
    mark: Literal["mistake", "inaccuracy"] | str | None
    reason: str
    alternatives: list[Alternative]


class RoundList(TypedDict):
    results: list[Round]
    next: str | None


class MatchSplits(TypedDict):
    attempts: int
    splits: list[MatchSplit]


class Step(TypedDict):
    event: Event
    changes: ViewChanges


class WhatIf(TypedDict):
    steps: list[Step]
    view: View
    made_at: list[int]
    real_through: int


class Profile(TypedDict):
    id: str
    name: str
    username: str | None
    program: bool
    created_at: str
    record: PlayerRecord
    ratings: dict[str, Rating]
    xp: int
    level: int
    level_xp: int
    next_level_xp: int
    preferences: Preferences
    accepts_invites: bool


class BlockList(TypedDict):
    results: list[Block]
    next: str | None


class PersonalData(TypedDict):
    """
    It also has a list for each kind of thing that is held, such as `tokens` and `seats`.
    """

    made_at: str
    exports: str
    player: Profile


class InviteList(TypedDict):
    results: list[Invite]
    next: str | None


class HistoryEntryList(TypedDict):
    results: list[HistoryEntry]
    next: str | None


class TournamentSummaryList(TypedDict):
    results: list[TournamentSummary]
    next: str | None


class PlayerMatchList(TypedDict):
    results: list[PlayerMatch]
    next: str | None


class PoolList(TypedDict):
    results: list[Pool]
    next: str | None


class ReplayedFile(TypedDict):
    verdict: Verdict
    steps: list[Step]


class RoomMatch(TypedDict):
    id: str
    status: Status | str
    ending: Ending | str | None
    voided: bool
    ruleset: RulesetName | str
    seats: list[RoomMatchSeat]
    winners: list[int]
    started_at: str
    ended_at: str | None
    settings_version: int | None


class RulesetList(TypedDict):
    results: list[Ruleset]
    next: str | None


class Tournament(TypedDict):
    id: str
    url: str
    name: str
    status: Literal["open", "running", "finished"] | str
    stopped: bool
    listed: bool
    organiser: Competitor | None
    ruleset: RulesetName | str
    options: Options
    seats: int
    matches: int
    created_at: str
    started_at: str | None
    finished_at: str | None
    me: TournamentEntry | None
    places: int
    standings: list[TournamentStanding]
    leaders: list[int]
    verdict: str
    margin: float
    matches_needed: int
    advice: str
    my_matches: list[str]
    commitment: str
    secret: str | None


class TournamentMatchList(TypedDict):
    results: list[TournamentMatch]
    next: str | None


class MatchMessageMatchMessageMessage(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["message"]
    data: Event


class MatchMessageMatchMessageView(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["view"]
    data: View


MatchMessage: TypeAlias = (
    MatchMessageMatchMessageMessage | MatchMessageMatchMessageView | MatchMessageUnknown
)


class TurnAlert(TypedDict):
    match: str
    seat: int
    version: int
    turn_id: int
    deadline: str | None
    view: NotRequired[View]


class MatchEndedAlert(TypedDict):
    match: str
    status: Status | str
    winners: list[int]
    ending: Ending | str | None
    outcomes: list[SeatOutcome | str | None]
    resigned: NotRequired[list[int]]
    view: NotRequired[View]


class AppTurnAlert(TypedDict):
    match: str
    seat: int
    version: int
    turn_id: int
    deadline: str | None
    player: str
    metadata: Any
    view: NotRequired[View]


class AppMatchEndedAlert(TypedDict):
    match: str
    status: Status | str
    winners: list[int]
    ending: Ending | str | None
    outcomes: list[SeatOutcome | str | None]
    player: str
    metadata: Any
    resigned: NotRequired[list[int]]
    view: NotRequired[View]


class WebhookMessageWebhookTurn(TypedDict):
    type: Literal["turn"]
    timestamp: str
    data: AppTurnAlert


class WebhookMessageWebhookMatchEnded(TypedDict):
    type: Literal["match_ended"]
    timestamp: str
    data: AppMatchEndedAlert


WebhookMessage: TypeAlias = (
    WebhookMessageWebhookTurn
    | WebhookMessageWebhookMatchStarted
    | WebhookMessageWebhookMatchEnded
    | WebhookMessageWebhookRuling
    | WebhookMessageUnknown
)


class AppMatchList(TypedDict):
    results: list[AppMatch]
    next: str | None


class DailyDayList(TypedDict):
    results: list[DailyDay]
    next: str | None


class DayAnalysis(TypedDict):
    par: Par
    seats: list[str]
    attempts: int
    bands: list[ScoreBand]
    rounds: list[FieldRound]
    splits: list[DaySplit]
    date: str
    winner: DailyStanding | None
    me: DailyStanding | None


class PublicMatchList(TypedDict):
    results: list[PublicMatch]
    next: str | None


class FrameList(TypedDict):
    results: list[Frame]
    next: str | None


class Review(TypedDict):
    seat: int
    review_version: int
    decisions: list[Decision]
    costliest: list[int]
    truncated: bool


class StepList(TypedDict):
    results: list[Step]
    next: str | None


class RoomMatchList(TypedDict):
    results: list[RoomMatch]
    next: str | None


class MyMessageMyMessageTurn(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["turn"]
    data: TurnAlert


class MyMessageMyMessageMatchEnded(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["match_ended"]
    data: MatchEndedAlert


MyMessage: TypeAlias = (
    MyMessageMyMessageTurn
    | MyMessageMyMessageMatchStarted
    | MyMessageMyMessageMatchEnded
    | MyMessageMyMessageRuling
    | MyMessageMyMessageTournament
    | MyMessageMyMessageInvited
    | MyMessageUnknown
)


class AppMessageAppMessageTurn(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["turn"]
    data: AppTurnAlert


class AppMessageAppMessageMatchEnded(TypedDict):
    """
    A Server-Sent Event's name, with its `data` parsed as JSON.
    """

    event: Literal["match_ended"]
    data: AppMatchEndedAlert


AppMessage: TypeAlias = (
    AppMessageAppMessageTurn
    | AppMessageAppMessageMatchStarted
    | AppMessageAppMessageMatchEnded
    | AppMessageAppMessageRuling
    | AppMessageUnknown
)


Replay: TypeAlias = View | FrameList
