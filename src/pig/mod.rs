//! A turn of Pig: its rules, its exact distribution, and two ways to simulate
//! it.

mod exact;
mod graded;
pub(crate) mod kernel;
mod reference;
mod rules;

pub use exact::{Exact, Fraction};
pub use graded::GradedTable;
pub(crate) use graded::HEADER;
pub use kernel::Kernel;
pub use reference::Reference;
pub(crate) use reference::{die, play_turns};
pub use rules::{Hold, play_turn};
