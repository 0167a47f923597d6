//! Sets an output beside the whole text that is due. That serves where pigsim
//! has no model of the text: the $10 game, and a teacher's own solution.

use super::Assignment;
use super::diff;
use super::finding::{Cause, Finding, Judgement, Kind, Verdict};
use super::reading::{self, Origin, Output, Saving, compare};
use crate::rps::Shape;

/// An output with plain line ends, and what else was in its bytes.
pub struct Text {
    pub text: String,
    faults: Vec<Cause>,
    pub(super) marks: Vec<&'static str>,
}

impl Text {
    pub fn read(bytes: &[u8], origin: Origin) -> Self {
        let mut saving = Saving::default();
        let text = saving.normalise(bytes);
        Self { text, faults: saving.take_faults(origin), marks: saving.marks }
    }

    /// Reads what a program has printed, and the text that is due. What both
    /// have, such as a solution's colours, is no fault.
    pub fn beside(found: &[u8], due: &[u8]) -> (Self, String) {
        let [mut own, due] = [found, due].map(|b| Self::read(b, Origin::Pipe));
        own.faults.retain(|fault| !due.faults.contains(fault));
        own.marks.retain(|mark| !due.marks.contains(mark));
        (own, due.text)
    }

    /// `wrong` is the verdict of the numbers with any cause, unless they are
    /// right.
    pub fn judge(
        &self,
        expected: &str,
        wrong: Option<(Verdict, Option<Cause>)>,
    ) -> Finding {
        // Under wrong numbers, only the text round them can be compared.
        let hide = |line: &str| {
            if wrong.is_some() { masked(line) } else { line.into() }
        };
        let lines = |text| str::split_inclusive(text, '\n').chain([""]);
        let mut pairs = lines(&self.text).zip(lines(expected));
        let first = pairs.find(|(found, right)| hide(found) != hide(right));
        let line =
            first.and_then(|(found, right)| compare("line", found, right));
        let has_right_text = line.is_none() && self.faults.is_empty();
        let faults = self.faults.iter().cloned();
        let (verdict, causes) = match wrong {
            // Where the program goes another way, its lines differ too.
            Some((verdict, Some(cause))) => {
                (verdict, [cause].into_iter().chain(faults).collect())
            }
            Some((verdict, None)) => (verdict, faults.chain(line).collect()),
            None if !has_right_text => {
                (Verdict::Format, faults.chain(line).collect())
            }
            None if self.marks.is_empty() => (Verdict::Identical, Vec::new()),
            None => {
                let marks = self.marks.iter().map(|&m| Kind::Saving.because(m));
                (Verdict::Equivalent, marks.collect())
            }
        };
        let diff = diff::between(expected, &self.text);
        let run = Judgement { verdict, has_right_text, turns: None, diff };
        Finding { runs: vec![run], causes, notes: Vec::new() }
    }
}

/// The line with every digit and every shape made the same.
fn masked(line: &str) -> String {
    let line = line.replace(|c: char| c.is_ascii_digit(), "0");
    Shape::ALL
        .iter()
        .fold(line, |line, shape| line.replace(&shape.to_string(), "Rock"))
}

/// Judges a table of the Pig assignment by the one that a `solution` prints.
pub fn with_solution(
    found: &[u8],
    solution: &[u8],
    assignment: &Assignment,
) -> Finding {
    let table =
        |bytes| reading::read(bytes, Origin::Pipe, assignment).ok()?.ok();
    let has_same_numbers = |(own, right): (Output, Output)| {
        let rows: Vec<_> =
            right.numbers.entries.iter().map(|e| (e.score, e.value)).collect();
        own.numbers.agree_with(&rows, |_| false, false)
    };
    let wrong = match table(found) {
        _ if found == solution => None,
        None => Some(Verdict::NoTable),
        own => (!own.zip(table(solution)).is_some_and(has_same_numbers))
            .then_some(Verdict::Wrong),
    };
    let (own, expected) = Text::beside(found, solution);
    own.judge(&expected, wrong.map(|verdict| (verdict, None)))
}
