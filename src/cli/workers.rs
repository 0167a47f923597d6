//! The options that choose threads and devices, and what they start.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{output, pool, signals};
use crate::count;
use crate::engine::{Crew, Roster};
use crate::pig::hardware::{Choice, Hardware};
use crate::pig::{Kernel, Rules};
use crate::show::plural;

static HAS_DEVICES: AtomicBool = AtomicBool::new(false);

/// Whether a device's driver may still have work or threads of its own.
pub(super) fn has_used_devices() -> bool {
    HAS_DEVICES.load(Relaxed)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Hardware")]
pub(super) struct WorkerOptions {
    /// Threads on the CPU; 0 leaves all turns to the devices [default:
    /// RAYON_NUM_THREADS, else SLURM_CPUS_PER_TASK, else all cores]
    #[arg(long, value_name = "N", value_parser = threads)]
    pub(super) threads: Option<usize>,
    /// Also play on every OpenCL GPU
    #[arg(long)]
    gpu: bool,
    /// Also play on these devices, by their numbers in `pigsim devices`
    #[arg(
        long,
        value_name = "N,...",
        value_delimiter = ',',
        value_parser = device
    )]
    device: Vec<usize>,
}

fn threads(text: &str) -> Result<usize> {
    if count::integer(text) == Ok(0) { Ok(0) } else { pool::parse(text) }
}

fn device(text: &str) -> Result<usize> {
    Ok(count::in_range(text, "a device's number", 0, 9999)? as usize)
}

pub(super) fn kernel() -> impl TypedValueParser<Value = Kernel> {
    let names = ["auto"].into_iter().chain(Kernel::ALL.map(Kernel::name));
    PossibleValuesParser::new(names).map(|name| {
        let named =
            Kernel::ALL.into_iter().find(|kernel| kernel.name() == name);
        named.unwrap_or_else(Kernel::fastest)
    })
}

impl WorkerOptions {
    pub(super) fn find(&self, kernel: Kernel) -> Result<Hardware> {
        let uses_cpu = self.threads != Some(0);
        let choice = Choice {
            kernel,
            uses_cpu,
            gpus: self.gpu,
            devices: self.device.clone(),
        };
        ensure!(
            uses_cpu || choice.wants_devices(),
            "--threads 0 leaves the CPU out, so it needs --gpu or --device; \
             without them, give 1 to 4096 threads"
        );
        HAS_DEVICES.store(choice.wants_devices(), Relaxed);
        Ok(signals::shielded(|| choice.find())?)
    }

    pub(super) fn start(&self, kernel: Kernel, quiet: bool) -> Result<Workers> {
        let hardware = self.find(kernel)?;
        let threads =
            pool::start(self.threads.map(|count| count.max(1)), quiet)?;
        Ok(Workers { hardware, threads })
    }
}

pub(super) struct Workers {
    hardware: Hardware,
    threads: usize,
}

impl Workers {
    /// Gets every worker ready for `rules`, unless a signal comes first.
    pub(super) fn crew(&self, rules: Rules) -> Result<Crew<'static>> {
        let mut crew =
            signals::shielded(|| self.hardware.crew(rules, signals::flow))?;
        crew.roster.warnings.drain(..).for_each(output::warning);
        Ok(crew)
    }

    /// Keeps the record of a crew that has done its work.
    pub(super) fn dismiss(&mut self, crew: Crew<'_>) {
        self.hardware.roster = crew.roster;
    }

    /// Who played, and with devices, what share of the turns each had.
    pub(super) fn credits(&self) -> String {
        let Roster { uses_cpu, cpu_turns, devices, .. } = &self.hardware.roster;
        let threads = plural(self.threads as u64, "thread");
        let cpu = format!("kernel {}, {threads}", self.hardware.kernel);
        if devices.is_empty() {
            return cpu;
        }
        let all = devices.iter().map(|device| device.turns as f64).sum::<f64>()
            + *cpu_turns as f64;
        let share = |name: &str, turns: u64| {
            format!("{name} {:.1}%", 100.0 * turns as f64 / all.max(1.0))
        };
        let devices = devices.iter().map(|device| {
            share(&device.name, device.turns)
                + if device.is_dropped { " (dropped)" } else { "" }
        });
        let cpu = uses_cpu.then(|| share(&cpu, *cpu_turns));
        cpu.into_iter().chain(devices).collect::<Vec<_>>().join(", ")
    }
}
