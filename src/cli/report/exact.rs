//! The exact distribution. The field names are the keys of the JSON and CSV.

use std::io::{self, Write};

use serde::Serialize;

use super::layout::{Column, bars, fits_page, write_grid, write_wrapped};
use super::{Format, data};
use crate::pig::{Exact, Fraction, GradedTable, Hold};

#[derive(Serialize)]
pub(crate) struct ExactReport {
    mode: &'static str,
    pub(super) hold: u32,
    pub(super) outcomes: [Outcome; 7],
    mean: Mean,
}

#[derive(Serialize)]
pub(super) struct Outcome {
    pub(super) score: u32,
    pub(super) exact: f64,
    fraction: String,
}

#[derive(Serialize)]
struct Mean {
    exact: f64,
    fraction: String,
}

/// Twelve decimals, or nine significant digits of a tiny value.
fn digits(value: f64) -> String {
    if value == 0.0 || value >= 1e-4 {
        format!("{value:.12}")
    } else {
        format!("{value:.8e}")
    }
}

impl ExactReport {
    pub(crate) fn new(hold: Hold) -> Self {
        let distribution = Exact::new(hold);
        let both = |value: Fraction| (value.to_f64(), value.to_string());
        let outcomes = hold.scores().map(|score| {
            let (exact, fraction) = both(distribution.probability(score));
            Outcome { score, exact, fraction }
        });
        let (exact, fraction) = both(distribution.mean());
        Self {
            mode: "exact",
            hold: hold.get(),
            outcomes,
            mean: Mean { exact, fraction },
        }
    }

    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        format: Format,
    ) -> io::Result<()> {
        match format {
            Format::Table => self.write_table(out),
            Format::Graded => {
                let rows =
                    self.outcomes.each_ref().map(|row| (row.score, row.exact));
                write!(out, "{}", GradedTable { rows })
            }
            Format::Csv => data::write_csv(out, &self.outcomes),
            Format::Json => data::write_json(out, self),
        }
    }

    pub(super) fn title(&self) -> String {
        format!("Hold at {}: the exact distribution", self.hold)
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let rows = self.outcomes.each_ref();
        let score = Column::right("Score", rows.map(|row| row.score));
        let value =
            Column::right("Probability", rows.map(|row| digits(row.exact)));
        let fraction = Column::right("Fraction", rows.map(|row| &row.fraction));
        let bar = bars(&rows.map(|row| row.exact));

        writeln!(out, "{}\n", self.title())?;
        if fits_page(&[&score, &value, &fraction, &bar]) {
            write_grid(out, &[&score, &value, &fraction, &bar])?;
        } else {
            write_grid(out, &[&score, &value, &bar])?;
            for Outcome { score, fraction, .. } in rows {
                writeln!(out, "\nScore {score} as a fraction:")?;
                write_wrapped(out, fraction, "")?;
            }
        }
        let Mean { exact, fraction } = &self.mean;
        writeln!(out)?;
        write_wrapped(
            out,
            &format!("Mean score: {} = {fraction}", digits(*exact)),
            "",
        )
    }
}
