"""Minesweeper as a Gymnasium environment. It needs the extra: `pip install 'mineproof[gym]'`.

Importing this module registers "mineproof/Minesweeper-v0" for `gymnasium.make` and `gymnasium.make_vec`.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._native import Games
from ._pixels import pixels

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space
except ImportError as error:
    raise ImportError("mineproof.env needs Gymnasium 1.1 or later: pip install 'mineproof[gym]'") from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._native import _GameOptions

__all__ = ["MinesweeperEnv", "MinesweeperVectorEnv"]

_Tiles = NDArray[np.int8]
#: What a step can do, in the order in which `Games.step` numbers it.
_EVENTS = ("dealt", "opened", "wasted", "won", "lost", "over")
_REWARDED = _EVENTS[1:-1]
_WON = _EVENTS.index("won")


def _dealt_seed(seed: int) -> int:
    """Games have seeds of 64 bits, and Gymnasium's own have 128. All the bits of a larger one count."""
    return int(seed) if seed < 2**64 else int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])


class _Episodes:
    """All that the two environments share. Every array has a first axis with an entry for each game."""

    #: Play that wastes no click is over in fewer steps than there are cells, so that is the most in any case.
    most_steps: int | None = None
    is_hex = False
    #: The seeds of those games that were given one of their own.
    own_seeds: Mapping[int, int] = {}

    def __init__(
        self, games: Games, probabilities: bool, rewards: Mapping[str, float] | None, render_mode: str | None
    ) -> None:
        rewards = {"won": 1.0, **(rewards or {})}
        for event in rewards.keys() - set(_REWARDED):
            raise ValueError(f"rewards has {event!r}, which is not one of {', '.join(_REWARDED)}")
        if render_mode not in (None, "ansi", "rgb_array"):
            raise ValueError(f"render_mode is {render_mode!r}, not 'ansi', 'rgb_array' or None")
        self.games = games
        self.probabilities = probabilities
        self.rewards = np.array([rewards.get(event, 0.0) for event in _EVENTS], dtype=np.float64)
        self.seed: int | None = None
        self.count, height, width = games.tiles().shape
        self.observation_space = spaces.Box(-1, 8, (height, width), np.int8)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(height * width)

    def reset(
        self, seed: Any, options: Mapping[str, Any] | None, rng: np.random.Generator
    ) -> tuple[_Tiles, dict[str, Any]]:
        """`seed` and the option "game" are each None, a number, or a list with an entry for each game."""
        options = dict(options or {})
        game, mask = options.pop("game", None), options.pop("reset_mask", None)
        if options:
            raise ValueError(
                f"reset takes only the options 'game' and 'reset_mask', not {next(iter(options))!r}"
            )
        for name, given in (("seed", seed), ("game", game), ("reset_mask", mask)):
            if np.ndim(given) > 0 and len(given) != self.count:
                raise ValueError(f"{name} has {len(given)} entries, for {self.count} environments")
        is_common = mask is None and np.ndim(seed) == 0 and (seed is not None or not self.own_seeds)
        if is_common or self.seed is None:
            first = 0 if seed is not None or self.seed is None else int(self.games.numbers().max()) + 1
            if is_common and seed is not None:
                self.seed = _dealt_seed(seed)
            elif self.seed is None:
                self.seed = int(rng.integers(2**63))
            self.games.deal(self.seed, first if game is None or np.ndim(game) > 0 else game)
            self.own_seeds = {}
        if not is_common or np.ndim(game) > 0:
            for at in range(self.count) if mask is None else np.flatnonzero(mask).tolist():
                self.reset_one(at, None if is_common else seed, game)
        return self.observe()

    def reset_one(self, at: int, seed: Any, game: Any) -> None:
        seed = seed[at] if np.ndim(seed) > 0 else None if seed is None else seed + at
        if seed is not None:
            self.own_seeds = {**self.own_seeds, at: _dealt_seed(seed)}
        own = self.own_seeds.get(at)
        game = game[at] if np.ndim(game) > 0 else game if game is None or own is not None else game + at
        if seed is None and game is None:
            self.games.deal_next(at)
        else:
            self.games.deal_one(at, own, game or 0)

    def step(
        self, actions: Any, deal_again: bool
    ) -> tuple[_Tiles, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        if self.seed is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        cells = np.asarray(actions).reshape(-1).astype(np.int64, casting="same_kind")
        area = int(self.action_space.n)
        most_steps = min(self.most_steps or area, area)
        events, truncated, extra_risk = self.games.step(cells, deal_again, self.probabilities, most_steps)
        tiles, info = self.observe()
        info["won"] = events == _WON
        if self.probabilities:
            info["extra_risk"] = extra_risk
        return tiles, self.rewards[events], events >= _WON, truncated, info

    def observe(self) -> tuple[_Tiles, dict[str, Any]]:
        tiles = self.games.tiles()
        info = {
            "action_mask": (tiles < 0).reshape(self.count, -1).view(np.int8),
            "game": self.games.numbers(),
        }
        return tiles, {**info, "probability": self.games.probability()} if self.probabilities else info

    def action_masks(self) -> NDArray[np.bool_]:
        return (self.games.tiles() < 0).reshape(self.count, -1)

    def render(self, mode: str) -> tuple[Any, ...]:
        if mode == "ansi":
            return tuple(self.games.texts())
        return tuple(pixels(tiles, self.is_hex) for tiles in self.games.tiles())


class MinesweeperEnv(gymnasium.Env[_Tiles, np.int64]):
    """One game at a time, on the layouts that `simulate` deals: `reset(seed=S)` starts game 0 of seed S,
    and each later `reset()` the next.

    An observation is H x W: -1 on hidden cells, and otherwise the number shown. Action `row * W + col` opens
    that cell. `rewards` maps "won" (1 by default), "lost", "opened" and "wasted" to numbers. `info` has
    "action_mask", "game" and "won", and with `probabilities=True` also "probability" and "extra_risk".
    """

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        board: str = "expert",
        *,
        probabilities: bool = False,
        rewards: Mapping[str, float] | None = None,
        render_mode: str | None = None,
        **options: Unpack[_GameOptions],
    ) -> None:
        self._episodes = _Episodes(Games(board, 1, **options), probabilities, rewards, render_mode)
        self._episodes.is_hex = options.get("topology") == "hex"
        self.observation_space = self._episodes.observation_space
        self.action_space = self._episodes.action_space
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Tiles, dict[str, Any]]:
        """Starts the next game, or with `options={"game": I}` game I."""
        seed = None if seed is None else operator.index(seed)
        super().reset(seed=seed)
        tiles, info = self._episodes.reset(seed, options, self.np_random)
        return tiles[0], _first(info)

    def step(self, action: int | np.int64) -> tuple[_Tiles, float, bool, bool, dict[str, Any]]:
        tiles, reward, terminated, truncated, info = self._episodes.step(action, deal_again=False)
        return tiles[0], reward.item(), terminated.item(), truncated.item(), _first(info)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action that opens a hidden cell."""
        return self._episodes.action_masks().reshape(-1)

    @property
    def record(self) -> dict[str, Any]:
        """The game so far, as a dict that `review` takes."""
        return self._episodes.games.records()[0]

    def render(self) -> Any:
        return self._episodes.render(self.render_mode)[0] if self.render_mode else None


def _first(info: dict[str, Any]) -> dict[str, Any]:
    return {key: values.item() if values.ndim == 1 else values[0] for key, values in info.items()}


class MinesweeperVectorEnv(VectorEnv[_Tiles, NDArray[np.int64], NDArray[Any]]):
    """`num_envs` games, stepped in one native call. It takes what `MinesweeperEnv` and `gymnasium.make` do.

    After `reset(seed=S)`, environment i plays games i, i + num_envs, ... of seed S. Given a list of seeds,
    each plays games 0, 1, ... of its own. A game that has ended is replaced at the next step, whose action
    is not used, unless `autoreset_mode` says otherwise.
    """

    metadata = {**MinesweeperEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        board: str = "expert",
        *,
        probabilities: bool = False,
        rewards: Mapping[str, float] | None = None,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        disable_env_checker: bool | None = None,
        **options: Unpack[_GameOptions],
    ) -> None:
        # To `gymnasium.make`, -1 means no limit. A vector has no checker to disable.
        if max_episode_steps is not None and max_episode_steps < 1 and max_episode_steps != -1:
            raise ValueError(f"max_episode_steps is {max_episode_steps}, and must be at least 1")
        if num_envs < 1:
            raise ValueError(f"num_envs is {num_envs}, and must be at least 1")
        self._episodes = _Episodes(Games(board, num_envs, **options), probabilities, rewards, render_mode)
        self._episodes.is_hex = options.get("topology") == "hex"
        self._episodes.most_steps = None if max_episode_steps == -1 else max_episode_steps
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(autoreset_mode)}
        self.num_envs = num_envs
        self.single_observation_space = self._episodes.observation_space
        self.single_action_space = self._episodes.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.render_mode = render_mode

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Tiles, dict[str, Any]]:
        """Starts games that have not been played yet, or with `options={"game": I}` those from I on.

        I may be a list, with a game for each environment. The option "reset_mask" chooses which are reset.
        """
        if isinstance(seed, (int, np.integer)):
            super().reset(seed=int(seed))
        tiles, info = self._episodes.reset(seed, options, self.np_random)
        return tiles, self._marked(info)

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[_Tiles, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        mode = self.metadata["autoreset_mode"]
        tiles, rewards, terminated, truncated, info = self._episodes.step(
            actions, mode == AutoresetMode.NEXT_STEP
        )
        if mode != AutoresetMode.SAME_STEP or not (ended := terminated | truncated).any():
            return tiles, rewards, terminated, truncated, self._marked(info)
        last = np.full(self.num_envs, None)
        for at in np.flatnonzero(ended).tolist():
            last[at] = tiles[at]
            self._episodes.games.deal_next(at)
        tiles, fresh = self._episodes.observe()
        final = self._marked({"final_obs": last, "final_info": self._marked(info, ended)}, ended)
        return tiles, rewards, terminated, truncated, {**self._marked({**info, **fresh}), **final}

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action that opens a hidden cell, with a row for each environment."""
        return self._episodes.action_masks()

    @property
    def records(self) -> list[dict[str, Any]]:
        """Each game so far, as a dict that `review` takes."""
        return self._episodes.games.records()

    def render(self) -> Any:
        return self._episodes.render(self.render_mode) if self.render_mode else None

    def _marked(self, info: dict[str, Any], holders: NDArray[np.bool_] | None = None) -> dict[str, Any]:
        """Gymnasium's wrappers expect `_key` to say which environments have `key`: `holders`, or all."""
        holders = np.ones(self.num_envs, dtype=np.bool_) if holders is None else holders
        return {**info, **{f"_{key}": holders.copy() for key in info}}


gymnasium.register(
    "mineproof/Minesweeper-v0",
    entry_point="mineproof.env:MinesweeperEnv",
    vector_entry_point="mineproof.env:MinesweeperVectorEnv",
)
