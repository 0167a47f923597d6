//! The median and the standard deviation, of counts or of exact chances.

use super::data::Record;
use super::layout::decimal;
use crate::engine::Tally;
use crate::pig::Exact;

#[derive(Clone, Copy)]
pub(super) struct Spread {
    median: Option<u32>,
    /// NaN for fewer than two turns.
    deviation: f64,
}

impl Spread {
    pub(super) fn of(exact: &Exact) -> Self {
        let deviation = exact.standard_deviation();
        Self { median: Some(exact.median()), deviation }
    }

    pub(super) fn of_counts(tally: &Tally) -> Self {
        Self { median: tally.median(), deviation: tally.standard_deviation() }
    }

    pub(super) fn record(self) -> Record {
        Record::new()
            .with("standard_deviation", self.deviation)
            .with("median", self.median)
    }

    pub(super) fn sentence(self, exact: Option<Self>, places: usize) -> String {
        let words = |Self { median, deviation }| {
            let deviation =
                (!deviation.is_nan()).then(|| decimal(deviation, places));
            [deviation, median.map(|median| median.to_string())]
                .map(|value| value.unwrap_or("unknown".into()))
        };
        let [deviation, median] = words(self);
        let exact = exact.map(|all| words(all).map(|x| format!("; exact {x}")));
        let [exact_deviation, exact_median] = exact.unwrap_or_default();
        format!(
            "Standard deviation: {deviation}{exact_deviation}. Median: \
             {median}{exact_median}."
        )
    }
}
