//! A program written against the released library. It must compile unedited, and give the same values.

use std::sync::Arc;
use std::time::Duration;

use mineproof::formats::{self, Format, ReadOptions, WriteOptions, jsonl, rules};
use mineproof::lab::crosscheck::{self, Answer, Baseline, Fault, Settings};
use mineproof::lab::generate::{Family, Generator, Measure, Stall};
use mineproof::lab::simulate::{Simulation, wilson};
use mineproof::lab::{Hardness, Sampler, Sampling};
use mineproof::play::{self, AdviceOptions, Dice, Effort, Ending, FirstClick, Game, Player, Policy, Reason};
use mineproof::play::{Rules, State, Strategy};
use mineproof::proof::{self, Certificate, Rule, Verdict};
use mineproof::{Analysis, Arithmetic, BigRational, BigUint, Cell, Error, Flags, Grid, Layout, Limit};
use mineproof::{Model, Monitor, Options, Position, Result, Scope, Status, Tile, Topology, analyze, stone};

fn small() -> Position {
    "4x3x3\nHHHH\n12HH\n01HH".parse().unwrap()
}

fn ratio(text: &str) -> BigRational {
    text.parse().unwrap()
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

#[test]
fn boards() -> Result<()> {
    let grid = Grid::new(3, 1)?;
    assert_eq!((grid.width(), grid.height(), grid.area(), grid.topology()), (3, 1, 3, Topology::Square));
    assert_eq!(grid.cells().last(), Some(Cell { row: 0, col: 2 }));
    assert!(!grid.contains("1,0".parse()?));
    let layout = Layout::new(grid, vec![false, false, true])?;
    let position = Position::new(grid, vec![Tile::Open(0), Tile::Open(1), Tile::Hidden], Some(1))?;
    assert_eq!((layout.total(), layout.click((0, 0))?), (1, position.clone()));
    assert_eq!((position.to_string().as_str(), position.tile((0, 1))), ("3x1x1\n01H\n", Some(Tile::Open(1))));
    assert_eq!(
        Position::hidden(grid, None).with_mines(Some(2)).with_topology(Topology::Hex).mines(),
        Some(2)
    );
    let error: Error = Grid::new(mineproof::MAX_SIDE, mineproof::MAX_CELLS).unwrap_err();
    let _: Box<dyn std::error::Error + Send + Sync> = error.into();
    Ok(())
}

#[test]
fn analysis() -> Result<()> {
    let exact = analyze(&small(), &options(|o| o.time_limit = Some(Duration::from_secs(600))))?;
    let forced = exact.forced()[0];
    assert_eq!((forced.cell, forced.mine, forced.model), (Cell::new(0, 2), false, Model::Three));
    assert!(matches!(exact.status(), Status::Ok));
    assert_eq!((exact.layouts(), exact.fraction((0, 3))), (Some(&BigUint::from(12u8)), Some(ratio("1/3"))));
    assert_eq!((exact.safest(), exact.error_bound()), (Some(forced.cell), None));
    assert_eq!((exact.probabilities().map(<[f64]>::len), exact.probability((1, 0))), (Some(12), None));
    assert!(exact.to_svg(&small())?.contains("<svg"));

    let float = analyze(
        &small(),
        &options(|o| (o.arithmetic, o.parallel, o.plan_seed) = (Arithmetic::Float, false, 1)),
    )?;
    assert!((float.probability((0, 3)).unwrap() - 1.0 / 3.0).abs() <= float.error_bound().unwrap());
    let dense = analyze(&small(), &options(|o| o.density = Some(ratio("1/5"))))?;
    assert_eq!(dense.fraction((0, 3)), Some(ratio("1/5")));
    assert!(analyze(&small(), &options(|o| o.scope = Scope::Forced))?.probabilities().is_none());
    Ok(())
}

#[test]
fn conflicts_and_limits() -> Result<()> {
    let flagged: Position = "3x2\nHFH\n0HH".parse()?;
    let analysis = analyze(&flagged, &Options::default())?;
    let Status::Inconsistent(conflict) = analysis.status() else { panic!("the flag is beside a 0") };
    assert_eq!(conflict.cells(), [Cell::new(0, 1), Cell::new(1, 0)]);
    assert_eq!((conflict.total(), conflict.feasible(), conflict.unfinished()), (false, None, None));
    assert!(matches!(analyze(&flagged, &options(|o| o.flags = Flags::Ignore))?.status(), Status::Ok));

    let wide: Position = include_str!("files/lattice.mine").parse()?;
    let capped = analyze(&wide, &options(|o| o.memory_limit = 1 << 20))?;
    assert!(matches!(capped.status(), Status::Partial(Limit::Memory)));
    let monitor = Arc::new(Monitor::default());
    monitor.cancel();
    let cancelled = analyze(&wide, &options(|o| o.monitor = Some(monitor.clone())))?;
    assert!(matches!(cancelled.status(), Status::Partial(_)) && monitor.progress() <= 1.0);
    Ok(())
}

#[test]
fn results_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Position, Options, Analysis, Certificate, proof::Explanation, Sampler, play::Advice)>();
}

#[test]
fn reading_and_writing() -> Result<()> {
    let mut reading = ReadOptions::default();
    (reading.format, reading.legend, reading.mines) = (Some(Format::Csv), Some("toollib".parse()?), Some(1));
    let board = formats::read_one(b"1,10\n10,10\n", &reading)?.board;
    let written = formats::write(&board, "mine".parse()?, &WriteOptions::default())?;
    assert_eq!((written.bytes.as_slice(), written.losses.len()), (&b"2x2x1\n1H\nHH\n"[..], 0));
    assert_eq!(Format::of_path("a.npy".as_ref()), Some(Format::Npy));

    let line = jsonl::to_line("p", &board.into_position()?);
    let item = jsonl::Reader::new(line.as_bytes(), "stream").next().unwrap();
    assert_eq!(item.name, "p");
    let request: rules::Request = rules::Request::of(&item.position?).to_line().parse()?;
    assert!(request.answer(&Options::default())?.to_line(Duration::ZERO).contains("\"0-1\":0.333"));
    Ok(())
}

#[test]
fn proofs() -> Result<()> {
    let explanation = proof::explain(&small(), &Options::default())?;
    let step = &explanation.steps()[0];
    assert_eq!((step.rule, step.clues.len(), step.total, step.minimal), (Rule::Sum, 3, false, true));
    assert_eq!((step.cells[0].cell, step.uses.len()), (Cell::new(0, 2), 0));
    assert!(explanation.contradiction().is_none() && explanation.limit().is_none());
    assert!(explanation.to_svg()?.contains("<svg") && explanation.to_html("Title")?.contains("Title"));
    assert!(proof::explain_cell(&small(), (0, 3), &Options::default())?.to_string().contains("1/3"));

    let certificate = Certificate::from_json(&proof::certify(&small(), &Options::default())?.to_json())?;
    let verified = proof::verify(&small(), &certificate).unwrap();
    assert_eq!((verified.verdict, verified.safe), (Verdict::Consistent, vec![Cell::new(0, 2)]));
    assert!(verified.complete && certificate.is_complete());
    assert!(proof::verify(&small().with_mines(Some(4)), &certificate).is_err());
    Ok(())
}

struct FirstSafest;

impl Policy for FirstSafest {
    fn guess(&mut self, _: &Position, analysis: &Analysis, _: &mut Dice) -> Result<Option<Cell>> {
        Ok(analysis.safest())
    }
}

#[test]
fn games() -> Result<()> {
    let rules = Rules::new("beginner".parse()?, FirstClick::Safe, None)?;
    let mut game = Game::new(rules, 1, 0);
    let mine = game.layout().mines().iter().position(|&mine| mine).unwrap();
    assert_eq!((mine, game.open((mine / 9, mine % 9))?), (25, State::Lost));
    assert_eq!(Dice::new(1, b"mine", 2).below(1000), 719);

    let wins = |policy: Box<dyn Policy>| {
        let mut player = Player::new(rules, policy);
        (0..50).filter(|&game| player.play(1, game).unwrap().ending == Ending::Won).count()
    };
    assert_eq!(wins(Strategy::Logic.policy()), 30);
    assert!(wins(Box::new(FirstSafest)) > 40);
    let tally = &Simulation::new(vec![rules], Strategy::Safest, 50, 1).run()?[0].tally;
    assert_eq!((tally.wins, tally.no_guess_wins, tally.guesses), (47, 30, 34));
    assert_eq!(tally.interval(), wilson(tally.wins, tally.games));
    Ok(())
}

#[test]
fn advice() -> Result<()> {
    let mut options = AdviceOptions::default();
    (options.effort, options.first_click) = (Effort::MOST, FirstClick::Safe);
    assert_eq!(play::advise(&small(), &options)?.best, Some((Cell::new(0, 2), Reason::Safe)));
    let blank = play::advise(&Position::hidden(Grid::new(3, 3)?, Some(2)), &options)?;
    assert_eq!((blank.win, blank.protected), (Some(ratio("6/7")), true));
    assert_eq!(stone::Game::new(3, 10)?.chance(), ratio("886/1771"));
    Ok(())
}

#[test]
fn generators() -> Result<()> {
    let mut generator = Generator::new(Family::Played, "6x4x6".parse()?, 1);
    (generator.stall, generator.measure) = (Stall::Clues, Measure::Core);
    let item = generator.item(0)?.unwrap();
    assert_eq!(
        (item.name, item.position.to_string()),
        (generator.name(0), "6x4x6\nH1001H\nH2012H\nH212HH\nHHHHHH\n".into())
    );

    let hardness = Hardness::of(&small(), &Options::default())?;
    assert_eq!((hardness.forced.three, hardness.cores), (1, Some(vec![3])));
    let Sampling::Ready(sampler) = Sampler::of(&small(), &Options::default())? else { panic!("layouts fit") };
    assert_eq!(sampler.layout(1, 0).mines().iter().filter(|&&mine| mine).count(), 3);
    Ok(())
}

#[test]
fn cross_checks() -> Result<()> {
    let mut corner = |_: &str, _: &Position| -> std::result::Result<Answer, Fault> {
        Answer::from_json(r#"{"safe":[[0,0]]}"#)
    };
    let report = crosscheck::run([("small".to_owned(), small())], &mut corner, &Settings::default())?;
    assert_eq!(
        (report.positions, report.unsound, report.passed, report.failures.is_empty()),
        (1, 1, false, false)
    );

    let mut subset = Baseline::Subset.solver(Options::default());
    let report = crosscheck::run(crosscheck::generated(3, 1)?, &mut subset, &Settings::default())?;
    assert_eq!((report.positions, report.unsound), (3, 0));
    Ok(())
}
