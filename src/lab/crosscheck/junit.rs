//! The report as JUnit XML: one test for each position.

use std::io;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{Checked, Finding, Kind, Report, Settings};

pub(crate) struct Junit {
    suite: TestSuite,
}

impl Junit {
    pub fn new(solver: &str) -> Self {
        Self { suite: TestSuite::new(solver) }
    }

    pub fn add(&mut self, checked: &Checked, settings: &Settings) {
        let notes: Vec<String> = checked.findings.iter().map(Finding::to_string).collect();
        let failing = checked.findings.iter().find(|finding| settings.fails_on(finding.kind));
        let status = match (failing, checked.limit) {
            (Some(finding), _) => failed(finding, notes.join("\n")),
            (None, Some(_)) => skipped("mineproof reached its own limit of time or memory"),
            (None, None) if checked.skipped => skipped("no layout fits the position"),
            (None, None) => TestCaseStatus::success(),
        };
        let mut case = test_case(&checked.name, status);
        if failing.is_none() && !notes.is_empty() {
            case.set_system_out(notes.join("\n"));
        }
        if !checked.stderr.is_empty() {
            case.set_system_err(&checked.stderr);
        }
        self.suite.add_test_case(case);
    }

    /// Adds a position that could not be read, so that a damaged file does not pass unseen.
    pub fn add_unreadable(&mut self, name: &str, error: &crate::Error) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_type("unreadable").set_message(error.to_string());
        self.suite.add_test_case(test_case(name, status));
    }

    /// Each shrunk failure goes with the test that it came from.
    pub fn write(mut self, report: &Report, mut out: impl io::Write) -> io::Result<()> {
        for case in &mut self.suite.test_cases {
            let own = report.failures.iter().filter(|failure| failure.origin == case.name.as_str());
            let problems =
                report.problem_failures.iter().filter(|failure| failure.origin == case.name.as_str());
            let shrunk =
                Vec::from_iter(own.map(ToString::to_string).chain(problems.map(|it| format!("{it:#}"))));
            if !shrunk.is_empty() {
                case.set_system_out(shrunk.join("\n"));
            }
        }
        self.suite.set_system_out(report.to_string());
        let mut document = quick_junit::Report::new("mineproof crosscheck");
        document.add_test_suite(self.suite);
        // The library takes out control codes, but not the two other characters that XML forbids.
        let xml = document.to_string().map_err(io::Error::other)?;
        out.write_all(xml.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").as_bytes())
    }
}

fn test_case(name: &str, status: TestCaseStatus) -> TestCase {
    let mut case = TestCase::new(name, status);
    case.set_classname("crosscheck");
    case
}

fn failed(finding: &Finding, description: String) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(match finding.kind {
        Kind::Crashed | Kind::TimedOut => NonSuccessKind::Error,
        Kind::Unsound | Kind::Inaccurate | Kind::Incomplete => NonSuccessKind::Failure,
    });
    status.set_type(finding.kind.to_string()).set_message(&finding.message).set_description(description);
    status
}

fn skipped(why: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(why);
    status
}
