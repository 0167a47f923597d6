//! A range of hold values side by side. The field names are the keys of the
//! JSON and CSV.

use std::io::{self, Write};

use serde::Serialize;

use super::layout::{
    Column, bars, decimal, fits_page, percent, write_grid, write_wrapped,
};
use super::summary::parts;
use super::summary_table::decimals;
use super::{ListFormat, data};
use crate::engine::{STREAM_VERSION, Tally, Turns};
use crate::pig::{Exact, Hold};
use crate::show::plural;
use crate::stats::Confidence;

/// The simulations of a sweep: one tally per hold value.
pub(crate) struct Simulation {
    pub(crate) seed: u64,
    pub(crate) turns: Turns,
    pub(crate) level: Confidence,
    pub(crate) tallies: Vec<Tally>,
}

#[derive(Serialize)]
pub(crate) struct SweepReport {
    mode: &'static str,
    #[serde(flatten)]
    pub(super) settings: Option<Settings>,
    pub(super) holds: Vec<Row>,
    pub(super) best: Vec<u32>,
}

#[derive(Serialize)]
pub(super) struct Settings {
    stream_version: u32,
    seed: String,
    turns: u64,
    complete: bool,
    #[serde(rename = "confidence", serialize_with = "data::level")]
    pub(super) level: Confidence,
}

/// The last seven values are `None` for a hold value that was not simulated.
#[derive(Serialize)]
pub(super) struct Row {
    pub(super) hold: u32,
    pub(super) mean: f64,
    pub(super) pig: f64,
    pub(super) best: bool,
    turns: Option<u64>,
    mean_estimate: Option<f64>,
    mean_low: Option<f64>,
    mean_high: Option<f64>,
    pig_estimate: Option<f64>,
    pig_low: Option<f64>,
    pig_high: Option<f64>,
}

/// An exact value, and its estimate with the ends of its interval.
pub(super) type Quantity = (f64, [Option<f64>; 3]);

impl Row {
    pub(super) fn mean_score(&self) -> Quantity {
        (self.mean, [self.mean_estimate, self.mean_low, self.mean_high])
    }

    pub(super) fn pig_chance(&self) -> Quantity {
        (self.pig, [self.pig_estimate, self.pig_low, self.pig_high])
    }
}

impl SweepReport {
    pub(crate) fn new(holds: &[Hold], simulation: Option<Simulation>) -> Self {
        let exacts: Vec<_> = holds.iter().copied().map(Exact::new).collect();
        let means: Vec<_> = exacts.iter().map(Exact::mean).collect();
        // Compared as fractions, so that a tie is a true one.
        let highest = means.iter().max();
        let row = |i: usize| {
            let played = simulation
                .as_ref()
                .and_then(|s| Some((s.tallies.get(i)?, s.level)));
            let [mean_estimate, mean_low, mean_high] = played
                .map_or([None; 3], |(tally, level)| {
                    parts(tally.mean_at(level))
                });
            let [pig_estimate, pig_low, pig_high] = played
                .map_or([None; 3], |(tally, level)| {
                    parts(tally.estimate_at(0, level))
                });
            Row {
                hold: holds[i].get(),
                mean: means[i].to_f64(),
                pig: exacts[i].probability(0).to_f64(),
                best: Some(&means[i]) == highest,
                turns: played.map(|(tally, _)| tally.total()),
                mean_estimate,
                mean_low,
                mean_high,
                pig_estimate,
                pig_low,
                pig_high,
            }
        };
        let holds: Vec<_> = (0..holds.len()).map(row).collect();
        let settings =
            simulation.map(|Simulation { seed, turns, level, .. }| Settings {
                stream_version: STREAM_VERSION,
                seed: seed.to_string(),
                turns: turns.get(),
                complete: holds
                    .iter()
                    .all(|row| row.turns == Some(turns.get())),
                level,
            });
        let best =
            holds.iter().filter(|row| row.best).map(|row| row.hold).collect();
        Self { mode: "sweep", settings, holds, best }
    }

    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: ListFormat,
    ) -> io::Result<()> {
        match format {
            ListFormat::Table => self.write_table(out),
            ListFormat::Csv => data::write_csv(out, &self.holds),
            ListFormat::Json => data::write_json(out, self),
        }
    }

    pub(super) fn title(&self) -> String {
        let holds = match &self.holds[..] {
            [first, .., last] => format!("{} to {}", first.hold, last.hold),
            _ => self.best_holds(),
        };
        match &self.settings {
            None => format!("Hold at {holds}: exact values"),
            Some(Settings { turns, seed, .. }) => {
                format!(
                    "Hold at {holds}: {} each, seed {seed}",
                    plural(*turns, "turn")
                )
            }
        }
    }

    /// `20 and 21`.
    pub(super) fn best_holds(&self) -> String {
        self.best.iter().map(u32::to_string).collect::<Vec<_>>().join(" and ")
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = || self.holds.iter();
        let hold = Column::right("Hold", rows().map(|row| row.hold));
        let mark = Column::left(
            "",
            rows().map(|row| if row.best { "best" } else { "" }),
        );
        let [mean, mean_estimate] = self.columns("Mean score", Row::mean_score);
        let [pig, pig_estimate] =
            self.columns("Chance of a pig", Row::pig_chance);

        write_wrapped(out, &self.title(), "")?;
        if self.settings.as_ref().is_some_and(|settings| !settings.complete) {
            writeln!(
                out,
                "This result is partial: not every turn was played."
            )?;
        }
        writeln!(out)?;
        let all = [&hold, &mean, &mean_estimate, &pig, &pig_estimate, &mark];
        if self.settings.is_none() {
            let bar = bars(&rows().map(|row| row.mean).collect::<Vec<_>>());
            write_grid(out, &[&hold, &mean, &pig, &bar, &mark])?;
        } else if fits_page(&all) {
            write_grid(out, &all)?;
        } else {
            write_grid(out, &[&hold, &mean, &mean_estimate, &mark])?;
            writeln!(out)?;
            write_grid(out, &[&hold, &pig, &pig_estimate])?;
        }
        let tie = if self.best.len() > 1 { ", which tie exactly" } else { "" };
        writeln!(
            out,
            "\nBest mean score in this range: hold at {}{tie}.",
            self.best_holds()
        )?;
        match &self.settings {
            Some(Settings { level, .. }) => {
                writeln!(
                    out,
                    "± is half the width of the {} interval.",
                    percent(*level)
                )
            }
            None => Ok(()),
        }
    }

    /// The exact values of a quantity, and its estimates.
    fn columns(
        &self,
        heading: &str,
        quantity: fn(&Row) -> Quantity,
    ) -> [Column; 2] {
        let rows = || self.holds.iter().map(quantity);
        let places = decimals(rows().map(|(_, [_, low, high])| (low, high)));
        let estimate = |(_, parts): Quantity| match parts {
            [Some(value), Some(low), Some(high)] => {
                format!("{value:.places$} ± {:.places$}", (high - low) / 2.0)
            }
            [Some(value), ..] => {
                format!("{value:.places$}   {:>1$}", "-", places + 2)
            }
            _ => "-".into(),
        };
        [
            Column::right(
                heading,
                rows().map(|(exact, _)| decimal(exact, places.max(6))),
            ),
            Column::right("Simulated", rows().map(estimate)),
        ]
    }
}
