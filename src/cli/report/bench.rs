//! Measured speeds, perhaps beside those of an earlier measurement.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::ListFormat;
use super::data::{self, Record};
use super::layout::{Column, write_grid, write_wrapped};
use crate::pig::Hold;
use crate::run::file::decode::{decode, read_limited};
use crate::show::{grouped, shorten, visible};

/// Others have taken this share of a machine that is called busy.
const BUSY: f64 = 0.1;
/// A spread above this is called wide.
const WIDE: f64 = 0.15;

/// The samples of one loop, in turns a second.
#[derive(Clone, Copy)]
pub(crate) struct Rates {
    median: f64,
    low: f64,
    high: f64,
}

impl Rates {
    /// There is at least one sample.
    pub(crate) fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let [low, median, high] =
            [0, last / 2, last].map(|i| samples[i].round());
        Self { median, low, high }
    }

    /// Half the range of the samples, as a share of their median.
    fn spread(self) -> f64 {
        (self.high - self.low) / 2.0 / self.median
    }

    /// The ratio to `other`, and its uncertainty from both spreads.
    fn over(self, other: Self) -> (f64, f64) {
        let ratio = self.median / other.median;
        (ratio, ratio * self.spread().hypot(other.spread()))
    }
}

pub(crate) struct Speed {
    pub(crate) name: String,
    /// 0 for a device.
    pub(crate) threads: usize,
    pub(crate) rates: Rates,
    pub(crate) generator_limit: Option<Rates>,
}

/// The first release recorded only the version and the processor.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Machine {
    pub(crate) version: String,
    pub(crate) processor: String,
    pub(crate) compiler: String,
    pub(crate) target: String,
    pub(crate) profile: String,
}

impl Machine {
    fn record(&self) -> Record {
        Record::new()
            .with("version", &*self.version)
            .with("processor", &*self.processor)
            .with("compiler", &*self.compiler)
            .with("target", &*self.target)
            .with("profile", &*self.profile)
    }

    fn in_words(&self) -> String {
        let Self { version, processor, compiler, target, profile } = self;
        let mut words = format!("pigsim {version} on {processor}");
        if !compiler.is_empty() {
            words += &format!(", built by {compiler} for {target} ({profile})");
        }
        visible(&shorten(&words, 400))
    }
}

/// An earlier report.
pub(crate) struct Baseline {
    machine: Machine,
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
    pub(crate) fn read(path: &Path, hold: Hold) -> Result<Self> {
        let decoded = decode(&read_limited(File::open(path)?)?);
        let text = decoded.without_mark();
        let both = serde_json::from_str(text)
            .ok()
            .zip(serde_json::from_str(text).ok());
        let (machine, Stored { hold: own, results }) =
            both.context("it is not what `pigsim bench --format json` prints")?;
        let own = own.unwrap_or(Hold::default().get());
        ensure!(
            own == hold.get(),
            "it was measured at hold {own}; pass --hold {own}"
        );
        let is_sound = |row: &StoredRow| {
            [1.0, row.low, row.turns_per_second, row.high, 1e20].is_sorted()
        };
        ensure!(
            !results.is_empty() && results.iter().all(is_sound),
            "it has no sound speeds"
        );
        Ok(Self { machine, results })
    }

    /// Its rates for the same loop. A device is known by its number alone, so
    /// that those of two machines can be compared.
    fn rates(&self, speed: &Speed) -> Option<Rates> {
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

pub(crate) struct BenchReport {
    pub(crate) machine: Machine,
    pub(crate) hold: Hold,
    /// Ratios are to the first.
    pub(crate) speeds: Vec<Speed>,
    /// The share of the machine that others had meanwhile.
    pub(crate) others_load: Option<f64>,
    pub(crate) baseline: Option<Baseline>,
}

fn millions(rate: f64) -> String {
    grouped((rate / 1e6).round() as u64)
}

impl BenchReport {
    pub(crate) fn warnings(&self) -> Vec<String> {
        let busy = self.others_load.filter(|&load| load > BUSY).map(|load| {
            format!(
                "the machine is busy: other work had {:.0}% of it, so these speeds are too low",
                100.0 * load
            )
        });
        let widest = self
            .speeds
            .iter()
            .max_by(|a, b| a.rates.spread().total_cmp(&b.rates.spread()));
        let wide = widest.filter(|speed| speed.rates.spread() > WIDE).map(|speed| {
            format!(
                "the spread is wide, up to ±{:.0}% for {}; measure again when the machine is quiet",
                100.0 * speed.rates.spread(),
                speed.name
            )
        });
        busy.into_iter().chain(wide).collect()
    }

    fn ratio(&self, speed: &Speed) -> f64 {
        speed.rates.over(self.speeds[0].rates).0
    }

    fn earlier(&self, speed: &Speed) -> Option<Rates> {
        self.baseline.as_ref()?.rates(speed)
    }

    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: ListFormat,
    ) -> io::Result<()> {
        let first = |speed: &Speed| {
            Record::new()
                .with("name", &*speed.name)
                .with("threads", speed.threads)
                .with("turns_per_second", speed.rates.median)
                .with("low", speed.rates.low)
                .with("high", speed.rates.high)
                .with("ratio", self.ratio(speed))
        };
        let last = |speed: &Speed| {
            let (limit, earlier) = (speed.generator_limit, self.earlier(speed));
            let (speedup, uncertainty) =
                earlier.map(|e| speed.rates.over(e)).unzip();
            Record::new()
                .with("generator_limit", limit.map(|limit| limit.median))
                .with(
                    "share_of_limit",
                    limit.map(|limit| speed.rates.over(limit).0),
                )
                .with("baseline", earlier.map(|earlier| earlier.median))
                .with("speedup", speedup)
                .with("speedup_uncertainty", uncertainty)
        };
        let setting = self.machine.record().with("hold", self.hold.get());
        let speeds = self.speeds.iter();
        match format {
            ListFormat::Table => self.write_table(out),
            ListFormat::Csv => data::write_csv(
                out,
                speeds.map(|s| first(s).and(&setting).and(&last(s))),
            ),
            ListFormat::Json => {
                let mut report = Record::new()
                    .with("mode", "bench")
                    .and(&setting)
                    .with("warnings", self.warnings())
                    .with_list(
                        "results",
                        speeds.map(|s| first(s).and(&last(s))),
                    );
                if let Some(baseline) = &self.baseline {
                    report = report
                        .with_record("baseline", baseline.machine.record());
                }
                data::write_json(out, &report)
            }
        }
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let column =
            |heading: &str, cell: &dyn Fn(&Speed) -> Option<String>| {
                Column::right(
                    heading,
                    self.speeds.iter().map(|s| cell(s).unwrap_or("-".into())),
                )
            };
        // A device's full name is below the table.
        let names = self
            .speeds
            .iter()
            .filter_map(|speed| speed.name.split(" (").next());
        let name = Column::left("Loop", names);
        let threads = column("Threads", &|s| {
            (s.threads > 0).then(|| s.threads.to_string())
        });
        let median =
            column("Million turns/s", &|s| Some(millions(s.rates.median)));
        let range = column("Slowest to fastest", &|s| {
            Some(format!(
                "{} to {}",
                millions(s.rates.low),
                millions(s.rates.high)
            ))
        });
        let ratio =
            column("Ratio", &|s| Some(format!("{:.1}×", self.ratio(s))));

        write_wrapped(out, &(self.machine.in_words() + "\n"), "")?;
        write_grid(out, &[&name, &threads, &median, &range, &ratio])?;
        let hold = self.hold;
        writeln!(
            out,
            "\nMedians at hold {hold}. Ratios are to the idiomatic loop on one thread."
        )?;
        for Speed { name, rates, generator_limit, .. } in &self.speeds {
            let Some(limit) = generator_limit else { continue };
            let (share, limit) =
                (100.0 * rates.over(*limit).0, millions(limit.median));
            let line = format!(
                "The generator limit of {name} is {limit} million turns/s, and it reaches {share:.0}% of that."
            );
            write_wrapped(out, &line, "")?;
        }

        let Some(baseline) = &self.baseline else { return Ok(()) };
        let earlier =
            column("Baseline", &|s| Some(millions(self.earlier(s)?.median)));
        let speedup = column("This run ÷ baseline", &|s| {
            let (ratio, uncertainty) = s.rates.over(self.earlier(s)?);
            Some(format!("{ratio:.2} ± {uncertainty:.2}"))
        });
        write_wrapped(
            out,
            &format!("\nThe baseline is {}\n", baseline.machine.in_words()),
            "",
        )?;
        write_grid(out, &[&name, &threads, &median, &earlier, &speedup])?;
        writeln!(
            out,
            "\n± combines half of each run's range, from slowest to fastest."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_busy_machine_and_a_wide_spread_are_warned_of() {
        let warnings = |samples: &[f64], load| {
            let rates = Rates::of(samples.into());
            let speeds = vec![Speed {
                name: "avx2".into(),
                threads: 1,
                rates,
                generator_limit: None,
            }];
            let (machine, hold) = Default::default();
            BenchReport {
                machine,
                hold,
                speeds,
                others_load: Some(load),
                baseline: None,
            }
            .warnings()
        };
        assert_eq!(warnings(&[95.0, 100.0, 104.0], 0.02), [""; 0]);
        let both = warnings(&[110.0, 50.0, 100.0], 0.5);
        assert!(
            both[0].contains("busy: other work had 50%")
                && both[1].contains("±30% for avx2")
        );
    }
}
