//! Measured speeds. The field names are the keys of the JSON and CSV.

use std::io::{self, Write};

use super::ListFormat;
use super::data::{self, Record};
use super::layout::{Column, write_grid, write_wrapped};
use crate::show::grouped;

/// The samples of one loop on some number of threads, in turns a second.
pub(crate) struct Speed {
    pub(crate) name: &'static str,
    pub(crate) threads: usize,
    pub(crate) samples: Vec<f64>,
}

pub(crate) struct BenchReport {
    mode: &'static str,
    version: &'static str,
    processor: String,
    results: Vec<Row>,
}

struct Row {
    name: &'static str,
    threads: usize,
    /// The median sample; `low` and `high` are the extremes.
    turns_per_second: f64,
    low: f64,
    high: f64,
    ratio: f64,
}

impl BenchReport {
    /// Ratios are to the first of `speeds`.
    pub(crate) fn new(processor: String, speeds: Vec<Speed>) -> Self {
        let mut baseline = None;
        let row = |Speed { name, threads, mut samples }| {
            samples.sort_by(f64::total_cmp);
            let last = samples.len() - 1;
            let [low, median, high] =
                [0, last / 2, last].map(|i| samples[i].round());
            let ratio = median / *baseline.get_or_insert(median);
            Row { name, threads, turns_per_second: median, low, high, ratio }
        };
        let results = speeds.into_iter().map(row).collect();
        Self {
            mode: "bench",
            version: env!("CARGO_PKG_VERSION"),
            processor,
            results,
        }
    }

    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: ListFormat,
    ) -> io::Result<()> {
        let machine = Record::new()
            .with("version", self.version)
            .with("processor", &*self.processor);
        let rows = self.results.iter().map(|row| {
            Record::new()
                .with("name", row.name)
                .with("threads", row.threads)
                .with("turns_per_second", row.turns_per_second)
                .with("low", row.low)
                .with("high", row.high)
                .with("ratio", row.ratio)
        });
        match format {
            ListFormat::Table => self.write_table(out),
            ListFormat::Csv => {
                data::write_csv(out, rows.map(|row| row.and(&machine)))
            }
            ListFormat::Json => {
                let report =
                    Record::new().with("mode", self.mode).and(&machine);
                data::write_json(out, &report.with_list("results", rows))
            }
        }
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = || self.results.iter();
        let millions = |rate: f64| grouped((rate / 1e6).round() as u64);
        let spread = |row: &Row| {
            format!("{} to {}", millions(row.low), millions(row.high))
        };
        write_wrapped(
            out,
            &format!("pigsim {} on {}\n", self.version, self.processor),
            "",
        )?;
        write_grid(
            out,
            &[
                &Column::left("Loop", rows().map(|row| row.name)),
                &Column::right("Threads", rows().map(|row| row.threads)),
                &Column::right(
                    "Million turns/s",
                    rows().map(|row| millions(row.turns_per_second)),
                ),
                &Column::right("Slowest to fastest", rows().map(spread)),
                &Column::right(
                    "Ratio",
                    rows().map(|row| format!("{:.1}×", row.ratio)),
                ),
            ],
        )?;
        writeln!(
            out,
            "\nMedians at hold 20. Ratios are to the idiomatic loop on one \
             thread."
        )
    }
}
