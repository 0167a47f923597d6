//! `pigsim grade`

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::check::{self, PassOptions};
use super::reference::AssignmentOptions;
use crate::classroom::edition::Edition;
use crate::classroom::finding::{Finding, Judgement, Kind, Verdict};
use crate::classroom::{Assignment, distinct};
use crate::cli::meter::Meter;
use crate::cli::{Status, options, output, pool, signals};
use crate::engine::Turns;
use crate::grader::{
    Grade, Grader, Interruption, MAX_SHAPES, OrphanCollector, Runner,
};
use crate::grader::{GradeFormat, GradeReport, Marked};

/// More programs at once could flood the grader with more than 200 MiB.
const MAX_AT_ONCE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Task {
    Pig,
    RpsSequence,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The students' programs. They run with your rights: this is no sandbox
    #[arg(required = true, value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// Run each with this count; give it once for each run [default: 1, 100 and
    /// 10000]
    #[arg(long, value_name = "N", value_parser = check::turns)]
    turns: Vec<Turns>,
    /// Run each with this interpreter, such as python3
    #[arg(long, value_name = "COMMAND")]
    with: Option<OsString>,
    /// Stop a run after this long
    #[arg(
        long,
        value_name = "DURATION",
        default_value = "10s",
        value_parser = options::duration
    )]
    timeout: Duration,
    /// The points for passing every run
    #[arg(long, value_name = "N", default_value = "100", value_parser = points)]
    points: f64,
    /// What the programs are to do
    #[arg(long = "assignment", value_name = "A", default_value = "pig")]
    task: Task,
    #[command(flatten)]
    pass: PassOptions,
    #[command(flatten)]
    assignment: AssignmentOptions,
    /// Programs to run at once, up to 8 [default: as for `batch`]
    #[arg(long, value_name = "N", value_parser = pool::parse)]
    threads: Option<usize>,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: GradeFormat,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

fn points(text: &str) -> Result<f64> {
    let points =
        text.trim().parse().ok().filter(|points| (0.0..=1e6).contains(points));
    points
        .map(f64::abs)
        .context("write a number from 0 to 1000000, such as 100 or 7.5")
}

impl Args {
    fn check(&self, assignment: &Assignment) -> Result<()> {
        ensure!(
            self.format != GradeFormat::Gradescope || self.programs.len() == 1,
            "--format gradescope is for one program, not {}",
            self.programs.len()
        );
        if self.task == Task::RpsSequence {
            let Assignment { hold, newlines, edition, .. } = *assignment;
            ensure!(
                hold.is_none()
                    && newlines.is_none()
                    && edition == Edition::HoldAt20,
                "--hold, --edition and --newlines are for the Pig assignment"
            );
            ensure!(
                self.turns.iter().all(|count| count.get() <= MAX_SHAPES),
                "for rps-sequence, --turns gives a number of shapes from 1 to \
                 {MAX_SHAPES}"
            );
        }
        Ok(())
    }

    /// The interpreter and its options. There is no shell, and so no quoting.
    fn interpreter(&self) -> Result<Vec<OsString>> {
        let Some(with) = &self.with else { return Ok(Vec::new()) };
        let words: Vec<_> = match with.to_str() {
            Some(text) if !Path::new(with).is_file() => {
                text.split_whitespace().map(OsString::from).collect()
            }
            _ => vec![with.clone()],
        };
        ensure!(!words.is_empty(), "--with needs a command, such as python3");
        Ok(words)
    }

    fn passes(&self, finding: &Finding, run: &Judgement) -> bool {
        // One table would call it plausible, and knowing more must not cost it.
        let is_only_clock = run.verdict == Verdict::Explained
            && finding.causes.iter().all(|cause| cause.kind == Kind::Clock);
        self.pass.passes(run.verdict)
            || (is_only_clock && self.pass.passes(Verdict::Plausible))
    }
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    let assignment = args.assignment.assignment()?;
    args.check(&assignment)?;
    let mut programs = Vec::new();
    for (path, grade) in args.programs.iter().zip(grade_all(&args, assignment)?)
    {
        if let Err(Interruption::Interpreter(reason)) = grade {
            bail!("{reason}; check --with");
        }
        let name = path.to_string_lossy().into_owned();
        programs.push(Marked::new(name, grade.ok(), |finding, run| {
            args.passes(finding, run)
        }));
    }

    let report = GradeReport { points: args.points, programs };
    output::print(|out| report.write(out, args.format))?;
    signals::say_if_stopped();
    Ok(match signals::status() {
        Status::Done if !report.programs.iter().all(Marked::passes) => {
            Status::Different
        }
        status => status,
    })
}

fn grade_all(
    args: &Args,
    assignment: Assignment,
) -> Result<Vec<Result<Grade, Interruption>>> {
    let runner = Runner {
        with: args.interpreter()?,
        timeout: args.timeout,
        flow: signals::flow,
    };
    pool::start(Some(pool::size(args.threads, true)?.min(MAX_AT_ONCE)), true)?;
    signals::catch()?;
    let _orphans = OrphanCollector::open();
    let meter = Mutex::new(
        Meter::start(args.quiet).counting("program").for_short_waits(),
    );
    let grader = Grader {
        runner,
        assignment,
        counts: distinct(args.turns.iter().copied()),
        programs: &args.programs,
        progress: &|done| {
            Meter::update_shared(&meter, done, args.programs.len() as f64)
        },
    };
    Ok(match args.task {
        Task::Pig => grader.grade_pig(),
        Task::RpsSequence => grader.grade_rps(),
    })
}
