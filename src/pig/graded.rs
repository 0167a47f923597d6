//! The assignment's table.

use std::fmt;

use crate::engine::Tally;
use crate::pig::Hold;

pub(crate) const HEADER: &str = "Score\tEstimated Probability";

/// Displays a tally as the assignment's table, byte for byte.
///
/// ```
/// use pigsim::{GradedTable, Hold, Reference};
///
/// let tally = Reference::new(10_000).run()?;
/// let table = GradedTable::new(Hold::default(), &tally).to_string();
/// assert!(table.starts_with("Score\tEstimated Probability\n0\t0.629100\n"));
/// # Ok::<(), pigsim::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct GradedTable {
    pub(crate) rows: [(u32, f64); 7],
}

impl GradedTable {
    /// The table of turns that were played to `hold`.
    pub fn new(hold: Hold, tally: &Tally) -> Self {
        let turns = tally.total().max(1) as f64;
        let row = |score| (score, tally.count(score) as f64 / turns);
        Self { rows: hold.scores().map(row) }
    }
}

impl fmt::Display for GradedTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        // Rust rounds as C's `%.6f` does: the exact value, ties to even.
        self.rows
            .iter()
            .try_for_each(|(score, p)| writeln!(f, "{score}\t{p:.6}"))
    }
}
