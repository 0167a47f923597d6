//! Rules 3 to 5 of docs/stream.md, as plainly as they can be written. Every
//! other kernel is tested against this one.

use rand::Rng;

use super::LANES;
use crate::engine::{CheckIn, Chunk, Played, Tally, Worker};
use crate::pig::layout::bits_for;
use crate::pig::{Hold, Outcome, Rolls, Rules};

#[derive(Clone, Copy, Default)]
struct Turn {
    total: u32,
    rolls: u32,
}

/// `WORDS` is the number of words that a step draws.
fn play_chunk<const WORDS: usize>(
    rules: Rules,
    chunk: &Chunk,
    check_in: CheckIn<'_>,
) -> Played {
    // What each sum of bits is worth, if it is a face. A sum of 0 is the
    // highest.
    let worths: [Option<u32>; 64] = std::array::from_fn(|sum| {
        rules.die.faces().nth(if sum == 0 { 1 << WORDS } else { sum } - 1)
    });
    let hold = rules.hold_value().map_or(u32::MAX, Hold::get);
    let most_rolls = rules.rolls.map_or(u32::MAX, Rolls::get);
    let mut rng = chunk.rng.clone();
    let mut tally = Tally::default();
    // A lane holds its turn, or `None` once it is idle.
    let mut lanes =
        vec![Some(Turn::default()); chunk.turns.min(LANES) as usize];
    let mut to_start = chunk.turns.saturating_sub(LANES);

    for step in 1u32.. {
        if lanes.iter().all(Option::is_none) {
            break;
        } else if step.is_multiple_of(1 << 14) {
            check_in()?;
        }
        let words: [u32; WORDS] = std::array::from_fn(|_| rng.next_u32());
        for (i, lane) in lanes.iter_mut().enumerate() {
            let Some(turn) = lane else { continue };
            let sum: u32 = (0..WORDS).map(|j| (words[j] >> i & 1) << j).sum();
            let Some(worth) = worths[sum as usize] else { continue };
            turn.rolls += 1;
            turn.total += worth;
            let score = match worth {
                0 => 0,
                _ if turn.total >= hold || turn.rolls == most_rolls => {
                    turn.total
                }
                _ => continue,
            };
            match rules.outcome {
                Outcome::Score => tally.record(score, 1),
                Outcome::Rolls => tally.record(turn.rolls, 1),
            }
            *lane = (to_start > 0).then(Turn::default);
            to_start = to_start.saturating_sub(1);
        }
    }
    Ok(tally)
}

pub(crate) struct Replay(pub(crate) Rules);

impl Worker for Replay {
    fn width(&self) -> usize {
        1
    }

    fn play(&self, chunks: &[Chunk], check_in: CheckIn<'_>) -> Played {
        let play_chunk = match bits_for(self.0.die.sides()) {
            1 => play_chunk::<1>,
            2 => play_chunk::<2>,
            3 => play_chunk::<3>,
            4 => play_chunk::<4>,
            5 => play_chunk::<5>,
            _ => play_chunk::<6>,
        };
        let mut tally = Tally::default();
        for chunk in chunks {
            tally.absorb(&play_chunk(self.0, chunk, check_in)?);
        }
        Ok(tally)
    }
}
