//! The batch kernels, and the choice among them at run time.
//!
//! `replay` defines the counts. The others run bit-sliced circuits over the
//! [`vector::Vector`] of an instruction set: tuned ones for `plain` Pig, and a
//! `general` one for any rules.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod general;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
mod portable;
mod replay;
mod tail;
#[cfg(test)]
mod tests;
mod vector;

use std::fmt;
use std::sync::Arc;

use self::general::Circuit;
pub(crate) use self::replay::Replay;
use crate::engine::{Chunk, Fault, Pulse, Tally, Worker};
use crate::error::Error;
use crate::pig::{Hold, Rules};

/// The turns that a chunk plays side by side, one per bit of a `u32`.
pub(super) const LANES: u32 = 32;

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
        Self::ALL.into_iter().filter(|kernel| kernel.check().is_ok())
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

    /// Fails if this processor cannot run the kernel.
    pub(crate) fn check(self) -> Result<(), Error> {
        self.worker(Rules::default()).map(drop)
    }

    /// Sets the kernel up for `rules`.
    pub(crate) fn worker(self, rules: Rules) -> Result<Arc<dyn Worker>, Error> {
        let rules = rules.checked()?;
        if self == Self::Replay {
            return Ok(Arc::new(Replay(rules)));
        }
        let backend = self.backend().ok_or(Error::KernelUnavailable(self))?;
        Ok(match rules.as_plain() {
            Some(hold) => Arc::new(Plain(backend, hold)),
            None => Arc::new(General(backend, Circuit::new(&rules))),
        })
    }

    /// Draws three words for each of `steps` steps of each chunk, and only XORs
    /// them: the speed that no turn loop on this generator can pass.
    pub(crate) fn draw(self, steps: u32, chunks: &[Chunk]) -> u32 {
        self.backend().unwrap_or(&portable::Portable).draw(steps, chunks)
    }

    fn backend(self) -> Option<&'static dyn Backend> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => avx512::detect(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::detect(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => neon::detect(),
            Self::Portable => Some(&portable::Portable),
            _ => None,
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The circuits in one instruction set. Holding one proves that the processor
/// has its instructions.
trait Backend: Sync {
    /// How many chunks it plays at once.
    fn width(&self) -> usize;

    fn play_plain(&self, hold: Hold, chunks: &[Chunk]) -> Tally;

    fn play_general(
        &self,
        circuit: &Circuit,
        chunks: &[Chunk],
        pulse: Pulse<'_>,
    ) -> Result<Tally, Fault>;

    /// See [`Kernel::draw`].
    fn draw(&self, steps: u32, chunks: &[Chunk]) -> u32;
}

struct Plain(&'static dyn Backend, Hold);

impl Worker for Plain {
    fn width(&self) -> usize {
        self.0.width()
    }

    fn play(&self, chunks: &[Chunk], _: Pulse<'_>) -> Result<Tally, Fault> {
        Ok(self.0.play_plain(self.1, chunks))
    }
}

struct General(&'static dyn Backend, Circuit);

impl Worker for General {
    fn width(&self) -> usize {
        self.0.width()
    }

    fn play(&self, chunks: &[Chunk], pulse: Pulse<'_>) -> Result<Tally, Fault> {
        self.0.play_general(&self.1, chunks, pulse)
    }
}
