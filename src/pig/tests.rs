//! The exact distribution against an enumeration of every turn.

use std::collections::BTreeMap;

use num_rational::Ratio;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use super::*;

/// Rules of every kind, with dice of up to `sides` faces.
pub(super) fn any_rules(
    sides: usize,
    hold: u32,
    rolls: u32,
) -> impl Strategy<Value = Rules> {
    let faces = prop::sample::select(&[1, 3, 7, 12, 31, 100u32][..])
        .prop_flat_map(move |highest| {
            let face = prop_oneof![1 => Just(0), 6 => 0..=highest];
            prop_oneof![vec(face.clone(), 2..=6), vec(face, 2..=sides)]
        });
    let hold = option::of(prop_oneof![1..=hold.min(40), 1..=hold]);
    let rolls = option::of(prop_oneof![1..=rolls.min(9), 1..=rolls]);
    let outcome = prop::sample::select(&Outcome::ALL[..]);
    (faces, hold, rolls, outcome).prop_filter_map(
        "a score could pass the limit",
        |(faces, hold, rolls, outcome)| {
            let hold = hold.map(|hold| Hold::new(hold).unwrap());
            let rolls = rolls.map(|rolls| Rolls::new(rolls).unwrap());
            let rules = Rules::new(Die::new(&faces).unwrap());
            rules.limits(hold, rolls).outcome(outcome).checked().ok()
        },
    )
}

/// Follows every sequence of faces, and notes its score, rolls and chance.
fn enumerate(
    rules: &Rules,
    (total, rolls): (u32, u32),
    found: &mut impl FnMut(u32, u32, Ratio<u64>),
) {
    let rolls = rolls + 1;
    let chance = Ratio::new(1, u64::from(rules.die.sides()).pow(rolls));
    for face in rules.die.faces() {
        let total = total + face;
        if face == 0 {
            found(0, rolls, chance);
        } else if rules.hold_value().is_some_and(|hold| total >= hold.get())
            || rules.rolls.is_some_and(|limit| rolls == limit.get())
        {
            found(total, rolls, chance);
        } else {
            enumerate(rules, (total, rolls), found);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn short_turns_equal_their_enumeration(rules in any_rules(6, 12, 6)) {
        let longest = rules.outcome(Outcome::Rolls).possible_outcomes().pop();
        prop_assume!(longest <= Some(7));
        let mut chances = BTreeMap::<u32, Ratio<u64>>::new();
        let mut mean_rolls = Ratio::from(0);
        enumerate(&rules, (0, 0), &mut |score, rolls, chance| {
            let counts_rolls = rules.outcome == Outcome::Rolls;
            let outcome = if counts_rolls { rolls } else { score };
            *chances.entry(outcome).or_default() += chance;
            mean_rolls += chance * u64::from(rolls);
        });
        let exact = Exact::of(rules).unwrap();
        prop_assert!(chances.keys().eq(&rules.possible_outcomes()));
        let mut mean = Ratio::from(0);
        for (outcome, chance) in chances {
            let found = exact.probability(outcome).to_string();
            prop_assert_eq!(found, chance.to_string());
            mean += chance * u64::from(outcome);
        }
        prop_assert_eq!(exact.mean().to_string(), mean.to_string());
        let mean_rolls =
            *mean_rolls.numer() as f64 / *mean_rolls.denom() as f64;
        prop_assert!((exact.dice_per_turn() - mean_rolls).abs() < 1e-12);
    }
}
