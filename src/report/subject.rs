//! The words and keys with which every report says what it is about.

use super::data::Record;
use crate::pig::{Hold, Outcome, Rolls, Rules};
use crate::run::Experiment;
use crate::stats::Estimate;

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

impl Experiment {
    /// The start of a title: `Hold at 35, die d8`.
    pub(super) fn heading(&self) -> String {
        match self {
            Self::Pig(rules) => capitalised(&rules.to_string()),
            Self::Trial(_) => capitalised(&self.to_string()),
        }
    }

    /// What an outcome is called, in words and as a key.
    pub(super) fn outcome_name(&self) -> &'static str {
        self.rules().map_or("outcome", |rules| rules.outcome.name())
    }

    pub(super) fn mean_name(&self) -> &'static str {
        match self.rules().map(|rules| rules.outcome) {
            Some(Outcome::Score) => "Mean score",
            Some(Outcome::Rolls) => "Mean number of rolls",
            None => "Mean outcome",
        }
    }

    pub(super) fn record(&self) -> Record {
        match self {
            Self::Pig(rules) => rules_record(rules, "rolls"),
            Self::Trial(name) => Record::new().with("trial", name.as_str()),
        }
    }

    /// For a CSV whose first column is the outcome, and may be `rolls` itself.
    pub(super) fn columns(&self) -> Record {
        match self.rules().filter(|rules| rules.outcome == Outcome::Rolls) {
            Some(rules) => rules_record(&rules, "rolls_limit"),
            None => self.record(),
        }
    }
}

fn rules_record(rules: &Rules, rolls_key: &'static str) -> Record {
    Record::new()
        .with("die", rules.die.faces().collect::<Vec<_>>())
        .with("hold", rules.hold_value().map(Hold::get))
        .with(rolls_key, rules.rolls.map(Rolls::get))
        .with("outcome", rules.outcome.name())
}

impl Record {
    /// Adds an estimate's value, low end and high end under these keys.
    pub(super) fn with_estimate(
        self,
        [value, low, high]: [&'static str; 3],
        estimate: Option<Estimate>,
    ) -> Self {
        let ends = estimate.and_then(|estimate| estimate.interval).unzip();
        self.with(value, estimate.map(|estimate| estimate.value))
            .with(low, ends.0)
            .with(high, ends.1)
    }
}
