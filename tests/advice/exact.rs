//! The exact search on whole boards: against a naive one, replayed, and at its limits.

use std::collections::BTreeSet;
use std::time::Duration;

use mineproof::play::{Advice, AdviceOptions, FirstClick, Step, advise};
use mineproof::{BigRational, Cell, Grid, Limit, Position, Topology};
use serde_json::json;

use crate::naive::Naive;
use crate::search::{blank, endgames, index, ratio};
use crate::support::{run, run_with_input};

fn solve(position: &Position, change: impl FnOnce(&mut AdviceOptions)) -> Advice {
    let mut options = AdviceOptions::default();
    (options.exact, options.analysis.time_limit) = (true, None);
    change(&mut options);
    advise(position, &options).unwrap()
}

/// The share of these layouts that the strategy wins, by the rules of the game alone.
fn replay(position: &Position, steps: &[Step], layouts: &[u64]) -> BigRational {
    let wins = |&&layout: &&u64| {
        let is_mine = |cell: &Cell| layout >> index(position, *cell) & 1 == 1;
        let (mut step, mut opened) = (&steps[0], BTreeSet::new());
        while !step.open.iter().any(is_mine) {
            opened.extend(step.open.iter().copied());
            let Some(&last) = step.open.last().filter(|_| !step.next.is_empty()) else {
                let is_done =
                    |it| is_mine(&it) || opened.contains(&it) || position.tile(it).unwrap().is_open();
                return position.grid().cells().all(is_done);
            };
            let number = position.grid().neighbours_of(last).filter(is_mine).count() as u8;
            step = &steps[step.next.iter().find(|next| next.0 == number).unwrap().1];
        }
        false
    };
    ratio(layouts.iter().filter(wins).count(), layouts.len())
}

#[test]
fn every_first_click_agrees_with_a_naive_search_and_the_strategy_wins_what_is_claimed() {
    let square = [(3, 3, 1..9), (4, 2, 1..8), (9, 1, 1..6), (4, 3, 2..4), (4, 4, 2..3)]
        .map(|it| (Topology::Square, it));
    let others = [Topology::Hex, Topology::Knight, Topology::Torus].map(|it| (it, (4, 3, 2..3)));
    for (topology, (width, height, totals)) in square.into_iter().chain(others) {
        for mines in totals {
            let grid = Grid::new(width, height).unwrap().with_topology(topology);
            let position = Position::hidden(grid, Some(mines));
            let mut naive = Naive::new(&position);
            for rule in [FirstClick::Safe, FirstClick::Unprotected, FirstClick::Opening] {
                let all = naive.layouts.clone();
                let allowed = |cell: Cell| {
                    let around = grid.neighbours_of(cell).filter(|_| rule == FirstClick::Opening);
                    let clear = around.chain((rule != FirstClick::Unprotected).then_some(cell));
                    let clear: u64 = clear.map(|it| 1 << index(&position, it)).sum();
                    Vec::from_iter(all.iter().copied().filter(|layout| layout & clear == 0))
                };
                let mut value = |cell| {
                    let layouts = Some(allowed(cell)).filter(|it| !it.is_empty())?;
                    Some(ratio(naive.wins_after(&layouts, index(&position, cell)), layouts.len()))
                };
                let values: BTreeSet<_> = grid.cells().filter_map(&mut value).collect();
                if values.is_empty() {
                    continue;
                }
                println!("{width}x{height}x{mines} {topology} {rule}");
                let advice = solve(&position, |it| (it.first_click, it.strategy) = (rule, true));
                advice.candidates.iter().for_each(|it| assert_eq!(it.win, value(it.cell)));
                assert_eq!(values, advice.candidates.iter().map(|it| it.win.clone().unwrap()).collect());
                assert_eq!(advice.win.as_ref(), values.last());
                let (steps, start) = (advice.strategy.unwrap().unwrap(), advice.best.unwrap().0);
                assert_eq!(steps[0].open[0], start);
                assert_eq!(Some(replay(&position, &steps, &allowed(start))), advice.win);
            }
        }
    }
}

#[test]
fn any_position_is_solved_and_replayed() {
    for (position, mut naive) in endgames(600, 90) {
        let advice = solve(&position, |it| (it.first_click, it.strategy) = (FirstClick::Unprotected, true));
        let all = naive.layouts.clone();
        assert_eq!(advice.win, Some(ratio(naive.wins(&all), all.len())));
        assert_eq!(Some(replay(&position, &advice.strategy.unwrap().unwrap(), &all)), advice.win);
    }
}

#[test]
fn threads_and_a_small_table_change_no_answer() {
    for (position, win) in [(blank(4, 4, 6), ratio(1584, 5005)), (blank(10, 1, 3), ratio(48, 84))] {
        let plain = solve(&position, |it| it.strategy = true);
        assert_eq!(plain.win, Some(win));
        let steps = plain.strategy.clone().unwrap().unwrap();
        let start = index(&position, plain.best.unwrap().0);
        let layouts = Vec::from_iter(
            Naive::new(&position).layouts.into_iter().filter(|layout| layout >> start & 1 == 0),
        );
        assert_eq!(Some(replay(&position, &steps, &layouts)), plain.win);
        let threaded = solve(&position, |it| (it.analysis.parallel, it.strategy) = (true, true));
        assert_eq!((&threaded.candidates, &threaded.strategy), (&plain.candidates, &plain.strategy));
        assert_eq!(solve(&position, |it| it.analysis.memory_limit = 3 << 19).candidates, plain.candidates);
    }
}

/// The least memory in which this board is searched, which leaves room to list only some of its layouts.
fn cramped(position: &Position, options: &mut AdviceOptions) {
    options.analysis.memory_limit = 4096 * position.grid().area();
}

#[test]
fn counting_in_place_of_listing_changes_no_value() {
    let rules = [FirstClick::Safe, FirstClick::Opening, FirstClick::Unprotected];
    for ((width, height, mines), rule) in [(4, 3, 8), (4, 3, 4), (11, 1, 7)].into_iter().zip(rules) {
        let position = blank(width, height, mines);
        let [listed, counted] = [false, true].map(|is_cramped| {
            solve(&position, |it| {
                (it.first_click, it.moves) = (rule, vec![Cell::new(0, width - 1)]);
                is_cramped.then(|| cramped(&position, it));
            })
        });
        let values = |advice: &Advice| {
            BTreeSet::from_iter(advice.candidates.iter().map(|it| (it.cell, it.win.clone())))
        };
        assert_eq!((&counted.win, values(&counted)), (&listed.win, values(&listed)), "{position}");
    }
    // Two pieces are regions, and the total links the others.
    let pieces: Position = "18x1x9\nH1HFH1HFHHHHFHHHHH".parse().unwrap();
    let unlisted =
        endgames(1500, 330).filter(|(position, naive)| naive.layouts.len() > 22 * position.grid().area());
    let mut positions = Vec::from_iter(unlisted.map(|it| it.0).take(3));
    assert_eq!(positions.len(), 3);
    positions.extend([pieces.clone().with_mines(None), pieces]);
    for position in positions {
        let counted = solve(&position, |it| cramped(&position, it));
        let listed = solve(&position, |it| it.moves = counted.candidates.iter().map(|it| it.cell).collect());
        assert!(listed.win.is_some() && counted.win == listed.win, "{position}");
        assert!(counted.candidates.iter().all(|it| listed.candidates.contains(it)), "{position}");
        assert!(counted.candidates.first().is_none_or(|best| best.win == listed.win), "{position}");
    }
}

#[test]
fn independent_regions_multiply() {
    let one = |row: &str| Vec::from_iter(std::iter::repeat_n(row, 12)).join("F");
    let alone: Position = "3x3x3\nHHH\nH3H\nHHH".parse().unwrap();
    let mut naive = Naive::new(&alone);
    let all = naive.layouts.clone();
    let many = format!("47x3x69\n{}\n{}\n{}", one("HHH"), one("H3H"), one("HHH"));
    let advice = solve(&many.parse().unwrap(), |it| it.strategy = true);
    assert_eq!(advice.win, Some(ratio(naive.wins(&all), all.len()).pow(12)));
    assert_eq!((&advice.candidates[0].win, advice.strategy), (&advice.win, Some(Err(Limit::Memory))));
}

#[test]
fn the_bounds_hold_wherever_the_search_is_stopped() {
    let midgame: Position = "5x4x5\nHHHHH\nH1HHH\nHHHHH\nHHHHH".parse().unwrap();
    let known = solve(&midgame, |_| ()).win.unwrap();
    for (position, win) in [(blank(5, 5, 5), ratio(27271, 42504)), (midgame, known)] {
        // In the smaller memory, the layouts cannot be listed.
        for (milliseconds, bytes) in
            [0, 10, 100, 1000].into_iter().flat_map(|it| [(it, 1 << 18), (it, 1 << 30)])
        {
            let limits = (Some(Duration::from_millis(milliseconds)), bytes);
            let advice = solve(&position, |it| (it.analysis.time_limit, it.analysis.memory_limit) = limits);
            match advice.win_bounds {
                Some(it) => assert!(it.least <= win && win <= it.most && advice.win.is_none(), "{it:?}"),
                None => assert_eq!(advice.win.as_ref(), Some(&win)),
            }
        }
        let bounds = solve(&position, |it| it.analysis.memory_limit = 1 << 16).win_bounds.unwrap();
        assert!(bounds.least <= win && win <= bounds.most && bounds.limit == Limit::Memory, "{bounds:?}");
    }
}

#[test]
fn the_command_solves_a_board_and_writes_its_strategy() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("strategy.json");
    let flags = ["advise", "--board", "3x3x2", "--exact", "--json", "--strategy", file.to_str().unwrap()];
    for _ in 0..2 {
        let answer = run(&flags).json().remove(0);
        assert_eq!((&answer["optimal"], &answer["win"]), (&json!(true), &json!("6/7")));
        assert_eq!(answer["candidates"].as_array().unwrap().len(), 3);
        let strategy: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        assert_eq!(strategy["steps"][0]["open"], json!([[answer["move"]["row"], answer["move"]["col"]]]));
        assert!(strategy["win"] == "6/7" && strategy["steps"][0]["next"]["1"].is_u64());
    }
    let torus = run(&["advise", "--board", "4x4x2", "--topology", "torus", "--exact", "--json"]).json();
    assert_eq!(torus[0]["candidates"].as_array().unwrap().len(), 1);
    for flags in [&["--board", "3x3x2", "-"][..], &["--strategy", "unused"], &["--exact", "--estimate"]] {
        assert_eq!(run_with_input(&[&["advise"], flags].concat(), "2x1x1\nHH").status, 2, "{flags:?}");
    }
}

#[test]
fn a_limit_gives_bounds_a_move_and_status_3() {
    let flags =
        ["advise", "--board", "beginner", "--first-click", "unprotected", "--exact", "--time-limit", "2"];
    let stopped = run(&[&flags[..], &["--json"]].concat());
    let answer = stopped.json().remove(0);
    assert_eq!((stopped.status, &answer["optimal"], &answer["limit"]), (3, &json!(false), &json!("time")));
    let [least, most] =
        [0, 1].map(|at| answer["win_bounds"][at].as_str().unwrap().parse::<BigRational>().unwrap());
    // Real play wins 91.7% of the games that survive the first click.
    assert!(least < ratio(80, 100) && (ratio(80, 100)..=ratio(71, 81)).contains(&most), "{answer}");
    assert!(answer["move"].is_object() && answer["status"] == "partial");
    assert!(run(&flags).stdout.contains("the time limit stopped"));
}
