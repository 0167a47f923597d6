//! From submissions to verdicts.

use std::collections::BTreeSet;

use super::explanation::explain;
use super::finding::{Finding, Kind, Verdict};
use super::replay::{Tables, replay};
use super::setting::{Mistake, Setting};
use super::submission::{Output, Submission};
use super::{Assignment, Input, diff, fit};
use crate::pig::{Exact, GradedTable, Hold};
use crate::show::plural;

/// Other programs may well print the same table if it counts fewer turns that
/// held than this: 100 turns at hold 20.
const FEW_HOLDS: f64 = 37.0;
const FEW_TURNS: u64 = 100;

/// `progress` hears of the turns replayed so far, and of their total.
pub(crate) fn diagnose(
    submissions: Vec<Submission>,
    assignment: &Assignment,
    progress: impl Fn(u64, u64) + Sync,
) -> Vec<Finding> {
    let right = Setting::of(assignment);
    let outputs = || submissions.iter().filter_map(|s| s.output.as_ref().ok());
    let inputs = outputs().map(|output| output.input).collect();
    let references = replay(&inputs, &[right], &progress);
    let unmatched: BTreeSet<Input> = outputs()
        .filter(|output| matching(output, &references).is_empty())
        .map(|output| output.input)
        .collect();
    let nearby = replay(&unmatched, &right.neighbours(), &progress);

    let finding = |Submission { name, output }| match output {
        Ok(output) => judge(name, output, right, &references, &nearby),
        Err(reason) => Finding {
            file: name,
            verdict: Verdict::NoTable,
            causes: Vec::new(),
            turns: None,
            notes: vec![reason.into()],
            diff: Vec::new(),
        },
    };
    submissions.into_iter().map(finding).collect()
}

/// The settings that print the output's numbers.
fn matching(output: &Output, tables: &Tables) -> Vec<Setting> {
    let agrees = |(setting, table): &&(Setting, GradedTable)| {
        // A program that holds late can score above the last row it prints.
        let late = setting.mistake == Some(Mistake::HoldsLate);
        output.numbers.agree_with(&table.rows, late.then_some(table.rows[6].0))
    };
    let tables = tables.get(&output.input).into_iter().flatten();
    tables.filter(agrees).map(|&(setting, _)| setting).collect()
}

fn judge(
    file: String,
    mut output: Output,
    right: Setting,
    references: &Tables,
    nearby: &Tables,
) -> Finding {
    let mut notes = std::mem::take(&mut output.notes);
    let marks = &output.saving.marks;
    let coarse = output.numbers.are_coarse(output.input.turns);
    let (verdict, mut causes) = if matching(&output, references).is_empty() {
        let mut settings = matching(&output, nearby);
        settings
            .retain(|s| !coarse || s.mistake.is_some_and(Mistake::is_gross));
        match &settings[..] {
            [] => {
                notes.extend(hint(&output));
                let (verdict, cause) =
                    fit::judge(&output.numbers, output.input);
                (verdict, vec![cause])
            }
            settings => {
                (Verdict::Explained, explain(settings, right, &mut notes))
            }
        }
    } else if !output.text_faults.is_empty() {
        (Verdict::Format, Vec::new())
    } else if marks.is_empty() {
        (Verdict::Identical, Vec::new())
    } else {
        (
            Verdict::Equivalent,
            marks.iter().map(|&mark| Kind::Saving.because(mark)).collect(),
        )
    };
    causes.append(&mut output.text_faults);

    if verdict > Verdict::Equivalent && !marks.is_empty() {
        notes.push(format!(
            "how it was saved is set aside: {}",
            marks.join("; ")
        ));
    }
    let turns = output.input.turns.get();
    if verdict < Verdict::Plausible && is_few(output.input) {
        notes.push(format!(
            "a match proves little with so few turns ({}): other programs \
             print the same table by chance",
            plural(turns, "turn")
        ));
    }
    if verdict == Verdict::Format && coarse {
        notes.push("a match proves little with so few digits".into());
    }
    let table = references[&output.input][0].1;
    let found = if verdict == Verdict::Equivalent {
        &output.saved
    } else {
        &output.printed
    };
    let diff = diff::differences(
        &format!("{}{table}", output.expected_prompts),
        found,
    );
    Finding { file, verdict, causes, turns: Some(turns), notes, diff }
}

fn is_few(Input { hold, turns }: Input) -> bool {
    let holds = Exact::new(hold).chance(0).against * turns.get() as f64;
    turns.get() < FEW_TURNS || holds < FEW_HOLDS
}

/// A guess at what went wrong, from the look of numbers that nothing explains.
fn hint(output: &Output) -> Option<String> {
    let entries = &output.numbers.entries;
    let hold = Hold::new(entries.get(1)?.score).ok()?;
    let scores = entries.iter().map(|entry| entry.score);
    let all_the_same = entries.iter().any(|entry| entry.value == 1.0);
    if hold != output.input.hold && scores.eq(hold.scores()) {
        Some(format!("its rows are those of hold {hold}: try --hold {hold}"))
    } else if all_the_same && !is_few(output.input) {
        Some("every turn scored the same: is srand inside the loop?".into())
    } else {
        None
    }
}
