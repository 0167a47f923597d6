use pigsim::{Batch, Confidence, Exact, Hold, Trials, play_turn};

use crate::hold;

#[test]
fn intervals_and_p_values_are_calibrated_over_many_seeds() {
    const RUNS: u64 = 2000;
    let exact = Exact::new(Hold::default());
    let scores = Hold::default().scores();
    let truths = scores.map(|score| exact.probability(score).to_f64());
    // The seven scores, the mean, and p-values above 0.05.
    let mut hits = [0; 9];
    for seed in 0..RUNS {
        let tally = Batch::new(20_000).seed(seed).run().unwrap();
        for row in 0..7 {
            hits[row] +=
                u32::from(tally.estimate(scores[row]).covers(truths[row]));
        }
        hits[7] += u32::from(tally.mean().covers(exact.mean().to_f64()));
        hits[8] += u32::from(exact.fit(&tally).unwrap().p_value > 0.05);
    }
    // Three standard deviations either side of 95%.
    assert!(hits.iter().all(|hits| (1871..=1929).contains(hits)), "{hits:?}");
}

#[test]
fn a_slightly_loaded_die_is_caught_and_a_fair_one_is_not() {
    let p_value = |sides: u32| {
        let tally = Trials::new(10_000_000).run(|dice| {
            play_turn(Hold::default(), || dice.roll(sides).div_ceil(200).min(6))
        });
        Exact::new(Hold::default()).fit(&tally.unwrap()).unwrap().p_value
    };
    assert!(p_value(1200) > 0.01);
    // The six comes up 17.0% of the time, not 16.7%.
    assert!(p_value(1205) < 1e-6);
}

#[test]
fn scores_that_cannot_occur_take_no_degree_of_freedom() {
    for (value, freedom) in [(1, 5), (2, 5), (3, 6), (20, 6)] {
        let tally = Batch::new(100_000).hold(hold(value)).run().unwrap();
        let fit = Exact::new(hold(value)).fit(&tally).unwrap();
        assert_eq!(fit.degrees_of_freedom, freedom, "hold {value}");
    }
}

#[test]
fn a_run_of_nothing_but_pigs_has_no_test_and_no_interval_for_its_mean() {
    let tally = Batch::new(100_000).hold(hold(1000)).run().unwrap();
    assert_eq!(tally.count(0), 100_000);
    assert_eq!((tally.mean().value, tally.mean().interval), (0.0, None));
    assert_eq!(Exact::new(hold(1000)).fit(&tally), None);
    assert!(tally.estimate(1000).covers(1e-20));
}

#[test]
fn a_higher_level_widens_the_interval() {
    let tally = Batch::new(1000).run().unwrap();
    let level = Confidence::new(0.999).unwrap();
    let (low, high) = tally.estimate(0).interval.unwrap();
    let (lower, higher) = tally.estimate_at(0, level).interval.unwrap();
    assert!(lower < low && high < higher);
    for level in [0.0, 1.0, 95.0, -0.5, f64::NAN] {
        assert!(Confidence::new(level).is_err());
    }
}
