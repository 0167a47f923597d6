//! Reads what people type: as an argument, at a prompt or in a form.

pub mod count;
pub mod rules;
