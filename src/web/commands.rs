//! The package's functions, which answer as the commands of the same names do.

use super::Reply;
use super::arguments::Arguments;
use super::input::Input;
use crate::formats::{self, Format, WriteOptions};
use crate::render::advice::AdviceReport;
use crate::render::json;
use crate::render::puzzle::Solved;
use crate::request::options::{ARITHMETIC, ASSUME, FRACTIONS, taken};
use crate::request::{Answer, Question, Stated, Style, contradiction};
use crate::{
    Analysis, Arithmetic, Cell, Error, Flags, Forced, Options, Position, Result, Scope, Status, play, proof,
};

/// Answers for the position with the option `assume` written on it, unless that contradicts its tiles.
fn as_assumed(
    input: &mut Input,
    arguments: Arguments,
    options: &Options,
    answer: impl FnOnce(&str, Position, &mut Vec<String>) -> Result<Reply>,
) -> Result<Reply> {
    match input.assumed(arguments)? {
        (name, Ok(position)) => answer(&name, position, input.notes),
        (name, Err(cell)) => {
            Ok(Reply::of(&Answer::Contradiction(cell).report(&name, Style::default(), options)?))
        }
    }
}

pub fn analyze(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.options(taken::ANALYZE | FRACTIONS)?;
    let (name, subject, settings) = input.subject(arguments)?;
    input.notes.extend(settings.note().map(String::from));
    let answer = subject.analyze(&settings, &options)?;
    let report =
        answer.report(&name, Style { json: true, fractions: settings.fractions, elapsed: None }, &options)?;
    Ok(match &answer {
        Answer::Board(_, analysis) => {
            Reply { bytes: cell_bytes(analysis), ..Reply::of(&report.without_cells()) }
        }
        _ => Reply::of(&report),
    })
}

/// Doubles: the probabilities if there are any, and then the row, column, value and model of each forced cell.
/// Writing and parsing these as JSON would take longer than the analysis of a played board.
fn cell_bytes(analysis: &Analysis) -> Vec<u8> {
    let mut numbers = analysis.probabilities().unwrap_or_default().to_vec();
    for &Forced { cell, mine, model } in analysis.forced() {
        numbers.extend_from_slice(&[
            cell.row as f64,
            cell.col as f64,
            u8::from(mine).into(),
            (model as u8).into(),
        ]);
    }
    doubles(&numbers)
}

fn doubles(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

/// The counter alone, with the probabilities as bytes.
pub fn probabilities(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = Options { scope: Scope::Probabilities, ..arguments.options(taken::COUNTING | ARITHMETIC)? };
    let analysis = crate::analyze(&input.position(arguments)?.1, &options)?;
    let (status, limit, _) = json::status(analysis.status());
    let head = (status, limit, analysis.error_bound());
    Ok(Reply { bytes: doubles(analysis.probabilities().unwrap_or_default()), ..Reply::of(&head) })
}

pub fn solve(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.options(taken::SOLVE)?;
    let (name, whole, settings) = input.whole(arguments)?;
    Ok(whole.solve(&settings, &options, false)?.json(&name).into())
}

pub fn explain(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let cell: Option<String> = arguments.parsed("cell")?;
    let mut options = arguments.options(taken::EXPLAIN)?;
    // Which cells are forced never rests on a float, so only one cell's table is worth an exact count.
    if cell.is_none() && options.arithmetic == Arithmetic::Auto {
        options.arithmetic = Arithmetic::Float;
    }
    let (name, subject, settings) = input.subject(arguments)?;
    Ok(match subject.assuming(&settings)? {
        Ok(Stated::Board(position)) => {
            let cell = cell.map(|it| it.parse::<Cell>()).transpose();
            match cell.map_err(|why| Error::Invalid(format!("the option cell: {why}")))? {
                Some(cell) => proof::explain_cell(&position, cell, &options)?.to_json(&name).into(),
                None => proof::explain(&position, &options)?.to_json(&name).into(),
            }
        }
        Ok(Stated::Problem(named)) => {
            let (solved, focus) = Solved::explaining(named, cell.as_deref(), &options)?;
            solved.reasons_json(&name, &focus).into()
        }
        Err(cell) => Reply::of(&Answer::Contradiction(cell).report(&name, Style::default(), &options)?),
    })
}

pub fn advise(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.advice()?;
    let asked = arguments.switch("numbers", None, |cell| cell.parse::<Cell>().map(Some))?;
    as_assumed(&mut input, arguments, &options.analysis, |name, position, notes| {
        let advice = play::advise(&position, &options)?;
        let mut report = AdviceReport { name, advice: &advice, moves: &options.moves, numbers: None };
        let asked = asked.and_then(|cell| cell.or(advice.best.map(|(cell, _)| cell)));
        match (asked, advice.analysis.status()) {
            (Some(cell), Status::Ok) => match play::numbers(&position, cell, &options.analysis)? {
                Ok(chances) => report.numbers = Some((cell, chances)),
                Err(limit) => notes.push(format!("{limit} stopped the count of numbers")),
            },
            (Some(_), Status::Estimated(_)) => {
                notes.push("numbers need a count, and this is an estimate".into())
            }
            _ => {}
        }
        let mut json = report.json();
        match report.strategy() {
            // The strategy is one more field of the answer.
            Some(Ok(text)) => json.insert_str(1, &format!("\"strategy\":{},", text.trim_end())),
            Some(Err(limit)) => notes.push(format!("{limit} stopped the writing of the strategy")),
            None => {}
        }
        Ok(json.into())
    })
}

pub fn query(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.options(taken::QUERY | taken::ESTIMATING)?;
    let questions = [
        arguments.take("joint")?.map(Question::Joint),
        arguments.take("minesIn")?.map(Question::MinesIn),
        arguments.take("pairs")?.map(Question::Pairs),
        arguments.take("polynomial")?.filter(|&is_asked: &bool| is_asked).map(|_| Question::Polynomial),
        arguments.count("list")?.map(Question::List),
    ];
    let [question] = &Vec::from_iter(questions.into_iter().flatten())[..] else {
        return Err(Error::Invalid("ask one question: joint, minesIn, pairs, polynomial or list".into()));
    };
    let (name, subject, settings) = input.subject(arguments)?;
    Ok(question.answer((&name, subject), &settings, &options, true)?.0.into())
}

pub fn certify_count(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let options = arguments.options(taken::COUNTING | ASSUME)?;
    let (_, subject, settings) = input.subject(arguments)?;
    let subject = subject.assuming(&settings)?.map_err(|cell| Error::Invalid(contradiction(cell)))?;
    let certificate = proof::certify_count(subject.counted(), &options)?;
    Ok(certificate.map_err(|limit| Error::Invalid(format!("{limit} stopped the count")))?.to_json().into())
}

/// WebAssembly has no random numbers of its own, so the package hands over a `secret`.
pub fn verify(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let [text, secret] = ["certificate", "secret"].map(|name| arguments.take::<String>(name));
    let (text, secret) = text?.zip(secret?).ok_or_else(|| Error::Invalid("give a certificate".into()))?;
    let options = arguments.options(taken::VERIFY)?;
    let (name, subject, mut settings) = input.subject(arguments)?;
    // A flag can be assumed safe only where flags are ignored, and the certificate says whether they are.
    settings.engine.flags = Flags::Ignore;
    let subject = subject.assuming(&settings)?.map_err(|cell| Error::Invalid(contradiction(cell)))?;
    Ok(subject.verify(&name, &text, &options, secret.as_bytes())?.json.into())
}

/// The file is the reply's bytes, and its value says whether they are text.
pub fn convert(mut input: Input, mut arguments: Arguments) -> Result<Reply> {
    let to: Format =
        arguments.parsed("to")?.ok_or_else(|| Error::Invalid("name the format to write".into()))?;
    let (name, to_legend) =
        (arguments.take::<String>("name")?, to.check_legend(arguments.parsed("toLegend")?)?);
    let reading = arguments.reading()?;
    arguments.finish()?;
    let (own_name, board) = input.board(&reading)?;
    let legend = to_legend.or(reading.legend).unwrap_or_default();
    let written = formats::write(&board, to, &WriteOptions { legend, name: name.unwrap_or(own_name) })?;
    if !written.losses.is_empty() {
        input.notes.push(format!("{to} loses {}", written.losses.join("; ")));
    }
    Ok(Reply { bytes: written.bytes, ..Reply::of(&!matches!(to, Format::Npy | Format::Mbf)) })
}
