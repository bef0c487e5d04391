"""The engine behind PettingZoo's interface for agents that take turns."""

import secrets
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from bots_worker.offline import encoding
from bots_worker.offline.encoding import WAIT, Observation
from finalcard.engine import outcomes
from finalcard.engine.commands import Move
from finalcard.engine.decide import advance, chosen, start
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import SEED_BYTES
from finalcard.engine.state import FINISHED, PLAYING
from finalcard.engine.visibility import table

REWARDS = {outcomes.WIN: 1.0, outcomes.DRAW: 0.0, outcomes.LOSS: -1.0}


class Environment(AECEnv):
    """Final Card is always called. Seats that could jump in are asked first, and may wait."""

    metadata = {"name": "finalcard_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self,
        ruleset: str,
        seats: int,
        options: Mapping[str, Any] | None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode is 'ansi' or None, and not {render_mode!r}.")
        self.render_mode = render_mode
        self._setup = Setup.of(ruleset, [None] * seats, options)
        self._chance = Random(secrets.token_bytes(SEED_BYTES))
        self._actions = [encoding.actions(seats, seat) for seat in range(seats)]
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        count = len(self._actions[0])
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, encoding.MOST, (encoding.size(seats),), np.int8),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this deal and those of later resets. The rules stay as they were made."""
        if seed is not None:
            self._chance = Random(int(seed))
        self._state = start(self._setup, self._chance.randbytes(SEED_BYTES)).state
        self.agents = agents = [*self.possible_agents]
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(agents, 0.0)
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._select(after=self._state.turn)

    def observe(self, agent: str) -> Observation:
        moves = self._moves if agent == self.agent_selection else ()
        return encoding.encode(self._state, self._seats[agent], moves)

    def step(self, action: Any) -> None:
        if not self.agents:
            raise RuntimeError("No match is running: call `reset` first.")
        state, seat = self._state, self._seats[self.agent_selection]
        if state.status != PLAYING:
            self._was_dead_step(action)
            return
        actions = self._actions[seat]
        move = actions[action] if action is not None and 0 <= action < len(actions) else None
        if move is None or move not in self._moves:
            allowed = sorted(map(actions.index, self._moves))
            raise ValueError(f"{self.agent_selection} may do one of {allowed}, and not {action}.")
        if move == WAIT:
            self._select(after=seat)
            return
        advance(state, chosen(state, seat, move, True))
        if state.status == PLAYING:
            self._select(after=state.turn)
        else:
            self._end()

    def render(self) -> str | None:
        if not self.render_mode:
            return None
        view = table(self._state, None)
        cards = ", ".join(str(seat["cards"]) for seat in view["seats"])
        return f"Top: {view['top']} ({view['colour']}). Cards: {cards}. Turn: {view['turn']}."

    def close(self) -> None:
        """It holds nothing open."""

    def _select(self, after: int) -> None:
        """The next seat that could jump in, in the order of play, or else the seat on turn."""
        state = self._state
        seat = state.after(after) if self._setup.options.jump_in else state.turn
        while not (moves := legal(state, seat)):
            seat = state.after(seat)
        self._moves: list[Move] = moves if seat == state.turn else [*moves, WAIT]
        self.agent_selection = self.possible_agents[seat]

    def _end(self) -> None:
        ended = self.terminations if self._state.status == FINISHED else self.truncations
        for agent, seat in self._seats.items():
            self.rewards[agent] = REWARDS[outcomes.of_seat(self._state, seat, False) or "draw"]
            ended[agent] = True
        self._moves = []
        self._accumulate_rewards()
