//! The batch kernels, and the choice among them at run time.
//!
//! `replay` defines the counts. The others are one bit-sliced algorithm
//! (`step`, `group`) over the [`vector::Vector`] of an instruction set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod counters;
mod group;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod replay;
mod step;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;

use crate::engine::{Chunk, Fault, Pulse, Tally, Worker};
use crate::error::Error;
use crate::pig::Hold;

/// The turns that a chunk plays side by side, one per bit of a `u32`.
const LANES: u32 = 32;

/// An implementation of the batch turn loop. All give the same counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// 512-bit x86 vectors: AMD from Zen 4, Intel from Ice Lake.
    Avx512,
    /// 256-bit x86 vectors.
    Avx2,
    /// 128-bit ARM vectors.
    Neon,
    /// Plain integer arithmetic, for any processor.
    Portable,
    /// The stream's definition, written to be read. Slow.
    Replay,
}

impl Kernel {
    /// Fastest first.
    pub(crate) const ALL: [Self; 5] =
        [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable, Self::Replay];

    /// The kernels that this processor can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|kernel| kernel.load().is_ok())
    }

    /// The fastest kernel that this processor can run.
    pub fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Portable => "portable",
            Self::Replay => "replay",
        }
    }

    pub(crate) fn requirement(self) -> &'static str {
        match self {
            Self::Avx512 => {
                "x86-64 with AVX-512 F, DQ, BW, VBMI2 and VPOPCNTDQ"
            }
            Self::Avx2 => "x86-64 with AVX2",
            Self::Neon => "64-bit ARM with NEON",
            Self::Portable | Self::Replay => "nothing",
        }
    }

    pub(crate) fn worker(self, hold: Hold) -> Result<KernelWorker, Error> {
        Ok(KernelWorker { backend: self.load()?, hold })
    }

    pub(crate) fn load(self) -> Result<&'static dyn Backend, Error> {
        let backend: Option<&dyn Backend> = match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx512::detect(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::detect(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => neon::detect(),
            Self::Portable => Some(&portable::Portable),
            Self::Replay => Some(&replay::Replay),
            _ => None,
        };
        backend.ok_or(Error::KernelUnavailable(self))
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A kernel that is set up for some rules.
pub(crate) struct KernelWorker {
    backend: &'static dyn Backend,
    hold: Hold,
}

impl Worker for KernelWorker {
    fn width(&self) -> usize {
        self.backend.width()
    }

    fn play(&self, chunks: &[Chunk], _: Pulse<'_>) -> Result<Tally, Fault> {
        Ok(self.backend.play(self.hold, chunks))
    }
}

/// A kernel that is ready to run. Holding one proves that the processor has
/// its instructions.
pub(crate) trait Backend: Sync {
    /// How many chunks it plays at once.
    fn width(&self) -> usize;

    /// Plays 1 to [`width`](Self::width) chunks to their end.
    fn play(&self, hold: Hold, chunks: &[Chunk]) -> Tally;

    /// Draws the words of `steps` steps for each chunk, and only XORs them
    /// together: the speed that no turn loop on this generator can pass.
    fn draw(&self, steps: u32, chunks: &[Chunk]) -> u32;
}
