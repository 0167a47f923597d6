//! What plays a batch run: a kernel on the CPU's threads, and any devices.

use std::ops::ControlFlow;

#[cfg(feature = "gpu")]
use super::gpu::{self, Device};
use super::{Kernel, Rules};
use crate::engine::{Crew, Roster};
use crate::error::Error;

/// The hardware that is asked for.
#[derive(Clone, Debug)]
pub(crate) struct Choice {
    pub(crate) kernel: Kernel,
    pub(crate) uses_cpu: bool,
    pub(crate) gpus: bool,
    pub(crate) devices: Vec<usize>,
}

impl Choice {
    pub(crate) fn cpu(kernel: Kernel) -> Self {
        Self { kernel, uses_cpu: true, gpus: false, devices: Vec::new() }
    }

    pub(crate) fn wants_devices(&self) -> bool {
        self.gpus || !self.devices.is_empty()
    }

    /// Only a choice that wants devices loads the OpenCL library.
    pub(crate) fn find(&self) -> Result<Hardware, Error> {
        self.kernel.check()?;
        if !self.uses_cpu && !self.wants_devices() {
            let reason = "the CPU is left out, and no device is chosen";
            return Err(Error::Device(reason.into()));
        }
        #[cfg(feature = "gpu")]
        let devices = match self.wants_devices() {
            true => gpu::choose(self.gpus, &self.devices)?,
            false => Vec::new(),
        };
        #[cfg(feature = "gpu")]
        let names = devices.iter().map(Device::to_string);
        #[cfg(not(feature = "gpu"))]
        let names = [];
        Ok(Hardware {
            kernel: self.kernel,
            roster: Roster::new(self.uses_cpu, names),
            #[cfg(feature = "gpu")]
            devices,
        })
    }
}

/// The hardware that was found.
pub(crate) struct Hardware {
    pub(crate) kernel: Kernel,
    /// Each new crew starts from this one.
    pub(crate) roster: Roster,
    #[cfg(feature = "gpu")]
    pub(crate) devices: Vec<Device>,
}

impl Hardware {
    /// Gets everything ready for `rules`. Devices take a moment for that, in
    /// which `wait` may break.
    #[cfg_attr(not(feature = "gpu"), allow(unused_variables))]
    pub(crate) fn crew(
        &self,
        rules: Rules,
        wait: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Crew<'static>, Error> {
        let cpu = self.kernel.worker(rules)?;
        let crew = Crew::new(cpu.clone());
        #[cfg(feature = "gpu")]
        let crew = {
            let devices = self.devices.clone();
            let start =
                move |i: usize| gpu::start(&devices[i], rules, cpu.clone());
            crew.with_devices(self.roster.clone(), start, wait)
        };
        Ok(crew)
    }
}
