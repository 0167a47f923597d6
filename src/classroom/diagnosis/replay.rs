//! Plays settings for real: each once, however many outputs need it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::mistakes::Mistakes;
use super::model::{Model, Rows};
use super::setting::Setting;
use crate::classroom::reading::Output;
use crate::crand::Libc;
use crate::engine::Tally;
use crate::pig::{Exact, Hold};

/// Hears of the turns replayed so far and of their total, and may stop it all.
pub type Watch<'a> = &'a (dyn Fn(u64, u64) -> ControlFlow<()> + Sync);

/// One series of turns. A long one passes through every shorter one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Play {
    hold: Hold,
    libc: Libc,
    seed: u32,
    mistakes: Mistakes,
}

/// The counts of each play, after each number of turns that an output needs.
pub(super) struct Replays {
    tallies: HashMap<Play, BTreeMap<u64, Tally>>,
    exact: HashMap<Hold, [f64; 7]>,
}

/// The plays in which `setting` may have printed `output`.
fn plays(setting: Setting, output: &Output) -> impl Iterator<Item = Play> {
    let (hold, libc, mistakes) =
        (output.input.hold, setting.libc, setting.mistakes.in_a_turn());
    setting.seeds(output).map(move |seed| Play {
        hold,
        libc,
        seed: seed as u32,
        mistakes,
    })
}

impl Replays {
    /// Plays what is needed to compare each output with each of its settings.
    /// `None` if `watch` breaks.
    pub(super) fn new<'a>(
        wanted: impl Iterator<Item = (&'a Output, Vec<Setting>)>,
        watch: Watch<'_>,
    ) -> Option<Self> {
        let (mut stops, mut exact) =
            (HashMap::<_, BTreeSet<_>>::new(), HashMap::new());
        let mut outputs = Vec::new();
        for (output, settings) in wanted {
            outputs.push(output);
            exact.entry(output.input.hold).or_insert_with_key(|&hold| {
                let exact = Exact::new(hold);
                hold.scores().map(|score| exact.chance(score).of)
            });
            for setting in settings {
                let (turns, _) = setting
                    .mistakes
                    .turns_and_divisor(output.input.turns.get());
                for play in plays(setting, output) {
                    stops.entry(play).or_default().insert(turns);
                }
            }
        }
        let total = stops.values().filter_map(BTreeSet::last).sum();
        let done = AtomicU64::new(0);
        let advance =
            |turns| watch(done.fetch_add(turns, Relaxed) + turns, total);
        let tallies = Vec::from_iter(stops)
            .into_par_iter()
            .with_max_len(1)
            .map(|(play, stops)| {
                Some((play, play.tallies(&stops, &outputs, advance)?))
            });
        Some(Self { tallies: tallies.collect::<Option<_>>()?, exact })
    }

    /// What `setting` prints for the input of `output`, with each of its seeds.
    /// A table is left out where it was plain that it is not the output's.
    pub(super) fn tables(
        &self,
        setting: Setting,
        output: &Output,
    ) -> impl Iterator<Item = Rows> {
        let (turns, divisor) =
            setting.mistakes.turns_and_divisor(output.input.turns.get());
        plays(setting, output).filter_map(move |play| {
            let tally = self.tallies.get(&play)?.get(&turns)?;
            Some(setting.mistakes.print(
                tally,
                divisor,
                play.hold,
                &self.exact[&play.hold],
            ))
        })
    }

    pub(super) fn prints(&self, setting: Setting, output: &Output) -> bool {
        // A mistake can give a score that the program has no row for.
        let is_optional = |score| {
            setting.mistakes.count() > 0
                && !output.input.hold.scores().contains(&score)
        };
        let rounds_ties_up =
            setting.libc == Libc::Msvc && output.generator.seen.is_none();
        self.tables(setting, output).any(|rows| {
            output.numbers.agree_with(&rows, is_optional, rounds_ties_up)
        })
    }
}

impl Play {
    /// The counts at each stop that it gets to, unless `advance` breaks.
    fn tallies(
        self,
        stops: &BTreeSet<u64>,
        outputs: &[&Output],
        advance: impl Fn(u64) -> ControlFlow<()>,
    ) -> Option<BTreeMap<u64, Tally>> {
        let mut model =
            Model::new(self.mistakes, self.libc, self.seed, self.hold);
        let (mut tallies, mut tally) = (BTreeMap::new(), Tally::default());
        'stops: for &stop in stops {
            while let left @ 1.. = stop - tally.total() {
                // Short strides come first, as most mistakes soon stray.
                let turns = tally.total().clamp(1 << 10, 1 << 22).min(left);
                let more = (!self.has_strayed(&tally, outputs))
                    .then(|| model.play(turns));
                let Some(more) = more.flatten() else { break 'stops };
                tally.absorb(&more);
                advance(turns).continue_value()?;
            }
            tallies.insert(stop, tally.clone());
        }
        advance(stops.last()? - tally.total()).continue_value()?;
        Some(tallies)
    }

    /// Whether a mistake's counts so far are far from those of every output.
    fn has_strayed(self, tally: &Tally, outputs: &[&Output]) -> bool {
        let turns = tally.total() as f64;
        // Eight standard deviations, at the least.
        let tolerance = 4.0 / turns.sqrt();
        let is_near = |output: &&Output| {
            let mut entries = output.numbers.entries.iter();
            // A mistake in the counting or the division can give any numbers.
            let sum: f64 = entries.clone().map(|entry| entry.value).sum();
            (turns < 2e4 && !(0.5..1.5).contains(&sum))
                || entries.all(|entry| {
                    let share = tally.count(entry.score) as f64 / turns;
                    (share - entry.value).abs() <= tolerance + entry.slack
                })
        };
        self.mistakes.count() > 0
            && turns >= 1000.0
            && !outputs.iter().any(is_near)
    }
}
