//! Measured speeds, perhaps beside those of an earlier measurement.

mod baseline;
mod measurement;

use std::io::{self, Write};

pub use self::baseline::Baseline;
pub use self::measurement::{Machine, Rates, Speed};
use super::ListFormat;
use super::data::{self, Record};
use super::layout::{Column, decimal, write_grid, write_wrapped};
use crate::pig::Hold;
use crate::show::grouped;

/// Others have taken this share of a machine that is called busy.
const BUSY: f64 = 0.1;
/// A spread above this is called wide.
const WIDE: f64 = 0.15;

pub struct BenchReport {
    pub machine: Machine,
    pub hold: Hold,
    /// Ratios are to the first.
    pub speeds: Vec<Speed>,
    /// The share of the machine that others had meanwhile.
    pub others_load: Option<f64>,
    pub baseline: Option<Baseline>,
    /// No signal has cut it short.
    pub complete: bool,
}

fn millions(rate: f64) -> String {
    match rate / 1e6 {
        few @ ..0.95 => decimal(few, 2),
        many => grouped(many.round() as u64),
    }
}

impl BenchReport {
    pub fn warnings(&self) -> Vec<String> {
        let busy = self.others_load.filter(|&load| load > BUSY).map(|load| {
            format!(
                "the machine is busy: other work had {:.0}% of it, so these \
                 speeds are too low",
                100.0 * load
            )
        });
        let widest = self
            .speeds
            .iter()
            .max_by(|a, b| a.rates.spread().total_cmp(&b.rates.spread()));
        let wide = widest.filter(|speed| speed.rates.spread() > WIDE);
        let wide = wide.map(|Speed { name, rates, .. }| {
            format!(
                "the spread is wide, up to ±{:.0}% for {name}; measure again \
                 when the machine is quiet",
                100.0 * rates.spread()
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

    pub fn write(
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
                speeds.map(|s| {
                    first(s)
                        .and(&setting)
                        .and(&last(s))
                        .with("complete", self.complete)
                }),
            ),
            ListFormat::Json => {
                let mut report = Record::new()
                    .with("mode", "bench")
                    .and(&setting)
                    .with("complete", self.complete)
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
        let ratio = column("Ratio", &|s| Some(decimal(self.ratio(s), 1) + "×"));

        write_wrapped(out, &self.machine.in_words(), "")?;
        if !self.complete {
            writeln!(
                out,
                "This result is partial: it has fewer rounds or loops."
            )?;
        }
        writeln!(out)?;
        write_grid(out, &[&name, &threads, &median, &range, &ratio])?;
        let hold = self.hold;
        writeln!(
            out,
            "\nMedians at hold {hold}. Ratios are to the idiomatic loop on \
             one thread."
        )?;
        for Speed { name, rates, generator_limit, .. } in &self.speeds {
            let Some(limit) = generator_limit else { continue };
            let (share, limit) =
                (100.0 * rates.over(*limit).0, millions(limit.median));
            let line = format!(
                "The generator limit of {name} is {limit} million turns/s, \
                 and it reaches {share:.0}% of that."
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
                complete: true,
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
