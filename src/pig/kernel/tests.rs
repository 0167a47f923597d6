//! Holds every kernel at hand equal to `replay`.

use proptest::prelude::*;

use super::vector::MAX_WIDTH;
use super::*;
use crate::engine::{CHUNK_TURNS, Fault, Stream, Turns};
use crate::pig::tests::any_rules;
use crate::pig::{Die, Outcome, Rolls};

fn chunks(seed: u64, lengths: &[u32]) -> Vec<Chunk> {
    let stream = Stream { seed, turns: Turns::MAX };
    let chunks = stream.open(0..lengths.len() as u64).into_iter().zip(lengths);
    chunks.map(|(chunk, &turns)| Chunk { turns, ..chunk }).collect()
}

fn assert_rules_equal_replay(rules: Rules, chunks: &[Chunk]) {
    let expected = Replay(rules).play(chunks, &mut || Ok(())).unwrap();
    for kernel in Kernel::available().filter(|&k| k != Kernel::Replay) {
        let worker = kernel.worker(rules).unwrap();
        let mut tally = Tally::default();
        for group in chunks.chunks(worker.width()) {
            tally.absorb(&worker.play(group, &mut || Ok(())).unwrap());
        }
        assert_eq!(tally, expected, "{kernel}: {rules}");
    }
}

fn assert_all_equal_replay(hold: u32, chunks: &[Chunk]) {
    assert_rules_equal_replay(Hold::new(hold).unwrap().into(), chunks);
}

#[test]
fn kernels_that_cannot_run_here_are_refused_and_named() {
    for kernel in Kernel::ALL {
        if let Err(error) = kernel.check() {
            assert_eq!(error, Error::KernelUnavailable(kernel));
            let needs = kernel.requirement();
            crate::support::skipped(&format!(
                "the {kernel} kernel, which needs {needs}"
            ));
        }
    }
}

#[test]
fn the_general_circuit_at_its_limits() {
    let rules = |faces: &[u32], hold: u32, rolls: u32| {
        let die = Die::new(faces).unwrap();
        Rules::new(die).limits(Hold::new(hold).ok(), Rolls::new(rolls).ok())
    };
    let mostly_ones = [&[0][..], &[1; 63]].concat();
    for rules in [
        rules(&[0, 0], 1, 0),
        rules(&[0, 0], 0, 100),
        rules(&[1, 1], 1000, 0),
        rules(&[1, 100], 1000, 0),
        rules(&[1, 100], 0, 40),
        rules(&[63, 63], 0, 65),
        rules(&[100, 100, 0], 1, 1),
        rules(&mostly_ones, 1000, 0),
        rules(&mostly_ones, 1000, 100),
    ] {
        for outcome in Outcome::ALL {
            let chunks = chunks(3, &[1500, 1, 33]);
            assert_rules_equal_replay(rules.outcome(outcome), &chunks);
        }
    }
    // Every lane ends in every step, which fills the counters fastest.
    let whole = chunks(5, &[CHUNK_TURNS as u32]);
    assert_rules_equal_replay(rules(&[1, 1], 1, 0), &whole);
}

#[test]
fn long_work_is_given_up_when_it_checks_in() {
    let slow = Rules::new(Die::new(&[1, 1]).unwrap()).hold(Hold::MAX);
    for kernel in Kernel::available() {
        let (worker, chunk) =
            (kernel.worker(slow).unwrap(), chunks(1, &[1 << 20]));
        let result = worker.play(&chunk, &mut || Err(Fault::GivenUp));
        assert_eq!(result, Err(Fault::GivenUp));
    }
}

#[test]
fn every_hold_value() {
    for hold in 1..=Hold::MAX.get() {
        assert_all_equal_replay(hold, &chunks(hold.into(), &[3000, 2900]));
    }
}

#[test]
fn every_length_around_the_lanes_and_the_first_windows() {
    for turns in 1..=10 * LANES + 1 {
        for hold in [1, 9, 20, 21] {
            assert_all_equal_replay(hold, &chunks(7, &[turns]));
        }
    }
}

#[test]
fn every_number_of_chunks_around_the_vector_widths() {
    for count in 1..=2 * MAX_WIDTH + 1 {
        assert_all_equal_replay(20, &chunks(11, &vec![2000; count]));
    }
}

/// At hold 1 most lanes end in every step, which fills the counters fastest.
#[test]
fn a_whole_chunk_overflows_no_counter() {
    assert_all_equal_replay(1, &chunks(13, &[CHUNK_TURNS as u32]));
}

#[test]
fn the_vector_generators_equal_pcg32() {
    for kernel in Kernel::available() {
        let width = kernel.worker(Rules::default()).unwrap().width();
        let group = chunks(17, &vec![1; width]);
        let expected = group.iter().fold(0, |all, chunk| {
            let mut rng = chunk.rng.clone();
            (0..3000).fold(all, |all, _| all ^ rng.next_u32())
        });
        assert_eq!(kernel.draw(1000, &group), expected, "{kernel}");
    }
}

/// The counts are from an independent replay of the stream's rules.
#[test]
fn far_chunks_have_their_known_counts() {
    for (chunk, counts) in [
        (1 << 32, [655193, 104449, 99045, 77875, 56951, 36907, 18156]),
        (953_674_316_406, [163943, 26263, 24682, 19546, 14039, 9148, 4523]),
    ] {
        for kernel in Kernel::available() {
            let stream = Stream { seed: 1000, turns: Turns::MAX };
            let worker = kernel.worker(Rules::default()).unwrap();
            let chunks = stream.open(chunk..chunk + 1);
            let tally = worker.play(&chunks, &mut || Ok(())).unwrap();
            let scores = Hold::default().scores();
            assert_eq!(
                scores.map(|score| tally.count(score)),
                counts,
                "{kernel}"
            );
        }
    }
}

#[test]
#[cfg(target_arch = "aarch64")]
fn arm_chooses_neon() {
    assert_eq!(Kernel::fastest(), Kernel::Neon);
}

proptest! {
    #![proptest_config(crate::seeded(128))]

    #[test]
    fn any_group_of_chunks(
        seed: u64,
        hold in prop_oneof![Just(20), 1..=40u32, 1..=1000u32],
        shortest in 1..6000u32,
        extra in prop::collection::vec(0..1000u32, 1..=MAX_WIDTH + 1),
    ) {
        let lengths: Vec<_> =
            extra.iter().map(|more| shortest + more).collect();
        assert_all_equal_replay(hold, &chunks(seed, &lengths));
    }
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn any_rules_and_any_group_of_chunks(
        seed: u64,
        rules in any_rules(64, 1000, 100),
        shortest in prop_oneof![1..40u32, 1..4000u32],
        extra in prop::collection::vec(0..100u32, 1..=MAX_WIDTH + 1),
    ) {
        let lengths: Vec<_> =
            extra.iter().map(|more| shortest + more).collect();
        assert_rules_equal_replay(rules, &chunks(seed, &lengths));
    }
}
