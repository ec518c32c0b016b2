//! Windows PowerShell's `>` saves what a program prints as UTF-16, with CRLF. Such files travel, so these
//! tests run on every system.

use std::fs;

use crate::{folder, run_in};

fn redirected(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_stored_text_reads_the_same_after_powershell_has_saved_it() {
    let cases = [
        ("release/files/boards/small.mine", "analyze FILE --json --fractions"),
        ("crosscheck/fixtures/suite-v1/positions/made.jsonl", "convert FILE --to mine"),
        ("release/files/run.jsonl", "bench --load FILE --json"),
        ("release/files/total.certificate.json", "verify TESTS/release/files/boards/total.mine FILE"),
        (
            "release/files/suite/answers.jsonl",
            "crosscheck TESTS/release/files/suite/small.mine --answers FILE",
        ),
        ("../src/screen/skins/classic.json", "scan TESTS/release/files/classic.png --skin FILE"),
        ("../docs/boards/problem.json", "analyze FILE"),
        ("../docs/boards/lost-game.jsonl", "review FILE"),
    ];
    let tests = concat!(env!("CARGO_MANIFEST_DIR"), "/tests");
    for (source, line) in cases {
        let (folder, name) = (folder(), source.rsplit('/').next().unwrap());
        let args =
            Vec::from_iter(line.split(' ').map(|word| word.replace("FILE", name).replace("TESTS", tests)));
        let text = fs::read_to_string(format!("{tests}/{source}")).unwrap();
        let [plain, saved] = [text.clone().into_bytes(), redirected(&text)].map(|bytes| {
            fs::write(folder.path().join(name), bytes).unwrap();
            let ran = run_in(&folder, &Vec::from_iter(args.iter().map(String::as_str)));
            assert!(ran.status < 2 && !ran.stdout.is_empty(), "{line}: {}", ran.stderr);
            (ran.status, ran.stdout)
        });
        assert_eq!(plain, saved, "{line}");
    }
}
