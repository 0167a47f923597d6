//! Shared by the library's and the program's tests.

#![allow(dead_code, unused_imports, reason = "each suite uses a part")]

mod seeded;
mod skipped;

pub use seeded::seeded;
pub use skipped::*;

/// The rows of a table of known answers in `tests/fixtures`.
pub fn known_answers(name: &str) -> Vec<Vec<String>> {
    let path =
        format!("{}/tests/fixtures/{name}.tsv", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    let rows: Vec<Vec<_>> =
        rows.map(|row| row.split('\t').map(String::from).collect()).collect();
    assert!(!rows.is_empty());
    rows
}
