use mineproof::play::tuning::{Best, Settings};
use mineproof::play::{
    Advice, AdviceOptions, Effort, Ending, FirstClick, Player, Reason, Rules, Strategy, advise, numbers,
};
use mineproof::{Analysis, BigRational, Cell, Grid, Options, Position, Tile};

use crate::boards;
use crate::naive::Naive;

pub fn ratio(numerator: usize, denominator: usize) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

fn advice(position: &Position, first_click: FirstClick, effort: u8) -> Advice {
    let mut options = AdviceOptions::default();
    (options.first_click, options.effort) = (first_click, Effort::try_from(effort).unwrap());
    advise(position, &options).unwrap()
}

pub fn blank(width: usize, height: usize, mines: usize) -> Position {
    Position::hidden(Grid::new(width, height).unwrap(), Some(mines))
}

pub fn index(position: &Position, cell: Cell) -> usize {
    cell.row * position.grid().width() + cell.col
}

pub fn guess(best: &mut Best, position: &Position, analysis: &Analysis) -> Option<(Cell, Reason)> {
    let choice = best.choose(position, analysis)?;
    Some((position.grid().cells().nth(choice.cell)?, choice.reason))
}

/// Small consistent boards, with their layouts.
pub fn endgames(seeds: u64, most_layouts: usize) -> impl Iterator<Item = (Position, Naive)> {
    let with_layouts = |position: Position| {
        println!("{:?}\n{position}", position.grid().topology());
        (position.clone(), Naive::new(&position))
    };
    (0..seeds)
        .map(boards::small)
        .map(with_layouts)
        .filter(move |(_, it)| (2..=most_layouts).contains(&it.layouts.len()))
}

#[test]
fn known_values_are_reproduced() {
    let safe_start = [
        (3, 3, 2, 24, 28),
        (3, 3, 3, 33, 56),
        (4, 4, 3, 400, 455),
        (4, 4, 4, 961, 1365),
        (4, 4, 6, 1584, 5005),
        (5, 5, 3, 1798, 2024),
        (10, 1, 3, 48, 84),
    ];
    for (width, height, mines, wins, layouts) in safe_start {
        assert_eq!(
            advice(&blank(width, height, mines), FirstClick::Safe, 10).win,
            Some(ratio(wins, layouts))
        );
    }
    // These two are from question 34276 of Code Golf Stack Exchange.
    let unprotected = advice(&blank(4, 4, 4), FirstClick::Unprotected, 10);
    let (start, _) = unprotected.best.unwrap();
    assert_eq!(unprotected.win, Some(ratio(961, 1820)));
    assert!((start.row % 3 == 0) != (start.col % 3 == 0), "{start} is on an edge, and not in a corner");
    let midgame = "5x4x5\nHHHHH\nH1HHH\nH3HHH\nHHHHH".parse().unwrap();
    assert_eq!(advice(&midgame, FirstClick::Safe, 10).win, Some(ratio(285, 360)));
}

#[test]
fn the_search_agrees_with_a_naive_one_on_the_best_move_and_its_rivals() {
    let mut guesses = 0;
    for (position, mut naive) in endgames(1500, 70) {
        let (advice, all) = (advice(&position, FirstClick::Unprotected, 10), naive.layouts.clone());
        let best = Some(ratio(naive.wins(&all), all.len()));
        let mut after = |cell| Some(ratio(naive.wins_after(&all, index(&position, cell)), all.len()));
        assert_eq!((&advice.win, &after(advice.best.unwrap().0)), (&best, &best));
        advice.candidates.iter().for_each(|rival| assert_eq!(rival.win, after(rival.cell)));
        guesses += usize::from(advice.safe.is_empty());
    }
    assert!(guesses > 100);
}

#[test]
fn an_opening_is_searched_among_the_layouts_that_allow_it() {
    let position = blank(4, 3, 3);
    let mut naive = Naive::new(&position);
    let chance = |cell| {
        naive.split(&naive.layouts, cell).get(&0).cloned().map(|part| ratio(naive.wins(&part), part.len()))
    };
    assert_eq!(advice(&position, FirstClick::Opening, 10).win, (0..12).filter_map(chance).max());
}

#[test]
fn numbers_dead_cells_and_fifty_fifties_agree_with_the_layouts() {
    let mut coins = 0;
    for (position, naive) in endgames(1500, 3000) {
        let (advice, all) = (advice(&position, FirstClick::Unprotected, 0), &naive.layouts);
        for cell in position
            .grid()
            .cells()
            .filter(|&it| advice.analysis.probability(it).is_some_and(|p| p > 0.0 && p < 1.0))
        {
            let parts = naive.split(all, index(&position, cell));
            // Without a total, only the cells that are plainly dead are named.
            if position.mines().is_some() || advice.dead.contains(&cell) {
                assert_eq!(advice.dead.contains(&cell), parts.len() == 1, "{cell}");
            }
            for (number, chance) in
                numbers(&position, cell, &Options::default()).unwrap().unwrap().iter().enumerate()
            {
                assert_eq!(*chance, ratio(parts.get(&(number as u32)).map_or(0, Vec::len), all.len()));
            }
        }
        for cells in &advice.fifty_fifties {
            let swap: u64 = cells.iter().map(|&cell| 1 << index(&position, cell)).sum();
            let twins = [all[0], all[0] ^ swap];
            assert!(all.iter().all(|layout| all.contains(&(layout ^ swap))));
            assert_eq!(Naive::new(&position).wins(&twins), 1);
            coins += 1;
        }
    }
    assert!(coins > 10);
}

#[test]
fn moves_that_are_called_free_lose_nothing() {
    let mut free = 0;
    for (position, mut naive) in endgames(6000, 200).filter(|(_, naive)| naive.layouts.len() > 3) {
        let analysis = mineproof::analyze(&position, &Options::default()).unwrap();
        if analysis.forced().iter().any(|forced| !forced.mine) {
            continue;
        }
        // With no room for the whole game, the choice falls to 50/50s.
        let mut settings = Settings::from(Effort::MOST);
        settings.endgame_layouts = naive.layouts.len() - 1;
        let (cell, reason) = guess(&mut Best::new(settings), &position, &analysis).unwrap();
        if reason == Reason::FiftyFifty {
            let all = naive.layouts.clone();
            assert_eq!(
                naive.wins_after(&all, index(&position, cell)),
                naive.wins(&all),
                "{reason:?} at {cell}"
            );
            free += 1;
        }
    }
    assert!(free > 0);
}

#[test]
fn best_play_wins_more_than_safest_and_a_game_does_not_depend_on_those_before() {
    let rules = Rules::new("10x10x22".parse().unwrap(), FirstClick::Safe, None).unwrap();
    let best = || Strategy::Best.policy_with(Effort::try_from(2).unwrap());
    let [best_games, safest_games] = [best(), Strategy::Safest.policy()].map(|policy| {
        let mut player = Player::new(rules, policy);
        (0..1500).map(|number| player.play(1, number).unwrap()).collect::<Vec<_>>()
    });
    let [best_wins, safest_wins] =
        [&best_games, &safest_games].map(|it| it.iter().filter(|it| it.ending == Ending::Won).count());
    assert!(best_wins > safest_wins + 40, "{best_wins} and {safest_wins}");
    for number in 1480..1500 {
        assert_eq!(Player::new(rules, best()).play(1, number).unwrap(), best_games[number as usize]);
    }
}

#[test]
fn any_move_is_valued_as_a_naive_search_values_it() {
    for (position, mut naive) in endgames(300, 70) {
        let (plain, all) = (advice(&position, FirstClick::Unprotected, 10), naive.layouts.clone());
        let mut options = AdviceOptions::default();
        options.first_click = FirstClick::Unprotected;
        options.moves =
            position.grid().cells().filter(|&it| position.tile(it) == Some(Tile::Hidden)).collect();
        let asked = advise(&position, &options).unwrap();
        assert_eq!((asked.best, &asked.win), (plain.best, &plain.win));
        for cell in options.moves {
            let candidate = asked.candidates.iter().find(|it| it.cell == cell).unwrap();
            assert_eq!(
                candidate.win,
                Some(ratio(naive.wins_after(&all, index(&position, cell)), all.len())),
                "{cell}"
            );
        }
    }
}
