//! One file, read and boiled down to what a diagnosis needs.

use anyhow::{Context, Result, ensure};

use super::finding::Cause;
use super::numbers::Numbers;
use super::row::Table;
use super::saving::Saving;
use super::{Assignment, Input, MAX_TURNS, diff, layout};
use crate::cli::classroom::edition::Edition;
use crate::cli::text::count;
use crate::run::file::decode::decode;
use crate::show::grouped;

pub(crate) struct Submission {
    pub(super) name: String,
    /// The error says why there is no table.
    pub(super) output: Result<Output, &'static str>,
}

/// What a program printed.
pub(super) struct Output {
    pub(super) input: Input,
    pub(super) numbers: Numbers,
    pub(super) text_faults: Vec<Cause>,
    pub(super) saving: Saving,
    pub(super) notes: Vec<String>,
    /// What the reference would print before its table, in this file's habit.
    pub(super) expected_prompts: String,
    /// The last lines as the program printed them, and as they were saved.
    pub(super) printed: Vec<String>,
    pub(super) saved: Vec<String>,
}

impl Submission {
    /// Fails only if there is a table and its turn count is unknown or too
    /// high.
    pub(crate) fn read(
        name: String,
        bytes: &[u8],
        assignment: &Assignment,
    ) -> Result<Self> {
        let decoded = decode(bytes);
        let mut saving = Saving::default();
        let text = saving.normalise(&decoded);
        let output = if is_binary(&decoded.text) {
            Err("the file is binary, not a program's output")
        } else if text.trim().is_empty() {
            Err("the file is empty")
        } else if let Some(table) = Table::find(&text) {
            Ok(Output::new(&table, &decoded.text, saving, assignment)?)
        } else {
            Err("no line holds a score and its probability; did the program \
                 crash?")
        };
        Ok(Self { name, output })
    }
}

fn is_binary(text: &str) -> bool {
    let junk = text.chars().filter(|c| matches!(c, '\0'..='\x06' | '\u{fffd}'));
    junk.count() * 10 > text.chars().count()
}

impl Output {
    fn new(
        table: &Table<'_>,
        saved: &str,
        mut saving: Saving,
        assignment: &Assignment,
    ) -> Result<Self> {
        let questions =
            1 + usize::from(assignment.edition.hold_prompt().is_some());
        let head = saving.after_command(table.head);
        let (head, answers) = saving.without_echo(head, questions);
        let tail = saving.before_prompt(table.tail);
        let mut notes = Vec::new();
        let input = input(assignment, answers, &mut notes)?;

        let (prompts, header) = layout::split_head(&head);
        let mut text_faults = Vec::new();
        let mut expected_prompts = String::new();
        if prompts.trim().is_empty() {
            saving.table_alone();
            expected_prompts += prompts;
        } else {
            let expected = assignment.prompts(input.hold);
            let allowed = assignment.edition.newlines(assignment.newlines);
            let newlines = prompts.len() - prompts.trim_end_matches('\n').len();
            let nearest = newlines.clamp(*allowed.start(), *allowed.end());
            text_faults
                .extend(layout::prompt_faults(prompts, &expected, allowed));
            expected_prompts = expected + &"\n".repeat(nearest);
        }
        let numbers = Numbers::new(&table.rows);
        text_faults.extend(layout::header_faults(header));
        let rows =
            layout::PrintedRows { rows: &table.rows, body: table.body, tail };
        text_faults.extend(rows.faults(&numbers));
        text_faults.extend(layout::order_faults(&numbers, input.hold));

        let later = Edition::HoldAtN
            .hold_prompt()
            .is_some_and(|p| prompts.contains(p.trim()));
        if later && assignment.edition != Edition::HoldAtN {
            notes.push(
                "it asks for a hold value: try --edition hold-at-n".into(),
            );
        }
        if saving.is_session && !table.body.contains('\t') {
            notes.push(
                "copying from a terminal can turn tabs into spaces: save the \
                 output with > instead"
                    .into(),
            );
        }
        let printed = diff::last_lines(&[&head, table.body, tail].concat());
        let saved = diff::last_lines(saved);
        Ok(Self {
            input,
            numbers,
            text_faults,
            saving,
            notes,
            expected_prompts,
            printed,
            saved,
        })
    }
}

/// The options win over the `echoed` answers.
fn input(
    assignment: &Assignment,
    mut echoed: Vec<&str>,
    notes: &mut Vec<String>,
) -> Result<Input> {
    if assignment.edition.hold_prompt().is_some() {
        echoed =
            echoed.iter().flat_map(|line| line.split_whitespace()).collect();
    }
    let (typed_turns, typed_hold) =
        (echoed.pop().map(count::turns), echoed.pop());
    let hold = match assignment.hold {
        Some(hold) => hold,
        None => typed_hold.map(count::hold).transpose()?.unwrap_or_default(),
    };
    let turns = match (assignment.turns, typed_turns) {
        (Some(given), Some(Ok(typed))) if given != typed => {
            let typed = grouped(typed.get());
            notes.push(format!(
                "it shows {typed} as the typed answer, but --turns counts"
            ));
            given
        }
        (Some(given), _) => given,
        (None, typed) => typed.context(
            "it does not show how many turns were asked for; give the count \
             with --turns",
        )??,
    };
    ensure!(
        turns.get() <= MAX_TURNS,
        "it shows {} turns, and the limit for a check is 10^{}",
        grouped(turns.get()),
        MAX_TURNS.ilog10()
    );
    Ok(Input { hold, turns })
}
