use pigsim::{Batch, Die, Error, Exact, Kernel, Outcome, Rolls, Rules};

use crate::hold;
use crate::support::known_answers;

fn rolls(count: u32) -> Rolls {
    Rolls::new(count).unwrap()
}

fn die_named(name: &str) -> Die {
    let numbers = name.trim_start_matches('d').split(',');
    let numbers: Vec<u32> = numbers.filter_map(|n| n.parse().ok()).collect();
    match (name, &numbers[..]) {
        ("piglet", _) => Die::piglet(),
        ("two-dice", _) => Die::two_dice(),
        ("big-pig", _) => Die::big_pig(),
        (_, &[sides]) => Die::with_sides(sides).unwrap(),
        (_, faces) => Die::new(faces).unwrap(),
    }
}

/// Each run of tests/fixtures/rules.tsv, with its counts as a tally prints.
fn known_runs() -> impl Iterator<Item = (Batch, String)> {
    known_answers("rules").into_iter().map(|row| {
        let die = die_named(&row[0]);
        assert_eq!(die.to_string(), row[0]);
        let mut rules = Rules::new(die);
        rules = row[1].parse().map_or(rules, |value| rules.hold(hold(value)));
        rules = row[2].parse().map_or(rules, |count| rules.rolls(rolls(count)));
        if row[3] == "rolls" {
            rules = rules.outcome(Outcome::Rolls);
        }
        let batch = Batch::new(row[4].parse().unwrap()).rules(rules);
        (batch, row[5].replace(' ', "\n").replace(':', ": "))
    })
}

#[test]
#[cfg(feature = "gpu")]
fn an_opencl_device_gives_the_known_counts() {
    if !crate::support::has_opencl(
        "the known counts",
        !pigsim::devices().is_empty(),
    ) {
        return;
    }
    let on_device =
        |batch: Batch| batch.devices([0]).without_cpu().run().unwrap();
    for (batch, counts) in known_runs() {
        assert_eq!(on_device(batch).to_string(), counts);
    }
    for (batch, hold, counts) in crate::batch::known_runs() {
        let tally = on_device(batch);
        assert_eq!(hold.scores().map(|score| tally.count(score))[..], counts);
    }
}

#[test]
fn every_kernel_gives_the_known_counts() {
    for (batch, counts) in known_runs() {
        for kernel in Kernel::available() {
            let batch = batch.clone().kernel(kernel);
            assert_eq!(batch.run().unwrap().to_string(), counts, "{batch:?}");
        }
    }
}

/// The limits from 1 to 60 with the highest mean, and that mean.
fn best(rules: impl Fn(u32) -> Rules) -> (Vec<u32>, pigsim::Fraction) {
    let mean = |limit| Exact::of(rules(limit)).unwrap().mean();
    let highest = (1..=60).map(mean).max().unwrap();
    ((1..=60).filter(|&limit| mean(limit) == highest).collect(), highest)
}

#[test]
fn the_best_strategies_are_the_known_ones() {
    let (limits, mean) = best(|count| Rules::default().rolls(rolls(count)));
    assert_eq!((limits, mean.to_string()), (vec![5, 6], "15625/1944".into()));
    for (die, holds, expected) in [
        ("d8", &[35, 36][..], "13.900787"),
        ("two-dice", &[19], "8.096993"),
        ("piglet", &[1, 2], "0.500000"),
    ] {
        let rules = Rules::new(die_named(die));
        let (limits, mean) = best(|value| rules.hold(hold(value)));
        assert_eq!(limits, holds);
        assert_eq!(format!("{:.6}", mean.to_f64()), expected);
    }
    let counting = Exact::of(Rules::default().outcome(Outcome::Rolls)).unwrap();
    assert_eq!(format!("{:.6}", counting.mean().to_f64()), "3.747245");
}

#[test]
fn plain_pig_spelled_out_is_plain_pig() {
    let spelled = Rules::new(die_named("0,2,3,4,5,6")).hold(hold(20));
    assert_eq!(spelled, Rules::default());
    assert_ne!(spelled.rolls(rolls(5)), Rules::default().rolls(rolls(5)));
}

#[test]
fn rules_past_a_limit_are_errors() {
    assert_eq!(Die::new(&[5]), Err(Error::SidesOutOfRange(1)));
    assert_eq!(Die::with_sides(65), Err(Error::SidesOutOfRange(65)));
    assert_eq!(Die::new(&[0, 101]), Err(Error::FaceOutOfRange(101)));
    assert_eq!(Rolls::new(101), Err(Error::RollsOutOfRange(101)));
    let rules = Rules::new(die_named("d64")).rolls(rolls(64));
    let refusal = Some(Error::ScoreOutOfRange(4096));
    assert_eq!(Batch::new(1).rules(rules).run().err(), refusal);
    assert_eq!(Exact::of(rules).err(), refusal);
    assert!(Batch::new(1).rules(rules).hold(hold(1000)).run().is_ok());
}
