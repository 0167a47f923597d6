//! The lines in which two texts differ, with nothing left invisible.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::show::{shorten, visible};

/// A table comes last, so only this many lines from the end are compared.
const WINDOW: usize = 40;
/// A line is compared this far, and shown as far as the page allows.
const COMPARED: usize = 200;
const SHOWN: usize = 78;

pub fn last_lines(text: &str) -> Vec<String> {
    let lines = text.split_inclusive('\n').rev().take(WINDOW);
    let mut lines: Vec<_> = lines.map(|line| shorten(line, COMPARED)).collect();
    lines.reverse();
    lines
}

/// Marks lines of `expected` with `-`, and lines of `found` with `+`.
pub fn differences(expected: &str, found: &[String]) -> Vec<String> {
    let expected = last_lines(expected);
    capture_diff_slices(Algorithm::Myers, &expected, found)
        .iter()
        .flat_map(|operation| operation.iter_changes(&expected, found))
        .filter(|change| change.tag() != ChangeTag::Equal)
        .map(|change| {
            let line = visible(&change.value()).replace(' ', "·");
            format!("{} {}", change.tag(), shorten(&line, SHOWN))
        })
        .collect()
}
