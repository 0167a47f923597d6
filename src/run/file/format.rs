//! The run file's JSON. Every released version of it must stay readable.
//!
//! Plain Pig is written as version 1, so that older releases can merge it.
//! Version 2 has an `experiment` for the `hold`, and `outcome` for `score`.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::FileError;
use super::decode::decode;
use crate::engine::{STREAM_VERSION, Tally, Turns};
use crate::pig::{Die, Hold, Outcome, Rolls, Rules};
use crate::run::{ChunkSet, Experiment, Run, Shard, Split};
use crate::show::{shorten, visible};

const FORMAT: &str = "pigsim-run";
const NEWEST_VERSION: u32 = 2;

/// What every version starts with. Reading it skips all else without keeping
/// it, so a large foreign file takes no memory.
#[derive(Deserialize)]
struct Header {
    format: String,
    format_version: Option<u64>,
    stream_version: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: String,
    format_version: u32,
    stream_version: u32,
    seed: Large,
    #[serde(skip_serializing_if = "Option::is_none")]
    hold: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    experiment: Option<Identity>,
    turns: Option<Large>,
    shard: Option<u32>,
    shard_count: Option<u32>,
    done: Vec<Chunks>,
    counts: Vec<Count>,
    checksum: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
enum Identity {
    Pig {
        die: Vec<u32>,
        hold: Option<u32>,
        rolls: Option<u32>,
        outcome: String,
    },
    Trial(String),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chunks {
    start: Large,
    end: Large,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Count {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<u32>,
    count: Large,
}

/// An integer kept as a string, since many JSON tools round above 2⁵³.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
struct Large(u64);

impl From<Large> for String {
    fn from(large: Large) -> Self {
        large.0.to_string()
    }
}

impl TryFrom<String> for Large {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

pub(super) fn to_json(run: &Run) -> String {
    let plain = run.experiment.rules().and_then(|rules| rules.as_plain());
    let count = |outcome| Count {
        score: plain.map(|_| outcome),
        outcome: plain.is_none().then_some(outcome),
        count: Large(run.tally.count(outcome)),
    };
    let chunks = |r: &std::ops::Range<u64>| Chunks {
        start: Large(r.start),
        end: Large(r.end),
    };
    let mut file = Stored {
        format: FORMAT.into(),
        format_version: if plain.is_some() { 1 } else { 2 },
        stream_version: STREAM_VERSION,
        seed: Large(run.seed),
        hold: plain.map(Hold::get),
        experiment: plain.is_none().then(|| Identity::of(&run.experiment)),
        turns: run.turns.map(|turns| Large(turns.get())),
        shard: run.shard().map(Shard::index),
        shard_count: run.shard_count(),
        done: run.done.ranges().iter().map(chunks).collect(),
        counts: match plain {
            Some(hold) => hold.scores().map(count).into(),
            None => {
                run.tally.iter().map(|(outcome, _)| count(outcome)).collect()
            }
        },
        checksum: String::new(),
    };
    file.checksum = file.expected_checksum();
    serde_json::to_string_pretty(&file).expect("it has only plain fields")
        + "\n"
}

fn damaged(cause: impl Display) -> FileError {
    FileError::Damaged(visible(&shorten(&cause.to_string(), 200)))
}

fn require(condition: bool, otherwise: &str) -> Result<(), FileError> {
    condition.then_some(()).ok_or_else(|| damaged(otherwise))
}

pub(super) fn from_json(bytes: &[u8]) -> Result<Run, FileError> {
    let decoded = decode(bytes);
    let text = decoded.without_mark().trim();
    if text.is_empty() {
        return Err(FileError::Empty);
    }
    // No string of ours is long, and an error would repeat it several times.
    let is_brief = text.split('"').all(|piece| piece.len() < 1 << 20);
    let looks_ours = !text.starts_with('<') && text.contains(FORMAT);
    let header = match is_brief.then(|| serde_json::from_str::<Header>(text)) {
        Some(Ok(header)) if header.format == FORMAT => header,
        None if looks_ours => return Err(damaged("a value is far too long")),
        Some(Err(error)) if looks_ours && !is_other_json(&error) => {
            return Err(damaged(error));
        }
        _ => return Err(FileError::Foreign),
    };
    for (key, found, known) in [
        ("format_version", header.format_version, NEWEST_VERSION),
        ("stream_version", header.stream_version, STREAM_VERSION),
    ] {
        match found {
            None | Some(0) => {
                return Err(damaged(format!("it has no valid {key}")));
            }
            Some(version) if version > known.into() => {
                return Err(FileError::Newer { key, version, known });
            }
            Some(_) => {}
        }
    }
    serde_json::from_str::<Stored>(text).map_err(damaged)?.into_run()
}

/// Such as a report, which may well mention the format's name.
fn is_other_json(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("missing field")
}

impl Identity {
    fn of(experiment: &Experiment) -> Self {
        match experiment {
            Experiment::Trial(name) => Self::Trial(name.clone()),
            Experiment::Pig(rules) => Self::Pig {
                die: rules.die.faces().collect(),
                hold: rules.hold_value().map(Hold::get),
                rolls: rules.rolls.map(Rolls::get),
                outcome: rules.outcome.name().into(),
            },
        }
    }

    fn read(&self) -> Result<Experiment, FileError> {
        let (die, hold, rolls, outcome) = match self {
            Self::Trial(name) => {
                return Experiment::trial(name).map_err(damaged);
            }
            Self::Pig { die, hold, rolls, outcome } => {
                (die, hold, rolls, outcome)
            }
        };
        let outcome =
            Outcome::ALL.into_iter().find(|one| one.name() == outcome);
        let outcome =
            outcome.ok_or_else(|| damaged("its outcome is unknown"))?;
        require(hold.or(*rolls).is_some(), "it has neither hold nor rolls")?;
        let rules = || {
            let hold = hold.map(Hold::new).transpose()?;
            let rolls = rolls.map(Rolls::new).transpose()?;
            Rules::new(Die::new(die)?)
                .limits(hold, rolls)
                .outcome(outcome)
                .checked()
        };
        rules().map(Experiment::Pig).map_err(damaged)
    }
}

/// The CRC-32 of words with a space between.
#[derive(Default)]
struct Checksum(Option<crc32fast::Hasher>);

impl Checksum {
    fn add(&mut self, word: impl Display) -> &mut Self {
        let space = if self.0.is_some() { " " } else { "" };
        self.0
            .get_or_insert_default()
            .update(format!("{space}{word}").as_bytes());
        self
    }

    fn add_or_null(&mut self, word: Option<impl Display>) -> &mut Self {
        self.add(word.map_or("null".into(), |word| word.to_string()))
    }
}

impl Stored {
    /// Covers the values in the file's order.
    fn expected_checksum(&self) -> String {
        let mut sum = Checksum::default();
        sum.add(self.format_version).add(self.stream_version).add(self.seed.0);
        match &self.experiment {
            None => sum.add_or_null(self.hold),
            Some(Identity::Trial(name)) => sum.add("trial").add(name),
            Some(Identity::Pig { die, hold, rolls, outcome }) => {
                let sum = die.iter().fold(sum.add("pig"), Checksum::add);
                sum.add_or_null(*hold).add_or_null(*rolls).add(outcome)
            }
        };
        sum.add_or_null(self.turns.map(|turns| turns.0));
        sum.add_or_null(self.shard).add_or_null(self.shard_count);
        for Chunks { start, end } in &self.done {
            sum.add(start.0).add(end.0);
        }
        for Count { score, outcome, count } in &self.counts {
            sum.add_or_null(score.or(*outcome)).add(count.0);
        }
        format!("{:08x}", sum.0.unwrap_or_default().finalize())
    }

    fn experiment_and_tally(&self) -> Result<(Experiment, Tally), FileError> {
        let experiment =
            match (self.format_version, self.hold, &self.experiment) {
                (1, Some(hold), None) => {
                    Experiment::Pig(Hold::new(hold).map_err(damaged)?.into())
                }
                (2, None, Some(identity)) => identity.read()?,
                _ => {
                    return Err(damaged(
                        "its keys are not those of its version",
                    ));
                }
            };
        let pair =
            |row: &Count| match (self.format_version, row.score, row.outcome) {
                (1, Some(key), None) | (2, None, Some(key)) => {
                    Ok((key, row.count.0))
                }
                _ => Err(damaged("a count has the keys of another version")),
            };
        let counts =
            self.counts.iter().map(pair).collect::<Result<Vec<_>, _>>()?;
        let tally =
            Tally::from_counts(counts.iter().copied()).map_err(damaged)?;
        let rows = experiment.rows(&tally);
        let mut listed = counts.iter().map(|&(outcome, _)| outcome);
        let fits = match self.format_version {
            1 => listed.eq(rows),
            _ => listed.all(|outcome| rows.binary_search(&outcome).is_ok()),
        };
        require(fits, &format!("its outcomes are not those of {experiment}"))?;
        Ok((experiment, tally))
    }

    fn into_run(self) -> Result<Run, FileError> {
        require(
            self.checksum == self.expected_checksum(),
            "the checksum does not match its values",
        )?;
        let (experiment, tally) = self.experiment_and_tally()?;
        let split = match (self.shard, self.shard_count, self.turns) {
            (None, None, _) => Split::Whole,
            (Some(index), Some(count), Some(_)) => {
                Split::Shard(Shard::new(index, count).map_err(damaged)?)
            }
            (None, Some(count), Some(_)) => Split::MergedFrom(
                Shard::new(1, count).map_err(damaged)?.count(),
            ),
            _ => {
                return Err(damaged(
                    "a shard needs both shard_count and turns",
                ));
            }
        };
        let turns = self.turns.map(|turns| Turns::new(turns.0));
        let run = Run {
            experiment,
            seed: self.seed.0,
            turns: turns.transpose().map_err(damaged)?,
            split,
            done: self.done.iter().map(|r| r.start.0..r.end.0).collect(),
            tally,
        };
        require(
            ChunkSet::from_iter([run.chunks()]).includes(&run.done),
            "it lists chunks outside its run",
        )?;
        let played =
            run.done.ranges().iter().map(|r| run.stream().turns.within(r));
        require(
            run.tally.total() == played.sum::<u64>(),
            "its counts do not add up to its chunks",
        )?;
        Ok(run)
    }
}

#[cfg(test)]
mod tests;
