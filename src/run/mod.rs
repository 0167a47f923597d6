//! Runs that can be saved, resumed, cut into shards and merged. The file
//! format is described in docs/run-file.md.

mod chunks;
pub(crate) mod file;
mod merge;
mod shard;
mod state;

pub(crate) use chunks::ChunkSet;
pub(crate) use merge::merge;
pub(crate) use shard::Shard;
pub(crate) use state::{Request, Run, Split};
