use serde_json::{Value, json};

use crate::sandbox::{Sandbox, pigsim, utf16};

fn number(row: &Value, key: &str) -> f64 {
    row[key].as_f64().unwrap()
}

fn names(report: &Value) -> Vec<&str> {
    let rows = report["results"].as_array().unwrap().iter();
    rows.filter(|row| row["threads"] == 1)
        .map(|row| row["name"].as_str().unwrap())
        .collect()
}

/// As the first release printed it.
fn old_report() -> String {
    let row = json!({
        "name": "portable", "threads": 1, "turns_per_second": 1e9,
        "low": 8e8, "high": 1.2e9, "ratio": 10.0,
    });
    let report = json!({
        "mode": "bench", "version": "0.1.0", "processor": "Zen",
        "results": [row],
    });
    report.to_string()
}

#[test]
#[ignore = "it takes ten seconds"]
fn every_loop_is_listed_with_its_spread_and_ratio() {
    let report = pigsim("bench --format json").json();
    let kernels: Vec<_> =
        pigsim::Kernel::available().map(|k| k.to_string()).collect();
    assert_eq!(names(&report)[..2], ["idiomatic", "reference"]);
    assert_eq!(names(&report)[2..], kernels);
    let results = report["results"].as_array().unwrap();
    for row in results {
        let median = number(row, "turns_per_second");
        assert!((number(row, "low")..=number(row, "high")).contains(&median));
        let ratio = median / number(&results[0], "turns_per_second");
        assert!((number(row, "ratio") / ratio - 1.0).abs() < 1e-9);
    }
}

#[test]
#[ignore = "it takes twenty seconds"]
fn a_device_is_listed_with_its_generator_limit() {
    if crate::support::has_opencl("bench", !pigsim::devices().is_empty()) {
        let report =
            pigsim("bench --device 0 --threads 0 --hold 7 --format json")
                .json();
        let row = &report["results"][1];
        let share =
            number(row, "turns_per_second") / number(row, "generator_limit");
        assert!((number(row, "share_of_limit") / share - 1.0).abs() < 1e-9);
    }
}

#[test]
fn one_kernel_is_set_beside_a_baseline() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.json",
        utf16(&format!("\u{feff}{}", old_report()), u16::to_le_bytes),
    );
    let args =
        "bench --kernel portable --threads 1 --baseline old.json --format json";
    let report = sandbox.run(args).json();
    assert_eq!(names(&report), ["idiomatic", "portable"]);
    for key in ["mode", "version", "processor", "compiler", "target", "profile"]
    {
        assert!(!report[key].as_str().unwrap().is_empty());
    }
    let row = &report["results"][1];
    let speedup = number(row, "speedup");
    assert!(
        (speedup * 1e9 / number(row, "turns_per_second") - 1.0).abs() < 1e-9
    );
    assert!(number(row, "speedup_uncertainty") >= 0.199 * speedup);
    assert_eq!(report["results"][0]["speedup"], Value::Null);
}

#[test]
fn a_baseline_that_cannot_be_compared_is_refused_at_once() {
    let sandbox = Sandbox::new();
    for (contents, args, cause) in [
        (old_report(), "--hold 25", "pass --hold 20"),
        (
            old_report().replace("800000000.0", "0"),
            "",
            "no sound speeds in item 1",
        ),
        ("{\n\"results\": [,]}".into(), "", "expected value at line 2 column"),
        ("{}".into(), "", "missing field `results`"),
        (pigsim("exact --format json").ok(), "", "not what `pigsim bench"),
    ] {
        sandbox.write("old.json", contents);
        sandbox
            .run(&format!("bench --baseline old.json {args}"))
            .refuses(cause);
    }
}
