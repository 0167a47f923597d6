//! Rules 3 to 5 of docs/stream.md, as plainly as they can be written. Every
//! other kernel is tested against this one.

use rand::Rng;

use super::{Backend, LANES};
use crate::engine::{Chunk, Tally};
use crate::pig::Hold;

fn play_chunk(hold: Hold, chunk: &Chunk, tally: &mut Tally) {
    let mut rng = chunk.rng.clone();
    // A lane holds its turn's total, or `None` once it is idle.
    let mut lanes = vec![Some(0); chunk.turns.min(LANES) as usize];
    let mut to_start = chunk.turns.saturating_sub(LANES);

    while lanes.iter().any(Option::is_some) {
        let [w0, w1, w2] = [rng.next_u32(), rng.next_u32(), rng.next_u32()];
        for (i, lane) in lanes.iter_mut().enumerate() {
            let Some(total) = lane else { continue };
            let bit = |word: u32| (word >> i) & 1;
            let score = match bit(w0) + 2 * bit(w1) + 4 * bit(w2) {
                0 | 7 => continue,
                1 => 0,
                die if *total + die >= hold.get() => *total + die,
                die => {
                    *total += die;
                    continue;
                }
            };
            tally.record(score, 1);
            *lane = (to_start > 0).then_some(0);
            to_start = to_start.saturating_sub(1);
        }
    }
}

pub(super) struct Replay;

impl Backend for Replay {
    fn width(&self) -> usize {
        1
    }

    fn play(&self, hold: Hold, chunks: &[Chunk]) -> Tally {
        let mut tally = Tally::default();
        for chunk in chunks {
            play_chunk(hold, chunk, &mut tally);
        }
        tally
    }

    fn draw(&self, steps: u32, chunks: &[Chunk]) -> u32 {
        chunks.iter().fold(0, |all, chunk| {
            let mut rng = chunk.rng.clone();
            (0..3 * steps).fold(all, |all, _| all ^ rng.next_u32())
        })
    }
}
