//! The course assignment as students and graders meet it.

pub(super) mod check;
pub(super) mod edition;
