//! `pigsim bench`

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::batch::Batch;
use crate::cli::report::{BenchReport, ListFormat, Speed};
use crate::cli::{Status, output, pool};
use crate::engine::CHUNK_TURNS;
use crate::pig::{Kernel, Reference};
use crate::yardstick;

const ROUNDS: usize = 11;
const SAMPLE_TIME: Duration = Duration::from_millis(70);
/// A machine too slow for all the rounds gets fewer.
const TIME_LIMIT: Duration = Duration::from_secs(18);

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: ListFormat,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

#[derive(Clone, Copy)]
enum Loop {
    Idiomatic,
    Reference,
    Kernel(Kernel),
}

impl Loop {
    fn name(self) -> &'static str {
        match self {
            Self::Idiomatic => "idiomatic",
            Self::Reference => "reference",
            Self::Kernel(kernel) => kernel.name(),
        }
    }

    /// Plays `units` of work per thread, and returns the turns and their time.
    /// A loop that is not parallel runs once on each thread.
    fn time(self, pool: &ThreadPool, units: u64) -> Result<(u64, Duration)> {
        let unit = match self {
            Self::Kernel(kernel) => {
                kernel.worker(Default::default())?.width() as u64 * CHUNK_TURNS
            }
            Self::Idiomatic | Self::Reference => CHUNK_TURNS,
        };
        let each = units * unit;
        let turns = each * pool.current_num_threads() as u64;
        let start = Instant::now();
        match self {
            Self::Idiomatic => {
                black_box(pool.broadcast(|thread| {
                    yardstick::idiomatic(each, thread.index() as u64)
                }));
            }
            Self::Reference => {
                black_box(pool.broadcast(|_| Reference::new(each).run()));
            }
            Self::Kernel(kernel) => {
                black_box(
                    pool.install(|| Batch::new(turns).kernel(kernel).run())?,
                );
            }
        }
        Ok((turns, start.elapsed()))
    }
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    if !args.quiet {
        output::note("Measuring for about ten seconds...");
    }
    let start = Instant::now();
    let mut sizes = vec![1, pool::default_threads()?];
    sizes.dedup();
    let pools = sizes
        .iter()
        .map(|&size| ThreadPoolBuilder::new().num_threads(size).build());
    let pools = pools.collect::<Result<Vec<_>, _>>()?;
    let loops = [Loop::Idiomatic, Loop::Reference].into_iter();
    let loops: Vec<_> =
        loops.chain(Kernel::available().map(Loop::Kernel)).collect();

    let mut cases = Vec::new();
    for pool in &pools {
        for &turn_loop in &loops {
            // The first try also warms the processor up.
            let quickest =
                turn_loop.time(pool, 1)?.1.min(turn_loop.time(pool, 1)?.1);
            let units =
                SAMPLE_TIME.div_duration_f64(quickest).clamp(1.0, 1e3).round()
                    as u64;
            let (name, threads) =
                (turn_loop.name(), pool.current_num_threads());
            cases.push((
                turn_loop,
                pool,
                units,
                Speed { name, threads, samples: Vec::new() },
            ));
        }
    }
    // The loops take turns, so that a noisy moment does not hit only one.
    for _ in 0..ROUNDS {
        for (turn_loop, pool, units, speed) in &mut cases {
            let (turns, time) = turn_loop.time(pool, *units)?;
            speed.samples.push(turns as f64 / time.as_secs_f64());
        }
        if start.elapsed() > TIME_LIMIT {
            break;
        }
    }
    let speeds = cases.into_iter().map(|(.., speed)| speed).collect();
    let report = BenchReport::new(processor(), speeds);
    output::print(|out| report.write(out, args.format))?;
    Ok(Status::Done)
}

/// The processor's name, or at least its architecture.
fn processor() -> String {
    let name = if cfg!(target_os = "macos") {
        let mut sysctl = std::process::Command::new("/usr/sbin/sysctl");
        let answer =
            sysctl.args(["-n", "machdep.cpu.brand_string"]).output().ok();
        answer.map(|answer| {
            String::from_utf8_lossy(&answer.stdout).trim().to_string()
        })
    } else if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()
    } else {
        std::fs::read_to_string("/proc/cpuinfo")
            .ok()
            .and_then(|info| from_cpuinfo(&info))
    };
    name.filter(|name| !name.is_empty())
        .unwrap_or(std::env::consts::ARCH.into())
}

fn from_cpuinfo(info: &str) -> Option<String> {
    let field = |wanted: &str| {
        let mut fields = info.lines().filter_map(|line| line.split_once(':'));
        fields
            .find(|(key, _)| key.trim() == wanted)
            .map(|(_, value)| value.trim())
    };
    let name = field("model name")?;
    // A virtual machine's name often hides the generation.
    Some(match field("cpu family").zip(field("model")) {
        Some((family, model)) => {
            format!("{name} (family {family}, model {model})")
        }
        None => name.into(),
    })
}
