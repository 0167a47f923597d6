//! Runs that can be resumed, cut into shards and merged. Only `file` does any
//! input or output.

mod chunks;
mod experiment;
#[cfg(feature = "checkpoint")]
pub(crate) mod file;
mod merge;
mod resume;
mod shard;
mod state;

pub(crate) use chunks::ChunkSet;
pub(crate) use experiment::Experiment;
pub(crate) use merge::Merger;
pub(crate) use resume::Mismatch;
pub use shard::Shard;
pub(crate) use state::{Run, Split};
