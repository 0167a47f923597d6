//! Plays settings for real: each once, however many files need it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::setting::{Mistake, Setting};
use super::{Input, distinct};
use crate::crand::CRand;
use crate::engine::{Tally, Turns};
use crate::pig::{GradedTable, Hold, die, play_turn, play_turns};

/// For each input, the table that each setting prints.
pub(super) type Tables = BTreeMap<Input, Vec<(Setting, GradedTable)>>;

/// `progress` hears of the turns played so far, and of their total.
pub(super) fn replay(
    inputs: &BTreeSet<Input>,
    settings: &[Setting],
    progress: &(impl Fn(u64, u64) + Sync),
) -> Tables {
    // A long run passes through every shorter one with the same hold value.
    let mut stops = BTreeMap::<Hold, Vec<Turns>>::new();
    for input in inputs {
        stops.entry(input.hold).or_default().push(input.turns);
    }
    let plays = distinct(settings.iter().map(|setting| setting.play()));
    let longest: u64 =
        stops.values().filter_map(|s| s.last()).map(|t| t.get()).sum();
    let total = longest
        * plays
            .iter()
            .filter(|play| play.repeated_score(Hold::default()).is_none())
            .count() as u64;
    let done = AtomicU64::new(0);
    let advance =
        |turns| progress(done.fetch_add(turns, Relaxed) + turns, total);

    let jobs: Vec<_> = stops
        .iter()
        .flat_map(|stops| plays.iter().map(move |&play| (stops, play)))
        .collect();
    let results: Vec<_> = (jobs.par_iter().with_max_len(1))
        .map(|&((&hold, stops), play)| play.tallies(hold, stops, advance))
        .collect();

    let mut tables = Tables::new();
    for (((&hold, stops), play), tallies) in jobs.into_iter().zip(results) {
        for (&turns, tally) in stops.iter().zip(&tallies) {
            let sharing =
                settings.iter().filter(|setting| setting.play() == play);
            let printed =
                sharing.map(|&setting| (setting, setting.table(hold, tally)));
            tables.entry(Input { hold, turns }).or_default().extend(printed);
        }
    }
    tables
}

impl Setting {
    /// The setting that rolls the same dice and divides correctly.
    fn play(self) -> Self {
        match self.mistake {
            Some(Mistake::FloatDivision | Mistake::IntegerDivision) => {
                Self { mistake: None, ..self }
            }
            _ => self,
        }
    }

    fn real_hold(self, hold: Hold) -> Hold {
        if self.mistake == Some(Mistake::HoldsLate) {
            hold.one_higher()
        } else {
            hold
        }
    }

    /// The score of every turn, if reseeding makes them all the same.
    fn repeated_score(self, hold: Hold) -> Option<u32> {
        let srand = || CRand::new(self.libc, self.seed);
        let mut rand = srand();
        match self.mistake? {
            Mistake::ReseedsEachTurn => {
                Some(play_turn(hold, || die(rand.rand())))
            }
            Mistake::ReseedsEachRoll => {
                Some(play_turn(hold, || die(srand().rand())))
            }
            _ => None,
        }
    }

    /// The counts after each of the rising `stops`.
    fn tallies(
        self,
        hold: Hold,
        stops: &[Turns],
        advance: impl Fn(u64),
    ) -> Vec<Tally> {
        const STRIDE: u64 = 1 << 22;

        if let Some(score) = self.repeated_score(hold) {
            return stops
                .iter()
                .map(|stop| Tally::of([(score, stop.get())]))
                .collect();
        }
        let hold = self.real_hold(hold);
        let bits = self.libc.rand_max().count_ones();
        let scaled_die =
            |value: u32| ((6 * u64::from(value)) >> bits) as u32 + 1;
        let mut rand = CRand::new(self.libc, self.seed);
        let mut tally = Tally::default();
        let up_to = |stop: &Turns| {
            while tally.total() < stop.get() {
                let turns = STRIDE.min(stop.get() - tally.total());
                tally.absorb(&if self.mistake == Some(Mistake::ScaledDie) {
                    play_turns(turns, hold, &mut rand, scaled_die)
                } else {
                    play_turns(turns, hold, &mut rand, die)
                });
                advance(turns);
            }
            tally.clone()
        };
        stops.iter().map(up_to).collect()
    }

    fn table(self, hold: Hold, tally: &Tally) -> GradedTable {
        let mut table = GradedTable::new(self.real_hold(hold), tally);
        for (score, value) in &mut table.rows {
            let (count, turns) = (tally.count(*score), tally.total());
            match self.mistake {
                Some(Mistake::FloatDivision) => {
                    *value = (count as f32 / turns as f32).into()
                }
                Some(Mistake::IntegerDivision) => {
                    *value = (count / turns) as f64
                }
                _ => {}
            }
        }
        table
    }
}
