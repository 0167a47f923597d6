//! Holds every kernel at hand equal to `replay`.

use proptest::prelude::*;

use super::vector::MAX_WIDTH;
use super::*;
use crate::batch::Batch;
use crate::engine::{CHUNK_TURNS, Stream, Turns, keep_going};

fn chunks(seed: u64, lengths: &[u32]) -> Vec<Chunk> {
    let stream = Stream { seed, turns: Turns::MAX };
    let chunks = stream.open(0..lengths.len() as u64).into_iter().zip(lengths);
    chunks.map(|(chunk, &turns)| Chunk { turns, ..chunk }).collect()
}

fn assert_all_equal_replay(hold: u32, chunks: &[Chunk]) {
    let hold = Hold::new(hold).unwrap();
    let expected = replay::Replay.play(hold, chunks);
    for kernel in Kernel::available() {
        let backend = kernel.load().unwrap();
        let mut tally = Tally::default();
        for group in chunks.chunks(backend.width()) {
            tally.absorb(&backend.play(hold, group));
        }
        assert_eq!(tally, expected, "{kernel} at hold {hold}");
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
        let backend = kernel.load().unwrap();
        let group = chunks(17, &vec![1; backend.width()]);
        let expected = replay::Replay.draw(1000, &group);
        assert_eq!(backend.draw(1000, &group), expected, "{kernel}");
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
            let batch = Batch::new(Turns::MAX.get()).kernel(kernel);
            let tally = batch.run_chunks(chunk..chunk + 1, keep_going).unwrap();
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
