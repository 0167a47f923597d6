use std::ops::ControlFlow::{Break, Continue};

use pigsim::{Batch, Error, Hold, Kernel};
use proptest::prelude::*;

use crate::support::{known_answers, seeded};
use crate::{hold, on_threads};

const CHUNK: u64 = 1 << 20;

/// Each run of tests/fixtures/batch.tsv, with its hold value and its counts.
pub fn known_runs() -> impl Iterator<Item = (Batch, Hold, Vec<u64>)> {
    known_answers("batch").into_iter().map(|row| {
        let row: Vec<u64> = row.iter().map(|n| n.parse().unwrap()).collect();
        let hold = hold(row[1] as u32);
        (Batch::new(row[2]).seed(row[0]).hold(hold), hold, row[3..].into())
    })
}

#[test]
fn every_kernel_gives_the_known_counts() {
    for (batch, hold, counts) in known_runs() {
        let turns: u64 = counts.iter().sum();
        for kernel in Kernel::available() {
            // The replay would take half a minute over the longest row.
            if kernel == Kernel::Replay && turns > 100_000_000 {
                continue;
            }
            let batch = batch.clone().kernel(kernel);
            let tally = batch.run().unwrap();
            let found = hold.scores().map(|score| tally.count(score));
            assert_eq!(found[..], counts, "{batch:?}");
            assert_eq!(tally.total(), turns);
        }
    }
}

#[test]
fn a_stopped_run_equals_a_whole_run_of_its_length() {
    for threads in [1, 2, 7] {
        let mut seen = Vec::new();
        let stopped = on_threads(threads, || {
            Batch::new(10u64.pow(18)).run_with(|progress| {
                seen.push(progress.tally().clone());
                if seen.len() < 2 { Continue(()) } else { Break(()) }
            })
        });
        assert_eq!(seen.last(), Some(&stopped.unwrap()));
        for tally in seen.iter().filter(|tally| tally.total() > 0) {
            assert_eq!(tally.total() % CHUNK, 0);
            assert_eq!(tally, &Batch::new(tally.total()).run().unwrap());
        }
    }
}

#[test]
fn limits_are_errors() {
    for turns in [0, 10u64.pow(18) + 1, u64::MAX] {
        assert_eq!(Batch::new(turns).run(), Err(Error::TurnsOutOfRange(turns)));
    }
    for value in [0, 1001] {
        assert_eq!(Hold::new(value), Err(Error::HoldOutOfRange(value)));
    }
    let x86 = cfg!(target_arch = "x86_64");
    let foreign = if x86 { Kernel::Neon } else { Kernel::Avx2 };
    let result = Batch::new(1).kernel(foreign).run();
    assert_eq!(result, Err(Error::KernelUnavailable(foreign)));
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn neither_kernel_nor_threads_change_the_counts(
        seed: u64,
        value in prop_oneof![Just(20), 1..=1000u32],
        chunks in prop::sample::select(&[1u64, 2, 4, 8, 16, 17][..]),
        offset in prop::sample::select(&[-33i64, -1, 0, 1, 31, 32, 33][..]),
        threads in 1..=9usize,
    ) {
        let turns = (chunks * CHUNK).strict_add_signed(offset);
        let batch = Batch::new(turns).seed(seed).hold(hold(value));
        let expected = batch.clone().kernel(Kernel::Replay).run();
        for kernel in Kernel::available().filter(|&k| k != Kernel::Replay) {
            let batch = batch.clone().kernel(kernel);
            let tally = on_threads(threads, || batch.run());
            prop_assert_eq!(&tally, &expected, "{}", kernel);
        }
    }
}
