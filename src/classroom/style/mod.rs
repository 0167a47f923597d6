//! The course's rules for how a source file looks. Each check returns what is
//! wrong, if anything is.

mod indentation;
mod source;

pub use self::indentation::indentation;
pub use self::source::Source;
use crate::show::{shorten, visible};

const BEGIN: &str = "BEGIN ASSIGNMENT HEADER";
const END: &str = "END ASSIGNMENT HEADER";
const TAGS: [&str; 4] = ["@file", "@brief", "@author", "@date"];
const MAX_WIDTH: usize = 80;

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

impl Source {
    /// The comments ahead of all code, and those after it begins.
    fn opening_and_rest(&self) -> (&str, &str) {
        let code = self.code.find(|c: char| !c.is_whitespace());
        self.comments.split_at(code.unwrap_or(self.code.len()))
    }
}

pub fn header(source: &Source) -> Option<String> {
    let (opening, _) = source.opening_and_rest();
    let Some((_, header)) = opening.split_once(BEGIN) else {
        return Some(format!(
            "it does not open with a comment that says {BEGIN}"
        ));
    };
    let Some((header, _)) = header.split_once(END) else {
        return Some(format!("the header does not end with {END}"));
    };
    let is_filled = |tag: &&str| {
        let rest = header.split(tag).nth(1).unwrap_or_default();
        // A value may be on the next line, and ends at the next tag.
        let lines = rest.lines().enumerate();
        let own = lines.take_while(|(index, line)| {
            *index == 0
                || !line
                    .trim_start_matches([' ', '\t', '*', '/'])
                    .starts_with('@')
        });
        own.take(2).any(|(_, line)| has_words(line))
    };
    let bracketed =
        header.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    // An address such as <me@example.edu> is not of the template.
    let mut left =
        bracketed.map(|pair| pair.0).filter(|words| !words.contains('@'));
    match (TAGS.into_iter().find(|tag| !is_filled(tag)), left.next()) {
        (Some(tag), _) => Some(format!("the header's {tag} is not filled in")),
        (_, Some(words)) => Some(format!(
            "the header still has <{}> of the template",
            visible(&shorten(words, 40))
        )),
        (None, None) => None,
    }
}

pub fn width(source: &Source) -> Option<String> {
    let mut widths =
        (1..).zip(source.text.lines().map(|line| line.chars().count()));
    let (line, width) =
        widths.find(|&(_, width): &(u32, _)| width > MAX_WIDTH)?;
    Some(format!(
        "line {line} has {width} characters, and the limit is {MAX_WIDTH}"
    ))
}

pub fn has_comments(source: &Source) -> bool {
    let (opening, rest) = source.opening_and_rest();
    let after_header = match opening.split_once(END) {
        Some((_, after)) => after,
        None if TAGS.iter().any(|tag| opening.contains(tag)) => "",
        None => opening,
    };
    has_words(after_header) || has_words(rest)
}
