//! Reads an earlier report of `pigsim bench`.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{Machine, Rates, Speed};
use crate::pig::Hold;

pub struct Baseline {
    pub(super) machine: Machine,
    results: Vec<StoredRow>,
}

#[derive(Deserialize)]
struct Stored {
    hold: Option<u32>,
    results: Vec<StoredRow>,
}

#[derive(Deserialize)]
struct StoredRow {
    name: String,
    threads: usize,
    turns_per_second: f64,
    low: f64,
    high: f64,
}

impl Baseline {
    pub fn read(text: &str, hold: Hold) -> Result<Self> {
        const OTHER: &str =
            "it is not what `pigsim bench --format json` prints";
        let Stored { hold: own, results } =
            serde_json::from_str(text).context(OTHER)?;
        let machine = serde_json::from_str(text).context(OTHER)?;
        let own = own.unwrap_or(Hold::default().get());
        ensure!(
            own == hold.get(),
            "it was measured at hold {own}; pass --hold {own}"
        );
        let is_sound = |row: &StoredRow| {
            [1.0, row.low, row.turns_per_second, row.high, 1e20].is_sorted()
        };
        ensure!(
            !results.is_empty(),
            "it has no sound speeds: `results` is empty"
        );
        if let Some(index) = results.iter().position(|row| !is_sound(row)) {
            bail!(
                "it has no sound speeds in item {} of `results`, where low, \
                 turns_per_second and high must rise from 1 to at most 1e20",
                index + 1
            );
        }
        Ok(Self { machine, results })
    }

    /// Its rates for the same loop. A device is known by its number alone, so
    /// that those of two machines can be compared.
    pub(super) fn rates(&self, speed: &Speed) -> Option<Rates> {
        let key = |name: &str| name.split(" (").next().map(String::from);
        let is_same = |row: &&StoredRow| {
            row.threads == speed.threads && key(&row.name) == key(&speed.name)
        };
        let row = self.results.iter().find(is_same)?;
        Some(Rates {
            median: row.turns_per_second,
            low: row.low,
            high: row.high,
        })
    }
}
