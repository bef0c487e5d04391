"""Running a tournament in a test that has no worker."""

from datetime import timedelta
from uuid import UUID

from finalcard.common import clock
from finalcard.engine.legal import legal
from finalcard.matches import playing, snapshots
from finalcard.tournaments import running
from finalcard.tournaments.models import in_play
from tests.support.client import ok
from tests.support.matches import work


class League:
    def __init__(self, organiser, *entrants, bots=(), joining=None, start=True, **settings):
        self.organiser = organiser
        self.made = ok(organiser.post("/tournaments", json={"ruleset": "ono", **settings}), 201)
        self.id, self.path = UUID(self.made["id"]), f"/tournaments/{self.made['id']}"
        for entrant in entrants:
            ok(entrant.post(f"{self.path}/join", json=joining or {}))
        for level in bots:
            ok(organiser.post(f"{self.path}/bots", json={"level": level}), 201)
        if start:
            ok(organiser.post(f"{self.path}/start"))
            self.advance()

    def advance(self):
        return running.advance(self.id)

    def read(self):
        return self.organiser.read(self.path)

    def lines(self):
        return {line["name"]: line for line in self.read()["standings"]}

    def matches(self):
        return self.organiser.read(f"{self.path}/matches", limit=200)["results"]

    def running(self):
        return list(in_play().filter(tournament=self.id).values_list("match", flat=True))

    def play(self, *, dead=()):
        """Plays each running match to its end, or to the turn of one of `dead`."""
        for match in self.running():
            play(match, dead=dead)

    def play_out(self, *, dead=()):
        """Time passes only when nothing else can happen. Returns how much did."""
        began = now = clock.now()
        for _ in range(200):
            with clock.stopped_at(now):
                before = self.running()
                self.play(dead=dead)
                self.advance()
                if self.read()["status"] == "finished":
                    return now - began
                now += timedelta(seconds=31 if self.running() == before else 0.01)
        raise AssertionError("It never finished.")


def play(match_id, *, dead=(), moves=None):
    stopped = {UUID(player.player["id"]) for player in dead}
    while moves is None or (moves := moves - 1) >= 0:
        work(match_id)
        match = snapshots.load(match_id)
        state = match.state
        if match.has_ended or (player := match.holders[state.turn]) in stopped or not player:
            return
        if state.turn in state.away:
            return
        playing.send_command(match_id, player, legal(state, state.turn)[0], call=True)


def figures(line):
    return line["played"], line["wins"], line["forfeits"]
