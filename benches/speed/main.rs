//! Every turn loop beside its yardsticks. docs/speed.md has the results.

mod cases;
mod rules;
mod trials;

use std::time::{Duration, Instant};

use cases::Case;
use criterion::{Criterion, SamplingMode, Throughput};

fn main() {
    let mut groups = cases::groups();
    groups.extend(rules::groups());
    groups.extend(trials::groups());
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    for (name, cases) in &groups {
        let mut group = criterion.benchmark_group(*name);
        group.sampling_mode(SamplingMode::Flat);
        for case in cases {
            group.throughput(Throughput::Elements(case.elements));
            group.bench_function(&case.name, |bencher| {
                bencher.iter(|| case.run())
            });
        }
    }
    criterion.final_summary();

    // Only for a plain `cargo bench`: no filter, listing or test run.
    if std::env::args().skip(1).eq(["--bench"]) {
        println!(
            "{:32}{:>14}{:>10}",
            "Best of interleaved runs", "million/s", "ratio"
        );
        groups.iter().for_each(|(name, cases)| print_ratios(name, cases));
    }
}

/// Criterion times one case after another, and on a shared machine the speed
/// drifts by a third in between. Taking turns gives each case the same chance
/// of an undisturbed run.
fn print_ratios(group: &str, cases: &[Case]) {
    let mut rates = vec![0f64; cases.len()];
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(15) {
        for (case, best) in cases.iter().zip(&mut rates) {
            let start = Instant::now();
            case.run();
            *best =
                best.max(case.elements as f64 / start.elapsed().as_secs_f64());
        }
    }
    for (case, rate) in cases.iter().zip(&rates) {
        let name = format!("{group}/{}", case.name);
        println!("{name:32}{:14.1}{:10.2}", rate / 1e6, rate / rates[0]);
    }
}
