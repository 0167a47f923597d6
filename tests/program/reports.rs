use serde_json::{Value, json};

use crate::sandbox::{Sandbox, counts, pigsim};

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_close(value: &Value, expected: f64) {
    assert!(
        (value.as_f64().unwrap() / expected - 1.0).abs() < 1e-9,
        "{value} is not {expected}"
    );
}

#[test]
fn json_has_its_stable_keys() {
    let report = pigsim("batch 1000 --format json").json();
    assert_eq!(
        keys(&report),
        "complete confidence fit hold mean mode outcomes seed stream_version \
         turns"
    );
    assert_eq!(
        keys(&report["outcomes"][6]),
        "count estimate exact high low score z"
    );
    assert_eq!(keys(&report["mean"]), "estimate exact high low");
    assert_eq!(keys(&report["fit"]), "chi_square degrees_of_freedom p_value");
    assert_eq!(report["seed"], "1000");
}

/// The expected values are SciPy's, for the same counts.
#[test]
fn statistics_match_another_implementation() {
    let report = pigsim("batch 1000 --confidence 0.99 --format json").json();
    assert_eq!(counts(&report), [638, 111, 90, 60, 57, 29, 15]);
    assert_close(&report["outcomes"][1]["low"], 0.0879322743906);
    assert_close(&report["outcomes"][1]["high"], 0.139195651904);
    assert_close(&report["outcomes"][1]["z"], 1.19127679947);
    assert_close(&report["mean"]["low"], 6.96376138403);
    assert_close(&report["mean"]["high"], 8.66023861597);
    assert_close(&report["fit"]["chi_square"], 6.05489246473);
    assert_close(&report["fit"]["p_value"], 0.417069189926);
}

#[test]
fn what_is_undefined_is_null() {
    let report = pigsim("batch 1 --hold 1 --format json").json();
    assert_eq!(report["outcomes"][1]["z"], Value::Null);
    assert_eq!(report["mean"]["low"], Value::Null);
    assert_eq!(report["fit"]["p_value"], Value::Null);
}

#[test]
fn csv_has_the_same_numbers_as_json() {
    let report = pigsim("batch 12345 --format json").json();
    let csv = pigsim("batch 12345 --format csv").ok();
    let rows: Vec<Vec<_>> =
        csv.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(
        rows[0],
        ["score", "count", "estimate", "low", "high", "exact", "z"]
    );
    assert_eq!(rows.len(), 8);
    for (row, outcome) in
        rows[1..].iter().zip(report["outcomes"].as_array().unwrap())
    {
        for (key, cell) in rows[0].iter().zip(row) {
            assert_eq!(
                serde_json::from_str::<Value>(cell).unwrap(),
                outcome[key]
            );
        }
    }
}

/// A made-up run of 10¹⁸ turns with the expected counts, written by the rules
/// of docs/run-file.md.
fn huge_run_file() -> String {
    const TURNS: u64 = 10u64.pow(18);
    let (hold, chunks) = (pigsim::Hold::default(), TURNS.div_ceil(1 << 20));
    let exact = pigsim::Exact::new(hold);
    let mut rows = hold.scores().map(|score| {
        (score, (exact.probability(score).to_f64() * 1e18) as u64)
    });
    rows[0].1 = TURNS - rows[1..].iter().map(|row| row.1).sum::<u64>();
    let listed =
        rows.map(|(score, count)| format!("{score} {count}")).join(" ");
    let values = format!("1 1 7 20 {TURNS} null null 0 {chunks} {listed}");
    let file = json!({
        "format": "pigsim-run", "format_version": 1, "stream_version": 1,
        "seed": "7", "hold": 20, "turns": TURNS.to_string(),
        "shard": null, "shard_count": null,
        "done": [{"start": "0", "end": chunks.to_string()}],
        "counts": rows.map(|(score, count)| {
            json!({"score": score, "count": count.to_string()})
        }),
        "checksum": format!("{:08x}", crc32fast::hash(values.as_bytes())),
    });
    file.to_string()
}

#[test]
fn every_table_fits_80_columns_and_shows_no_nan() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.json", huge_run_file());
    for args in [
        "batch 1",
        "batch 1e9 --seed 18446744073709551615 --confidence 0.999999999",
        "batch 1e8 --hold 1000",
        "batch 1 --shard 1/9 --save empty.json",
        "reference 50 --hold 1 --format table",
        "merge huge.json",
        "exact --hold 50",
        "exact --hold 1000",
        "sweep 1..1000",
        "sweep 990..1000 1e7",
    ] {
        let table = sandbox.run(args).ok();
        assert!(
            table.lines().all(|line| line.chars().count() <= 80),
            "{table}"
        );
        assert!(!table.contains("NaN") && !table.contains("inf"), "{table}");
    }
    let table = sandbox.run("merge huge.json").ok();
    assert!(
        table.contains("0.62454083420") && table.contains("agree"),
        "{table}"
    );
}

#[test]
fn a_missed_interval_is_said_to_be_no_fault() {
    let table = pigsim("batch 1e6 --seed 0 --confidence 0.5").ok();
    assert!(table.contains("agree") && table.contains("no fault"), "{table}");
}

#[test]
fn exact_gives_fractions_and_decimals() {
    let report = pigsim("exact --format json").json();
    assert_eq!(keys(&report["outcomes"][0]), "exact fraction score");
    assert_eq!(report["outcomes"][0]["fraction"], "9440899/15116544");
    assert_eq!(report["mean"]["fraction"], "492303203/60466176");
    assert_close(&report["mean"]["exact"], 492303203.0 / 60466176.0);
    assert!(pigsim("exact --format graded").ok().contains("\n0\t0.624541\n"));
    assert!(
        pigsim("exact --format csv").ok().starts_with("score,exact,fraction\n")
    );
}

#[test]
fn a_sweep_finds_the_exact_tie_and_agrees_with_batch() {
    let sweep = pigsim("sweep 1..40 1000 --seed 5 --format json").json();
    assert_eq!(sweep["best"], json!([20, 21]));
    assert_eq!(sweep["holds"].as_array().unwrap().len(), 40);
    let (row, batch) = (
        &sweep["holds"][32],
        pigsim("batch 1000 --seed 5 --hold 33 --format json").json(),
    );
    assert_eq!(
        (&row["hold"], &row["mean"]),
        (&batch["hold"], &batch["mean"]["exact"])
    );
    assert_eq!(row["mean_low"], batch["mean"]["low"]);
    assert_eq!(row["pig_estimate"], batch["outcomes"][0]["estimate"]);
    assert_eq!(
        pigsim("sweep 30..40 --format json").json()["best"],
        json!([30])
    );
}

#[test]
fn plots_have_labelled_axes_on_their_own_background() {
    let sandbox = Sandbox::new();
    for (args, label) in [
        ("batch 1e6", "Estimate − exact (× 1e-3)"),
        ("batch 1 --hold 1000", "Estimate − exact"),
        ("batch 1 --shard 1/9 --save empty.json", "Score of the turn"),
        ("exact --hold 1", "Probability"),
        ("sweep 1..40 100", "Best: hold at 20 and 21"),
        ("sweep 1000..1000", "Hold value"),
    ] {
        sandbox.run(&format!("{args} --plot plot.svg")).ok();
        let svg = sandbox.read("plot.svg");
        assert!(svg.starts_with("<svg") && svg.ends_with("</svg>\n"), "{args}");
        assert!(
            svg.lines().nth(1).unwrap().contains("fill=\"#FFFFFF\""),
            "{args}"
        );
        assert!(svg.contains(label) && !svg.contains("NaN"), "{args}");
    }
}

#[test]
fn bench_lists_every_loop_with_its_spread_and_ratio() {
    let report = pigsim("bench --format json").json();
    assert_eq!(keys(&report), "mode processor results version");
    let results = report["results"].as_array().unwrap();
    let kernels = pigsim::Kernel::available().map(|kernel| kernel.to_string());
    let names =
        ["idiomatic".into(), "reference".into()].into_iter().chain(kernels);
    assert!(
        results
            .iter()
            .filter(|row| row["threads"] == 1)
            .map(|row| &row["name"])
            .eq(&names.collect::<Vec<_>>())
    );
    let rate = |row: &Value, key: &str| row[key].as_f64().unwrap();
    for row in results {
        let median = rate(row, "turns_per_second");
        assert!((rate(row, "low")..=rate(row, "high")).contains(&median));
        assert_close(
            &row["ratio"],
            median / rate(&results[0], "turns_per_second"),
        );
    }
}
