//! The faults of an output's text, whatever its numbers are.

use std::ops::RangeInclusive;

use super::finding::{Cause, Kind};
use super::numbers::Numbers;
use super::row::Row;
use crate::Hold;
use crate::pig::HEADER;
use crate::text::{plural, shorten, visible};

/// Splits what precedes the rows into the prompts and the header with its
/// line end.
pub(super) fn split_head(head: &str) -> (&str, &str) {
    let end =
        head.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '?').len();
    let line_start = head[..end].rfind('\n').map_or(0, |newline| newline + 1);
    let start = match head[line_start..end].rfind('?') {
        Some(mark) => {
            let after = line_start + mark + 1;
            let is_bare = after == end;
            if is_bare {
                head.len()
            } else {
                after + usize::from(head[after..].starts_with(' '))
            }
        }
        None => line_start,
    };
    head.split_at(start)
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", shorten(&visible(&shorten(text, 70)), 70))
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Says how a piece of text differs: in its spacing only, or in its words.
fn compare(what: &str, found: &str, expected: &str) -> Option<Cause> {
    fn squeezed(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| !c.is_whitespace())
    }
    let same_words = squeezed(found).eq(squeezed(expected));
    let kind = if same_words { Kind::Whitespace } else { Kind::Wording };
    let found_words =
        if found.is_empty() { "missing".into() } else { quoted(found) };
    (found != expected).then(|| {
        kind.because(format!(
            "the {what} is {found_words}; it should be {}",
            quoted(expected)
        ))
    })
}

pub(super) fn prompt_faults(
    found: &str,
    expected: &str,
    allowed: RangeInclusive<usize>,
) -> impl Iterator<Item = Cause> {
    let words = found.trim_end_matches('\n');
    let newlines = found.len() - words.len();
    let count = (!allowed.contains(&newlines)).then(|| {
        let allowed: Vec<_> = allowed.map(|count| count.to_string()).collect();
        Kind::Whitespace.because(format!(
            "the prompt is followed by {}; it should be {}",
            plural(newlines as u64, "newline"),
            allowed.join(" or ")
        ))
    });
    compare("prompt", words, expected).into_iter().chain(count)
}

pub(super) fn header_faults(found: &str) -> impl Iterator<Item = Cause> {
    let words = found.trim_end_matches('\n');
    let ending = match found.len() - words.len() {
        0 if !words.is_empty() => Some("no newline follows the header"),
        0 | 1 => None,
        _ => Some("blank lines follow the header"),
    };
    let ending = ending.map(|message| Kind::Whitespace.because(message));
    compare("header", words, HEADER).into_iter().chain(ending)
}

/// The faults within and after the rows. `body` ends at the last number, and
/// `tail` is what the program printed from there on.
pub(super) fn row_faults(
    rows: &[Row<'_>],
    numbers: &Numbers,
    body: &str,
    tail: &str,
) -> Vec<Cause> {
    let (last_end, below) = tail.split_once('\n').unwrap_or((tail, ""));
    let ends =
        || rows[..rows.len() - 1].iter().map(|row| row.after).chain([last_end]);
    let padding = || rows.iter().flat_map(|row| [row.before, row.between]);
    let first = |test: fn(&Row<'_>) -> bool| rows.iter().find(|row| test(row));
    let blank_lines = body.lines().filter(|line| is_blank(line)).count();

    let mut causes = Vec::new();
    let mut add = |applies: bool, kind: Kind, message: &str| {
        causes.extend(applies.then(|| kind.because(message)));
    };
    if let Some(row) = first(|row| is_blank(row.between) && row.between != "\t")
    {
        let message = format!(
            "{} follows the score, in place of one tab",
            quoted(row.between)
        );
        add(true, Kind::Whitespace, &message);
    }
    let is_space = |text: &str| !text.is_empty() && is_blank(text);
    add(
        rows.iter().any(|row| is_space(row.before)),
        Kind::Whitespace,
        "rows are indented",
    );
    add(
        ends().any(|end| end.ends_with(char::is_whitespace)),
        Kind::Whitespace,
        "rows have trailing spaces",
    );
    add(
        blank_lines > 0,
        Kind::Whitespace,
        "there are blank lines between the rows",
    );
    add(is_space(below), Kind::Whitespace, "blank lines follow the table");
    add(
        !tail.contains('\n'),
        Kind::Whitespace,
        "the last row has no final newline",
    );

    let words =
        padding().chain(ends()).find(|text| !matches!(text.trim(), "" | "%"));
    if let Some(words) = words {
        add(
            true,
            Kind::Wording,
            &format!("rows hold more than two numbers: {}", quoted(words)),
        );
    }
    let ruled = body.lines().count() > rows.len() + blank_lines;
    add(ruled, Kind::Wording, "other lines stand between the rows");
    add(
        !is_blank(below),
        Kind::Wording,
        &format!("{} follows the table", quoted(below.trim())),
    );

    let percent = numbers.are_percentages
        || padding().chain(ends()).any(|text| text.contains('%'));
    add(percent, Kind::Digits, "it prints percentages, not fractions of 1");
    let comma = rows.iter().any(|row| row.number.contains(','));
    add(comma, Kind::Digits, "it prints a decimal comma, not a point");
    let unusual = first(|row| {
        row.value.is_finite()
            && row.number.replace(',', ".") != format!("{:.6}", row.value)
    });
    if let Some(row) = unusual.filter(|_| !percent) {
        let message = format!(
            "{} does not have six decimals; use fixed and setprecision(6)",
            quoted(row.number)
        );
        add(true, Kind::Digits, &message);
    }

    let plain: Vec<_> = rows
        .iter()
        .map(|row| format!("{}\t{}", row.score, row.number))
        .collect();
    if causes.is_empty() && body != plain.join("\n") {
        causes.push(Kind::Digits.because("scores are padded with zeros"));
    }
    causes
}

/// Rows that are left out, added or out of order.
pub(super) fn order_faults(numbers: &Numbers, hold: Hold) -> Vec<Cause> {
    let scores = || numbers.entries.iter().map(|entry| entry.score);
    // Rows that moved with the hold value are a fault of the numbers.
    let moved = scores().eq(hold.one_higher().scores());
    let missing = hold
        .scores()
        .into_iter()
        .filter(|&score| !moved && !numbers.has(score));
    let added = (numbers.entries.iter())
        .filter(|entry| {
            !moved
                && entry.value == 0.0
                && !hold.scores().contains(&entry.score)
        })
        .map(|entry| entry.score);

    let list = |what: &str, scores: Vec<u32>| {
        let list: Vec<_> = scores.iter().map(u32::to_string).collect();
        (!list.is_empty())
            .then(|| format!("{what}: {}", shorten(&list.join(", "), 50)))
    };
    [
        list(
            "all seven rows are due, zero or not; left out",
            missing.collect(),
        ),
        list("there are rows for scores that cannot occur", added.collect()),
        (!scores().is_sorted_by(|a, b| a < b))
            .then(|| "the scores are not in rising order, once each".into()),
    ]
    .into_iter()
    .flatten()
    .map(|message| Kind::Rows.because(message))
    .collect()
}
