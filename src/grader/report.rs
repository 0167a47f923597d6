//! The grades of programs that were run.

use std::io::{self, Write};

use crate::classroom::finding::{Finding, Judgement};
use crate::grader::{Grade, RunInput, WrongTurn};
use crate::report::data::{self, Record};
use crate::report::finding::{write_diff, write_totals};
use crate::report::layout::{Column, write_grid, write_wrapped};
use crate::show::visible;

const NOT_GRADED: &str = "it was not graded, because the grader was stopped";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum GradeFormat {
    Table,
    Csv,
    Json,
    Gradescope,
}

pub(crate) struct GradeReport {
    /// What a program gets if all its runs pass.
    pub(crate) points: f64,
    pub(crate) programs: Vec<Marked>,
}

pub(crate) struct Marked {
    name: String,
    /// Without runs if it was not graded.
    grade: Grade,
    /// Whether each run passes.
    passes: Vec<bool>,
}

impl Marked {
    pub(crate) fn new(
        name: String,
        grade: Option<Grade>,
        passes: impl Fn(&Finding, &Judgement) -> bool,
    ) -> Self {
        let mut grade = grade.unwrap_or_else(|| {
            let finding = Finding {
                notes: vec![NOT_GRADED.into()],
                ..Finding::default()
            };
            Grade { finding, inputs: Vec::new(), wrong_turn: None }
        });
        let finding = &mut grade.finding;
        finding
            .notes
            .splice(..0, grade.wrong_turn.iter().map(WrongTurn::to_string));
        let passes =
            finding.runs.iter().map(|run| passes(finding, run)).collect();
        Self { name, grade, passes }
    }

    pub(crate) fn passes(&self) -> bool {
        self.passes.iter().all(|&passes| passes)
    }

    fn verdict(&self) -> Option<&'static str> {
        (!self.passes.is_empty()).then(|| self.grade.finding.verdict().name())
    }

    fn points(&self, all: f64) -> Option<f64> {
        let passed = self.passes.iter().filter(|&&passes| passes).count();
        self.verdict().map(|_| passed as f64 / self.passes.len() as f64 * all)
    }

    fn runs(&self) -> impl Iterator<Item = (&RunInput, &Judgement, bool)> {
        let runs = self
            .grade
            .inputs
            .iter()
            .zip(&self.grade.finding.runs)
            .zip(&self.passes);
        runs.map(|((input, run), &passes)| (input, run, passes))
    }
}

/// Two decimals at most.
fn rounded(points: f64) -> f64 {
    (100.0 * points).round() / 100.0
}

impl GradeReport {
    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: GradeFormat,
    ) -> io::Result<()> {
        let first = |program: &Marked| {
            Record::new()
                .with("program", &*program.name)
                .with("verdict", program.verdict())
                .with("points", program.points(self.points))
        };
        let turn = |program: &Marked| {
            program.grade.wrong_turn.as_ref().map(|wrong| wrong.turn)
        };
        let programs = self.programs.iter();
        match format {
            GradeFormat::Table => self.write_table(out),
            GradeFormat::Csv => data::write_csv(
                out,
                programs.map(|one| {
                    first(one)
                        .and(&one.grade.finding.columns())
                        .with("first_wrong_turn", turn(one))
                }),
            ),
            GradeFormat::Json => {
                let programs = programs.map(|one| {
                    let record = first(one).and(&one.grade.finding.record());
                    with_runs(record.with("first_wrong_turn", turn(one)), one)
                });
                let report = Record::new()
                    .with("mode", "grade")
                    .with("max_points", self.points);
                data::write_json(out, &report.with_list("programs", programs))
            }
            GradeFormat::Gradescope => {
                data::write_json(out, &self.gradescope(&self.programs[0])?)
            }
        }
    }

    fn gradescope(&self, program: &Marked) -> io::Result<Record> {
        let share = self.points / program.passes.len() as f64;
        let test = |(input, run, passes): (&RunInput, &Judgement, bool)| {
            let mut output = Vec::new();
            writeln!(
                output,
                "{}: {}",
                run.verdict.name(),
                run.verdict.meaning()
            )?;
            if !run.diff.is_empty() || !passes {
                program.grade.finding.write_feedback(&mut output)?;
                write_diff(&mut output, &run.diff)?;
            }
            Ok(Record::new()
                .with("name", &*input.name)
                .with("score", if passes { share } else { 0.0 })
                .with("max_score", share)
                .with("status", if passes { "passed" } else { "failed" })
                .with("output", String::from_utf8_lossy(&output))
                .with("output_format", "text"))
        };
        let tests = program.runs().map(test).collect::<io::Result<Vec<_>>>()?;
        Ok(Record::new()
            .with_some("score", program.points(self.points))
            .with_list("tests", tests))
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let programs = || self.programs.iter();
        if let [only] = &self.programs[..] {
            return self.write_details(out, only, true);
        }
        let points = programs().map(|one| {
            one.points(self.points)
                .map_or("-".into(), |p| rounded(p).to_string())
        });
        write_grid(
            out,
            &[
                &Column::left(
                    "Program",
                    programs().map(|one| visible(&one.name)),
                ),
                &Column::left(
                    "Verdict",
                    programs().map(|one| one.verdict().unwrap_or("not graded")),
                ),
                &Column::right("Points", points),
                &Column::left(
                    "Causes",
                    programs().map(|one| one.grade.finding.causes_in_brief()),
                ),
            ],
        )?;
        let graded = || programs().filter(|one| one.verdict().is_some());
        if graded().next().is_some() {
            write_totals(
                out,
                "program",
                graded().map(|one| one.grade.finding.verdict()),
            )?;
        }
        graded().filter(|one| !one.passes()).try_for_each(|one| {
            writeln!(out)?;
            self.write_details(out, one, false)
        })
    }

    fn write_details(
        &self,
        out: &mut impl Write,
        program: &Marked,
        in_full: bool,
    ) -> io::Result<()> {
        let (name, finding) = (visible(&program.name), &program.grade.finding);
        let Some(points) = program.points(self.points) else {
            return write_wrapped(out, &format!("{name}: {NOT_GRADED}"), "  ");
        };
        let (verdict, points, all) =
            (finding.verdict(), rounded(points), rounded(self.points));
        writeln!(out, "{name}: {}, {points} of {all} points", verdict.name())?;
        if in_full {
            writeln!(out, "{}\n", verdict.meaning())?;
            write_grid(
                out,
                &[
                    &Column::left(
                        "Run",
                        program.runs().map(|(input, ..)| &input.name),
                    ),
                    &Column::left(
                        "Verdict",
                        program.runs().map(|(_, run, _)| run.verdict.name()),
                    ),
                    &Column::left(
                        "Passes",
                        program.runs().map(
                            |(.., passes)| if passes { "yes" } else { "no" },
                        ),
                    ),
                ],
            )?;
        }
        finding.write_feedback(out)?;
        match program
            .runs()
            .find(|(_, run, passes)| in_full && !passes && !run.diff.is_empty())
        {
            Some((input, run, _)) => {
                write!(
                    out,
                    "\nThis is the first run that fails, for {}.",
                    input.name
                )?;
                write_diff(out, &run.diff)
            }
            None => Ok(()),
        }
    }
}

fn with_runs(record: Record, program: &Marked) -> Record {
    let runs = program.runs().map(|(input, run, passes)| {
        Record::new()
            .with("turns", input.count)
            .with("input", &*input.text)
            .with("verdict", run.verdict.name())
            .with("passed", passes)
            .with("diff", run.diff.clone())
    });
    let record =
        program.grade.wrong_turn.iter().fold(record, |record, wrong| {
            let turn = Record::new()
                .with("turn", wrong.turn)
                .with("rand", wrong.values.clone())
                .with("rolls", wrong.rolls())
                .with("right_score", wrong.right_score)
                .with("score", wrong.score);
            record.with_record("wrong_turn", turn)
        });
    record.with_list("runs", runs)
}
