//! What `Batch` and `Trials` have in common: which part of which stream to
//! play, and where to keep it.

use std::ops::ControlFlow;

use crate::engine::{Crew, DEFAULT_SEED, Progress, Tally, Turns};
use crate::error::Error;
#[cfg(feature = "checkpoint")]
use crate::run::file::RunFile;
use crate::run::{Experiment, Run, Shard};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    turns: u64,
    pub(crate) seed: u64,
    pub(crate) shard: Option<Shard>,
    #[cfg(feature = "checkpoint")]
    pub(crate) checkpoint: Option<std::path::PathBuf>,
}

impl Plan {
    pub(crate) fn new(turns: u64) -> Self {
        Self {
            turns,
            seed: DEFAULT_SEED.into(),
            shard: None,
            #[cfg(feature = "checkpoint")]
            checkpoint: None,
        }
    }

    pub(crate) fn run<'a>(
        &self,
        experiment: Experiment,
        crew: impl FnOnce() -> Result<Crew<'a>, Error>,
        mut watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Result<Tally, Error> {
        let turns = Some(Turns::new(self.turns)?);
        let mut run = Run::new(experiment, self.seed, turns, self.shard);
        let mut crew = crew()?;
        let watch =
            |run: &Run, warnings: &[String]| watch(run.progress(warnings));

        #[cfg(feature = "checkpoint")]
        if let Some(path) = &self.checkpoint {
            let file = RunFile::open(path)?;
            let mut run = file.begin(run, &crew, |run| !run.is_complete())?;
            let ending = file.play(&mut run, &mut crew, watch);
            if let Err(error) = ending.saved {
                return Err(Error::Unsaved {
                    reason: error.to_string(),
                    tally: run.tally,
                });
            }
            ending.played?;
            return Ok(run.tally);
        }
        run.play(&mut crew, watch)?;
        Ok(run.tally)
    }
}
