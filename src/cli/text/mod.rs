//! Text as people type and save it, and as it is safe to show them.

pub(crate) mod count;
