//! Checks that the body of each block is indented.
//!
//! Only a line that begins a statement is judged, and any usual placing of
//! braces and labels is accepted, because a doubt must not cost a point.

use super::source::Source;

/// A pair of braces that is open.
struct Block<'a> {
    line: usize,
    /// Its body may be one step in from any of these indents. They are those of
    /// the statement that opens it, and of its last label.
    bases: Vec<&'a str>,
    /// It is a namespace or a list of values, whose lines may stand anywhere.
    is_free: bool,
    /// The parentheses that were open round it.
    parentheses: usize,
}

fn is_one_step_in(indent: &str, base: &str) -> bool {
    let columns = |text: &str| {
        text.chars()
            .fold(0, |n, c| if c == '\t' { n / 4 * 4 + 4 } else { n + 1 })
    };
    let step: Option<usize> =
        usize::checked_sub(columns(indent), columns(base));
    indent.strip_prefix(base) == Some("\t") || matches!(step, Some(2..=4))
}

fn is_label(code: &str) -> bool {
    let word = code.split(|c: char| !c.is_alphanumeric()).next();
    matches!(
        word,
        Some("case" | "default" | "public" | "protected" | "private")
    ) || (code.ends_with(':') && !code.contains(' '))
}

pub fn indentation(source: &Source) -> Option<String> {
    let mut blocks: Vec<Block<'_>> = Vec::new();
    // The statement so far, and the indents of its lines.
    let (mut statement, mut indents) = (String::new(), Vec::new());
    let (mut parentheses, mut in_macro) = (0usize, false);
    for (number, (line, text)) in
        (1..).zip(source.code.lines().zip(source.text.lines()))
    {
        let code = line.trim();
        let is_directive = in_macro || code.starts_with('#');
        in_macro = is_directive && code.ends_with('\\');
        if code.is_empty() || is_directive {
            continue;
        }
        let indent = &text[..text.len() - text.trim_start().len()];
        let follows_comment =
            line.len() - line.trim_start().len() > indent.len();
        if statement.trim().is_empty() {
            indents.clear();
            if let Some(block) = blocks.last_mut().filter(|b| !b.is_free) {
                if is_label(code) {
                    block.bases.push(indent);
                } else if !follows_comment
                    && !code.starts_with(['{', '}'])
                    && !block
                        .bases
                        .iter()
                        .any(|base| is_one_step_in(indent, base))
                {
                    return Some(format!(
                        "line {number} must be indented 2 to 4 spaces, or one \
                         tab, more than line {}",
                        block.line
                    ));
                }
            }
        }
        indents.push(indent);
        for c in code.chars().chain([' ']) {
            match c {
                '(' => parentheses += 1,
                ')' => parentheses = parentheses.saturating_sub(1),
                '{' => {
                    let opener = statement.trim();
                    let is_free = opener.contains("namespace")
                        || opener.starts_with("extern")
                        || opener.ends_with(['=', ',', '(']);
                    let parentheses = std::mem::take(&mut parentheses);
                    blocks.push(Block {
                        line: number,
                        bases: indents.clone(),
                        is_free,
                        parentheses,
                    });
                }
                '}' => parentheses = blocks.pop().map_or(0, |b| b.parentheses),
                _ => {}
            }
            statement.push(c);
            let ends =
                matches!(c, '{' | '}' | ';') || (c == ':' && is_label(code));
            if ends && parentheses == 0 {
                statement.clear();
            }
        }
    }
    None
}
