//! What a check says about a file. Verdicts, kinds and field names appear in
//! the JSON and CSV, and must not change.

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct Finding {
    pub(crate) file: String,
    pub(crate) verdict: Verdict,
    pub(crate) causes: Vec<Cause>,
    /// The turn count that the file was checked against.
    pub(crate) turns: Option<u64>,
    /// Warnings and hints, which do not bear on the verdict.
    pub(crate) notes: Vec<String>,
    /// The lines that differ, safe to print.
    #[serde(skip)]
    pub(crate) diff: Vec<String>,
}

/// A file gets the first verdict that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub(crate) enum Verdict {
    Identical,
    Equivalent,
    NoTable,
    Format,
    Explained,
    Plausible,
    Wrong,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        self.words().0
    }

    pub(crate) fn meaning(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Identical => ("identical", "The bytes are the same."),
            Self::Equivalent => {
                ("equivalent", "Only the way it was saved differs.")
            }
            Self::NoTable => ("no-table", "There is no table to compare."),
            Self::Format => {
                ("format", "The numbers are right, but the text is not.")
            }
            Self::Explained => {
                ("explained", "A nearby setting gives exactly these numbers.")
            }
            Self::Plausible => {
                ("plausible", "Other numbers, but fair dice could give them.")
            }
            Self::Wrong => {
                ("wrong", "A correct program would not print these numbers.")
            }
        }
    }
}

impl From<Verdict> for &str {
    fn from(verdict: Verdict) -> Self {
        verdict.name()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Cause {
    pub(crate) kind: Kind,
    pub(crate) message: String,
    /// Which library or seed, for a table that has no room for the message.
    #[serde(skip)]
    pub(super) which: Option<String>,
}

impl Cause {
    /// `libc (msvc)`.
    pub(crate) fn brief(&self) -> String {
        match &self.which {
            Some(which) => format!("{} ({which})", self.kind.name()),
            None => self.kind.name().into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub(crate) enum Kind {
    Saving,
    Whitespace,
    Wording,
    Rows,
    Digits,
    Libc,
    Seed,
    Reseeding,
    Float,
    Division,
    DieMapping,
    Hold,
    Distribution,
}

impl Kind {
    pub(super) fn because(self, message: impl Into<String>) -> Cause {
        Cause { kind: self, message: message.into(), which: None }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Saving => "saving",
            Self::Whitespace => "whitespace",
            Self::Wording => "wording",
            Self::Rows => "rows",
            Self::Digits => "digits",
            Self::Libc => "libc",
            Self::Seed => "seed",
            Self::Reseeding => "reseeding",
            Self::Float => "float",
            Self::Division => "division",
            Self::DieMapping => "die-mapping",
            Self::Hold => "hold",
            Self::Distribution => "distribution",
        }
    }
}

impl From<Kind> for &str {
    fn from(kind: Kind) -> Self {
        kind.name()
    }
}
