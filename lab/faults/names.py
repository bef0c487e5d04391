"""The stalls by name, and what the service should make of each."""

HELD_MATCH, HELD_PLAYER = "hold a match", "hold a player"
STOP, SILENCE = "stop Postgres", "silence Postgres"
READ_ONLY, FULL_DISK, CLOCK = "read-only Postgres", "full disk", "fast clock"

HELD_ROWS = (HELD_MATCH, HELD_PLAYER)
UNWRITABLE = (STOP, SILENCE, READ_ONLY, FULL_DISK)
# The `cause` that the log must give.
CAUSES = {
    HELD_MATCH: "row_held",
    HELD_PLAYER: "row_held",
    STOP: "no_answer",
    SILENCE: "no_answer",
    READ_ONLY: "read_only",
    FULL_DISK: "disk_full",
    CLOCK: "clock",
}
