//! Grades the Pig assignment.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use super::{Grade, Grader, Interruption, RunInput, wrong_turn};
use crate::cli::classroom::Assignment;
use crate::cli::classroom::diagnosis::diagnose;
use crate::cli::classroom::finding::{Cause, Finding, Kind, Verdict};
use crate::cli::classroom::reading::{self, Origin, Output, Reading};
use crate::engine::Turns;
use crate::show::plural;

/// Other dice do not give this many right turns by chance.
const SAME_DICE: u64 = 12;
const COUNTS: [u64; 3] = [1, 100, 10_000];

/// What each run of a program printed, and what went wrong in it.
type Runs = (Vec<Reading>, Vec<Option<Cause>>);

impl Grader<'_> {
    pub(crate) fn grade_pig(&self) -> Vec<Result<Grade, Interruption>> {
        let counts: Vec<_> = match &self.counts[..] {
            [] => COUNTS.into_iter().flat_map(Turns::new).collect(),
            given => given.into(),
        };
        let inputs: Vec<_> =
            counts.iter().map(|&turns| self.input(turns)).collect();
        let run_all = |program: &Path| -> Result<Runs, _> {
            counts.iter().map(|&turns| self.run_turns(program, turns)).collect()
        };
        let programs: Vec<_> =
            self.programs.iter().map(|path| path.as_path()).collect();

        // One set of replays serves the whole class.
        let (mut readings, mut troubles) = (Vec::new(), Vec::new());
        for runs in self.for_each((0, 2), programs.clone(), run_all) {
            troubles.push(
                runs.map(|(own, troubles)| (readings.push(own), troubles).1),
            );
            readings.resize_with(troubles.len(), Vec::new);
        }
        // What has been run is reported even after a signal, if that is quick.
        let watch = |_, total| {
            if total > 1 << 28 { (self.runner.flow)() } else { CONTINUE }
        };
        let Some(findings) = diagnose(&readings, &self.assignment, &watch)
        else {
            return programs
                .iter()
                .map(|_| Err(Interruption::Signal))
                .collect();
        };

        let all =
            programs.into_iter().zip(&readings).zip(troubles).zip(findings);
        self.for_each(
            (1, 2),
            all.collect(),
            |(((program, readings), troubles), finding)| {
                let troubles = troubles?;
                let mut grade =
                    Grade { finding, inputs: inputs.clone(), wrong_turn: None };
                // The runs that count are done, so a signal costs only the advice.
                let _ = self.probe(program, readings, &mut grade);
                if readings
                    .iter()
                    .zip(&troubles)
                    .all(|(one, trouble)| one.is_ok() || trouble.is_some())
                {
                    let is_reason = |note: &String| {
                        readings
                            .iter()
                            .any(|r| r.as_ref().err() == Some(&&**note))
                    };
                    grade.finding.notes.retain(|note| !is_reason(note));
                }
                grade.finding.add_troubles(&inputs, &troubles);
                Ok(grade)
            },
        )
    }

    fn input(&self, turns: Turns) -> RunInput {
        let Assignment { edition, hold, .. } = self.assignment;
        let hold = edition
            .hold_prompt()
            .map(|_| format!("{}\n", hold.unwrap_or_default()));
        let count = turns.get();
        RunInput {
            count,
            name: plural(count, "turn"),
            text: format!("{}{count}\n", hold.unwrap_or_default()),
        }
    }

    pub(super) fn run_turns(
        &self,
        program: &Path,
        turns: Turns,
    ) -> Result<(Reading, Option<Cause>), Interruption> {
        // Reading takes several times an output's size, so it is done in turn.
        static READER: Mutex<()> = Mutex::new(());

        let ran = self.runner.run(program, &self.input(turns).text)?;
        let assignment = Assignment { turns: Some(turns), ..self.assignment };
        let _turn = READER.lock();
        let reading = reading::read(&ran.output, Origin::Pipe, &assignment)
            .unwrap_or(Err("its table cannot be read"))
            .map(|output| Output { seconds: ran.seconds, ..output });
        Ok((reading, ran.trouble))
    }

    /// Runs a program with wrong numbers some more, to learn what its tables
    /// alone cannot tell.
    fn probe(
        &self,
        program: &Path,
        readings: &[Reading],
        grade: &mut Grade,
    ) -> Result<(), Interruption> {
        let finding = &mut grade.finding;
        let runs = readings.iter().zip(&finding.runs);
        let off = runs.filter(|(_, run)| run.verdict > Verdict::Format);
        let off: Vec<_> =
            off.filter_map(|(reading, _)| reading.as_ref().ok()).collect();
        let by_turns = |output: &&&Output| output.input.turns;
        let (Some(shortest), Some(longest)) =
            (off.iter().min_by_key(by_turns), off.iter().max_by_key(by_turns))
        else {
            return Ok(());
        };

        if finding.runs.iter().all(|run| run.verdict != Verdict::Explained) {
            if self.ignores_input(program, longest)? {
                finding.blame(Kind::Turns.because(
                    "it ignores its input, and prints the same numbers for \
                     different counts; play as many turns as were asked for",
                ));
                return Ok(());
            } else if self.varies(program, longest)? {
                finding.notes.push(format!(
                    "it prints other numbers each time, so its generator is \
                     not seeded with {}; no replay of the clock's seeds matches",
                    self.assignment.seed
                ));
                return Ok(());
            }
        }
        // With these, no one turn is to blame.
        const NOT_A_TURN: [Kind; 7] = [
            Kind::Libc,
            Kind::Seed,
            Kind::Clock,
            Kind::Turns,
            Kind::Float,
            Kind::Division,
            Kind::NoDice,
        ];
        let is_explained =
            finding.runs.iter().any(|run| run.verdict == Verdict::Explained);
        if !is_explained
            || !finding
                .causes
                .iter()
                .any(|cause| NOT_A_TURN.contains(&cause.kind))
        {
            let found = wrong_turn::find(self, program, shortest.input.turns)?;
            let is_plausible = finding.verdict() == Verdict::Plausible;
            // Fair numbers that differ from the start are those of other dice.
            grade.wrong_turn =
                found.filter(|found| found.turn > 1 || !is_plausible);
            if is_plausible
                && grade.wrong_turn.as_ref().is_some_and(|w| w.turn > SAME_DICE)
            {
                finding.blame(Kind::Distribution.because(
                    "it starts out right, so its seed and its dice are right, \
                     and the mistake is in the logic of some turns",
                ));
            }
        }
        Ok(())
    }

    fn ignores_input(
        &self,
        program: &Path,
        output: &Output,
    ) -> Result<bool, Interruption> {
        let turns =
            Turns::new(if output.input.turns.get() == 3 { 1 } else { 3 })
                .unwrap_or(Turns::MAX);
        let entries = &output.numbers.entries;
        // Where every turn goes the same way, all counts give the same table.
        Ok(entries.iter().filter(|entry| entry.value > 0.0).count() > 1
            && self
                .run_turns(program, turns)?
                .0
                .is_ok_and(|other| other.numbers.entries == *entries))
    }

    fn varies(
        &self,
        program: &Path,
        output: &Output,
    ) -> Result<bool, Interruption> {
        // A seed from the clock changes only with the second.
        let next_second =
            Duration::from_millis(1000 * u64::from(output.seconds.end) + 20);
        let wait = next_second.saturating_sub(
            SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        );
        for _ in 0..wait.as_millis().min(1020).div_ceil(20) {
            self.runner.check_flow()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        let values = |one: &Output| -> Vec<_> {
            one.numbers.entries.iter().map(|e| e.value.to_bits()).collect()
        };
        let again = self.run_turns(program, output.input.turns)?.0;
        Ok(again.is_ok_and(|again| values(&again) != values(output)))
    }
}

const CONTINUE: std::ops::ControlFlow<()> = std::ops::ControlFlow::Continue(());

impl Finding {
    /// Puts a sure cause of the wrong numbers in the place of any guess.
    fn blame(&mut self, cause: Cause) {
        self.causes.retain(|guess| {
            !matches!(guess.kind, Kind::Seed | Kind::Distribution | Kind::Row)
        });
        self.causes.insert(0, cause);
        for run in
            self.runs.iter_mut().filter(|run| run.verdict == Verdict::Plausible)
        {
            run.verdict = Verdict::Wrong;
        }
    }
}
