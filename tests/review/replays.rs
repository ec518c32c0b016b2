//! Reading records and replays.

use mineproof::formats::{self, ReadOptions, Record};
use mineproof::{Cell, Result};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::writers::*;

fn read(bytes: impl Into<Vec<u8>>) -> Result<Record> {
    formats::read_games(std::io::Cursor::new(bytes.into()), "game").next().unwrap().record
}

fn moves(record: &Record) -> Vec<(usize, usize)> {
    record.moves().map(|cell| (cell.row, cell.col)).collect()
}

fn played(header: &str, script: &[Vec<Event>]) -> Record {
    read(rawvf(&LAYOUT, header, &script.concat())).unwrap()
}

/// One game in every binary format. Its second left click is on a flag, and does nothing.
fn binary_replays() -> Vec<Vec<u8>> {
    let events = [left(4, 4), right(0, 0), left(0, 0), vec![("mv", 0, 1)], right(0, 2), chord(1, 1)].concat();
    let mut all = vec![avf(&events), rmv(1, &events), rmv(2, &events), early_mvf(&events)];
    all.extend([5, 6, 7].map(|year| mvf(year, &events)));
    all.extend((0..=4).map(|version| evf(version, &events)));
    all
}

#[test]
fn every_format_gives_the_same_game() {
    let layout = serde_json::json!(LAYOUT);
    let wanted = format!(r#"{{"mineproof_game":1,"layout":{layout},"moves":[[4,4],[0,1]],"won":true}}"#);
    for (number, bytes) in binary_replays().into_iter().enumerate() {
        assert_eq!(read(bytes).map(|record| record.to_string()), Ok(wanted.clone()), "replay {number}");
    }
    assert_eq!(played("", &[left(4, 4), right(0, 0), right(0, 2), chord(1, 1)]).to_string(), wanted);
}

#[test]
fn a_replay_is_a_layout_whose_first_click_can_be_replaced() {
    let rawvf = rawvf(&LAYOUT, "", &left(4, 4)).replace('\n', "\r\n").into_bytes();
    let line = read(rawvf.clone()).unwrap().to_string().into_bytes();
    for bytes in binary_replays().into_iter().chain([rawvf, line]) {
        let mut options = ReadOptions::default();
        let position =
            |options: &_| formats::read_one(&bytes, options).unwrap().board.into_position().unwrap();
        assert!(position(&options).to_string().starts_with("8x8x10\nHHH10000\n12110000\n"));
        options.click = Some(Cell::new(0, 1));
        assert!(position(&options).to_string().starts_with("8x8x10\nH2HHHHHH\nHHHHHHHH\n"));
    }
}

#[test]
fn a_replay_that_is_cut_off_is_refused() {
    for (number, bytes) in binary_replays().into_iter().enumerate() {
        for length in 0..bytes.len() {
            // The end of an early MVF is a checksum, which is not read.
            assert!(
                read(&bytes[..length]).is_err() || number == 3 && read(&bytes[..length]).unwrap().won(),
                "{number} at {length}"
            );
        }
    }
    let error = read(&binary_replays()[0][..100]).unwrap_err().to_string();
    assert!(error.contains("AVF") && error.contains("cut off after 100 bytes"), "{error}");
}

#[test]
fn an_altered_replay_is_an_error_or_a_game_that_can_be_stored() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let text = rawvf(&LAYOUT, "SquareSize: 16", &[left(4, 4), chord(1, 1)].concat()).into_bytes();
    for bytes in binary_replays().into_iter().chain([text]) {
        for _ in 0..300 {
            let mut altered = bytes.clone();
            altered[random.random_range(0..bytes.len())] =
                [0, 255, b'0', random.random()][random.random_range(0..4)];
            if let Ok(record) = read(altered) {
                assert_eq!(record.to_string().parse::<Record>().unwrap().layout(), record.layout());
            }
        }
    }
}

#[test]
fn a_replay_whose_clicks_contradict_it_is_refused() {
    let error = read(evf(3, &left(4, 4))).unwrap_err().to_string();
    assert!(error.contains("its clicks do not win it"), "{error}");
    let error = read(rawvf(&LAYOUT, "Mode: cheat", &left(4, 4))).unwrap_err().to_string();
    assert!(error.contains("cheat mode"), "{error}");
}

#[test]
fn a_chord_needs_as_many_flags_as_its_number() {
    assert_eq!(moves(&played("", &[left(4, 4), right(0, 0), chord(1, 1)])), [(4, 4)]);
    for names in [["mc", "mr"], ["sc", "lr"]] {
        assert!(played("", &[left(4, 4), right(0, 0), names.map(|name| (name, 1, 0)).into()]).won());
    }
}

#[test]
fn a_flag_and_a_chord_can_share_one_press() {
    let events = vec![("rc", 0, 0), ("lc", 1, 0), ("lr", 1, 0), ("rr", 1, 0)];
    assert!(played("", &[left(4, 4), events]).won());
}

#[test]
fn the_button_that_is_let_go_after_a_chord_opens_nothing() {
    let events = vec![("lc", 1, 1), ("rc", 1, 1), ("rr", 1, 1), ("lr", 0, 0)];
    assert_eq!(moves(&played("", &[left(4, 4), events])), [(4, 4)]);
}

#[test]
fn a_question_mark_takes_a_third_right_click_and_does_not_block() {
    let script = [left(4, 4), right(0, 0), right(0, 0), right(0, 0), left(0, 0)];
    assert!(played("Marks: on", &script).lost());
    assert!(!played("Marks: off", &script).lost());
}

#[test]
fn a_chord_round_a_wrong_flag_ends_on_the_mine() {
    let record = played("", &[left(1, 0), right(0, 1), chord(1, 0)]);
    assert_eq!(moves(&record), [(1, 0), (1, 1), (2, 0), (0, 0)]);
    assert!(record.lost());
}

#[test]
fn a_flag_stops_a_flood_fill() {
    let record = played("", &[right(3, 3), left(4, 4), left(0, 1), right(3, 3), left(3, 3)]);
    assert_eq!((moves(&record), record.won()), (vec![(4, 4), (0, 1), (3, 3)], true));
}

#[test]
fn a_faulty_record_is_refused_with_its_cause() {
    let record = |rest: &str| format!(r#"{{"mineproof_game":1,"layout":["*..","..*","..."],{rest}}}"#);
    for (text, cause) in [
        (record(r#""moves":[[2,0],[3,0]]"#), "move 2"),
        (record(r#""moves":[[0,0],[2,0]]"#), "after the end"),
        (record(r#""moves":[[2,0]],"won":true"#), "do not win it"),
        (record(r#""won":true"#), "moves"),
        (record(r#""moves":[]"#).replace("..*", ".*"), "row 1 of the layout"),
        (record(r#""moves":[]"#).replace(":1", ":2"), "version 2"),
        (r#"{"rows":["H1"]}"#.into(), "not a recorded game"),
        ("3x1\nH1H\n".into(), "neither a recorded game nor"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The game of these events in each format that numbers its mode.
fn in_mode(mode: u8, events: &[Event]) -> [Vec<u8>; 2] {
    let (mut evf, mut rmv) = (evf(4, events), rmv(2, events));
    let settings = rmv.windows(7).position(|bytes| bytes == [0, 0, 0, 0, 2, 0, 24]).unwrap();
    (evf[9], rmv[settings + 2]) = (mode, mode);
    [evf, rmv]
}

#[test]
fn a_game_by_other_rules_is_graded_only_where_they_make_no_difference() {
    let reviewed =
        |bytes: &[u8]| crate::support::run_with_input(&["review", "--json", "--no-chances"], bytes);
    let (certain, guessed) = ([left(4, 4), left(0, 1)].concat(), [left(0, 1), left(4, 4)].concat());
    for (mode, name) in [(2, "cheat"), (11, "chording recursive"), (13, "chording flag"), (99, "mode 99")] {
        for bytes in in_mode(mode, &certain) {
            assert!(read(bytes).unwrap_err().to_string().contains(name), "{name}");
        }
    }
    for (mode, name) in [(5, "competitive solvable"), (7, "weak solvable"), (10, "weak guessable")] {
        for (certain, guessed) in in_mode(mode, &certain).into_iter().zip(in_mode(mode, &guessed)) {
            assert_eq!(reviewed(&certain).json()[0]["mode"], name);
            let refused = reviewed(&guessed);
            assert!(refused.status == 2 && refused.stderr.contains(name), "{}", refused.stderr);
        }
    }
    for bytes in [0, 1, 3, 4].into_iter().flat_map(|mode| in_mode(mode, &guessed)) {
        assert_eq!(reviewed(&bytes).json()[0]["guesses"], 1);
    }
    for (year, place) in [(5, 82), (7, 79)] {
        let mut bytes = mvf(year, &certain);
        bytes[place] = 4;
        assert!(read(bytes).unwrap_err().to_string().contains("cheat mode"));
    }
    for (header, name) in [("Mode: Lucky", "lucky mode"), ("SuperClick: On\nMode: Classic", "superclick")] {
        assert!(reviewed(rawvf(&LAYOUT, header, &guessed).as_bytes()).stderr.contains(name));
    }
}

#[test]
fn every_way_in_which_rawvf_states_the_end_is_held_against_the_clicks() {
    let (won, unfinished) = ([left(4, 4), left(0, 1)].concat(), left(4, 4));
    for (header, end) in [("Status: won", ""), ("Status: Won", ""), ("", "won\n"), ("", "1.50 won\n")] {
        assert!(read(rawvf(&LAYOUT, header, &won) + end).unwrap().won());
        let error = read(rawvf(&LAYOUT, header, &unfinished) + end).unwrap_err().to_string();
        assert!(error.contains("do not win it"), "{error}");
    }
    assert!(read(rawvf(&LAYOUT, "Status: lost", &won)).unwrap_err().to_string().contains("hit no mine"));
}

#[test]
fn evf_has_question_marks_as_its_bit_and_its_program_say() {
    let events = [left(4, 4), right(0, 0), right(0, 0), right(0, 0), left(0, 0)].concat();
    for (settings, program, is_lost) in [(0, b"text", true), (0x80, b"text", false), (0, b"Meta", false)] {
        let mut bytes = evf(3, &events);
        (bytes[1], bytes[2]) = (0, settings);
        bytes[15..19].copy_from_slice(program);
        assert_eq!(read(bytes).unwrap().lost(), is_lost);
    }
    let only_with_marks = [left(4, 4), right(0, 1), right(0, 1), right(0, 1), left(0, 1)].concat();
    assert!(read(evf(4, &only_with_marks)).unwrap().won());
}

#[test]
fn a_rilian_click_opens_its_cell_where_the_program_had_them() {
    let events = [left(4, 4), ["lc", "rc", "rr", "lr"].map(|name| (name, 0, 1)).into()].concat();
    for (version, opens) in [("0.43 demo3", true), ("0.44", true), ("0.52.3", false)] {
        let signed =
            [avf(&events), format!("Minesweeper Arbiter {version}. Copyright").into_bytes()].concat();
        let header = format!("Program: Minesweeper Arbiter\nVersion: {version}");
        assert_eq!(
            [read(signed), read(rawvf(&LAYOUT, &header, &events))].map(|it| it.unwrap().won()),
            [opens; 2]
        );
    }
    for won in [rmv(1, &events), evf(4, &events), rawvf(&LAYOUT, "Status: won", &events).into_bytes()] {
        assert_eq!(moves(&read(won).unwrap()), [(4, 4), (0, 1)]);
    }
}

#[test]
fn a_bundle_is_named_and_an_mvf_with_no_header_is_read() {
    let events = [left(4, 4), left(0, 1)].concat();
    let game = evf(4, &events);
    let bundle = [b"\0\0\x02game\0".as_slice(), &(game.len() as u32).to_be_bytes(), &game, b"ok"].concat();
    assert!(read(bundle.clone()).unwrap_err().to_string().contains("EVFS bundle"));
    assert!(
        formats::read_one(&bundle, &ReadOptions::default()).unwrap_err().to_string().contains("EVFS bundle")
    );
    let headless = [&[0; 7], &mvf(5, &events)[74..]].concat();
    assert!(read(&headless[..40]).unwrap_err().to_string().contains("headerless MVF"));
    assert!(read(headless).unwrap().won());
}
