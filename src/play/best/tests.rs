//! The look ahead's parts, each against a slower way to the same answer.

use super::counted::CountedPosition;
use super::probe::Probe;
use crate::analysis::{Scope, analyze};
use crate::board::{Grid, Position, Tile, Topology};
use crate::play::{Board, Dice, FirstClick, Game, Rules, untimed};

/// The position of a position, and its number of layouts.
fn counted_with_layouts(position: &Position) -> (CountedPosition, f64) {
    let (analysis, mut counted) =
        (analyze(position, &untimed(Scope::Probabilities)).unwrap(), CountedPosition::new(position.grid()));
    counted.load(position, analysis.probabilities().unwrap());
    let mut probe = Probe::default();
    probe.memory = 1 << 24;
    let layouts = probe.entropy(&counted).unwrap().exp();
    (counted, layouts)
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}

#[track_caller]
fn assert_alike(imagined: &CountedPosition, real: &CountedPosition) {
    for (a, b) in imagined.risks.iter().zip(&real.risks) {
        assert!((a - b).abs() < 1e-9 || a.is_nan() && b.is_nan(), "{a} and {b}");
    }
    let [imagined, real] = [imagined, real].map(|counted| {
        let cells = |places: &[u32]| sorted(places.iter().map(|&place| counted.frontier[place as usize]));
        let clues = sorted(counted.all_clues().map(|(places, mines)| (cells(places), mines)));
        let lists = [&counted.frontier, &counted.safe, &counted.walls].map(|list| sorted(list.clone()));
        (clues, lists, counted.rooms.clone(), counted.interior, counted.mines)
    });
    assert_eq!(imagined, real);
}

#[test]
fn an_imagined_click_leads_where_a_real_one_does() {
    let (mut probe, mut safe_clicks, mut settled_interiors) = (Probe::default(), 0, 0);
    probe.memory = 1 << 24;
    for seed in 0..240 {
        let topology =
            [Topology::Square, Topology::Torus, Topology::Hex, Topology::Knight][seed as usize % 4];
        let grid = Grid::new(6, 5).unwrap().with_topology(topology);
        let board = Board::new(grid, 2 + seed as usize % 7).unwrap();
        let game = Game::new(Rules::new(board, FirstClick::Safe, None).unwrap(), seed, 0);
        let (mut position, layout, mut dice) =
            (game.position().clone(), game.layout(), Dice::new(seed, b"test", 0));
        for _ in 0..8 {
            let (before, layouts) = counted_with_layouts(&position);
            let is_clickable =
                |&cell: &usize| position.tiles()[cell] == Tile::Hidden && !layout.mines()[cell];
            let Some(cell) = dice.pick(&Vec::from_iter((0..grid.area()).filter(is_clickable))) else { break };
            let mines = before.undecided_around(cell).filter(|&other| layout.mines()[other]).count();
            let sequel = probe.open(&before, cell).unwrap().into_iter().find(|it| it.mines == mines).unwrap();
            let mut imagined = CountedPosition::new(grid);
            imagined.follow(&before, cell, &sequel);
            position.set(
                cell,
                Tile::Open(before.around.of(cell).filter(|&other| layout.mines()[other]).count() as u8),
            );
            let (real, layouts_left) = counted_with_layouts(&position);
            assert_alike(&imagined, &real);
            assert!((sequel.chance - layouts_left / layouts).abs() < 1e-9);
            assert!((sequel.entropy - layouts_left.ln()).abs() < 1e-9);
            safe_clicks += usize::from(before.risks[cell] == 0.0);
            settled_interiors += usize::from(before.interior > 9 && real.interior == 0);
        }
    }
    assert!(safe_clicks > 100 && settled_interiors > 5, "{safe_clicks} and {settled_interiors}");
}
