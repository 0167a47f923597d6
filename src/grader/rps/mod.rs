//! Grades the first part of the Rock-Paper-Scissors assignment.

mod setting;
mod shapes;

use std::ops::Range;
use std::path::Path;

use self::setting::{Setting, explanation};
use self::shapes::{Printed, shapes_in};
use super::{Grade, Grader, Interruption, RunInput};
use crate::classroom::edition::{COUNT_PROMPT, OUT_OF_RANGE, SEED_PROMPT};
use crate::classroom::finding::{Finding, Judgement, Kind, Verdict};
use crate::classroom::reading::{Saving, compare};
use crate::classroom::{diff, distinct};
use crate::crand::Libc;
use crate::rps::Sequence;
use crate::show::plural;

pub(crate) const MAX_SHAPES: u64 = 20;
const COUNTS: [u64; 3] = [1, 10, MAX_SHAPES];

/// One run's answers.
#[derive(Clone, Copy)]
struct Question {
    count: u64,
    seed: u32,
    /// A count that must be refused comes first.
    starts_out_of_range: bool,
}

impl Question {
    fn input(self) -> RunInput {
        let Self { count, seed, .. } = self;
        let (name, text) = (
            format!("{} of seed {seed}", plural(count, "shape")),
            format!("{count}\n{seed}\n"),
        );
        match MAX_SHAPES + 1 {
            first if self.starts_out_of_range => RunInput {
                count: first,
                name: format!("the count {first}, and then {name}"),
                text: format!("{first}\n{text}"),
            },
            _ => RunInput { count, name, text },
        }
    }

    fn answer(self, libc: Libc) -> String {
        let refusal = self
            .starts_out_of_range
            .then(|| format!("{COUNT_PROMPT}{OUT_OF_RANGE}\n"));
        let shapes = Sequence::new(libc, self.seed).take(self.count as usize);
        let lines: String = shapes
            .map(|shape| format!("{shape} ({})\n", shape.value()))
            .collect();
        format!(
            "{}{COUNT_PROMPT}{SEED_PROMPT}{lines}",
            refusal.unwrap_or_default()
        )
    }
}

struct Answer {
    question: Question,
    text: String,
    saving: Saving,
    shapes: Vec<Printed>,
    seconds: Range<u32>,
}

impl Grader<'_> {
    pub(crate) fn grade_rps(&self) -> Vec<Result<Grade, Interruption>> {
        let counts: Vec<_> = match &self.counts[..] {
            [] => COUNTS.into(),
            given => given.iter().map(|count| count.get()).collect(),
        };
        let seeds = [self.assignment.seed, 2, 6].into_iter().cycle();
        let in_range = counts.into_iter().zip(seeds).map(|(count, seed)| {
            Question { count, seed, starts_out_of_range: false }
        });
        let questions: Vec<_> = in_range
            .chain([Question { count: 5, seed: 7, starts_out_of_range: true }])
            .collect();
        let programs =
            self.programs.iter().map(|path| path.as_path()).collect();
        self.for_each((0, 1), programs, |program| {
            self.grade_shapes(program, &questions)
        })
    }

    fn grade_shapes(
        &self,
        program: &Path,
        questions: &[Question],
    ) -> Result<Grade, Interruption> {
        let inputs: Vec<_> =
            questions.iter().map(|question| question.input()).collect();
        let (mut answers, mut troubles) = (Vec::new(), Vec::new());
        for (&question, input) in questions.iter().zip(&inputs) {
            let mut ran = self.runner.run(program, &input.text)?;
            // Far more than any answer has, and little to keep.
            ran.output.truncate(1 << 16);
            let mut saving = Saving::default();
            let text = saving.normalise(&ran.output);
            let shapes = shapes_in(&text);
            answers.push(Answer {
                question,
                text,
                saving,
                shapes,
                seconds: ran.seconds,
            });
            troubles.push(ran.trouble);
        }
        let mut finding = judge(&answers, self.assignment.libc);
        finding.add_troubles(&inputs, &troubles);
        Ok(Grade { finding, inputs, wrong_turn: None })
    }
}

fn judge(answers: &[Answer], libc: Libc) -> Finding {
    let right = Setting::right(libc);
    let explanation = explanation(answers, libc);
    let mut causes =
        explanation.map_or(Vec::new(), |setting| setting.causes(libc));
    let mut runs = Vec::new();
    for answer in answers {
        let Answer { question, text, shapes, saving, .. } = answer;
        let expected = question.answer(libc);
        let is_luck = explanation.is_some_and(Setting::is_clock);
        let (verdict, cause) = if right.prints(answer) && !is_luck {
            let lines = |text| str::split_inclusive(text, '\n').chain([""]);
            let fault = lines(text)
                .zip(lines(&expected))
                .find_map(|(found, right)| compare("line", found, right));
            match (fault, saving.marks.first()) {
                (Some(fault), _) => (Verdict::Format, Some(fault)),
                (None, Some(&mark)) => {
                    (Verdict::Equivalent, Some(Kind::Saving.because(mark)))
                }
                (None, None) => (Verdict::Identical, None),
            }
        } else if explanation.is_some_and(|setting| setting.prints(answer)) {
            (Verdict::Explained, None)
        } else if shapes.len() as u64 != question.count {
            let verdict = if shapes.is_empty() {
                Verdict::NoTable
            } else {
                Verdict::Wrong
            };
            let message = match question.starts_out_of_range {
                true => format!(
                    "a count outside 1 to {MAX_SHAPES} must get the line \
                     \"{OUT_OF_RANGE}\", and then the same question again"
                ),
                false => format!(
                    "it prints {} where {} were asked for",
                    plural(shapes.len() as u64, "shape"),
                    question.count
                ),
            };
            (verdict, (!text.is_empty()).then(|| Kind::Turns.because(message)))
        } else {
            let message = "no known setting gives these shapes; a likely \
             reason is another language's generator, or an extra rand() call";
            (Verdict::Plausible, Some(Kind::Seed.because(message)))
        };
        let known = distinct(causes.iter().map(|cause| cause.kind));
        causes.extend(cause.filter(|cause| !known.contains(&cause.kind)));
        let diff = diff::differences(&expected, &diff::last_lines(text));
        runs.push(Judgement { verdict, turns: None, diff });
    }
    Finding { runs, causes, notes: Vec::new() }
}
