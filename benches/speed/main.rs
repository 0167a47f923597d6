//! Every turn loop beside its yardsticks. docs/speed.md has the results.

mod cases;
mod games;
mod rules;
mod trials;

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput};

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(3))
        .configure_from_args();
    let groups =
        [cases::groups(), rules::groups(), games::groups(), trials::groups()];
    for (name, cases) in groups.iter().flatten() {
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
}
