//! Grades against a list of every layout.

use mineproof::formats::Record;
use mineproof::play::{Kind, LossCause, Review, ReviewOptions, review};
use mineproof::{Grid, Layout, Position, Tile};
use num_rational::BigRational;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::naive::Naive;
use crate::writers::{chord, left, rawvf, right};

/// A game of three mines, with clicks at random, one of which is a mine unless the game is won first.
fn careless_game(grid: Grid, random: &mut ChaCha8Rng) -> Record {
    let mut cells: Vec<_> = grid.cells().collect();
    cells.shuffle(random);
    let (mines, safe) = cells.split_at(3);
    let layout = Layout::new(grid, grid.cells().map(|cell| mines.contains(&cell)).collect()).unwrap();
    let clicks = &safe[..random.random_range(1..=safe.len())];
    let with_a_mine = Record::new(layout.clone(), clicks.iter().chain(&mines[..1]).copied());
    with_a_mine.or_else(|_| Record::new(layout, safe.iter().copied())).unwrap()
}

#[test]
fn careless_games_are_graded_as_a_list_of_every_layout_grades_them() {
    let (grid, mut random) = (Grid::new(4, 3).unwrap(), ChaCha8Rng::seed_from_u64(18));
    let mut kinds = std::collections::HashSet::new();
    for _ in 0..40 {
        let record = careless_game(grid, &mut random);
        let review = review(&record, &ReviewOptions::default()).unwrap();
        let (mut tiles, mut survival) = (vec![Tile::Hidden; grid.area()], 1.0);
        for [before, made] in review.moves.array_windows() {
            let opened = record.layout().click(before.cell).unwrap();
            tiles
                .iter_mut()
                .zip(opened.tiles())
                .filter(|pair| *pair.1 != Tile::Hidden)
                .for_each(|(old, new)| *old = *new);
            let mut naive = Naive::new(&Position::new(grid, tiles.clone(), Some(3)).unwrap());
            let (layouts, cell) = (naive.layouts.clone(), made.cell.row * grid.width() + made.cell.col);
            let hits = |cell: usize| layouts.iter().filter(|&&mines| mines >> cell & 1 == 1).count();
            let least = (0..grid.area()).filter(|&at| tiles[at] == Tile::Hidden).map(hits).min().unwrap();
            let kind = match hits(cell) {
                0 => Kind::Safe,
                all if all == layouts.len() => Kind::Blunder,
                _ if least == 0 => Kind::NeedlessGuess,
                _ => Kind::Guess,
            };
            let (grade, share) = (made.grade.unwrap(), |count: usize| count as f64 / layouts.len() as f64);
            assert_eq!(grade.kind, kind, "{record}");
            assert!((grade.risk - share(hits(cell))).abs() + (grade.least_risk - share(least)).abs() < 1e-12);
            let lost = (kind != Kind::Safe).then(|| naive.wins(&layouts) - naive.wins_after(&layouts, cell));
            let given_away = made.chances.as_ref().map(|chances| chances.exactly_given_away.clone().unwrap());
            assert_eq!(
                given_away,
                lost.map(|lost| BigRational::new(lost.into(), layouts.len().into())),
                "{record}"
            );
            survival *= 1.0 - share(hits(cell));
            kinds.insert(kind);
        }
        assert!((review.luck.unwrap().survival - survival).abs() < 1e-12);
    }
    assert_eq!(kinds.len(), 4);
}

fn reviewed(layout: &[&str], clicks: &[Vec<crate::writers::Event>]) -> Review {
    let replay = std::io::Cursor::new(rawvf(layout, "", &clicks.concat()));
    let record = mineproof::formats::read_games(replay, "").next().unwrap().record.unwrap();
    review(&record, &ReviewOptions::default()).unwrap()
}

#[test]
fn a_chord_is_graded_by_what_was_on_the_screen_and_its_risk_counts_once() {
    // The 1 has three hidden neighbours. The player flags one, rightly, and chords.
    let review = reviewed(&[".*", ".."], &[left(0, 0), right(0, 1), chord(0, 0)]);
    for made in &review.moves[1..] {
        assert_eq!(made.grade.unwrap().kind, Kind::Guess);
        assert!((made.grade.unwrap().risk - 1.0 / 3.0).abs() < 1e-12);
    }
    assert_eq!(review.moves.len(), 3);
    assert!((review.luck.unwrap().survival - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn each_loss_gets_its_cause() {
    let cause = |layout: &[&str], first: (u8, u8), last: (u8, u8)| {
        reviewed(layout, &[left(first.0, first.1), left(last.0, last.1)]).cause.unwrap()
    };
    assert_eq!(cause(&["*...", "...."], (0, 3), (0, 0)), LossCause::BadLuck);
    assert_eq!(cause(&["..*.*"], (0, 0), (0, 2)), LossCause::Blunder);
    assert_eq!(cause(&["*..", "..*", "..."], (2, 0), (0, 0)), LossCause::NeedlessGuess);
    assert_eq!(cause(&["*.......*"], (0, 1), (0, 0)), LossCause::InferiorGuess);
    // The corner is a 50/50 whenever it is taken, so taking it before the safe cells costs nothing.
    assert_eq!(cause(&["*....*.", ".....*."], (0, 3), (0, 0)), LossCause::BadLuck);
    assert_eq!(reviewed(&["*."], &[left(0, 0)]).cause, Some(LossCause::BadLuck));
}

#[test]
fn three_bv_counts_openings_and_the_cells_outside_them() {
    for (layout, clicks) in
        [(["*..", "..*", "..."], 4), (["...", ".*.", "..."], 8), (["...", "...", "..*"], 1)]
    {
        assert_eq!(reviewed(&layout, &[]).three_bv, clicks, "{layout:?}");
    }
}

#[test]
fn a_guess_in_a_large_game_gets_an_estimate() {
    let mut layout = vec!["....*.....*....."; 12];
    layout[0] = ".*..*.....*...**";
    let review = reviewed(&layout, &[left(0, 0), left(1, 1), left(11, 4)]);
    let chances = review.moves[1].chances.as_ref().unwrap();
    assert!(chances.exactly_given_away.is_none() && chances.best_win < 1.0, "{chances:?}");
    // The move is survived two times in three, and the best about seven times in eight.
    assert!((0.6..0.9).contains(&(chances.win / chances.best_win)), "{chances:?}");
    assert!(review.moves[2].chances.is_some());
}

/// Only a board this large has its moves proved from the clues near them. With heat maps, every move is counted.
#[test]
fn nearby_clues_grade_a_large_game_as_counts_of_the_whole_board_do() {
    let (grid, mut random) = (Grid::new(34, 32).unwrap(), ChaCha8Rng::seed_from_u64(5));
    let layout = Layout::new(grid, grid.cells().map(|_| random.random_bool(0.2)).collect()).unwrap();
    let safe = grid.cells().zip(layout.mines()).filter(|(_, mine)| !**mine).map(|(cell, _)| cell);
    let record = Record::new(layout.clone(), safe.take(400)).unwrap();
    let [near, whole] = [false, true].map(|heat_maps| {
        let mut options = ReviewOptions::default();
        (options.chances, options.heat_maps, options.analysis.time_limit) = (None, heat_maps, None);
        Vec::from_iter(review(&record, &options).unwrap().moves.iter().map(|made| made.grade.unwrap()))
    });
    assert_eq!(near, whole);
    assert!([Kind::Safe, Kind::NeedlessGuess].iter().all(|&kind| near.iter().any(|it| it.kind == kind)));
}
