//! Judges the first part of the assignment, which prints a sequence of shapes.

use anyhow::{Context, Result, ensure};

use super::dialogue::{
    COUNT_PROMPT, MAX_SHAPES, OUT_OF_RANGE, SEED_PROMPT, shape_line,
};
use super::setting::{Sample, explanation};
use super::shapes::{Printed, shapes_in};
use crate::classroom::comparison::Text;
use crate::classroom::finding::{Cause, Finding, Kind, Verdict};
use crate::classroom::rand_use::Generator;
use crate::classroom::reading::{Origin, is_shell_line};
use crate::crand::Libc;
use crate::rps::{Sequence, Shape};
use crate::show::plural;
use crate::text::{NOT_TEXT, is_binary};
use crate::typed::count;

/// One run's answers.
#[derive(Clone)]
pub struct Question {
    /// Counts that are out of range come first.
    pub refused: Vec<i64>,
    pub count: u64,
    pub seed: u32,
}

impl Question {
    pub fn name(&self) -> String {
        let refused: String =
            self.refused.iter().map(|n| format!("{n}, ")).collect();
        let shapes =
            format!("{} of seed {}", plural(self.count, "shape"), self.seed);
        match self.refused.len() {
            0 => shapes,
            1 => format!("the count {refused}and then {shapes}"),
            _ => format!("the counts {refused}and then {shapes}"),
        }
    }

    pub fn input(&self) -> String {
        let refused: String =
            self.refused.iter().map(|n| format!("{n}\n")).collect();
        format!("{refused}{}\n{}\n", self.count, self.seed)
    }

    pub fn right_output(&self, libc: Libc) -> String {
        let refusals = format!("{COUNT_PROMPT}{OUT_OF_RANGE}\n")
            .repeat(self.refused.len());
        let shapes = Sequence::new(libc, self.seed).take(self.count as usize);
        let lines: String = shapes.map(shape_line).collect();
        format!("{refusals}{COUNT_PROMPT}{SEED_PROMPT}{lines}")
    }
}

/// What a program printed for a question, beside what is due.
pub struct Answer {
    pub question: Question,
    pub found: Text,
    pub expected: String,
    pub generator: Generator,
}

/// How often the text refuses a count, by its message or by asking again.
fn refusals(text: &str) -> usize {
    let text = text.to_lowercase();
    let before_seed = text.split("seed").next().unwrap_or_default();
    let prompt = before_seed.split_inclusive([':', '?']).next().unwrap_or("?");
    let asked = before_seed.matches(prompt.trim()).count().saturating_sub(1);
    let told = before_seed.matches("out of range").count();
    if prompt.trim().is_empty() { told } else { asked.max(told) }
}

impl Answer {
    /// What the program does wrong with a count, before it comes to the shapes.
    fn range_fault(&self) -> Option<Cause> {
        let (Question { refused, count, .. }, text) =
            (&self.question, &self.found.text);
        let times = refusals(text);
        let message = match refused.get(times) {
            _ if times == refusals(&self.expected) => return None,
            Some(_) if !text.to_lowercase().contains("seed") => {
                "after a count that is out of range, it does not get as far \
                 as the seed"
                    .into()
            }
            Some(accepted) if times == 0 => {
                format!("it accepts the count {accepted}")
            }
            Some(accepted) => format!(
                "after refusing {}, it accepts the count {accepted}",
                refused[times - 1]
            ),
            None => format!("it refuses the count {count}"),
        };
        Some(Kind::Turns.because(format!(
            "{message}; it must take any count from 1 to {MAX_SHAPES}, answer \
             every other with \"{OUT_OF_RANGE}\", and then ask again"
        )))
    }

    /// Why its `shapes` are wrong, where no known setting gives them.
    fn fault(
        &self,
        shapes: &[Printed],
        right: &[Printed],
    ) -> (Verdict, Option<Cause>) {
        let name = |value: u32| Shape::ALL[value as usize - 1];
        let misnamed = shapes.iter().find_map(|shape| {
            shape.name.zip(shape.number).filter(|&(a, b)| a != b && b > 0)
        });
        let seeding = self.generator.fault(self.question.seed);
        let wrong = shapes.iter().zip(right).position(|(own, &r)| !own.fits(r));
        let cause = if let Some(cause) = self.range_fault() {
            cause
        } else if shapes.is_empty() {
            return (Verdict::NoTable, None);
        } else if shapes.len() != right.len() {
            let (found, due) =
                (plural(shapes.len() as u64, "shape"), right.len());
            Kind::Turns.because(format!("it prints {found} in place of {due}"))
        } else if let Some((own, number)) = misnamed {
            Kind::DieMapping.because(format!(
                "it prints {} with the number {number}, but {number} is {}",
                name(own),
                name(number)
            ))
        } else if let (Some(_), None, Some(index)) =
            (self.generator.seen, &seeding, wrong)
        {
            Kind::Rolls.because(format!(
                "its seed is right, but its shape number {} is not; each shape \
                 must be rand() % 3 + 1, with one call of rand()",
                index + 1
            ))
        } else {
            return (Verdict::Plausible, seeding);
        };
        (Verdict::Wrong, Some(cause))
    }
}

pub fn judge(answers: &[Answer], libc: Libc) -> Finding {
    let samples =
        answers.iter().map(|Answer { question, generator, found, .. }| {
            let Question { count, seed, .. } = *question;
            Sample { count, seed, generator, shapes: shapes_in(&found.text) }
        });
    let samples: Vec<_> = samples.collect();
    let pairs = || answers.iter().zip(&samples);
    // The settings differ from pigsim's own answer, and not from any
    // solution's.
    let telling = pairs().filter(|(answer, _)| {
        answer.range_fault().is_none()
            && shapes_in(&answer.expected)
                == shapes_in(&answer.question.right_output(libc))
    });
    let setting =
        explanation(&telling.map(|pair| pair.1).collect::<Vec<_>>(), libc);
    let causes = setting.map_or(Vec::new(), |setting| setting.causes(libc));
    // A run that a clock gets right is right by luck.
    let is_luck = causes.iter().any(|cause| cause.kind == Kind::Clock);

    let runs = Finding::of_runs(pairs().map(|(answer, sample)| {
        let (shapes, right) = (&sample.shapes, shapes_in(&answer.expected));
        let fits = shapes.len() == right.len()
            && shapes.iter().zip(&right).all(|(own, &r)| own.fits(r));
        let wrong = if fits && !is_luck {
            None
        } else if !causes.is_empty()
            && setting.is_some_and(|s| s.prints(sample))
        {
            Some((Verdict::Explained, None))
        } else {
            Some(answer.fault(shapes, &right))
        };
        answer.found.judge(&answer.expected, wrong)
    }));
    let note = (runs.verdict() == Verdict::Plausible && runs.causes.is_empty())
        .then(|| {
            "no known setting gives these shapes, or they are too few to tell; \
         likely reasons are another generator, or an extra rand() call"
                .into()
        });
    Finding {
        causes: [causes, runs.causes].concat(),
        notes: note.into_iter().collect(),
        ..runs
    }
}

/// Reads an output that somebody saved or pasted. The typed answers of a
/// terminal session say what was asked, and otherwise `count` and `seed` do.
pub fn read(
    bytes: &[u8],
    count: Option<u64>,
    seed: Option<u32>,
    libc: Libc,
) -> Result<Answer> {
    let mut found = Text::read(bytes, Origin::File);
    ensure!(!is_binary(&found.text), NOT_TEXT);
    let is_prompt =
        |line: &str| line.contains([':', '?']) && !is_shell_line(line);
    // No run of the assignment is long, so only the end of a large file counts.
    let end =
        found.text.ceil_char_boundary(found.text.len().saturating_sub(1 << 16));
    let lines: Vec<_> = found.text[end..].split_inclusive('\n').collect();
    // Only a session's last run is judged.
    let last = lines.iter().rposition(|line| is_prompt(line)).unwrap_or(0);
    let start = lines[..last].iter().rposition(|line| is_shell_line(line));
    let own = lines[start.map_or(0, |shell| shell + 1)..].iter();
    let (mut text, mut typed) = (String::new(), Vec::new());
    for line in
        own.skip_while(|l| is_shell_line(l)).take_while(|l| !is_shell_line(l))
    {
        let (prompt, rest) =
            line.split_at(line.rfind([':', '?']).map_or(0, |at| at + 1));
        match count::integer(rest).ok().filter(|_| is_prompt(line)) {
            Some(number) => {
                typed.push(number as i64);
                text.extend([
                    prompt,
                    &rest[..rest.len() - rest.trim_start().len()],
                ]);
            }
            None => text += line,
        }
    }
    if text != found.text {
        text = text.trim_end_matches('\n').to_string() + "\n";
        found.marks.push("it is a copy of a terminal session");
    }
    let seed = seed.or(typed.pop().map(|seed| seed as u32));
    let seed = seed.context(
        "it does not show the seed that was typed; give it with --seed",
    )?;
    let in_range = |count: &u64| (1..=MAX_SHAPES).contains(count);
    let typed_count = typed.iter().map(|&n| n as u64).find(in_range);
    let shapes = (shapes_in(&text).len() as u64).clamp(1, MAX_SHAPES);
    let count = count.or(typed_count).unwrap_or(shapes);
    let refused = match typed[..] {
        [] => vec![0; refusals(&text).min(100)],
        _ => {
            typed.into_iter().take_while(|&n| !in_range(&(n as u64))).collect()
        }
    };
    let question = Question { refused, count, seed };
    let mut expected = question.right_output(libc);
    if !text.contains([':', '?']) {
        expected =
            expected.split_off(expected.rfind(": ").map_or(0, |at| at + 2));
        found.marks.push("it has the shapes alone, without the prompts");
    }
    found.text = text;
    Ok(Answer { question, found, expected, generator: Generator::default() })
}
