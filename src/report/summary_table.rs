//! A simulation's summary, laid out and explained for people.

use std::io::{self, Write};

use super::layout::{
    Column, bars, decimal, decimals, fits_page, percent, write_grid,
    write_grids, write_wrapped,
};
use super::subject::capitalised;
use super::summary::{Row, Summary};
use crate::show::{grouped, plural, shorten};
use crate::stats::{Estimate, Fit, Notation, REJECT_BELOW};

const UNUSUAL_BELOW: f64 = 0.01;
/// A longer table leaves out the outcomes that never came up.
const MANY_ROWS: usize = 40;

impl Summary {
    /// Says which run this is.
    pub fn title(&self) -> String {
        let (experiment, seed) = (&self.run.experiment, self.run.seed);
        let turns = plural(self.turns(), experiment.noun());
        let title = format!("{}: {turns}, seed {seed}", experiment.heading());
        match (self.libc, self.run.shard()) {
            (Some(libc), _) => format!("{title}, {libc}'s rand()"),
            (_, Some(shard)) => format!("{title}, shard {shard}"),
            _ => title,
        }
    }

    pub(super) fn partial_sentence(&self) -> Option<String> {
        let why =
            self.run.target().map_or("the time was not up".into(), |target| {
                format!(
                    "its target is {}",
                    plural(target, self.run.experiment.noun())
                )
            });
        (!self.complete).then(|| format!("This result is partial: {why}."))
    }

    pub fn empty_sentence(&self) -> Option<String> {
        let noun = self.run.experiment.noun();
        (self.turns() == 0).then(|| {
            format!("No {noun}s were played, so there are no estimates.")
        })
    }

    pub(super) fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let say = |out: &mut _, sentences: &[Option<String>]| {
            sentences
                .iter()
                .flatten()
                .try_for_each(|s| write_wrapped(out, s, ""))
        };
        say(
            out,
            &[
                Some(self.title()),
                self.partial_sentence(),
                self.empty_sentence(),
            ],
        )?;
        if self.turns() == 0 {
            return Ok(());
        }
        let chunks = self
            .chunks()
            .map(|list| format!("Chunks: {}", shorten(&list, 200)));
        say(out, &[chunks, Some(String::new())])?;

        self.write_rows(out)?;
        writeln!(out)?;
        self.conclusions().iter().try_for_each(|s| write_wrapped(out, s, ""))
    }

    fn shown_rows(&self) -> Vec<&Row> {
        let is_shown =
            |row: &&Row| self.rows.len() <= MANY_ROWS || row.count > 0;
        self.rows.iter().filter(is_shown).collect()
    }

    /// The sentences below the table.
    pub fn conclusions(&self) -> Vec<String> {
        let rows = self.shown_rows();
        let hidden = (self.rows.len() - rows.len()) as u64;
        let hidden = (hidden > 0).then(|| {
            format!(
                "The table leaves out {} that never came up; CSV and JSON \
                 have all.",
                plural(hidden, "possible outcome")
            )
        });
        let experiment = &self.run.experiment;
        let fit =
            self.exact_mean.map(|_| fit_sentence(self.fit, experiment.noun()));
        let [mean, spread] = self
            .centre_sentences()
            .map(|s| (!experiment.is_duel()).then_some(s));
        let all = [
            hidden,
            experiment.legend(rows.last().map(|row| row.outcome)),
            mean,
            spread,
            fit,
            self.misses_sentence(&rows),
        ];
        all.into_iter().flatten().collect()
    }

    /// The outcome, the count, and then the statistics.
    pub fn columns(&self) -> Vec<Column> {
        let rows = self.shown_rows();
        let outcomes = rows.iter().map(|row| row.outcome);
        let heading = capitalised(self.run.experiment.names().outcome);
        let mut columns = vec![
            Column::right(&heading, outcomes),
            Column::right("Count", rows.iter().map(|row| grouped(row.count))),
        ];
        columns.extend(
            self.estimates(&rows, "Estimate", |r| (r.estimate, r.exact)),
        );
        if self.exact_mean.is_some() {
            let cell = |row: &&Row| match row.z {
                Some(z @ 0.0..) => format!("+{}", decimal(z.abs(), 2)),
                Some(z) => decimal(z, 2),
                None => "-".into(),
            };
            columns.push(Column::right("z", rows.iter().map(cell)));
        }
        columns
    }

    /// The columns of some estimates, their intervals and any exact values.
    fn estimates(
        &self,
        rows: &[&Row],
        heading: &str,
        values: fn(&Row) -> (Estimate, Option<f64>),
    ) -> Vec<Column> {
        let rows: Vec<_> = rows.iter().copied().map(values).collect();
        let places = decimals(rows.iter().map(|row| row.0));
        let cells = || {
            rows.iter().map(|&(e, exact)| (Notation::of(e, places), e, exact))
        };
        let mut columns = vec![
            Column::right(heading, cells().map(|(n, e, _)| n.show(e.value))),
            Column::right(
                &format!("{} interval", percent(self.level)),
                cells()
                    .map(|(n, e, _)| n.range(e.interval.unwrap_or_default())),
            ),
        ];
        if self.exact_mean.is_some() {
            let exact = cells().flat_map(|(n, _, exact)| Some(n.show(exact?)));
            columns.push(Column::right("Exact", exact));
        }
        columns
    }

    fn write_rows(&self, out: &mut impl Write) -> io::Result<()> {
        let counts = self.shown_rows().into_iter().map(|row| row.count as f64);
        let (columns, bar) =
            (self.columns(), bars(&counts.collect::<Vec<_>>()));
        let all: Vec<_> = columns.iter().chain([&bar]).collect();
        if fits_page(&all) {
            write_grid(out, &all)?;
        } else {
            write_grid(out, &[all[0], all[1], &bar])?;
            writeln!(out)?;
            write_grids(out, &[&all[..1], &all[2..columns.len()]].concat())?;
        }
        self.write_tails(out)
    }

    /// The chance of at least each outcome but the first, which is certain.
    fn write_tails(&self, out: &mut impl Write) -> io::Result<()> {
        let (experiment, mut rows) = (&self.run.experiment, self.shown_rows());
        rows.retain(|row| row.outcome > self.rows[0].outcome);
        if experiment.is_duel() || rows.is_empty() {
            return Ok(());
        }
        let heading = capitalised(experiment.names().outcome);
        let first = Column::right(&heading, rows.iter().map(|row| row.outcome));
        let tails = self.estimates(&rows, "At least", |row| {
            (row.at_least, row.exact_at_least)
        });
        writeln!(out)?;
        write_grids(out, &Vec::from_iter([&first].into_iter().chain(&tails)))
    }

    /// The mean, the standard deviation and the median.
    fn centre_sentences(&self) -> [String; 2] {
        let (experiment, places) =
            (&self.run.experiment, decimals([self.mean]));
        let notation = Notation::of(self.mean, places);
        let interval = match self.mean.interval {
            Some(ends) => format!(
                "{} interval {}",
                percent(self.level),
                notation.range(ends)
            ),
            None => format!(
                "no interval, as every {} ended the same",
                experiment.noun()
            ),
        };
        let exact = self
            .exact_mean
            .map(|mean| format!("; exact {}", notation.show(mean)));
        let mean = format!(
            "{}: {} ({interval}){}.",
            experiment.names().mean,
            notation.show(self.mean.value),
            exact.unwrap_or_default()
        );
        [mean, self.spread.sentence(self.exact_spread, places)]
    }

    /// Explains a missed interval, unless the test finds a real fault.
    fn misses_sentence(&self, rows: &[&Row]) -> Option<String> {
        let covered = rows.iter().filter_map(|row| {
            Some(row.estimate.covers(row.exact.filter(|&exact| exact > 0.0)?))
        });
        let (intervals, misses) =
            (covered.clone().count(), covered.filter(|c| !c).count());
        let fits = self.fit.is_none_or(|fit| fit.p_value >= UNUSUAL_BELOW);
        let chance = 1.0 - self.level.get().powi(intervals as i32);
        let usual = match chance {
            ..0.99 => format!(
                "about {}% of correct runs miss at least one",
                decimal(100.0 * chance, usize::from(chance < 0.1))
            ),
            _ => "nearly every correct run misses some".into(),
        };
        (misses > 0 && fits).then(|| {
            format!(
                "The exact value lies outside {misses} of the {intervals} \
                 intervals. That is no fault: {usual}."
            )
        })
    }
}

fn fit_sentence(fit: Option<Fit>, noun: &str) -> String {
    let Some(Fit { chi_square, degrees_of_freedom, p_value: p }) = fit else {
        return format!(
            "Fit: too few {noun}s or outcomes for a chi-square test."
        );
    };
    let (p, meaning) = match p {
        ..REJECT_BELOW => (
            format!("< {REJECT_BELOW}"),
            "The counts do not fit the exact distribution: fair dice stray \
             this far less than once in 10,000 runs."
                .into(),
        ),
        ..UNUSUAL_BELOW => (
            format!("= {p:.4}"),
            format!(
                "That is unusual: one correct run in about {} strays this far. \
                 If other seeds do too, suspect the dice.",
                grouped(p.recip().round() as u64)
            ),
        ),
        _ => (
            format!("= {p:.2}"),
            "The counts agree with the exact distribution.".into(),
        ),
    };
    let degrees = plural(degrees_of_freedom.into(), "degree");
    format!(
        "Fit: chi-square {} on {degrees} of freedom, p {p}.\n{meaning}",
        decimal(chi_square, 2)
    )
}
