//! Grades the first part of the Rock-Paper-Scissors assignment.

use std::ops::Range;
use std::path::Path;

use super::{Grade, Grader, Interruption, RunInput};
use crate::cli::classroom::diagnosis::other_libc;
use crate::cli::classroom::edition::{COUNT_PROMPT, OUT_OF_RANGE, SEED_PROMPT};
use crate::cli::classroom::finding::{
    Cause, Finding, Judgement, Kind, Verdict,
};
use crate::cli::classroom::reading::{Saving, compare};
use crate::cli::classroom::{diff, distinct};
use crate::crand::{CRand, Libc};
use crate::rps::{Sequence, Shape};
use crate::run::file::decode::decode;
use crate::show::plural;

pub(crate) const MAX_SHAPES: u64 = 20;
const COUNTS: [u64; 3] = [1, 10, MAX_SHAPES];
/// A match of fewer shapes than this may be chance.
const ENOUGH_SHAPES: usize = 10;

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

/// A printed shape: the value of its name, and its number. One may be missing.
#[derive(Clone, Copy, Default)]
struct Printed {
    name: Option<u32>,
    number: Option<u32>,
}

/// The shapes that follow the last mention of the seed.
fn shapes_in(text: &str) -> Vec<Printed> {
    let text = text.to_lowercase();
    let mut shapes = Vec::new();
    for line in
        text.rsplit("seed").next().unwrap_or_default().lines().take(1000)
    {
        let on_earlier_lines = shapes.len();
        for word in line.split(|c: char| !c.is_alphanumeric()).take(1000) {
            let is_named = |shape: &Shape| {
                shape.to_string().to_lowercase().trim_end_matches('s')
                    == word.trim_end_matches('s')
            };
            let name = Shape::ALL.into_iter().find(is_named).map(Shape::value);
            let number = word.parse().ok().filter(|&number| number <= 3);
            match shapes[on_earlier_lines..].last_mut() {
                Some(Printed { number: own @ None, .. })
                    if number.is_some() =>
                {
                    *own = number
                }
                // A number before a name only counts the lines.
                Some(last @ Printed { name: None, .. }) if name.is_some() => {
                    *last = Printed { name, number }
                }
                _ if name.or(number).is_some() => {
                    shapes.push(Printed { name, number })
                }
                _ => {}
            }
        }
    }
    shapes
}

#[derive(Clone, Copy, PartialEq)]
enum Seeding {
    Right,
    Never,
    Clock,
    EachShape,
}

/// From `rand() % 3`: the name's value and the number, or nothing is printed.
type Mapping = fn(u32) -> Option<(u32, u32)>;

/// The right one, and then the ways to go on from a die of 0 to 2.
const MAPPINGS: [Mapping; 5] = [
    |die| Some((die + 1, die + 1)),
    |die| Some((die + 1, die)),
    |die| Some((if die == 0 { 3 } else { die }, die)),
    |die| Some(if die == 0 { (3, 3) } else { (die, die) }),
    |die| (die > 0).then_some((die, die)),
];

#[derive(Clone, Copy)]
struct Setting {
    libc: Libc,
    seeding: Seeding,
    mapping: usize,
}

struct Answer {
    question: Question,
    text: String,
    saving: Saving,
    shapes: Vec<Printed>,
    seconds: Range<u32>,
}

impl Setting {
    fn prints(self, answer: &Answer) -> bool {
        let Question { count, seed, .. } = answer.question;
        let prints_with = |seed| {
            let mut rand = CRand::new(self.libc, seed);
            let first = rand.clone().rand();
            let values = (0..count).map(|_| {
                if self.seeding == Seeding::EachShape {
                    first
                } else {
                    rand.rand()
                }
            });
            let right: Vec<_> = values
                .filter_map(|value| MAPPINGS[self.mapping](value % 3))
                .collect();
            let fits = |(printed, &(name, number)): (&Printed, _)| {
                printed.name.is_none_or(|own| own == name)
                    && printed.number.is_none_or(|own| own == number)
            };
            right.len() == answer.shapes.len()
                && answer.shapes.iter().zip(&right).all(fits)
        };
        match self.seeding {
            Seeding::Right | Seeding::EachShape => prints_with(seed),
            Seeding::Never => prints_with(1),
            Seeding::Clock => answer.seconds.clone().any(prints_with),
        }
    }

    fn causes(self, right: Libc) -> Vec<Cause> {
        let seeding = match self.seeding {
            Seeding::Right => None,
            Seeding::Never => Some(Kind::Seed.because(
                "it ignores the seed, as when srand is never called; seed the generator with the number that was typed",
            )),
            Seeding::Clock => Some(Kind::Clock.because(
                "it seeds from the clock; seed the generator with the number that was typed",
            )),
            Seeding::EachShape => Some(Kind::Reseeding.because(
                "it seeds the generator for each shape, so all are the same; seed it once, before the loop",
            )),
        };
        let mapping = (self.mapping > 0).then(|| {
            Kind::DieMapping.because("its die shows 0 to 2; it must show 1 to 3, as rand() % 3 + 1 does")
        });
        let libc = (self.libc != right).then(|| other_libc(self.libc, right));
        [libc, seeding, mapping].into_iter().flatten().collect()
    }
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
            let text = saving.normalise(&decode(&ran.output));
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

/// The simplest setting that prints every answer to a count in range.
fn explanation(answers: &[Answer], right: Libc) -> Option<Setting> {
    let telling = || answers.iter().filter(|a| !a.question.starts_out_of_range);
    let seedings =
        [Seeding::Right, Seeding::Never, Seeding::Clock, Seeding::EachShape];
    let settings = Libc::ALL.into_iter().flat_map(|libc| {
        let with = move |seeding| {
            (0..MAPPINGS.len()).map(move |mapping| Setting {
                libc,
                seeding,
                mapping,
            })
        };
        seedings.into_iter().flat_map(with)
    });
    let shapes: usize = telling().map(|answer| answer.shapes.len()).sum();
    settings
        .filter(|setting| {
            shapes >= ENOUGH_SHAPES
                && telling().all(|answer| setting.prints(answer))
        })
        .min_by_key(|setting| setting.causes(right).len())
}

fn judge(answers: &[Answer], libc: Libc) -> Finding {
    let right = Setting { libc, seeding: Seeding::Right, mapping: 0 };
    let explanation = explanation(answers, libc);
    let mut causes =
        explanation.map_or(Vec::new(), |setting| setting.causes(libc));
    let mut runs = Vec::new();
    for answer in answers {
        let Answer { question, text, shapes, saving, .. } = answer;
        let expected = question.answer(libc);
        let is_luck = explanation
            .is_some_and(|setting| setting.seeding == Seeding::Clock);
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
                    "a count outside 1 to {MAX_SHAPES} must get the line \"{OUT_OF_RANGE}\", and then the same question again"
                ),
                false => format!(
                    "it prints {} where {} were asked for",
                    plural(shapes.len() as u64, "shape"),
                    question.count
                ),
            };
            (verdict, (!text.is_empty()).then(|| Kind::Turns.because(message)))
        } else {
            let message = "no known setting gives these shapes; a likely reason is another \
                language's generator, or an extra rand() call";
            (Verdict::Plausible, Some(Kind::Seed.because(message)))
        };
        let known = distinct(causes.iter().map(|cause| cause.kind));
        causes.extend(cause.filter(|cause| !known.contains(&cause.kind)));
        let diff = diff::differences(&expected, &diff::last_lines(text));
        runs.push(Judgement { verdict, turns: None, diff });
    }
    Finding { runs, causes, notes: Vec::new() }
}
