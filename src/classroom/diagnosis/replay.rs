//! Plays settings for real: each once, however many outputs need it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::mistakes::{Player, Replay};
use super::setting::Setting;
use crate::classroom::Input;
use crate::classroom::reading::Output;
use crate::crand::CRand;
use crate::engine::Tally;
use crate::pig::{Exact, Hold, die, play_turns};

/// Beyond this many turns, a turn that goes its own way is replayed with the
/// right seed only.
const LONG_RUN: u64 = 1_000_000;

/// Hears of the turns replayed so far and of their total, and may stop it all.
pub type Watch<'a> = &'a (dyn Fn(u64, u64) -> ControlFlow<()> + Sync);

/// Each score with the number that is printed for it.
pub(super) type Rows = Vec<(u32, f64)>;

/// For each input, what each setting prints.
pub(super) type Tables = BTreeMap<Input, Vec<(Setting, Rows)>>;

/// One series of turns. A long one passes through every shorter one.
struct Play {
    hold: Hold,
    /// Its mistake, if any, is in how it plays a turn.
    setting: Setting,
    stops: BTreeSet<u64>,
}

impl Setting {
    /// The setting that rolls the same dice, and gets all else right.
    fn play(self) -> Self {
        match self.replay() {
            Some(Replay::Turn(_) | Replay::SameTurn(_)) => self,
            _ => Self { mistake: None, ..self },
        }
    }

    /// The turns that it plays, and what it divides by.
    fn counts(self, input: Input) -> (u64, u64) {
        match self.replay() {
            Some(Replay::Count(counts)) => counts(input.turns.get()),
            _ => (input.turns.get(), input.turns.get()),
        }
    }

    fn print(self, tally: &Tally, divisor: u64, exact: &Rows) -> Rows {
        let divide = match self.replay() {
            Some(Replay::Exact) => return exact.clone(),
            Some(Replay::Divide(divide)) => divide,
            _ => |count, divisor| count as f64 / divisor as f64,
        };
        tally
            .iter()
            .map(|(score, count)| (score, divide(count, divisor)))
            .collect()
    }
}

/// The tables of `settings` for the inputs of `outputs`. A setting may be left
/// out where it is plain that it prints none of them. The first has the right
/// seed.
pub(super) fn replay(
    outputs: &[&Output],
    settings: &[Setting],
    watch: Watch<'_>,
) -> Tables {
    let inputs: BTreeSet<Input> =
        outputs.iter().map(|output| output.input).collect();
    let is_wanted = |input: Input, setting: Setting| {
        input.turns.get() <= LONG_RUN
            || !matches!(setting.replay(), Some(Replay::Turn(_)))
            || setting.is_clock
            || setting.seed == settings[0].seed
    };
    let wanted = || {
        let all =
            inputs.iter().flat_map(|&i| settings.iter().map(move |&s| (i, s)));
        all.filter(|&(input, setting)| is_wanted(input, setting))
    };
    let mut plays = HashMap::new();
    for (input, setting) in wanted() {
        let (hold, play) = (input.hold, setting.play());
        let new = || Play { hold, setting: play, stops: BTreeSet::new() };
        plays
            .entry((hold, play))
            .or_insert_with(new)
            .stops
            .insert(setting.counts(input).0);
    }

    let total = plays.values().map(Play::length).sum();
    let done = AtomicU64::new(0);
    let advance = |turns| watch(done.fetch_add(turns, Relaxed) + turns, total);
    let plays: Vec<_> = plays.into_iter().collect();
    let tallies: HashMap<_, _> = (plays.par_iter().with_max_len(1))
        .map(|(key, play)| (key, play.tallies(outputs, advance)))
        .collect();

    let (mut tables, mut exacts) = (Tables::new(), HashMap::new());
    for (input @ Input { hold, .. }, setting) in wanted() {
        let (played, divisor) = setting.counts(input);
        let exact = exacts.entry(hold).or_insert_with(|| {
            let exact = Exact::new(hold);
            hold.scores().map(|score| (score, exact.chance(score).of)).into()
        });
        let counts = tallies[&(hold, setting.play())].get(&played);
        let rows =
            counts.map(|tally| (setting, setting.print(tally, divisor, exact)));
        tables.entry(input).or_default().extend(rows);
    }
    tables
}

impl Play {
    fn length(&self) -> u64 {
        self.stops.last().copied().unwrap_or(0)
    }

    /// The counts at each stop that it gets to.
    fn tallies(
        &self,
        outputs: &[&Output],
        advance: impl Fn(u64) -> ControlFlow<()>,
    ) -> BTreeMap<u64, Tally> {
        let Setting { libc, seed, .. } = self.setting;
        let (mut rand, mut player) =
            (CRand::new(libc, seed), Player::new(libc, seed, self.hold));
        let mut same_score = None;
        let mut play = |turns| match self.setting.replay() {
            Some(Replay::Turn(turn)) => {
                Tally::of((0..turns).map(|_| (turn(&mut player), 1)))
            }
            Some(Replay::SameTurn(turn)) => Tally::of([(
                *same_score.get_or_insert_with(|| turn(&mut player)),
                turns,
            )]),
            _ => play_turns(turns, self.hold, &mut rand, die),
        };
        let (mut tallies, mut tally, mut done) =
            (BTreeMap::new(), Tally::default(), 0);
        for &stop in &self.stops {
            while done < stop {
                // Short strides come first, as most mistakes soon stray.
                let turns = done.clamp(1 << 10, 1 << 22).min(stop - done);
                if self.has_strayed(&tally, outputs) {
                    let _ = advance(self.length() - done);
                    return tallies;
                } else if advance(turns).is_break() {
                    return tallies;
                }
                tally.absorb(&play(turns));
                done += turns;
            }
            tallies.insert(stop, tally.clone());
        }
        tallies
    }

    /// Whether a mistake's counts so far are far from those of every output.
    fn has_strayed(&self, tally: &Tally, outputs: &[&Output]) -> bool {
        let turns = tally.total() as f64;
        // Eight standard deviations, at the least.
        let tolerance = 4.0 / turns.sqrt();
        let is_near = |output: &&Output| {
            output.numbers.entries.iter().all(|entry| {
                let share = tally.count(entry.score) as f64 / turns;
                (share - entry.value).abs() <= tolerance + entry.slack
            })
        };
        self.setting.mistake.is_some()
            && turns >= 1000.0
            && !outputs.iter().any(is_near)
    }
}
