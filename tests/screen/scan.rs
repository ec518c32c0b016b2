//! Reading screenshots.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, blur, crop_imm, overlay, rotate270};
use image::{ImageEncoder, RgbImage};
use serde_json::json;
use tempfile::tempdir;

use crate::paint::{
    BOARD, MARGIN, checkerboard, classic, classic_in_a_browser, cover, desktop, glass, save, scaled,
};
use crate::support::{Run, run, run_with_input};

fn scan_as(picture: &RgbImage, file: &str, options: &[&str]) -> Run {
    let folder = tempdir().unwrap();
    run(&[&["scan", &save(picture, folder.path(), file)], options].concat())
}

fn scan(picture: &RgbImage, options: &[&str]) -> Run {
    scan_as(picture, "shot.png", options)
}

fn assert_refused(run: &Run, reason: &str) {
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    assert!(run.stderr.contains(reason), "{}", run.stderr);
}

#[test]
fn every_tile_is_read_at_every_display_scale() {
    for percent in [100, 110, 125, 150, 175, 200, 250, 300] {
        for filter in [FilterType::Nearest, FilterType::CatmullRom] {
            let read = scan(&scaled(&classic(BOARD), percent, filter), &[]);
            assert_eq!((read.status, read.stdout.as_str()), (0, BOARD), "{percent}%: {}", read.stderr);
        }
    }
}

#[test]
fn a_blurred_jpeg_is_read() {
    assert_eq!(scan_as(&blur(&classic(BOARD), 0.7), "shot.jpg", &[]).stdout, BOARD);
}

#[test]
fn the_board_is_found_on_a_busy_desktop() {
    let mut picture = desktop(640, 480);
    overlay(&mut picture, &classic(BOARD), 303, 187);
    let line = &scan(&picture, &["--json", "--mines", "32"]).json()[0];
    let area: [u32; 4] = serde_json::from_value(line["area"].clone()).unwrap();
    for (found, drawn) in area.into_iter().zip([303 + MARGIN, 187 + MARGIN, 192, 160]) {
        assert!(found.abs_diff(drawn) <= 1, "{area:?}");
    }
    assert_eq!(line["rows"], json!(BOARD.lines().skip(1).collect::<Vec<_>>()));
    assert_eq!(
        (&line["skin"], &line["mines"], &line["game"]),
        (&json!("classic"), &json!(32), &json!("playing"))
    );
}

#[test]
fn a_board_cropped_to_its_cells_is_read() {
    assert_eq!(scan(&crop_imm(&classic(BOARD), MARGIN, MARGIN, 192, 160).to_image(), &[]).stdout, BOARD);
}

#[test]
fn the_smallest_board_is_read() {
    let board = "4x4\n001H\n002H\n123H\nHHHH\n";
    assert_eq!(scan(&classic(board), &[]).stdout, board);
}

#[test]
fn a_finished_game_is_reported() {
    let won = scan(&classic("6x5\n000000\n011100\n01F100\n011111\n00001F\n"), &[]);
    assert!(won.status == 0 && won.stderr.contains("won"), "{}", won.stderr);
    let lost = BOARD.replace("3H8", "3I8");
    let read = scan(&classic(&lost), &[]);
    assert!(read.stdout == lost + "# lost game\n" && read.stderr.contains("lost"), "{}", read.stderr);
}

#[test]
fn a_lost_game_is_analysed_as_the_player_saw_it() {
    // Before the last click, the mines could as well have been on the other two cells of the corner.
    let shown = "5x4\nIH100\nHX210\n12F10\n01110\n";
    let seen = shown.replace(['I', 'X'], "H");
    let folder = tempdir().unwrap();
    let picture = save(&classic(shown), folder.path(), "shot.png");
    let from_text = run_with_input(&["analyze", "--json", "--mines", "3"], seen).json();
    let from_picture = run(&["analyze", "--json", "--mines", "3", &picture]);
    assert!(from_picture.stderr.contains("the game is lost"), "{}", from_picture.stderr);
    let piped =
        run_with_input(&["analyze", "--json"], run(&["scan", "--json", "--mines", "3", &picture]).stdout);
    let as_text = run_with_input(&["analyze", "--json"], run(&["scan", "--mines", "3", &picture]).stdout);
    for answer in [from_picture.json(), piped.json(), as_text.json()] {
        assert_eq!(
            (&answer[0]["probability"], &answer[0]["lost"]),
            (&from_text[0]["probability"], &json!(true))
        );
    }
    assert_eq!(run(&["advise", "--json", "--mines", "3", &picture]).json()[0]["win"], "1/2");
}

#[test]
fn the_classic_look_is_read_from_a_browser() {
    let lost = BOARD.replace("3H8", "3X8").replace("002HHH", "002IFF");
    let read = scan(&classic_in_a_browser(&lost), &[]);
    assert_eq!(read.stdout, lost.replace('X', "I") + "# lost game\n", "{}", read.stderr);
}

#[test]
fn a_checkerboard_is_found_to_its_faintest_corner() {
    let early = format!("12x9\n001HHHHHHHHH\n002FHHHHHHHH\n113HHHHHHHHH\n{}", "HHHHHHHHHHHH\n".repeat(6));
    let folder = tempdir().unwrap();
    let skin = folder.path().join("checks.json");
    let (lesson, skin) = (save(&checkerboard(BOARD), folder.path(), "lesson.png"), skin.to_str().unwrap());
    assert_eq!(run_with_input(&["scan", &lesson, "--learn", "-", "--skin", skin], BOARD).status, 0);
    let read = scan_as(&blur(&checkerboard(&early), 1.2), "shot.jpg", &["--skin", skin]);
    assert_eq!(read.stdout, early, "{}", read.stderr);
    let blank = format!("10x8\n{}", "HHHHHHHHHH\n".repeat(8));
    assert_eq!(scan(&checkerboard(&blank), &["--json"]).json()[0]["skin"], "google");
}

#[test]
fn a_picture_is_turned_as_its_exif_data_says() {
    let turn_clockwise = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, 90);
    encoder.set_exif_metadata(turn_clockwise.to_vec()).unwrap();
    encoder.encode_image(&rotate270(&classic(BOARD))).unwrap();
    assert_eq!(run_with_input(&["scan"], bytes).stdout, BOARD);
}

#[test]
fn a_covered_cell_is_named_and_the_rest_is_printed() {
    let mut picture = classic(BOARD);
    cover(&mut picture, [5 * 16 + 2, 3 * 16 + 2, 11, 11]);
    let read = scan(&picture, &[]);
    assert_eq!((read.status, read.stdout), (2, BOARD.replace("0012323", "00123?3")));
    assert!(read.stderr.contains("unsure of cell (3,5)"), "{}", read.stderr);
    let line = &scan(&picture, &["--json"]).json()[0];
    assert_eq!(
        [&line["status"], &line["unsure"], &line["rows"][3]],
        [&json!("error"), &json!([[3, 5]]), &json!("00123?3HH210")]
    );
}

#[test]
fn blank_cells_that_look_familiar_do_not_make_a_skin_fit() {
    let early = format!("10x8\n001HHHHHHH\n002HHHHHHH\n113HHHHHHH\n{}", "HHHHHHHHHH\n".repeat(5));
    let read = scan(&glass(&early, 185), &[]);
    assert_refused(&read, "no skin fits");
    assert!(read.stderr.contains("--learn"));
}

#[test]
fn every_failure_is_an_object_in_json() {
    let failures = [
        run(&["scan", "--json", "no-such-file.png"]),
        run_with_input(&["scan", "--json"], BOARD),
        scan(&RgbImage::new(9, 9), &["--json"]),
        scan(&classic(BOARD), &["--json", "--skin", "no-such-skin"]),
        scan(&classic(BOARD), &["--json", "--overlay", "no-such-folder/over.png"]),
    ];
    for failure in failures {
        let [line] = &failure.json()[..] else { panic!("{}", failure.stderr) };
        assert!(failure.status == 2 && line["status"] == "error" && line["error"].is_string(), "{line}");
    }
}

#[test]
fn reading_obeys_the_limits() {
    let folder = tempdir().unwrap();
    let picture = save(&RgbImage::new(700, 700), folder.path(), "shot.png");
    for command in ["scan", "analyze", "advise"] {
        for (flag, value, limit) in
            [("--time-limit", "0", "time limit"), ("--memory-limit", "1", "memory limit")]
        {
            let stopped = run(&[command, &picture, flag, value]);
            assert!(stopped.status == 3 && stopped.stderr.contains(limit), "{command}: {}", stopped.stderr);
        }
    }
}

#[test]
fn a_covered_corner_does_not_shrink_the_board() {
    let mut picture = classic(BOARD);
    cover(&mut picture, [9 * 16, 4 * 16, 60, 108]);
    assert_refused(&scan(&picture, &[]), "(4,9), (4,10), (4,11)");
}

#[test]
fn a_board_that_is_cut_off_is_refused() {
    let picture = classic(BOARD);
    let cut = crop_imm(&picture, 0, 0, MARGIN + 10 * 16 + 7, picture.height()).to_image();
    assert_refused(&scan(&cut, &[]), "cut off at the right");
}

#[test]
fn two_boards_are_refused() {
    let mut picture = desktop(640, 480);
    overlay(&mut picture, &classic(BOARD), 150, 20);
    overlay(&mut picture, &classic(BOARD), 401, 263);
    assert_refused(&scan(&picture, &[]), "two boards");
}

#[test]
fn an_impossible_reading_comes_with_its_conflict() {
    let impossible = classic(&BOARD.replace("H100000001HH", "H100000301HH"));
    let read = scan(&impossible, &[]);
    assert!(read.status == 1 && read.stderr.contains("(9,7)"), "{}", read.stderr);
    assert_eq!(scan(&impossible, &["--json"]).json()[0]["conflict"]["cells"], json!([[9, 7]]));
}

#[test]
fn pictures_without_a_board_are_refused() {
    assert_refused(&scan(&desktop(400, 300), &[]), "no board found");
    assert_refused(&scan(&RgbImage::new(1, 1), &[]), "no board found");
    assert_refused(&run_with_input(&["scan", "-"], BOARD), "not a readable PNG or JPEG");
}

#[test]
fn a_truncated_file_is_refused() {
    let folder = tempdir().unwrap();
    let bytes = std::fs::read(save(&classic(BOARD), folder.path(), "shot.png")).unwrap();
    assert_eq!(run_with_input(&["scan"], &bytes).stdout, BOARD);
    assert_refused(&run_with_input(&["scan"], &bytes[..bytes.len() / 2]), "not a readable");
}

#[test]
fn the_overlay_tints_safe_cells_green_and_mines_red() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("over.png");
    assert_eq!(scan(&classic(BOARD), &["--overlay", file.to_str().unwrap()]).status, 0);
    let drawn = image::open(file).unwrap().into_rgb8();
    let tint = |row: u32, col: u32| drawn[(2 * (MARGIN + 16 * col + 8), 2 * (MARGIN + 16 * row + 3))].0;
    let (mine, safe) = (tint(1, 3), tint(5, 3));
    assert!(mine[0] > mine[1] + 80 && safe[1] > safe[0] + 80, "{mine:?} {safe:?}");
}

#[test]
fn analyze_takes_a_screenshot() {
    let folder = tempdir().unwrap();
    let from_picture = run(&["analyze", "--json", &save(&classic(BOARD), folder.path(), "shot.png")]);
    let from_text = run_with_input(&["analyze", "--json"], BOARD);
    assert_eq!(from_picture.status, 0, "{}", from_picture.stderr);
    assert_eq!(from_picture.json()[0]["probability"], from_text.json()[0]["probability"]);
}
