//! A table's numbers, and how closely their digits pin them down.

use super::row::Row;
use crate::engine::Turns;

/// A score, its printed probability, and how far rounding may have moved that.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) score: u32,
    pub(super) value: f64,
    pub(super) slack: f64,
}

pub(super) struct Numbers {
    pub(super) entries: Vec<Entry>,
    pub(super) are_percentages: bool,
    six_decimals: bool,
}

/// The decimals and the significant digits that a number shows.
fn digits_shown(number: &str) -> (i32, i32) {
    let (mantissa, exponent) =
        number.split_once(['e', 'E']).unwrap_or((number, ""));
    let exponent = exponent.parse::<i16>().map_or(0, i32::from);
    let decimals = mantissa.split_once(['.', ',']).map_or(0, |(_, d)| d.len());
    let digits = mantissa.bytes().filter(u8::is_ascii_digit);
    (
        decimals as i32 - exponent,
        digits.skip_while(|&d| d == b'0').count() as i32,
    )
}

impl Numbers {
    pub(super) fn new(rows: &[Row<'_>]) -> Self {
        let sum: f64 = rows.iter().map(|row| row.value).sum();
        let are_percentages = (90.0..110.0).contains(&sum);
        let scale = if are_percentages { 100.0 } else { 1.0 };

        let shown = || rows.iter().map(|row| digits_shown(row.number));
        let decimals = shown().map(|(decimals, _)| decimals).max().unwrap_or(0);
        let significant = shown().map(|(_, digits)| digits).max().unwrap_or(0);
        let fixed = shown().all(|(own, _)| own == decimals);
        let slack = |value: f64| {
            // Whole numbers come of integer division or of a single outcome.
            if !value.is_finite() || (decimals == 0 && !are_percentages) {
                return 0.0;
            }
            // C++'s default keeps six significant digits and drops final zeros.
            let last_significant =
                value.abs().log10().floor() + f64::from(1 - significant);
            let last_place = f64::from(-decimals);
            0.5 * 10f64.powf(if fixed {
                last_place
            } else {
                last_place.max(last_significant)
            })
        };
        let entry = |row: &Row<'_>| Entry {
            score: row.score,
            value: row.value / scale,
            slack: slack(row.value) / scale + 2.0 * f64::EPSILON,
        };
        Self {
            entries: rows.iter().map(entry).collect(),
            are_percentages,
            six_decimals: fixed && decimals == 6 && !are_percentages,
        }
    }

    /// Whether rounding hides so much of the sampling error that other dice
    /// would often print the same digits.
    pub(super) fn are_coarse(&self, turns: Turns) -> bool {
        let turns = turns.get() as f64;
        let step =
            2.0 * self.entries.iter().map(|e| e.slack).fold(0.0, f64::max);
        step > 0.25 / turns.sqrt() && step * turns > 1.5
    }

    pub(super) fn has(&self, score: u32) -> bool {
        self.entries.iter().any(|entry| entry.score == score)
    }

    /// Whether these could be `rows`, printed in any order and with or without
    /// zero rows. The score `optional` may be left out whatever its value.
    pub(super) fn agree_with(
        &self,
        rows: &[(u32, f64)],
        optional: Option<u32>,
    ) -> bool {
        let agrees = |entry: &Entry| {
            let row = rows.iter().find(|&&(score, _)| score == entry.score);
            let value = row.map_or(0.0, |&(_, value)| value);
            if self.six_decimals {
                // At a tie, the last digit is what tells `float` from `double`.
                format!("{value:.6}") == format!("{:.6}", entry.value)
            } else {
                (value - entry.value).abs() <= entry.slack
            }
        };
        let is_accounted_for = |&(score, value): &(u32, f64)| {
            value == 0.0 || self.has(score) || optional == Some(score)
        };
        self.entries.iter().all(agrees) && rows.iter().all(is_accounted_for)
    }
}
