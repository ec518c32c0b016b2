//! The manual hangs together.

use std::fs;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let files = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|end| end == "md")).collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    let anchor_of =
        |line: &str| String::from_iter(line.to_lowercase().chars().filter(is_kept)).trim().replace(' ', "-");
    fs::read_to_string(page).unwrap().lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

#[test]
fn every_page_is_in_the_index() {
    let readme = fs::read_to_string("README.md").unwrap();
    let index = readme.split_once("## Manual").unwrap().1;
    for page in pages() {
        assert!(index.contains(&format!("({})", page.display())), "{}", page.display());
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(["README.md".into()]) {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists() || !anchor.is_empty() && !has_heading(&target, anchor) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}
