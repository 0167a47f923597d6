//! Batch mode: the kernels on the engine's driver.

use std::ops::{ControlFlow, Range};

use crate::engine::{DEFAULT_SEED, Progress, Stream, Tally, Turns, keep_going};
use crate::error::Error;
use crate::pig::hardware::Choice;
use crate::pig::{Hold, Kernel, Rules};

/// Plays turns in parallel, as fast as the processor allows.
///
/// The counts depend on the seed, the hold value and the number of turns
/// alone: never on the threads, the kernel, the machine or the release. The
/// work is done on the current rayon pool, so `ThreadPool::install` sets the
/// number of threads.
///
/// ```
/// use pigsim::{Batch, Hold};
///
/// let tally = Batch::new(1_000_000).seed(0).hold(Hold::new(20)?).run()?;
/// assert_eq!(tally.count(0), 624_425);
/// # Ok::<(), pigsim::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Batch {
    turns: u64,
    seed: u64,
    rules: Rules,
    hardware: Choice,
}

impl Batch {
    /// Plans 1 to 10¹⁸ turns, with seed 1000, hold 20 and the fastest kernel.
    pub fn new(turns: u64) -> Self {
        Self {
            turns,
            seed: DEFAULT_SEED.into(),
            rules: Rules::default(),
            hardware: Choice::cpu(Kernel::fastest()),
        }
    }

    /// Sets the seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the rules, in place of any that were set before.
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the hold value, and keeps the other rules.
    pub fn hold(self, hold: Hold) -> Self {
        Self { rules: self.rules.hold(hold), ..self }
    }

    /// Sets the kernel, which changes the speed and nothing else.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { hardware: Choice { kernel, ..self.hardware }, ..self }
    }

    /// Adds every OpenCL device that is a GPU to the CPU's threads. The run
    /// fails if there is none.
    ///
    /// A device that fails or gives wrong counts is dropped, and the others
    /// take its chunks. [`Progress::warnings`] tells of that.
    #[cfg(feature = "gpu")]
    pub fn gpu(mut self) -> Self {
        self.hardware.gpus = true;
        self
    }

    /// Adds the devices, of any kind, with these indices in
    /// [`devices`](crate::devices).
    #[cfg(feature = "gpu")]
    pub fn devices(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.hardware.devices.extend(indices);
        self
    }

    /// Leaves all the turns to the devices. The CPU still checks them.
    #[cfg(feature = "gpu")]
    pub fn without_cpu(mut self) -> Self {
        self.hardware.uses_cpu = false;
        self
    }

    /// Plays every turn.
    ///
    /// # Errors
    ///
    /// If the number of turns is out of range, or the processor cannot run
    /// the kernel.
    pub fn run(&self) -> Result<Tally, Error> {
        self.run_with(keep_going)
    }

    /// Like [`run`](Self::run), but tells `watch` of the [`Progress`], and
    /// stops early if it breaks. The result then equals a whole run of
    /// [`Tally::total`] turns.
    ///
    /// ```
    /// use std::ops::ControlFlow::{Break, Continue};
    /// use pigsim::Batch;
    ///
    /// let tally = Batch::new(10u64.pow(18)).run_with(|progress| {
    ///     if progress.done() < 10_000_000 { Continue(()) } else { Break(()) }
    /// })?;
    /// assert_eq!(tally, Batch::new(tally.total()).run()?);
    /// # Ok::<(), pigsim::Error>(())
    /// ```
    pub fn run_with(
        &self,
        watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        self.run_chunks(Turns::new(self.turns)?.chunks(), watch)
    }

    /// Plays a part of the run, or a prefix of that part if `watch` breaks.
    pub(crate) fn run_chunks(
        &self,
        chunks: Range<u64>,
        watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let stream = Stream { seed: self.seed, turns: Turns::new(self.turns)? };
        let mut crew = self
            .hardware
            .find()?
            .crew(self.rules, || ControlFlow::Continue(()))?;
        Ok(crew.drive(stream, chunks, watch).into_result()?)
    }
}
