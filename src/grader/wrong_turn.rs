//! Finds the first turn that a program gets wrong, whatever its mistake is.
//!
//! Its tables for n − 1 and for n turns differ by the score of turn n. So if
//! the first is right and the second is not, that turn went wrong.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::{Grader, Interruption};
use crate::classroom::Assignment;
use crate::crand::CRand;
use crate::engine::{Tally, Turns};
use crate::pig::{die, play_turn, play_turns};
use crate::show::grouped;

/// Wrong turns can cancel out in a table, so the first few are all tried.
const ONE_BY_ONE: u64 = 16;
/// Beyond this, six decimals no longer give the counts.
const LAST_EXACT: u64 = 999_999;

pub(crate) struct WrongTurn {
    pub(crate) turn: u64,
    /// What `rand()` returns in the turn.
    pub(crate) values: Vec<u32>,
    pub(crate) right_score: u32,
    /// `None` if the turn is in none of the program's rows.
    pub(crate) score: Option<u32>,
}

/// The program is known to be wrong at `wrong` turns.
pub(super) fn find(
    grader: &Grader<'_>,
    program: &Path,
    wrong: Turns,
) -> Result<Option<WrongTurn>, Interruption> {
    let assignment = &grader.assignment;
    // The program's counts, unless its run or its digits do not give them.
    let counts = |turns: u64| -> Result<Option<Tally>, Interruption> {
        let Ok(turns) = Turns::new(turns) else { return Ok(None) };
        let (Ok(output), None) = grader.run_turns(program, turns)? else {
            return Ok(None);
        };
        let is_exact = output
            .numbers
            .entries
            .iter()
            .all(|e| e.slack * (turns.get() as f64) < 0.5);
        let counts = output.numbers.counts(turns).filter(|_| is_exact);
        Ok(counts.and_then(|counts| Tally::from_counts(counts).ok()))
    };

    // It is right at `good` turns, and not at any count in `bad`.
    let (mut good, mut bad) = (0, BTreeMap::new());
    let last = wrong.get().min(LAST_EXACT);
    loop {
        let next = match bad.first_key_value() {
            Some((&first, _)) if first == good + 1 => break,
            Some((&first, _)) => u64::midpoint(good, first),
            None if good == last => return Ok(None),
            None if good < ONE_BY_ONE => good + 1,
            None => last.min(2 * good),
        };
        match counts(next)? {
            None => return Ok(None),
            Some(tally) if tally == play(assignment, next).0 => good = next,
            Some(tally) => drop(bad.insert(next, tally)),
        }
    }

    let (before, mut rand) = play(assignment, good);
    let mut values = Vec::new();
    let right_score = play_turn(assignment.hold.unwrap_or_default(), || {
        values.push(rand.rand());
        die(values[values.len() - 1])
    });
    let added =
        bad[&(good + 1)].without(&before).filter(|added| added.total() <= 1);
    let score = added.map(|added| added.iter().map(|(score, _)| score).next());
    Ok(score.map(|score| WrongTurn {
        turn: good + 1,
        values,
        right_score,
        score,
    }))
}

/// The right counts of so many turns, and the generator after them.
fn play(assignment: &Assignment, turns: u64) -> (Tally, CRand) {
    let mut rand = CRand::new(assignment.libc, assignment.seed);
    (
        play_turns(turns, assignment.hold.unwrap_or_default(), &mut rand, die),
        rand,
    )
}

impl WrongTurn {
    pub(crate) fn rolls(&self) -> Vec<u32> {
        self.values.iter().map(|&value| die(value)).collect()
    }
}

impl fmt::Display for WrongTurn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |numbers: &[u32]| {
            numbers.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
        };
        write!(
            f,
            "the first wrong turn is turn {}: rand() gives {}, so the rolls \
             are {} and the score is {}, but ",
            grouped(self.turn),
            list(&self.values),
            list(&self.rolls()),
            self.right_score
        )?;
        match self.score {
            Some(score) => write!(f, "the program scores {score}"),
            None => f.write_str("the program counts it in none of its rows"),
        }
    }
}
