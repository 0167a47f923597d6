//! The run file's JSON. Every released version of it must stay readable.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::engine::{STREAM_VERSION, Tally, Turns};
use crate::pig::Hold;
use crate::run::file::decode::decode;
use crate::run::{ChunkSet, Run, Shard, Split};
use crate::show::{shorten, visible};

const FORMAT: &str = "pigsim-run";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Version1 {
    format: String,
    format_version: u32,
    stream_version: u32,
    seed: Large,
    hold: u32,
    turns: Option<Large>,
    shard: Option<u32>,
    shard_count: Option<u32>,
    done: Vec<Chunks>,
    counts: Vec<Count>,
    checksum: String,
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
    score: u32,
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

pub(super) fn to_json(run: &Run) -> Result<String> {
    let done = run.done.ranges().iter();
    let count = |score| Count { score, count: Large(run.tally.count(score)) };
    let mut file = Version1 {
        format: FORMAT.into(),
        format_version: FORMAT_VERSION,
        stream_version: STREAM_VERSION,
        seed: Large(run.seed),
        hold: run.hold.get(),
        turns: run.turns.map(|turns| Large(turns.get())),
        shard: run.shard().map(Shard::index),
        shard_count: run.shard_count(),
        done: done
            .map(|r| Chunks { start: Large(r.start), end: Large(r.end) })
            .collect(),
        counts: run.hold.scores().map(count).into(),
        checksum: String::new(),
    };
    file.checksum = file.expected_checksum();
    Ok(serde_json::to_string_pretty(&file)? + "\n")
}

pub(super) fn from_json(bytes: &[u8]) -> Result<Run> {
    let decoded = decode(bytes);
    let text = decoded.without_mark();
    ensure!(!text.trim().is_empty(), "it is empty, not a pigsim run file");
    let damaged = |cause: &dyn std::fmt::Display| {
        anyhow!("it is damaged: {}", shorten(&visible(&cause.to_string()), 200))
    };
    let value = match serde_json::from_str::<Value>(text) {
        Ok(value) if value["format"] == FORMAT => value,
        Err(error) if text.contains(FORMAT) => return Err(damaged(&error)),
        _ => bail!("it is not a pigsim run file, as `--save` writes them"),
    };
    for (key, known) in
        [("format_version", FORMAT_VERSION), ("stream_version", STREAM_VERSION)]
    {
        match value[key].as_u64() {
            Some(version) if version == u64::from(known) => {}
            Some(version @ 1..) => bail!(
                "it needs a newer pigsim: its {key} is {version}, and this \
                 release reads {known}"
            ),
            _ => return Err(damaged(&format!("it has no valid {key}"))),
        }
    }
    let file = Version1::deserialize(value).map_err(|error| damaged(&error))?;
    file.into_run().map_err(|error| damaged(&error))
}

impl Version1 {
    /// The CRC-32 of the values in the file's order, with a space between.
    fn expected_checksum(&self) -> String {
        let mut values = vec![
            Some(self.format_version.into()),
            Some(self.stream_version.into()),
            Some(self.seed.0),
            Some(self.hold.into()),
            self.turns.map(|turns| turns.0),
            self.shard.map(u64::from),
            self.shard_count.map(u64::from),
        ];
        let done = self.done.iter().flat_map(|r| [r.start.0, r.end.0]);
        let counts =
            self.counts.iter().flat_map(|c| [c.score.into(), c.count.0]);
        values.extend(done.chain(counts).map(Some));
        let word =
            |value: Option<u64>| value.map_or("null".into(), |v| v.to_string());
        let words: Vec<String> = values.into_iter().map(word).collect();
        format!("{:08x}", crc32fast::hash(words.join(" ").as_bytes()))
    }

    fn into_run(self) -> Result<Run> {
        ensure!(
            self.checksum == self.expected_checksum(),
            "the checksum does not match its values"
        );
        let hold = Hold::new(self.hold)?;
        ensure!(
            self.counts.iter().map(|row| row.score).eq(hold.scores()),
            "its scores are not those of hold {hold}"
        );
        let split = match (self.shard, self.shard_count, self.turns) {
            (None, None, _) => Split::Whole,
            (Some(index), Some(count), Some(_)) => {
                Split::Shard(Shard::new(index, count)?)
            }
            (None, Some(count), Some(_)) => {
                Split::MergedFrom(Shard::new(1, count)?.count())
            }
            _ => bail!("a shard needs both shard_count and turns"),
        };
        let counts = self.counts.iter().map(|row| (row.score, row.count.0));
        let run = Run {
            seed: self.seed.0,
            hold,
            turns: self.turns.map(|turns| Turns::new(turns.0)).transpose()?,
            split,
            done: self.done.iter().map(|r| r.start.0..r.end.0).collect(),
            tally: Tally::of(counts.clone()),
        };

        ensure!(
            ChunkSet::from_iter([run.chunks()]).includes(&run.done),
            "it lists chunks outside its run"
        );
        let played: u64 =
            run.done.ranges().iter().map(|r| run.length().within(r)).sum();
        let counted: u128 = counts.map(|(_, count)| u128::from(count)).sum();
        (counted == played.into())
            .then_some(run)
            .context("its counts do not add up to its chunks")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FIXTURE: &str = include_str!("../../../tests/fixtures/run-v1.json");

    #[test]
    fn version_1_is_written_as_it_is_read() {
        let run = from_json(FIXTURE.as_bytes()).unwrap();
        assert_eq!(to_json(&run).unwrap(), FIXTURE);
    }

    #[test]
    fn a_right_checksum_does_not_excuse_wrong_values() {
        let changes: [fn(&mut Version1); 8] = [
            |file| file.counts[0].count.0 += 1,
            |file| file.counts[0].count.0 = u64::MAX,
            |file| file.counts[6].score = u32::MAX,
            |file| file.done[0].end.0 = u64::MAX,
            |file| file.hold = 0,
            |file| file.turns = None,
            |file| file.shard = Some(0),
            |file| file.shard_count = Some(u32::MAX),
        ];
        for change in changes {
            let mut file: Version1 = serde_json::from_str(FIXTURE).unwrap();
            change(&mut file);
            file.checksum = file.expected_checksum();
            let error =
                from_json(&serde_json::to_vec(&file).unwrap()).unwrap_err();
            assert!(error.to_string().starts_with("it is damaged"), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn a_changed_byte_is_refused_or_changes_nothing(
            position in 0..FIXTURE.len(),
            byte in prop_oneof![any::<u8>(), b'0'..=b'9'],
        ) {
            let mut bytes = FIXTURE.as_bytes().to_vec();
            bytes[position] = byte;
            if let Ok(run) = from_json(&bytes) {
                prop_assert_eq!(run, from_json(FIXTURE.as_bytes()).unwrap());
            }
        }
    }
}
