"""The Gymnasium environments."""

import copy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import mineproof
from mineproof.env import MinesweeperEnv, MinesweeperVectorEnv

NAME = "mineproof/Minesweeper-v0"


@pytest.mark.parametrize("probabilities", [False, True])
def test_gymnasiums_checker_passes(probabilities):
    check_env(gymnasium.make(NAME, board="beginner", probabilities=probabilities).unwrapped)


def test_episodes_are_the_games_that_simulate_deals():
    env = MinesweeperEnv("9x7x10", rewards={"lost": -1, "opened": 0.25})
    records = mineproof.simulate(board="9x7x10", games=20, seed=3, record=True).records
    for number, record in enumerate(records):
        _, info = env.reset(seed=None if number else 3)
        steps = [env.step(row * 9 + col)[1:4] for row, col in record["moves"][1:]]
        last = (1 if record["won"] else -1, True, False)
        assert (info["game"], env.record) == (number, record)
        assert steps == [*[(0.25, False, False)] * (len(steps) - 1), last]
        assert env.step(0)[1:4] == (0, True, False)
    assert np.array_equal(env.reset(seed=3, options={"game": 7})[0], mineproof.Game("9x7x10", 3, 7).tiles)


def test_info_has_the_exact_probabilities_and_the_extra_risk():
    env, game = MinesweeperEnv("beginner", probabilities=True), mineproof.Game("beginner", seed=1)
    _, info = env.reset(seed=1)
    extra_risks = []
    while game.state == "playing":
        truth = mineproof.analyze(game).probability
        assert np.allclose(info["probability"], np.nan_to_num(truth), rtol=0, atol=1e-12)
        assert np.array_equal(info["action_mask"], ~np.isnan(truth).ravel())
        assert np.array_equal(info["action_mask"], env.action_masks())
        action = np.flatnonzero((game.tiles < 0) & ~game.layout)[-1]
        game.open(*divmod(action, 9))
        *_, info = env.step(action)
        assert info["extra_risk"] == pytest.approx(truth.flat[action] - np.nanmin(truth), abs=1e-12)
        extra_risks.append(info["extra_risk"])
    assert info["won"] and max(extra_risks) > 0


def test_wasted_clicks_end_in_truncation():
    env = MinesweeperEnv("4x4x8", rewards={"wasted": -0.5})
    env.reset(seed=0)
    assert [env.step(0)[1:4] for _ in range(16)] == [(-0.5, False, False)] * 15 + [(-0.5, False, True)]


def test_the_vector_is_its_games_side_by_side():
    envs = gymnasium.make_vec(NAME, num_envs=3, board="6x5x6", probabilities=True)
    assert isinstance(envs.unwrapped, MinesweeperVectorEnv)
    singles = [MinesweeperEnv("6x5x6", probabilities=True) for _ in range(3)]
    for number, env in enumerate(singles):
        env.reset(seed=9, options={"game": number})
    (_, info), rng, over = envs.reset(seed=9), np.random.default_rng(0), [False] * 3
    for _ in range(60):
        actions, before = (rng.random((3, 30)) * info["action_mask"]).argmax(axis=1), info["game"]
        tiles, rewards, terminated, truncated, info = envs.step(actions)
        assert tiles in envs.observation_space
        for at, env in enumerate(singles):
            if over[at]:
                seen, told = env.reset(options={"game": int(before[at]) + 3})
                outcome = [0, False, False]
            else:
                seen, *outcome, told = env.step(actions[at])
            assert np.array_equal(seen, tiles[at]) and outcome == [rewards[at], terminated[at], truncated[at]]
            assert all(np.array_equal(value, info[key][at]) for key, value in told.items())
        over = terminated | truncated
    assert info["game"].min() > 6


def test_a_copy_goes_on_from_where_the_original_was():
    envs = MinesweeperVectorEnv(4, "beginner")
    envs.reset(seed=5)
    for cell in range(40, 45):
        envs.step(np.full(4, cell))
    twin = copy.deepcopy(envs)
    for cell in range(45, 60):
        ours, theirs = (env.step(np.full(4, cell))[:4] for env in (envs, twin))
        assert all(map(np.array_equal, ours, theirs))
    assert twin.records == envs.records


def test_mistakes_are_named():
    env = MinesweeperEnv("beginner")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    with pytest.raises(ValueError, match="not a cell from 0 to 80"):
        env.step(81)
    with pytest.raises(ValueError, match=r"row \* 9 \+ col"):
        env.step((1, 2))
    with pytest.raises(ValueError, match="'win'"):
        MinesweeperEnv(rewards={"win": 1})


@pytest.mark.parametrize("topology", ["square", "hex"])
def test_a_picture_shows_each_tile_in_a_way_of_its_own(topology):
    env = gymnasium.make(NAME, board="7x6x8", topology=topology, render_mode="rgb_array")
    check_env(env.unwrapped)
    shift, looks = 8 * (topology == "hex"), {}
    for seed in range(20):
        tiles, picture = env.reset(seed=seed)[0], env.render()
        assert (picture.shape, picture.dtype) == ((96, 112 + shift, 3), np.uint8)
        for (row, col), tile in np.ndenumerate(tiles):
            look = picture[16 * row :, 16 * col + row % 2 * shift :][:16, :16].tobytes()
            assert looks.setdefault(tile, look) == look
    assert len(set(looks.values())) == len(looks) >= 4
    envs = gymnasium.make_vec(NAME, num_envs=2, board="7x6x8", topology=topology, render_mode="rgb_array")
    envs.reset(seed=19)
    assert len(envs.render()) == 2 and np.array_equal(envs.render()[0], picture)


def test_seeds_of_any_size_repeat_and_differ():
    def layout(env, seed):
        env.reset(seed=seed)
        return env.record["layout"] if isinstance(env, MinesweeperEnv) else env.records[0]["layout"]

    env, envs = MinesweeperEnv(), MinesweeperVectorEnv(2)
    seeds = [5, 2**64 - 1, 2**64 + 5, 2**127 + 5, env.np_random_seed]
    layouts = [layout(env, seed) for seed in seeds]
    assert layouts == [layout(envs, seed) for seed in seeds] and len(set(map(tuple, layouts))) == len(seeds)
    assert layout(env, np.uint64(5)) == layout(envs, np.int32(5)) == layouts[0]


@pytest.mark.parametrize("mode", list(gymnasium.vector.AutoresetMode))
def test_with_a_seed_each_the_vector_plays_as_gymnasiums_own(mode):
    options = {"num_envs": 3, "board": "6x5x4", "max_episode_steps": 3, "disable_env_checker": True}
    ours = gymnasium.make_vec(NAME, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(
        NAME, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    rng, cut_short = np.random.default_rng(0), 0
    for seed in ([7, 2**100, 7], None):
        assert np.array_equal(ours.reset(seed=seed)[0], theirs.reset(seed=seed)[0])
        for _ in range(30):
            actions = rng.integers(30, size=3)
            (*found, info), (*expected, told) = ours.step(actions), theirs.step(actions)
            assert all(map(np.array_equal, found[:3], expected[:3]))
            # Gymnasium's time limit also calls a game truncated that ends on its last step.
            assert np.array_equal(found[3], expected[3] & ~expected[2])
            assert np.array_equal(info["game"], told["game"]) and ("final_obs" in info) == (
                "final_obs" in told
            )
            assert all(map(np.array_equal, info.get("final_obs", []), told.get("final_obs", [])))
            ended, cut_short = found[2] | found[3], cut_short + found[3].sum()
            if mode == gymnasium.vector.AutoresetMode.DISABLED and ended.any():
                assert np.array_equal(
                    *(envs.reset(options={"reset_mask": ended})[0] for envs in (ours, theirs))
                )
        ours = copy.deepcopy(ours)
    assert cut_short > 0


def test_each_environment_can_be_given_its_game():
    envs = MinesweeperVectorEnv(3, "beginner")
    tiles, info = envs.reset(seed=2, options={"game": [9, 0, 4]})
    assert np.array_equal(tiles, [mineproof.Game("beginner", 2, game).tiles for game in (9, 0, 4)])
    assert info["game"].tolist() == [9, 0, 4]
    assert envs.reset(options={"reset_mask": np.array([False, True, False])})[1]["game"].tolist() == [9, 3, 4]
    with pytest.raises(ValueError, match="seed has 2 entries, for 3"):
        envs.reset(seed=[1, 2])
