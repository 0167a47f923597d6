//! examples/gradescope from the zip to results.json, under a temporary root.

use serde_json::Value;

use super::STUDENTS;
use crate::sandbox::{PIGSIM, Running, Sandbox, has};

const PACK: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gradescope/pack.sh");

#[test]
fn a_right_a_wrong_and_a_broken_submission_get_their_marks() {
    if !has("g++") || !has("python3") {
        return;
    }
    let sandbox = Sandbox::new();
    let shell = |script: &str| {
        let mut command = sandbox.prepare("bash");
        command.args(["-ec", script, PACK]).env("PIGSIM", PIGSIM);
        Running::new(command.env("AUTOGRADER", sandbox.path(""))).wait().ok()
    };
    shell(
        "bash \"$0\" a.zip; python3 -m zipfile -e a.zip source; mkdir \
         submission; bash source/setup.sh",
    );

    let right = std::fs::read_to_string(format!("{STUDENTS}/pig.cpp")).unwrap();
    for (source, points, words) in [
        (right.clone(), 100.0, "identical"),
        (
            right.replace("total < 20", "total <= 20"),
            100.0 / 3.0,
            "first wrong turn",
        ),
        ("int main() { \"<b>\\\" \u{1b} }".into(), 0.0, "does not compile"),
    ] {
        sandbox.write("submission/main.cpp", source);
        shell("bash source/run_autograder");
        let results: Value =
            serde_json::from_str(&sandbox.read("results/results.json"))
                .unwrap();
        let tests = results["tests"].as_array().unwrap();
        let sum = |key: &str| {
            tests.iter().map(|test| test[key].as_f64().unwrap()).sum::<f64>()
        };
        assert!(
            (sum("score") - points).abs() < 1e-9
                && (sum("max_score") - 100.0).abs() < 1e-9
        );
        for test in tests {
            assert!(test["name"].is_string());
            assert_eq!(
                test["status"] == "passed",
                test["score"] == test["max_score"]
            );
        }
        assert!(
            tests[tests.len() - 1]["output"].as_str().unwrap().contains(words),
            "{results}"
        );
    }
}
