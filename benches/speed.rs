//! Every turn loop beside its yardsticks. docs/speed.md has the results.

use std::hint::black_box;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, Criterion, SamplingMode, Throughput, criterion_group,
    criterion_main,
};
use pigsim::{Batch, Hold, Kernel, Reference, play_turn, yardstick};
use rayon::ThreadPoolBuilder;

const CHUNK: u64 = 1 << 20;

/// Benchmarks whose throughput is in turns, unless their name says otherwise.
struct Group<'a>(BenchmarkGroup<'a, WallTime>);

impl<'a> Group<'a> {
    fn new(criterion: &'a mut Criterion, name: &str) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).sample_size(30);
        group
            .warm_up_time(Duration::from_millis(500))
            .measurement_time(Duration::from_secs(4));
        Self(group)
    }

    fn measure<T: Send>(
        &mut self,
        name: &str,
        threads: usize,
        elements: u64,
        work: impl Fn() -> T + Sync,
    ) {
        let pool =
            ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        self.0.throughput(Throughput::Elements(elements));
        self.0.bench_function(name, |bencher| {
            bencher.iter(|| pool.install(&work))
        });
    }
}

/// The assignment's loop on the C library's own `rand()`.
#[allow(unsafe_code)]
fn c_library_loop(turns: u64) -> [u64; 26] {
    // SAFETY: `srand` has no precondition, and one thread calls it at a time.
    unsafe { libc::srand(1000) };
    let mut counts = [0; 26];
    for _ in 0..turns {
        // SAFETY: the same holds for `rand`.
        let roll = || unsafe { libc::rand() } as u32 % 6 + 1;
        counts[play_turn(Hold::default(), roll) as usize] += 1;
    }
    counts
}

/// Whole runs at hold 20 on one thread.
fn loops(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "loop");
    group.measure("c-library", 1, CHUNK, || c_library_loop(black_box(CHUNK)));
    group
        .measure("reference", 1, 4 * CHUNK, || Reference::new(4 * CHUNK).run());
    group.measure("idiomatic", 1, CHUNK, || {
        yardstick::idiomatic(black_box(CHUNK), 1000)
    });
    for kernel in Kernel::available() {
        let turns = if kernel == Kernel::Replay { CHUNK } else { 64 * CHUNK };
        group.measure(&kernel.to_string(), 1, turns, || {
            Batch::new(turns).kernel(kernel).run()
        });
    }
    group.measure("generator-limit", 1, 64 * CHUNK, || {
        yardstick::generator_limit(64 * CHUNK)
    });
}

/// One, two, four threads and so on, up to all of the machine's.
fn thread_counts() -> impl Iterator<Item = usize> {
    let all = rayon::current_num_threads();
    (0..)
        .map(|power| 1 << power)
        .take_while(move |&count| count < all)
        .chain([all])
}

fn threads(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "threads");
    for threads in thread_counts() {
        let turns = 1024 * CHUNK * threads as u64;
        group.measure(&threads.to_string(), threads, turns, || {
            Batch::new(turns).run()
        });
    }
}

/// Both ends of each range of hold values that has a circuit of its own.
fn holds(criterion: &mut Criterion) {
    let mut group = Group::new(criterion, "dice-at-hold");
    for value in [20, 1, 8, 9, 18, 19, 32, 33, 128, 129, 1000] {
        let hold = Hold::new(value).unwrap();
        let dice = (64 * CHUNK) as f64 * yardstick::dice_per_turn(hold);
        group.measure(&value.to_string(), 1, dice as u64, || {
            Batch::new(64 * CHUNK).hold(hold).run()
        });
    }
}

/// With nothing to play, the workers do nothing but contend for the driver.
fn driver(criterion: &mut Criterion) {
    const CHUNKS: u64 = 1 << 20;
    let mut group = Group::new(criterion, "chunks-through-driver");
    for threads in thread_counts().filter(|&count| count < 128).chain([128]) {
        group.measure(&threads.to_string(), threads, CHUNKS, || {
            yardstick::driver_alone(CHUNKS)
        });
    }
}

criterion_group!(benches, loops, threads, holds, driver);
criterion_main!(benches);
