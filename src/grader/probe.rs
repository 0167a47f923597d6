//! Runs a program with wrong numbers some more, to learn what its tables alone
//! cannot tell.

use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{Grader, Interruption, WrongTurn, wrong_turn};
use crate::classroom::finding::{Cause, Finding, Kind, Verdict};
use crate::classroom::reading::{Output, Reading};
use crate::engine::Turns;

/// Other dice do not give this many right turns by chance.
const SAME_DICE: u64 = 12;

/// With these, no one turn is to blame.
const NOT_A_TURN: [Kind; 7] = [
    Kind::Libc,
    Kind::Seed,
    Kind::Clock,
    Kind::Turns,
    Kind::Float,
    Kind::Division,
    Kind::NoDice,
];

impl Grader<'_> {
    /// Adds to `finding`, and returns the first wrong turn if there is one.
    pub(super) fn probe(
        &self,
        program: &Path,
        readings: &[Reading],
        finding: &mut Finding,
    ) -> Result<Option<WrongTurn>, Interruption> {
        let runs = readings.iter().zip(&finding.runs);
        let off = runs.filter(|(_, run)| run.verdict > Verdict::Format);
        let mut off: Vec<_> = off.flat_map(|(reading, _)| reading).collect();
        off.sort_by_key(|output| output.input.turns);
        let Some((shortest, longest)) = off.first().zip(off.last()) else {
            return Ok(None);
        };

        if finding.runs.iter().any(|run| run.verdict == Verdict::Explained) {
            if finding.causes.iter().any(|c| NOT_A_TURN.contains(&c.kind)) {
                return Ok(None);
            }
        } else if self.ignores_input(program, longest)? {
            finding.blame(Kind::Turns.because(
                "it ignores its input, and prints the same numbers for \
                 different counts; play as many turns as were asked for",
            ));
            return Ok(None);
        } else if self.varies(program, longest)? {
            finding.notes.push(format!(
                "it prints other numbers each time, so its generator is not \
                 seeded with {}; no replay of the clock's seeds matches",
                self.assignment.seed
            ));
            return Ok(None);
        }

        let found = wrong_turn::find(self, program, shortest.input.turns)?;
        match found.as_ref().filter(|_| finding.verdict() == Verdict::Plausible)
        {
            // Fair numbers that differ from the start are those of other dice.
            Some(WrongTurn { turn: 1, .. }) => return Ok(None),
            Some(wrong) if wrong.turn > SAME_DICE => {
                finding.blame(Kind::Distribution.because(
                    "it starts out right, so its seed and its dice are right, \
                     and the mistake is in the logic of some turns",
                ));
            }
            _ => {}
        }
        Ok(found)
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
