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
pub(crate) use self::replay::Watch;
use self::replay::{Rows, Tables, replay};
use self::setting::Setting;
pub(crate) use self::setting::other_libc;
use super::finding::{Cause, Finding, Judgement, Kind, Verdict};
use super::reading::{Output, Reading, value_of};
use super::{Assignment, diff, distinct};
use crate::crand::Libc;
use crate::pig::{GradedTable, Hold};

/// Each of `programs` is the outputs of one program, which must all be
/// explained by the same setting. `None` if `watch` breaks.
pub(crate) fn diagnose(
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
        let mut finding = Finding::default();
        let is_explained = self.explain_numbers(&outputs, &mut finding);
        // A run that a clock gets right is right by luck.
        let is_luck =
            finding.causes.iter().any(|cause| cause.kind == Kind::Clock);

        for reading in readings {
            let run = match reading {
                Ok(output) => {
                    let numbers = match self.is_right(output) && !is_luck {
                        true => None,
                        false if is_explained => Some(Verdict::Explained),
                        false => {
                            Some(fit::judge(output, self.reference(output)).0)
                        }
                    };
                    self.run(output, numbers, &mut finding)
                }
                Err(reason) => {
                    finding.notes.push((*reason).into());
                    Judgement {
                        verdict: Verdict::NoTable,
                        turns: None,
                        diff: Vec::new(),
                    }
                }
            };
            finding.runs.push(run);
        }
        if finding.verdict() <= Verdict::Format
            && outputs.iter().all(|output| says_little_of_its_dice(output))
        {
            finding.notes.push(
                "a match proves little with so few turns or digits: other \
                 programs print the same table by chance"
                    .into(),
            );
        }
        Finding {
            causes: distinct(finding.causes),
            notes: distinct(finding.notes),
            ..finding
        }
    }

    /// Adds the causes of any wrong numbers, and says if a replay found them.
    /// `outputs` go from the shortest run to the longest.
    fn explain_numbers(
        &self,
        outputs: &[&Output],
        finding: &mut Finding,
    ) -> bool {
        let off = outputs.iter().filter(|output| !self.is_right(output));
        let judged = off
            .map(|output| (fit::judge(output, self.reference(output)), output));
        let Some(((verdict, cause), worst)) =
            judged.max_by_key(|((verdict, _), _)| *verdict)
        else {
            return false;
        };
        let mut settings = matching(worst, &self.nearby);
        for output in outputs {
            let own = matching(output, &self.nearby);
            settings.retain(|setting| own.contains(setting));
        }
        finding.causes = explain(&settings, self.right, outputs);
        if finding.causes.iter().filter(|cause| cause.is_possibility).count()
            > 1
        {
            finding.notes.push(
                "several mistakes give this same table; look for each".into(),
            );
        }
        if !finding.causes.is_empty() {
            return true;
        }

        let is_few = !worst.numbers.are_coarse(worst.input.turns)
            && says_little_of_its_dice(worst);
        if verdict == Verdict::Plausible && is_few {
            finding.notes.push(
                "with so few turns several settings give the same table, \
                 possibly by chance, so no cause can be named; try 10,000 turns"
                    .into(),
            );
        } else {
            finding.causes.push(cause);
            finding.notes.extend(other_hold(worst));
        }
        false
    }

    /// `numbers` is the verdict of the numbers, unless they are right.
    fn run(
        &self,
        output: &Output,
        numbers: Option<Verdict>,
        finding: &mut Finding,
    ) -> Judgement {
        let (right, marks) = (self.reference(output), &output.saving.marks);
        let mut faults: Vec<Cause> = output.text_faults.clone();
        if numbers.is_none()
            && !output.numbers.agree_with(right, |_| false, false)
        {
            faults.push(Kind::Digits.because(
                "a number that lies exactly halfway is rounded up, as older \
                 Windows does, and not to the even digit",
            ));
        }
        let verdict = numbers.unwrap_or(match (&faults[..], &marks[..]) {
            ([], []) => Verdict::Identical,
            ([], _) => Verdict::Equivalent,
            _ => Verdict::Format,
        });
        // A program's runs mostly have the same faults, with other numbers.
        faults.retain(|fault| {
            !finding.causes.iter().any(|known| known.kind == fault.kind)
                || finding.runs.is_empty()
        });
        finding.causes.extend(faults);
        finding.notes.extend(output.notes.iter().cloned());
        if verdict == Verdict::Equivalent {
            finding
                .causes
                .extend(marks.iter().map(|&mark| Kind::Saving.because(mark)));
        } else if !marks.is_empty() {
            finding.notes.push(format!(
                "how it was saved is set aside: {}",
                marks.join("; ")
            ));
        }

        let table = GradedTable {
            rows: output.input.hold.scores().map(|s| (s, value_of(right, s))),
        };
        let found = if verdict == Verdict::Equivalent {
            &output.saved
        } else {
            &output.printed
        };
        let diff = diff::differences(
            &format!("{}{table}", output.expected_prompts),
            found,
        );
        Judgement { verdict, turns: Some(output.input.turns.get()), diff }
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
