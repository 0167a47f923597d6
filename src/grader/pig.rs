//! Grades the Pig assignment.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use super::{Grade, Grader, Interruption, RunInput};
use crate::classroom::Assignment;
use crate::classroom::diagnosis::diagnose;
use crate::classroom::finding::Cause;
use crate::classroom::reading::{self, Origin, Output, Reading};
use crate::engine::Turns;
use crate::show::plural;

/// So many turns take about a second to replay.
const QUICK_REPLAY: u64 = 1 << 27;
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

        let runs = self.for_each((0, 2), programs.clone(), run_all);
        let (readings, troubles): (Vec<_>, Vec<_>) = (runs.into_iter())
            .map(|runs| match runs {
                Ok((readings, troubles)) => (readings, Ok(troubles)),
                Err(interruption) => (Vec::new(), Err(interruption)),
            })
            .unzip();

        // One set of replays serves the whole class. After a signal, what has
        // been run is still reported if that is quick.
        let watch = |_, total| match total {
            ..QUICK_REPLAY => ControlFlow::Continue(()),
            _ => (self.runner.flow)(),
        };
        let Some(findings) = diagnose(&readings, &self.assignment, &watch)
        else {
            return programs
                .iter()
                .map(|_| Err(Interruption::Signal))
                .collect();
        };

        let all = findings.into_iter().zip(troubles).enumerate().collect();
        self.for_each((1, 2), all, |(index, (mut finding, troubles))| {
            let troubles = troubles?;
            // The runs that count are done, so a signal costs only the advice.
            let probed =
                self.probe(programs[index], &readings[index], &mut finding);
            finding.add_troubles(&inputs, &troubles);
            Ok(Grade {
                finding,
                inputs: inputs.clone(),
                wrong_turn: probed.unwrap_or(None),
            })
        })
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
            .map(|output| Output { seconds: ran.seconds, ..output })
            .map_err(|reason| match ran.trouble {
                Some(_) => "there is no table to compare from such a run",
                None => reason,
            });
        Ok((reading, ran.trouble))
    }
}
