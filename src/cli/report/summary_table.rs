//! A simulation's summary, laid out and explained for people.

use std::io::{self, Write};

use super::layout::{
    Column, bars, decimal, fits_page, percent, write_grid, write_wrapped,
};
use super::summary::{FitResult, Mean, Outcome, Source, Summary};
use crate::show::{grouped, plural, shorten};
use crate::stats::{REJECT_BELOW, decimals_for};

/// With more, an estimate and its interval would not fit the page.
const MAX_DECIMALS: usize = 12;
const UNUSUAL_BELOW: f64 = 0.01;

/// The decimals that the widest of these intervals supports.
pub(super) fn decimals(
    ends: impl IntoIterator<Item = (Option<f64>, Option<f64>)>,
) -> usize {
    let half_widths =
        ends.into_iter().filter_map(|(low, high)| Some((high? - low?) / 2.0));
    decimals_for(half_widths.reduce(f64::max)).min(MAX_DECIMALS)
}

impl Summary {
    /// Says which run this is.
    pub(super) fn title(&self) -> String {
        let turns = plural(self.turns, "turn");
        let title =
            format!("Hold at {}: {turns}, seed {}", self.hold, self.seed);
        match &self.source {
            Source::Reference { libc } => format!("{title}, {libc}'s rand()"),
            Source::Batch { shard: Some(shard), .. } => {
                format!("{title}, shard {shard}")
            }
            Source::Batch { .. } => title,
        }
    }

    pub(super) fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        write_wrapped(out, &self.title(), "")?;
        if !self.complete {
            let asked =
                self.target.map_or("the time was not up".into(), |target| {
                    format!("{} were asked for", plural(target, "turn"))
                });
            write_wrapped(
                out,
                &format!("This result is partial: {asked}."),
                "",
            )?;
        }
        if self.turns == 0 {
            return writeln!(
                out,
                "No turns were played, so there are no estimates."
            );
        }
        if let Source::Batch { chunks: Some(chunks), .. } = &self.source {
            write_wrapped(
                out,
                &format!("Chunks: {}", shorten(chunks, 200)),
                "",
            )?;
        }
        writeln!(out)?;
        self.write_rows(out)?;
        writeln!(out)?;
        [
            Some(self.mean_sentence()),
            Some(self.fit_sentence()),
            self.misses_sentence(),
        ]
        .iter()
        .flatten()
        .try_for_each(|sentence| write_wrapped(out, sentence, ""))
    }

    fn write_rows(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = &self.outcomes;
        let places = decimals(rows.iter().map(|row| (row.low, row.high)));
        let number =
            |value: Option<f64>| format!("{:.places$}", value.unwrap_or(0.0));
        let column = |heading: &str, cell: &dyn Fn(&Outcome) -> String| {
            Column::right(heading, rows.iter().map(cell))
        };
        let score = column("Score", &|row| row.score.to_string());
        let count = column("Count", &|row| grouped(row.count));
        let estimate = column("Estimate", &|row| number(row.estimate));
        let interval =
            column(&format!("{} interval", percent(self.level)), &|row| {
                format!("{} to {}", number(row.low), number(row.high))
            });
        let exact = column("Exact", &|row| decimal(row.exact, places));
        let z = column("z", &|row| {
            row.z.map_or("-".into(), |z| format!("{z:+.2}"))
        });
        let bar = bars(&rows.each_ref().map(|row| row.count as f64));

        let all = [&score, &count, &estimate, &interval, &exact, &z, &bar];
        if fits_page(&all) {
            return write_grid(out, &all);
        }
        write_grid(out, &[&score, &count, &bar])?;
        writeln!(out)?;
        write_grid(out, &[&score, &estimate, &interval, &exact, &z])
    }

    fn mean_sentence(&self) -> String {
        let Mean { estimate, low, high, exact } = self.mean;
        let places = decimals([(low, high)]);
        let interval = match low.zip(high) {
            Some((low, high)) => format!(
                "{} interval {low:.places$} to {high:.places$}",
                percent(self.level)
            ),
            None => "no interval, as every turn scored the same".into(),
        };
        format!(
            "Mean score: {} ({interval}); exact {}.",
            decimal(estimate.unwrap_or(0.0), places),
            decimal(exact, places)
        )
    }

    fn fit_sentence(&self) -> String {
        let FitResult {
            chi_square: Some(chi_square),
            degrees_of_freedom: Some(freedom),
            p_value: Some(p),
        } = self.fit
        else {
            return "Fit: too few turns for a chi-square test.".into();
        };
        let meaning = if p >= UNUSUAL_BELOW {
            "The counts agree with the exact distribution.".into()
        } else if p >= REJECT_BELOW {
            format!(
                "That is unusual: one correct run in about {} strays this far. \
                 If other seeds do too, suspect the dice.",
                grouped(p.recip().round() as u64)
            )
        } else {
            "The counts do not fit the exact distribution: fair dice stray \
             this far less than once in 10,000 runs."
                .to_string()
        };
        let p = match p {
            ..REJECT_BELOW => format!("< {REJECT_BELOW}"),
            ..UNUSUAL_BELOW => format!("= {p:.4}"),
            _ => format!("= {p:.2}"),
        };
        let degrees = plural(freedom.into(), "degree");
        format!(
            "Fit: chi-square {chi_square:.2} on {degrees} of freedom, p {p}.\n\
             {meaning}"
        )
    }

    /// Explains a missed interval, unless the test finds a real fault.
    fn misses_sentence(&self) -> Option<String> {
        let possible = self.outcomes.iter().filter(|row| row.exact > 0.0);
        let missed = |row: &&Outcome| {
            row.low > Some(row.exact) || row.high < Some(row.exact)
        };
        let (intervals, misses) =
            (possible.clone().count(), possible.filter(missed).count());
        let fits = self.fit.p_value.is_none_or(|p| p >= UNUSUAL_BELOW);
        (misses > 0 && fits).then(|| {
            let chance = 1.0 - self.level.get().powi(intervals as i32);
            format!(
                "The exact value lies outside {misses} of the {intervals} \
                 intervals. That is no fault: about {}% of correct runs miss \
                 at least one.",
                decimal(100.0 * chance, if chance < 0.1 { 1 } else { 0 })
            )
        })
    }
}
