//! Undoes what saving or pasting did to a program's output.

use crate::cli::text::count;
use crate::run::file::decode::Decoded;

/// The ways in which a file differs from what its program printed.
#[derive(Default)]
pub(super) struct Saving {
    pub(super) marks: Vec<&'static str>,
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
    pub(super) fn normalise(&mut self, decoded: &Decoded) -> String {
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
        let lines: Vec<_> =
            plain.split('\n').map(|line| line.trim_end_matches('\r')).collect();
        let mut joined = lines.join("\n");
        if plain.ends_with('\r') {
            joined.push('\n');
        }
        self.note(
            plain.ends_with('\r') || joined.contains('\r'),
            "it has lines that end in CR",
        );
        joined.replace('\r', "\n")
    }

    /// Drops the text up to the command that ran the program.
    pub(super) fn after_command<'a>(&mut self, head: &'a str) -> &'a str {
        let lines = head.split_inclusive('\n').rev();
        let kept: usize =
            lines.take_while(|line| !is_shell_line(line)).map(str::len).sum();
        self.shell_lines(kept < head.len());
        &head[head.len() - kept..]
    }

    /// Drops the text from the shell's next prompt on.
    pub(super) fn before_prompt<'a>(&mut self, tail: &'a str) -> &'a str {
        let lines = tail.split_inclusive('\n');
        let kept: usize =
            lines.take_while(|line| !is_shell_line(line)).map(str::len).sum();
        let (own, shell) = tail.split_at(kept);
        self.shell_lines(!shell.is_empty());
        match shell.lines().next() {
            // A copy of the screen often stops at the last digit.
            None if own.is_empty() && self.is_session => "\n",
            // cmd.exe and IDEs put a blank line first; Unix shells do not.
            Some(line)
                if own.ends_with("\n\n") && !line.contains(['$', '%']) =>
            {
                &own[..kept - 1]
            }
            _ => own,
        }
    }

    fn shell_lines(&mut self, found: bool) {
        self.is_session |= found;
        self.note(found, "it has a terminal session's shell lines around it");
    }

    /// Takes the echo of up to `questions` typed lines out of `head`. Returns
    /// what is left, and those lines.
    pub(super) fn without_echo<'a>(
        &mut self,
        head: &'a str,
        questions: usize,
    ) -> (String, Vec<&'a str>) {
        let mut lines: Vec<_> = head.split_inclusive('\n').collect();
        let mut echoes: Vec<_> = (lines.iter().enumerate())
            .filter_map(|(i, line)| Some((i, split_echo(line)?)))
            .collect();
        // A question mark sets a prompt apart from a line such as `Seed: 1000`.
        if echoes.iter().any(|(_, (prompt, _))| prompt.contains('?')) {
            echoes.retain(|(_, (prompt, _))| prompt.contains('?'));
        }
        let echoes = &echoes[echoes.len().saturating_sub(questions)..];
        for &(i, (prompt, _)) in echoes {
            lines[i] = prompt;
        }
        self.is_session |= !echoes.is_empty();
        self.note(
            !echoes.is_empty(),
            "it shows the typed answer, as a terminal does",
        );
        (
            lines.concat(),
            echoes.iter().map(|(_, (_, answer))| *answer).collect(),
        )
    }

    pub(super) fn table_alone(&mut self) {
        self.note(true, "it has the table alone, without the prompt");
    }
}

/// Splits a line into a prompt and the number or numbers typed after it.
fn split_echo(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_suffix('\n')?;
    let end = line.rfind(['?', ':', '>']).map_or(0, |mark| {
        mark + 1 + usize::from(line[mark + 1..].starts_with(' '))
    });
    let (prompt, answer) = line.split_at(end);
    let mut words = answer.split_whitespace().peekable();
    let all_numbers = words.peek().is_some()
        && words.all(|word| count::integer(word).is_ok());
    (all_numbers || count::integer(answer).is_ok()).then_some((prompt, answer))
}

/// Whether a shell or an IDE wrote this line, by the look of it.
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
