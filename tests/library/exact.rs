use pigsim::Exact;

use crate::hold;
use crate::support::known_answers;

#[test]
fn fractions_match_the_known_answers() {
    for row in known_answers("exact") {
        let hold = hold(row[0].parse().unwrap());
        let exact = Exact::new(hold);
        let chances = hold.scores().map(|s| exact.probability(s).to_string());
        assert_eq!(chances, row[1..8]);
        assert_eq!(exact.mean().to_string(), row[8]);
    }
}

#[test]
fn a_score_outside_the_table_has_probability_zero() {
    for score in [1, 19, 26, u32::MAX] {
        assert_eq!(Exact::new(hold(20)).probability(score).to_string(), "0");
    }
}

#[test]
fn fractions_too_large_for_a_float_still_convert() {
    // The same recurrence in floats, which is accurate since it only adds.
    let mut reaching = [0.0; 1006];
    reaching[0] = 1.0;
    for total in 0..1000 {
        for die in 2..=6 {
            reaching[total + die] += reaching[total] / 6.0;
        }
    }
    let exact = Exact::new(hold(1000));
    for score in 1000..=1005 {
        let fraction = exact.probability(score);
        assert!(fraction.to_string().len() > 2 * 308);
        assert!(
            (fraction.to_f64() / reaching[score as usize] - 1.0).abs() < 1e-12
        );
    }
}
