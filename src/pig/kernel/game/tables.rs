//! Plays any strategies, with one look-up for each lane in each step.
//!
//! A chunk's 32 lanes are arrays here. The loops over them have no branches, so
//! the compiler turns them into the vector instructions of the kernel.

use crate::engine::{CheckIn, Chunk, MAX_OUTCOME, Played, Tally};
use crate::pig::Game;
use crate::pig::faces::bits_for;
use crate::pig::game::Strategy;
use crate::pig::kernel::LANES;
use crate::pig::kernel::general::BLOCK;
use crate::pig::kernel::general::{Decoder, Dice};
use crate::pig::kernel::tail::{first_lanes, restart};
use crate::pig::kernel::vector::{Seeds, Vector};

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
    /// The [`index`] after the last roll, which has the scores in it.
    index: PerLane,
    /// The word at that index.
    word: PerLane,
    total: PerLane,
    /// All ones if the last roll was a pig.
    pig: PerLane,
    earlier_turns: PerLane,
    /// The next roll's gain, or less than 0 for a pig.
    roll: [i32; LANES as usize],
    won: u32,
    busy: u32,
    to_start: u32,
}

/// All ones if the condition holds.
#[inline(always)]
fn mask(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

/// Gives each chunk's lanes their rolls of step `i`, which have `BITS` bits. The
/// highest says that it is a pig, and becomes the sign.
#[inline(always)]
fn deal<V: Vector, const BITS: usize>(
    dice: &Dice<'_, V>,
    i: usize,
    all: &mut [Lanes],
) {
    let mut planes = [dice.pig[i].store(); BITS];
    for (plane, row) in planes[..BITS - 1].iter_mut().zip(dice.gain) {
        *plane = row[i].store();
    }
    let ones = (1 << BITS) - 1;
    for (chunk, lanes) in all.iter_mut().enumerate() {
        // Word k gets the rolls of lanes k, k + BITS, k + 2 * BITS and so on.
        let mut words = [0; BITS];
        for (j, plane) in planes.iter().enumerate() {
            for (k, word) in words.iter_mut().enumerate() {
                *word |= (plane[chunk % WIDTH] >> k & (u32::MAX / ones)) << j;
            }
        }
        for (m, rolls) in
            lanes.roll.as_chunks_mut::<BITS>().0.iter_mut().enumerate()
        {
            for (roll, word) in rolls.iter_mut().zip(words) {
                *roll = (word << (32 - BITS - m * BITS)) as i32 >> (32 - BITS);
            }
        }
    }
}

impl Lanes {
    /// Ends the turns that held or had a pig, and then adds the next roll.
    #[inline(always)]
    fn step<const IS_SOLITAIRE: bool>(&mut self, goal: u32) {
        let mut won = 0;
        for lane in 0..LANES as usize {
            let (old, total) =
                (self.index[lane] % (2 * SEAT), self.total[lane]);
            let holds = self.word[lane] >> (total % 32) & 1 == 1;
            let ends = mask(holds) | self.pig[lane];
            let next = if IS_SOLITAIRE {
                let turns = self.earlier_turns[lane] + (ends & 1);
                self.earlier_turns[lane] = turns.min(MAX_OUTCOME - 1);
                old + (total << 8)
            } else {
                (!old & SEAT) | (old & 0xff) << 8 | ((old >> 8 & 0xff) + total)
            };
            let scores = (next & ends) | (old & !ends);

            let roll = self.roll[lane];
            let pig = mask(roll < 0);
            let total = (total & !ends).wrapping_add_signed(roll) & !pig;
            let sum = (scores >> 8 & 0xff) + total;
            won |= mask(sum as i32 >= goal as i32) & 1 << lane;
            (self.total[lane], self.pig[lane]) = (total, pig);
            self.index[lane] = index(scores, total);
        }
        self.won = won;
    }

    /// Counts the games that were won, and starts new ones. An idle lane plays
    /// on, as that is simplest, but is not counted.
    #[inline(always)]
    fn finish(&mut self, is_solitaire: bool, tally: &mut Tally) {
        let mut left = self.won;
        while left != 0 {
            let lane = (left.trailing_zeros() % LANES) as usize;
            let outcome = match is_solitaire {
                true => self.earlier_turns[lane],
                false => self.index[lane] / SEAT % 2,
            };
            tally.record(outcome + 1, (self.busy >> lane & 1).into());
            (self.index[lane], self.total[lane]) = (0, 0);
            self.earlier_turns[lane] = 0;
            left &= left - 1;
        }
        self.busy &= !restart(self.won & self.busy, &mut self.to_start);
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
        let lanes = |chunk: &Chunk| Lanes {
            busy: first_lanes(chunk.turns),
            to_start: chunk.turns.saturating_sub(LANES),
            ..Lanes::default()
        };
        let mut all: Vec<_> = chunks.iter().map(lanes).collect();
        let mut generator = V::generator(&Seeds::new(chunks));
        let (mut rows, mut tally) = (decoder.rows::<V>(), Tally::default());
        for blocks in 1u64.. {
            if all.iter().all(|lanes| lanes.busy == 0) {
                break;
            } else if blocks.is_multiple_of(BLOCKS_PER_CHECK_IN) {
                check_in()?;
            }
            decoder.draw(&mut generator, &mut rows);
            decoder.decode(&mut rows);
            self.play_block(&decoder.dice(&rows), &mut all, &mut tally);
        }
        Ok(tally)
    }

    /// Each part of a step is done for all the chunks, so that none has to wait
    /// for what it has just stored.
    #[inline(always)]
    fn play_block<V: Vector>(
        &self,
        dice: &Dice<'_, V>,
        all: &mut [Lanes],
        tally: &mut Tally,
    ) {
        let words = &*self.words;
        for i in 0..BLOCK {
            match self.gain_bits {
                ..=3 => deal::<V, 4>(dice, i, all),
                _ => deal::<V, 8>(dice, i, all),
            }
            for lanes in all.iter_mut() {
                match self.is_solitaire {
                    true => lanes.step::<true>(self.goal),
                    false => lanes.step::<false>(self.goal),
                }
            }
            for lanes in all.iter_mut() {
                lanes.finish(self.is_solitaire, tally);
                for (word, &index) in lanes.word.iter_mut().zip(&lanes.index) {
                    *word = words[index as usize % WORDS];
                }
            }
        }
    }
}
