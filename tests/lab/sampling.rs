use std::collections::BTreeMap;

use mineproof::lab::generate::{Family, Generator};
use mineproof::lab::{Sampler, Sampling};
use mineproof::{Estimation, NoEstimate, Options, Position, analyze};

use crate::{attempt, lines, oracle};

fn sampler(position: &Position) -> Sampler {
    let Sampling::Ready(sampler) = Sampler::of(position, &Options::default()).unwrap() else {
        panic!("{position}")
    };
    sampler
}

#[test]
fn every_layout_that_fits_is_drawn_equally_often() {
    let mut tested = 0;
    for (board, total, number) in
        (0..24).map(|number| (["8x2x5", "4x4x5", "5x3x6"][number % 3], number % 4 > 0, number))
    {
        let mut generator = Generator::new(Family::Scatter, board.parse().unwrap(), 1);
        generator.total = total;
        let position = generator.item(number as u64).unwrap().unwrap().position;
        let mut counts: BTreeMap<_, _> =
            oracle::layouts(&position).into_iter().map(|mines| (mines, 0)).collect();
        let (sampler, layouts) = (sampler(&position), counts.len());
        for draw in 0..30 * layouts as u64 {
            *counts.get_mut(sampler.layout(2, draw).mines()).expect("the layout fits") += 1;
        }
        if layouts >= 10 {
            oracle::assert_distributed(
                &counts.into_values().collect::<Vec<_>>(),
                &vec![1.0 / layouts as f64; layouts],
            );
            tested += 1;
        }
    }
    assert!(tested >= 15, "{tested}");
}

#[test]
fn the_weights_of_estimated_draws_make_up_for_their_chances() {
    let (mut options, mut tested) = (Options::default(), 0);
    options.estimate = Estimation::Always;
    for number in 0..16 {
        let mut generator =
            Generator::new(Family::Scatter, ["8x2x5", "4x4x5", "5x3x6"][number % 3].parse().unwrap(), 1);
        generator.total = number % 4 > 0;
        let position = generator.item(number as u64).unwrap().unwrap().position;
        let Sampling::Ready(sampler) = Sampler::estimating(&position, &options).unwrap() else {
            panic!("{position}")
        };
        let mut drawn: BTreeMap<_, _> =
            oracle::layouts(&position).into_iter().map(|mines| (mines, (0, 0.0))).collect();
        for draw in 0..20 * drawn.len() as u64 {
            let (layout, log_weight) = sampler.weighted_layout(2, draw);
            let entry = drawn.get_mut(layout.mines()).expect("the layout fits");
            *entry = (entry.0 + 1, (-log_weight).exp());
        }
        // Each layout must come up in proportion to one over its weight.
        let (counts, chances): (Vec<_>, Vec<f64>) = drawn.into_values().unzip();
        if counts.len() >= 10 {
            let sum: f64 = chances.iter().sum();
            oracle::assert_distributed(&counts, &Vec::from_iter(chances.iter().map(|it| it / sum)));
            tested += 1;
        }
    }
    assert!(tested >= 10, "{tested}");
    assert_eq!(Sampler::effective_size(&[700.0, 700.0, -1.0]), 2.0);
}

#[test]
fn no_phase_is_left_out_of_estimated_draws() {
    let mut options = Options::default();
    (options.estimate, options.estimate_error) = (Estimation::Always, 1e-3);
    let text = include_str!("../engine/data/phases/two-phases.mine");
    let position: Position = text.parse().unwrap();
    let Sampling::Ready(sampler) = Sampler::estimating(&position, &options).unwrap() else { panic!() };
    // With no total every try succeeds, so even weights are the number of layouts.
    let exact = analyze(&position, &Options::default()).unwrap().log_layouts().unwrap();
    assert!((sampler.weighted_layout(1, 0).1 - exact).abs() < 0.01);

    // Both phases reach this total, which is far from the mean of each.
    let (rows, blank, spare) = (text.split_once('\n').unwrap().1.trim_end(), "S".repeat(45), "H".repeat(45));
    let position: Position = format!("45x48x321\n{rows}\n{blank}\n{spare}\n{spare}").parse().unwrap();
    assert!(matches!(
        Sampler::estimating(&position, &options).unwrap(),
        Sampling::NoEstimate(NoEstimate::Phases)
    ));
}

#[test]
fn the_command_gives_each_weight_and_the_effective_size() {
    let (here, run) = (crate::here(), "generate layouts tests/engine/data/lattice.mine --count 5");
    let output = attempt(here, &format!("{run} --estimate --memory-limit 2048 --estimate-error 0.01"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("the effective sample size is 5.0 of 5"));
    assert_eq!(lines(here, &format!("{run} --estimate"))[4]["log_importance"], 0.0);
    let estimated = lines(here, &format!("{run} --estimate=always --estimate-error 0.01"));
    assert!(estimated[4]["log_importance"].as_f64().unwrap() > 1.0 && estimated[4]["layout"].is_array());
    assert!(lines(here, run)[0].get("log_importance").is_none());
    crate::assert_refused(here, &format!("{run} --estimate --to mine"), "weights");
}

#[test]
fn draws_on_an_expert_board_follow_the_exact_probabilities() {
    const DRAWS: u64 = 3000;
    let position =
        Generator::new(Family::Scatter, "expert".parse().unwrap(), 3).item(0).unwrap().unwrap().position;
    let (sampler, mut counts) = (sampler(&position), vec![0_u64; 480]);
    for draw in 0..DRAWS {
        let layout = sampler.layout(4, draw);
        assert!(draw >= 5 || oracle::fits(&position, layout.mines()));
        counts.iter_mut().zip(layout.mines()).for_each(|(count, &mine)| *count += u64::from(mine));
    }
    let analysis = analyze(&position, &Options::default()).unwrap();
    for (&count, &chance) in counts.iter().zip(analysis.probabilities().unwrap()) {
        let chance = if chance.is_nan() { 0.0 } else { chance };
        let mean = DRAWS as f64 * chance;
        assert!((count as f64 - mean).abs() <= 5.0 * (mean * (1.0 - chance)).sqrt(), "{count} for {chance}");
    }
}

#[test]
fn the_command_prints_layouts_and_an_impossible_position_is_a_finding() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fits.mine"), "4x1x2\nH1HH\n").unwrap();
    let drawn = lines(folder.path(), "generate layouts fits.mine --count 40 --seed 1");
    let mut rows: Vec<_> = drawn.iter().map(|line| line["layout"][0].as_str().unwrap()).collect();
    rows.sort_unstable();
    rows.dedup();
    assert_eq!((drawn.len(), rows), (40, vec!["*..*", "..**"]));
    assert_eq!(attempt(folder.path(), "generate layouts fits.mine --mines 3").status.code(), Some(1));
}
