//! Undoes what saving or pasting did to a program's output.

use super::prompt::Head;
use super::row::Table;
use crate::run::file::decode::Decoded;

/// The ways in which a file differs from what its program printed.
#[derive(Default)]
pub(crate) struct Saving {
    pub(crate) marks: Vec<&'static str>,
    /// The file is a copy of a terminal's screen.
    pub(super) is_session: bool,
}

impl Saving {
    fn note(&mut self, applies: bool, mark: &'static str) {
        if applies && !self.marks.contains(&mark) {
            self.marks.push(mark);
        }
    }

    /// Returns the text with plain line ends and no terminal codes.
    pub(crate) fn normalise(&mut self, decoded: &Decoded) -> String {
        let text = decoded.without_mark();
        self.note(decoded.is_utf16, "it is UTF-16, as PowerShell's > writes");
        let marked = text.len() < decoded.text.len() && !decoded.is_utf16;
        self.note(marked, "it starts with a byte-order mark");
        self.note(
            text.ends_with('\x1a'),
            "it ends with a DOS end-of-file mark",
        );
        let plain = without_escape_codes(text.trim_end_matches('\x1a'));
        self.note(text.contains('\x1b'), "it has a terminal's escape codes");
        self.note(
            text.contains("\r\n"),
            "its lines end in CRLF, as on Windows",
        );
        let mut joined = String::with_capacity(plain.len());
        let mut has_bare_return = plain.ends_with('\r');
        for line in plain.split_inclusive('\n') {
            let words = line.trim_end_matches(['\r', '\n']);
            has_bare_return |= words.contains('\r');
            joined.extend(
                words.chars().map(|c| if c == '\r' { '\n' } else { c }),
            );
            joined.extend((words.len() < line.len()).then_some('\n'));
        }
        self.note(has_bare_return, "it has lines that end in CR");
        joined
    }

    /// Notes what a terminal has added, and returns the program's own part of
    /// what follows the table's last number.
    pub(super) fn set_terminal_aside<'a>(
        &mut self,
        head: &Head<'_>,
        table: &Table<'a>,
    ) -> &'a str {
        let is_typed = !head.answers.is_empty();
        let own = if is_typed {
            rest_of_last_row(table)
        } else {
            before_shell_line(table.tail)
        };
        let has_shell_lines =
            !head.before.is_empty() || own.len() < table.tail.len();
        self.is_session = is_typed || has_shell_lines;
        self.note(
            has_shell_lines,
            "it has a terminal session's other lines around it",
        );
        self.note(is_typed, "it shows the typed answer, as a terminal does");
        // A copy of the screen often stops at the end of the last row.
        if self.is_session && table.tail.is_empty() { "\n" } else { own }
    }

    pub(super) fn table_alone(&mut self) {
        self.note(true, "it has the table alone, without the prompt");
    }
}

/// In a session, the program ends with the last row. Anything on that line that
/// the row above does not have is the shell's prompt.
fn rest_of_last_row<'a>(table: &Table<'a>) -> &'a str {
    let line = table.tail.split_inclusive('\n').next().unwrap_or_default();
    let above = table.rows.iter().rev().nth(1).map_or("", |row| row.after);
    match line.strip_prefix(above).unwrap_or(line).trim() {
        "" => line,
        _ if line.starts_with(above) => &line[..above.len()],
        _ => "",
    }
}

/// The text up to the shell's next prompt.
fn before_shell_line(tail: &str) -> &str {
    let lines =
        tail.split_inclusive('\n').take_while(|line| !is_shell_line(line));
    let (own, shell) = tail.split_at(lines.map(str::len).sum());
    // cmd.exe and IDEs put a blank line first; Unix shells do not.
    let adds_blank =
        shell.lines().next().is_some_and(|line| !line.contains(['$', '%']));
    if adds_blank && own.ends_with("\n\n") {
        &own[..own.len() - 1]
    } else {
        own
    }
}

/// Whether a shell or an IDE wrote this line, by the look of it. That is all
/// there is to go by where no typed answer shows where the program began.
pub(super) fn is_shell_line(line: &str) -> bool {
    const STARTS: [&str; 15] = [
        "% ",
        "./",
        ".\\",
        "❯",
        "➜",
        "λ ",
        "┌──",
        "PS ",
        "Script started",
        "Script done",
        "Press any key",
        "Process finished",
        "Process returned",
        "Program ended",
        "...Program finished",
    ];
    let line = line.trim();
    let words = || line.split_whitespace().take(4);
    let is_place = |word: &str| word.contains(['@', '~', '/', '\\']);
    let ends_prompt = |word: &str| word.ends_with(['%', '#', '>']);
    STARTS.iter().any(|start| line.starts_with(start))
        || matches!(line, "exit" | "logout")
        || line.contains(") exited with code")
        || words().any(|word| word.ends_with('$'))
        // C:\pig>pig.exe
        || (line.get(1..3) == Some(":\\") && line.contains('>'))
        // ada@mac pig % ./a.out, root@box:~# ./a.out, > .\pig.exe
        || (words().any(is_place) && words().any(ends_prompt))
}

/// Removes colours, cursor moves and window titles.
fn without_escape_codes(text: &str) -> String {
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let mut chars = piece.chars();
        let end = match chars.next() {
            Some('[') => chars.find(|c| ('@'..='~').contains(c)),
            Some(']') => chars.find(|c| matches!(c, '\x07' | '\n')),
            Some('(') => chars.next(),
            other => other,
        };
        plain.extend(end.filter(|&c| c == '\n'));
        // Bash follows some codes with a carriage return that ends no line.
        let rest = chars.as_str();
        plain += if piece.starts_with("[?") {
            rest.trim_start_matches('\r')
        } else {
            rest
        };
    }
    plain
}
