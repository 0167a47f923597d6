//! Plays any strategies, with one look-up for each lane in each step.
//!
//! A chunk's 32 lanes are arrays here. The loops over them have no branches, so
//! the compiler turns them into the vector instructions of the kernel.

use crate::engine::{CheckIn, Chunk, MAX_OUTCOME, Played, Tally};
use crate::pig::Game;
use crate::pig::game::Strategy;
use crate::pig::kernel::LANES;
use crate::pig::kernel::general::{BLOCK, Decoder};
use crate::pig::kernel::tail::{first_lanes, restart};
use crate::pig::kernel::vector::{Seeds, Vector};
use crate::pig::layout::bits_for;

/// Chunks are played one after another within a step. A few let the processor
/// overlap their look-ups, and more would only make a stop wait longer.
pub(super) const WIDTH: usize = 4;
const BLOCKS_PER_CHECK_IN: u64 = 1024;

const SEAT: u32 = 1 << 16;
const WORDS: usize = 1 << 20;

type PerLane = [u32; LANES as usize];

pub(super) struct Tables {
    /// Bit `total % 32` of the word at [`index`] says whether to hold.
    words: Box<[u32; WORDS]>,
    goal: u32,
    gain_bits: u32,
    is_solitaire: bool,
}

/// `scores` is `theirs + 256 * mine`, plus [`SEAT`] for the second player.
#[inline(always)]
fn index(scores: u32, total: u32) -> u32 {
    (((total / 32) << 17) | scores) % WORDS as u32
}

#[derive(Default)]
#[repr(align(64))]
struct Lanes {
    /// As [`index`] takes them.
    scores: PerLane,
    total: PerLane,
    earlier_turns: PerLane,
    /// The index of the lane's word, and then the word itself.
    looked_up: PerLane,
    busy: u32,
    to_start: u32,
}

/// All ones if the condition holds.
#[inline(always)]
fn mask(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

impl Lanes {
    /// Adds each lane's roll. Returns the lanes that have won.
    #[inline(always)]
    fn roll<const GAIN: usize>(
        &mut self,
        pig: u32,
        gain: [u32; GAIN],
        goal: u32,
    ) -> u32 {
        let mut won = 0;
        for lane in 0..LANES as usize {
            let own = 1 << lane;
            let mut total = self.total[lane];
            for (j, bits) in gain.iter().enumerate() {
                total += mask(bits & own != 0) & 1 << j;
            }
            total &= mask(pig & own == 0);
            let mine = self.scores[lane] >> 8 & 0xff;
            won |= mask((mine + total) as i32 >= goal as i32) & own;
            self.total[lane] = total;
            self.looked_up[lane] = index(self.scores[lane], total);
        }
        won
    }

    /// Ends the turns of the lanes that hold or have a pig.
    #[inline(always)]
    fn decide<const IS_SOLITAIRE: bool>(&mut self, pig: u32) {
        for lane in 0..LANES as usize {
            let (scores, total) = (self.scores[lane], self.total[lane]);
            let holds = self.looked_up[lane] >> (total % 32) & 1 == 1;
            let ends = mask(holds) | mask(pig & 1 << lane != 0);
            let next = if IS_SOLITAIRE {
                let turns = self.earlier_turns[lane] + (ends & 1);
                self.earlier_turns[lane] = turns.min(MAX_OUTCOME - 1);
                scores + (total << 8)
            } else {
                let mine = (scores >> 8 & 0xff) + total;
                (!scores & SEAT) | (scores & 0xff) << 8 | mine
            };
            self.scores[lane] = (next & ends) | (scores & !ends);
            self.total[lane] = total & !ends;
        }
    }

    /// Counts the games of the lanes that have `won`, and starts new ones. An
    /// idle lane plays on, as that is simplest, but is not counted.
    #[inline(always)]
    fn finish(&mut self, won: u32, is_solitaire: bool, tally: &mut Tally) {
        let mut left = won;
        while left != 0 {
            let lane = (left.trailing_zeros() % LANES) as usize;
            let outcome = match is_solitaire {
                true => self.earlier_turns[lane],
                false => self.scores[lane] / SEAT,
            };
            tally.record(outcome + 1, (self.busy >> lane & 1).into());
            (self.scores[lane], self.total[lane]) = (0, 0);
            (self.earlier_turns[lane], self.looked_up[lane]) = (0, 0);
            left &= left - 1;
        }
        self.busy &= !restart(won & self.busy, &mut self.to_start);
    }
}

impl Tables {
    pub(super) fn new(game: &Game, strategies: &[Strategy]) -> Self {
        let (mut words, goal) = (vec![0; WORDS], game.goal.get());
        for (seat, strategy) in (0..).zip(strategies) {
            for pair in 0..goal * goal {
                let (mine, theirs) = (pair / goal, pair % goal);
                let scores = (seat * SEAT) | mine << 8 | theirs;
                let totals = (0..goal).step_by(32);
                for (total, word) in totals.zip(strategy.row(mine, theirs).0) {
                    words[index(scores, total) as usize] = word;
                }
            }
        }
        Self {
            words: words.try_into().expect("it has this length"),
            goal,
            gain_bits: bits_for(game.die.highest() + 1),
            is_solitaire: game.is_solitaire(),
        }
    }

    #[inline(always)]
    pub(super) fn play<V: Vector>(
        &self,
        decoder: &Decoder,
        chunks: &[Chunk],
        check_in: CheckIn<'_>,
    ) -> Played {
        match self.gain_bits {
            ..=3 => self.play_sized::<V, 3>(decoder, chunks, check_in),
            _ => self.play_sized::<V, 7>(decoder, chunks, check_in),
        }
    }

    #[inline(always)]
    fn play_sized<V: Vector, const GAIN: usize>(
        &self,
        decoder: &Decoder,
        chunks: &[Chunk],
        check_in: CheckIn<'_>,
    ) -> Played {
        let lanes = |chunk: &Chunk| Lanes {
            busy: first_lanes(chunk.turns),
            to_start: chunk.turns.saturating_sub(LANES),
            ..Lanes::default()
        };
        let mut all: Vec<_> = chunks.iter().map(lanes).collect();
        let mut generator = V::generator(&Seeds::new(chunks));
        let (mut rows, mut tally) = (decoder.rows::<V>(), Tally::default());
        for block in 1u64.. {
            if all.iter().all(|lanes| lanes.busy == 0) {
                break;
            } else if block.is_multiple_of(BLOCKS_PER_CHECK_IN) {
                check_in()?;
            }
            decoder.draw(&mut generator, &mut rows);
            decoder.decode(&mut rows);
            let dice = decoder.dice(&rows);
            for i in 0..BLOCK {
                let pigs = dice.pig[i].store();
                let mut gains = [pigs; GAIN];
                for (bits, row) in gains.iter_mut().zip(dice.gain) {
                    *bits = row[i].store();
                }
                for (e, lanes) in all.iter_mut().enumerate().take(WIDTH) {
                    let gain = gains.map(|bits| bits[e]);
                    let won = lanes.roll(pigs[e], gain, self.goal);
                    for word in &mut lanes.looked_up {
                        *word = self.words[*word as usize % WORDS];
                    }
                    lanes.finish(won, self.is_solitaire, &mut tally);
                }
                for (lanes, pig) in all.iter_mut().zip(pigs) {
                    match self.is_solitaire {
                        true => lanes.decide::<true>(pig),
                        false => lanes.decide::<false>(pig),
                    }
                }
            }
        }
        Ok(tally)
    }
}
