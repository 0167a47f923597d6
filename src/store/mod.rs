//! Runs that can be saved, resumed, cut into shards and merged. The file
//! format is described in docs/run-file.md.

mod chunks;
mod file;
mod format;
mod lock;
mod merge;
mod run;
mod shard;

pub(crate) use chunks::ChunkSet;
pub(crate) use file::{RunFile, read_run};
pub(crate) use merge::merge;
pub(crate) use run::{Request, Run, Split};
pub(crate) use shard::Shard;
