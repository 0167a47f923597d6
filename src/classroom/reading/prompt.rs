//! Takes apart what stands before a table's rows.

use std::cmp::Reverse;
use std::ops::Range;

use super::numbers::Numbers;
use super::row::{Table, is_header};
use super::saving::Origin;
use super::shell::is_shell_line;
use crate::classroom::Assignment;
use crate::engine::Turns;
use crate::typed::count;

/// A longer line is neither a prompt nor an answer.
const MAX_LINE: usize = 300;

pub(super) struct Head<'a> {
    /// What a shell or an IDE wrote before the program began.
    pub(super) before: &'a str,
    /// The prompts and the newlines after them, without what was typed.
    pub(super) prompts: String,
    pub(super) answers: Vec<&'a str>,
    /// What else the program printed ahead of the header.
    pub(super) stray: &'a str,
    /// With its line ends.
    pub(super) header: &'a str,
}

/// A line that asks for something. Its places are in the table's head.
#[derive(Clone)]
struct Question {
    prompt: Range<usize>,
    /// What was typed, with its line end.
    answer: Option<Range<usize>>,
    evidence: Evidence,
}

/// The signs that a line is a prompt. Each counts for more than all below it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Evidence {
    has_question_mark: bool,
    answer_fits_table: bool,
    has_words_of_a_prompt: bool,
}

impl<'a> Head<'a> {
    pub(super) fn read(
        table: &Table<'a>,
        origin: Origin,
        assignment: &Assignment,
    ) -> Self {
        let (text, questions) =
            (table.head, questions(table, origin, assignment));
        let answers =
            || questions.iter().filter_map(|question| question.answer.clone());

        // A typed answer proves a session, and the program began with its
        // prompt.
        let start = match (origin, questions.first()) {
            (Origin::Pipe, _) => 0,
            (_, Some(first)) if answers().next().is_some() => {
                first.prompt.start
            }
            (_, first) => after_command(
                text,
                first.map_or(text.len(), |q| q.prompt.start),
            ),
        };
        let asked = questions.last().map_or(start, |last| {
            last.answer.as_ref().map_or(last.prompt.end, |answer| answer.end)
        });
        let header = header_start(text, asked);
        let gap = &text[asked..header];
        let stray = match gap.find(|c: char| !c.is_whitespace()) {
            Some(first) if !questions.is_empty() => {
                asked
                    + gap[..first]
                        .rfind('\n')
                        .map_or(first, |newline| newline + 1)
            }
            _ => header,
        };

        let (mut prompts, mut next) = (String::new(), start);
        for answer in answers() {
            prompts +=
                &text[std::mem::replace(&mut next, answer.end)..answer.start];
        }
        prompts += &text[next..stray];
        let typed = answers().map(|answer| text[answer].trim());
        Self {
            before: &text[..start],
            prompts,
            answers: match asks_twice(assignment) {
                true => typed.flat_map(str::split_whitespace).collect(),
                false => typed.collect(),
            },
            stray: &text[stray..header],
            header: &text[header..],
        }
    }
}

/// The count that was typed for the table's run.
pub(super) fn typed_turns(
    table: &Table<'_>,
    assignment: &Assignment,
) -> Option<Turns> {
    let answer = questions(table, Origin::File, assignment)
        .into_iter()
        .rev()
        .find_map(|q| q.answer)?;
    last_count(&table.head[answer], assignment)
}

fn asks_twice(assignment: &Assignment) -> bool {
    assignment.edition.hold_prompt().is_some()
}

/// Two answers may share a line, and one may have spaces between its digits.
fn last_count(typed: &str, assignment: &Assignment) -> Option<Turns> {
    let last =
        typed.split_whitespace().next_back().filter(|_| asks_twice(assignment));
    count::turns(last.unwrap_or(typed)).ok()
}

/// Without a typed answer, only their look tells a shell's lines.
fn after_command(text: &str, end: usize) -> usize {
    let own = text[..end]
        .split_inclusive('\n')
        .rev()
        .take_while(|line| !is_shell_line(line));
    end - own.map(str::len).sum::<usize>()
}

/// The start of the last line from `from` on that has words in it.
fn header_start(text: &str, from: usize) -> usize {
    match text[from..].rfind(char::is_alphanumeric) {
        Some(last) => {
            from + text[from..from + last].rfind('\n').map_or(0, |end| end + 1)
        }
        None => text.len(),
    }
}

/// The lines of the table's own run that are likeliest to be its prompts,
/// in their order.
fn questions(
    table: &Table<'_>,
    origin: Origin,
    assignment: &Assignment,
) -> Vec<Question> {
    let numbers = Numbers::new(&table.rows, None);
    let fits = |typed: &str| {
        last_count(typed, assignment).is_some_and(|turns| {
            match assignment.turns {
                Some(given) => given == turns,
                None => numbers.are_fractions_of(turns),
            }
        })
    };
    let mut best = Vec::new();
    let mut offset = table.run_start;
    for line in table.head[offset..].split_inclusive('\n') {
        let rest = &table.head[offset..];
        if let Some(question) = Question::read(line, rest, offset, origin, fits)
        {
            best.push(question);
            best.sort_by_key(|question| Reverse(question.evidence));
            best.truncate(1 + usize::from(asks_twice(assignment)));
        }
        offset += line.len();
    }
    best.sort_by_key(|question| question.prompt.start);
    best
}

fn is_numbers(line: &str) -> bool {
    let is_number = |text: &str| count::integer(text).is_ok();
    line.len() <= MAX_LINE
        && line.ends_with('\n')
        && !line.trim().is_empty()
        && (is_number(line) || line.split_whitespace().all(is_number))
}

impl Question {
    /// `rest` starts with `line`, at `offset`.
    fn read(
        line: &str,
        rest: &str,
        offset: usize,
        origin: Origin,
        fits: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        let line = &line[..line.floor_char_boundary(MAX_LINE)];
        let after_mark = |mark: usize| {
            let space = line[mark + 1..]
                .chars()
                .next()
                .filter(|&c| c.is_whitespace() && c != '\n');
            mark + 1 + space.map_or(0, char::len_utf8)
        };
        let (first, last) = (line.find('?'), line.rfind(['?', ':', '>']));
        let later = after_mark(last?);
        let mut end = match first {
            None if line[later..].trim().is_empty() => later,
            _ => after_mark(first.or(line.find([':', '>']))?),
        };
        let lower = line[..end].to_lowercase();
        let has_words =
            ["simul", "turns", "how many", "enter", "number", "hold"]
                .iter()
                .any(|word| lower.contains(word));
        let is_clear = first.is_some() || has_words;
        if origin == Origin::File && is_shell_line(line) {
            return None;
        }

        // A number right after a clear prompt was typed. One further on, or
        // after an unclear one, may be a program's debugging, so it must fit.
        let next_line =
            rest[line.len()..].split_inclusive('\n').next().unwrap_or_default();
        let answer = if origin == Origin::Pipe {
            None
        } else if is_numbers(&line[end..]) && (is_clear || fits(&line[end..])) {
            Some(end..line.len())
        } else if is_numbers(&line[later..]) && fits(&line[later..]) {
            end = later;
            Some(end..line.len())
        } else {
            (line[end..].trim().is_empty()
                && is_numbers(next_line)
                && fits(next_line))
            .then_some(line.len()..line.len() + next_line.len())
        };

        let ends_there =
            line[end..].trim().is_empty() || is_header(&line[end..]);
        let is_prompt = first.is_some()
            || answer.is_some()
            || (ends_there && (has_words || !is_header(&lower)));
        is_prompt.then(|| Self {
            prompt: offset..offset + end,
            evidence: Evidence {
                has_question_mark: first.is_some(),
                answer_fits_table: answer
                    .clone()
                    .is_some_and(|a| fits(&rest[a])),
                has_words_of_a_prompt: has_words,
            },
            answer: answer
                .map(|answer| offset + answer.start..offset + answer.end),
        })
    }
}
