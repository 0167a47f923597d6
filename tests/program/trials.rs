//! The program on the run files of a user's own trial.

use pigsim::{Dice, Shard, Trials};

use crate::sandbox::{Sandbox, counts};

fn coin(dice: &mut Dice) -> u32 {
    dice.roll(2) - 1
}

fn shards(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for index in 1..=2 {
        let file = sandbox.path(&format!("{index}.json"));
        let trials =
            Trials::new(3_000_000).shard(Shard::new(index, 2).unwrap());
        trials.checkpoint(file, name).run(coin).unwrap();
    }
    sandbox
}

#[test]
fn merge_reports_a_trial_without_exact_columns() {
    let sandbox = shards("coin");
    assert_eq!(
        sandbox.read("2.json"),
        include_str!("../fixtures/run-v2-trial.json")
    );
    let merge =
        |options: &str| sandbox.run(&format!("merge 2.json 1.json {options}"));
    let report = merge("--format json --save all.json --plot plot.svg").json();
    let whole = Trials::new(3_000_000).run(coin).unwrap();
    assert_eq!(counts(&report), [whole.count(0), whole.count(1)]);
    assert_eq!(
        (&report["trial"], &report["outcomes"][1]["outcome"]),
        (&"coin".into(), &1.into())
    );
    let csv = merge("--format csv").ok();
    assert!(csv.starts_with(
        "outcome,count,estimate,low,high,seed,trial,turns,complete,at_least,\
         at_least_low,at_least_high,standard_deviation,median\n"
    ));
    for text in [report.to_string(), merge("").ok(), sandbox.read("plot.svg")] {
        assert!(
            text.contains("coin") && !text.to_lowercase().contains("exact"),
            "{text}"
        );
    }
    merge("--format graded").refuses("the assignment's table");

    let resumed =
        Trials::new(3_000_000).checkpoint(sandbox.path("all.json"), "coin");
    assert_eq!(resumed.run(|_| unreachable!()), Ok(whole));
}

#[test]
fn a_trial_mixes_with_nothing_else() {
    let sandbox = shards("coin");
    let before = sandbox.read("1.json");
    sandbox
        .run("batch --save 1.json")
        .refuses("the trial \"coin\", which only its own program");
    assert_eq!(sandbox.read("1.json"), before);
    sandbox.run("batch 3e6 --shard 2/2 --save pig.json").ok();
    sandbox
        .run("merge 1.json pig.json")
        .refuses("the trial \"coin\" against hold 20");
}

#[test]
fn a_trial_s_name_stays_text() {
    let sandbox = shards("=1+1 <b>&\x1b[2J\u{ffff} pigsim-run");
    for format in ["table", "csv", "json"] {
        let args =
            format!("merge 1.json 2.json --plot plot.svg --format {format}");
        let out = sandbox.run(&args).ok();
        assert!(!out.contains('\x1b') && !out.contains(",=1"), "{out}");
    }
    let svg = sandbox.read("plot.svg");
    assert!(
        svg.contains("&lt;b&gt;&amp;") && !svg.contains(['\x1b', '\u{ffff}'])
    );
}
