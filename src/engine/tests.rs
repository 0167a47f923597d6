//! The driver among devices that fail, hang or crawl.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use rand::Rng;

use super::driver::Played;
use super::*;

const CHUNKS: u64 = 200;

/// Gives all of a chunk's turns one outcome, which depends on its generator.
fn honest(chunks: &[Chunk]) -> Tally {
    let counts = |chunk: &Chunk| {
        (chunk.rng.clone().next_u32() % 64, u64::from(chunk.turns))
    };
    Tally::of(chunks.iter().map(counts))
}

fn stream() -> Stream {
    Stream { seed: 5, turns: Turns::new(CHUNKS * CHUNK_TURNS - 7).unwrap() }
}

fn expected(turns: u64) -> Tally {
    honest(&stream().open(0..turns.div_ceil(CHUNK_TURNS)))
}

/// Plays `good` launches, and then does `trouble` first in each.
struct Mock {
    good: usize,
    trouble: fn() -> Result<(), Fault>,
    patience: Duration,
    launches: Arc<AtomicUsize>,
}

impl Mock {
    fn new(good: usize, trouble: fn() -> Result<(), Fault>) -> Self {
        let patience = Duration::from_secs(3600);
        Self { good, trouble, patience, launches: Arc::default() }
    }

    fn impatient(self) -> Self {
        Self { patience: Duration::from_millis(20), ..self }
    }
}

impl Worker for Mock {
    fn width(&self) -> usize {
        7
    }

    fn play(&self, chunks: &[Chunk], _: Pulse<'_>) -> Result<Tally, Fault> {
        // The run's first launch is a good one, even if another overtakes it.
        let is_first = chunks[0].seed() == stream().open(0..1)[0].seed();
        let is_spared = is_first && self.good > 0;
        if !is_spared && self.launches.fetch_add(1, SeqCst) >= self.good {
            (self.trouble)()?;
        }
        Ok(honest(chunks))
    }

    fn patience(&self) -> Duration {
        self.patience
    }
}

/// Holds back until the device is in trouble, so that it gets its chance.
struct Cpu(Arc<AtomicUsize>, usize);

impl Worker for Cpu {
    fn width(&self) -> usize {
        2
    }

    fn play(&self, chunks: &[Chunk], _: Pulse<'_>) -> Result<Tally, Fault> {
        while self.0.load(SeqCst) <= self.1 {
            thread::yield_now();
        }
        Ok(honest(chunks))
    }
}

fn fail() -> Result<(), Fault> {
    Err(Fault::Device("it overheated".into()))
}

fn hang() -> Result<(), Fault> {
    loop {
        thread::park();
    }
}

/// Returns what was played, the warnings, and the roster.
fn run(
    uses_cpu: bool,
    mocks: Vec<Mock>,
    mut watch: impl FnMut(u64) -> ControlFlow<()> + Send,
) -> (Played, Vec<String>, Roster) {
    let cpu = Cpu(Arc::clone(&mocks[0].launches), mocks[0].good);
    let names = (0..mocks.len()).map(|index| format!("mock {index}"));
    let roster = Roster::new(uses_cpu, names);
    let mocks: Vec<_> = mocks.into_iter().map(Arc::new).collect();
    let start = move |index: usize| Ok(mocks[index].clone() as Arc<dyn Worker>);
    let mut crew =
        Crew::new(Arc::new(cpu)).with_devices(roster, start, || Continue(()));
    let mut warnings = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let played = pool.install(|| {
        crew.drive(stream(), 0..CHUNKS, |progress| {
            assert_eq!(progress.tally(), &expected(progress.done()));
            warnings.extend_from_slice(progress.warnings());
            watch(progress.done())
        })
    });
    (played, warnings, crew.roster)
}

fn to_the_end(uses_cpu: bool, mocks: Vec<Mock>) -> (Vec<String>, Roster) {
    let (played, warnings, roster) = run(uses_cpu, mocks, |_| Continue(()));
    let turns = stream().turns.get();
    assert_eq!(played.into_result(), Ok(expected(turns)));
    let on_devices: u64 = roster.devices.iter().map(|d| d.turns).sum();
    assert_eq!(roster.cpu_turns + on_devices, turns);
    (warnings, roster)
}

#[test]
fn devices_alone_play_the_whole_run() {
    let mocks = vec![Mock::new(999, fail), Mock::new(999, fail)];
    let (warnings, roster) = to_the_end(false, mocks);
    assert_eq!((warnings.len(), roster.cpu_turns), (0, 0));
}

#[test]
fn a_device_that_fails_is_named_once_and_the_cpu_takes_its_chunks() {
    let (warnings, _) = to_the_end(true, vec![Mock::new(3, fail)]);
    assert_eq!(warnings, ["mock 0 is dropped: it overheated"]);
}

#[test]
fn a_driver_that_panics_is_dropped_too() {
    let mock = Mock::new(1, || panic!("a driver's panic"));
    let (warnings, _) = to_the_end(true, vec![mock]);
    assert_eq!(warnings, ["mock 0 is dropped: its driver failed"]);
}

#[test]
fn another_device_takes_the_chunks_of_one_that_fails() {
    let slow = Mock::new(0, || {
        thread::sleep(Duration::from_millis(2));
        Ok(())
    });
    let (_, roster) = to_the_end(false, vec![Mock::new(0, fail), slow]);
    assert_eq!(roster.devices[0].turns, 0);
}

#[test]
fn the_prefix_is_kept_when_no_worker_is_left() {
    let late_failure = || {
        thread::sleep(Duration::from_millis(200));
        fail()
    };
    let mocks = vec![Mock::new(6, late_failure)];
    let (played, warnings, _) = run(false, mocks, |_| Continue(()));
    assert_eq!(warnings, ["mock 0 is dropped: it overheated"]);
    assert_eq!(played.fault, Some(Fault::NoWorkerLeft(warnings[0].clone())));
    assert!(played.tally.total() > 0);
    assert_eq!(played.tally, expected(played.tally.total()));
}

#[test]
fn the_cpu_takes_over_from_a_device_that_hangs_or_crawls() {
    let crawl = || {
        thread::sleep(Duration::from_millis(300));
        Ok(())
    };
    for trouble in [hang, crawl] {
        to_the_end(true, vec![Mock::new(2, trouble).impatient()]);
    }
}

#[test]
fn a_device_that_hangs_alone_ends_the_run() {
    let mocks = vec![Mock::new(0, hang).impatient()];
    let (played, warnings, _) = run(false, mocks, |_| Continue(()));
    assert_eq!(played.fault, Some(Fault::NoWorkerLeft(warnings[0].clone())));
    assert!(warnings[0].starts_with("mock 0 is dropped: it has not answered"));
}

#[test]
fn progress_and_a_stop_do_not_wait_for_a_launch() {
    for uses_cpu in [true, false] {
        let mut looks = 0;
        let (played, ..) = run(uses_cpu, vec![Mock::new(2, hang)], |_| {
            looks += 1;
            if looks < 4 { Continue(()) } else { Break(()) }
        });
        assert!(played.fault.is_none() && looks >= 4);
        assert!(played.tally.total() < stream().turns.get());
    }
}

#[test]
fn a_device_that_does_not_start_is_dropped_and_none_delays_a_stop() {
    let crew = |start: fn(usize) -> _, flow| {
        let roster = Roster::new(true, ["mock".into()]);
        Crew::new(Arc::new(Mock::new(0, fail))).with_devices(
            roster,
            start,
            || flow,
        )
    };
    let refused = crew(|_| Err("no memory".into()), Continue(()));
    assert_eq!(refused.roster.warnings, ["mock is dropped: no memory"]);
    let stuck =
        crew(|_| hang().map(|()| unreachable!()).or(Err("".into())), Break(()));
    assert!(stuck.devices[0].is_none());
}
