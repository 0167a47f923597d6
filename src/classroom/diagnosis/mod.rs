//! From outputs to verdicts and their causes.
//!
//! An output's numbers are set against `replay`s of nearby `setting`s, each a
//! library and a seed with one of the known `mistakes`. The `explanation` says
//! what a match proves. Without one, their `fit` is tested.

mod explanation;
mod fit;
mod mistakes;
mod replay;
mod setting;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use self::explanation::{explain, says_little_of_its_dice};
pub use self::replay::Watch;
use self::replay::{Rows, Tables, replay};
use self::setting::Setting;
pub use self::setting::other_libc;
use super::finding::{Cause, Finding, Judgement, Kind, Verdict};
use super::reading::{Output, Reading, value_of};
use super::{Assignment, diff};
use crate::crand::Libc;
use crate::pig::{GradedTable, Hold};

/// Each of `programs` is the outputs of one program, which must all be
/// explained by the same setting. `None` if `watch` breaks.
pub fn diagnose(
    programs: &[Vec<Reading>],
    assignment: &Assignment,
    watch: Watch<'_>,
) -> Option<Vec<Finding>> {
    let is_cut_short = AtomicBool::new(false);
    let watch = &|done, total| {
        let flow = watch(done, total);
        is_cut_short.fetch_or(flow.is_break(), Relaxed);
        flow
    };
    let right = Setting::of(assignment);
    let outputs = |readings| <&Vec<Reading>>::into_iter(readings).flatten();
    let all: Vec<_> = programs.iter().flat_map(outputs).collect();
    let references = replay(&all, &[right], watch);
    let is_off = |output| matching(output, &references).is_empty();
    let unmatched: Vec<_> = programs
        .iter()
        .filter(|one| outputs(one).any(is_off))
        .flat_map(outputs)
        .collect();
    let seconds: BTreeSet<_> =
        unmatched.iter().flat_map(|o| o.seconds.clone()).collect();
    let nearby =
        replay(&unmatched, &right.neighbours(seconds.into_iter()), watch);

    let judge = Judge { right, references, nearby };
    (!is_cut_short.load(Relaxed)).then(|| {
        programs.iter().map(|readings| judge.program(readings)).collect()
    })
}

/// The settings that print the output's numbers. Those of the clock lose their
/// seed, so that runs in different seconds have them in common.
fn matching(output: &Output, tables: &Tables) -> Vec<Setting> {
    let agrees = |(setting, rows): &&(Setting, Rows)| {
        // A turn that goes its own way may score what the table has no row for.
        let is_optional = |score| {
            setting.mistake.is_some()
                && !output.input.hold.scores().contains(&score)
        };
        (!setting.is_clock || output.seconds.contains(&setting.seed))
            && output.numbers.agree_with(
                rows,
                is_optional,
                setting.libc == Libc::Msvc,
            )
    };
    let unseeded = |&(s, _): &(Setting, _)| {
        if s.is_clock { Setting { seed: 0, ..s } } else { s }
    };
    tables
        .get(&output.input)
        .into_iter()
        .flatten()
        .filter(agrees)
        .map(unseeded)
        .collect()
}

/// Why a program's numbers are not the right ones. Empty if they are right.
#[derive(Default)]
struct AboutNumbers {
    causes: Vec<Cause>,
    note: Option<String>,
    /// A replay gave the same numbers.
    is_explained: bool,
}

struct Judge {
    right: Setting,
    references: Tables,
    nearby: Tables,
}

impl Judge {
    fn reference(&self, output: &Output) -> &Rows {
        &self.references[&output.input][0].1
    }

    fn is_right(&self, output: &Output) -> bool {
        !matching(output, &self.references).is_empty()
    }

    fn program(&self, readings: &[Reading]) -> Finding {
        let mut outputs: Vec<_> = readings.iter().flatten().collect();
        outputs.sort_by_key(|output| output.input.turns);
        let numbers = self.explain_numbers(&outputs);
        let runs = readings.iter().map(|reading| match reading {
            Ok(output) => self.run(output, &numbers),
            Err(reason) => Finding::without_table(reason),
        });
        let runs = Finding::of_runs(runs);
        let proves_little = runs.verdict() <= Verdict::Format
            && outputs.iter().all(|output| says_little_of_its_dice(output));
        let warning = proves_little.then(|| {
            "a match proves little with so few turns or digits: other programs \
             print the same table by chance"
                .into()
        });
        Finding {
            runs: runs.runs,
            causes: [numbers.causes, runs.causes].concat(),
            notes: numbers
                .note
                .into_iter()
                .chain(runs.notes)
                .chain(warning)
                .collect(),
        }
    }

    /// `outputs` go from the shortest run to the longest.
    fn explain_numbers(&self, outputs: &[&Output]) -> AboutNumbers {
        let off = outputs.iter().filter(|output| !self.is_right(output));
        let judged = off
            .map(|output| (fit::judge(output, self.reference(output)), output));
        let Some(((verdict, cause), worst)) =
            judged.max_by_key(|((verdict, _), _)| *verdict)
        else {
            return AboutNumbers::default();
        };
        let mut settings = matching(worst, &self.nearby);
        for output in outputs {
            let own = matching(output, &self.nearby);
            settings.retain(|setting| own.contains(setting));
        }
        let causes = explain(&settings, self.right, outputs);
        let is_few = !worst.numbers.are_coarse(worst.input.turns)
            && says_little_of_its_dice(worst);
        if !causes.is_empty() {
            let doubts = causes.iter().filter(|cause| cause.is_possibility);
            let note = (doubts.count() > 1).then(|| {
                "several mistakes give this same table; look for each".into()
            });
            AboutNumbers { causes, note, is_explained: true }
        } else if verdict == Verdict::Plausible && is_few {
            let note = "with so few turns several settings give the same table, \
                possibly by chance, so no cause can be named; try 10,000 turns";
            AboutNumbers { note: Some(note.into()), ..AboutNumbers::default() }
        } else {
            AboutNumbers {
                causes: vec![cause],
                note: other_hold(worst),
                is_explained: false,
            }
        }
    }

    /// The verdict of one output, with the faults of its text.
    fn run(&self, output: &Output, numbers: &AboutNumbers) -> Finding {
        let (right, marks) = (self.reference(output), &output.saving.marks);
        // A run that a clock gets right is right by luck.
        let is_luck =
            numbers.causes.iter().any(|cause| cause.kind == Kind::Clock);
        let is_right = self.is_right(output) && !is_luck;
        let rounding = (is_right
            && !output.numbers.agree_with(right, |_| false, false))
        .then(|| {
            Kind::Digits.because(
                "a number that lies exactly halfway is rounded up, as older \
                 Windows does, and not to the even digit",
            )
        });
        let faults: Vec<_> =
            output.text_faults.iter().cloned().chain(rounding).collect();
        let verdict = match (is_right, &faults[..], &marks[..]) {
            (true, [], []) => Verdict::Identical,
            (true, [], _) => Verdict::Equivalent,
            (true, ..) => Verdict::Format,
            _ if numbers.is_explained => Verdict::Explained,
            _ => fit::judge(output, right).0,
        };
        let (causes, set_aside, found) = if verdict == Verdict::Equivalent {
            let saving = marks.iter().map(|&mark| Kind::Saving.because(mark));
            (saving.collect(), None, &output.saved)
        } else {
            let note =
                format!("how it was saved is set aside: {}", marks.join("; "));
            (faults, (!marks.is_empty()).then_some(note), &output.printed)
        };
        let rows = output.input.hold.scores().map(|s| (s, value_of(right, s)));
        let expected =
            format!("{}{}", output.expected_prompts, GradedTable { rows });
        let (turns, diff) = (
            Some(output.input.turns.get()),
            diff::differences(&expected, found),
        );
        Finding {
            runs: vec![Judgement { verdict, turns, diff }],
            causes,
            notes: output.notes.iter().cloned().chain(set_aside).collect(),
        }
    }
}

/// A hint for a table whose rows are those of another hold value.
fn other_hold(output: &Output) -> Option<String> {
    let entries = &output.numbers.entries;
    let hold = Hold::new(entries.get(1)?.score).ok()?;
    let scores = entries.iter().map(|entry| entry.score);
    (hold != output.input.hold && scores.eq(hold.scores())).then(|| {
        format!("its rows are those of hold {hold}: try --hold {hold}")
    })
}
