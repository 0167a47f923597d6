use std::time::Duration;

use crate::sandbox::{
    Sandbox, assert_repeatable, counts, pigsim, utf16, wait_until,
};

const VERSION_1: &str = include_str!("../fixtures/run-v1.json");

#[test]
fn a_version_1_file_opens_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let fresh = "batch 35000001 --shard 2/3 --seed 18446744073709551615 \
        --hold 25 --save new.json";
    let expected = sandbox.run(fresh).ok();
    let reordered = serde_json::from_str::<serde_json::Value>(VERSION_1)
        .unwrap()
        .to_string();
    let windows = format!(
        "\u{feff}{}",
        VERSION_1.replace('\n', "\r\n").replace("  ", "\t")
    );
    let wide = utf16(&windows, u16::to_le_bytes);
    for bytes in
        [VERSION_1.as_bytes(), reordered.as_bytes(), windows.as_bytes(), &wide]
    {
        sandbox.write("old.json", bytes);
        let ended =
            sandbox.run("batch --save old.json --seed random").says("finished");
        assert!(!ended.err.contains("turns/s"));
        assert_eq!(ended.ok(), expected);
        assert_eq!(std::fs::read(sandbox.path("old.json")).unwrap(), bytes);
    }
    assert_eq!(sandbox.files(), ["new.json", "old.json"]);
}

#[test]
fn what_does_not_match_is_refused_and_left_untouched() {
    let sandbox = Sandbox::new();
    sandbox.run("batch 5000 --save whole.json").ok();
    let (whole, report) =
        (sandbox.read("whole.json"), pigsim("batch 1 --format json").ok());
    for (contents, args, cause) in [
        (&*whole, "--seed 1", "seed 1000, not 1"),
        (&whole, "--hold 21", "hold 20, not 21"),
        (&whole, "4999", "cannot shrink"),
        (&whole, "--shard 1/2", "not shard 1/2"),
        (VERSION_1, "--shard 1/3", "shard 2/3, not 1/3"),
        (VERSION_1, "1e9", "only a whole run"),
        (&VERSION_1.replace("8081313", "8081314"), "", "checksum"),
        (&VERSION_1[..200], "", "damaged"),
        (
            &VERSION_1
                .replace("\"format_version\": 1", "\"format_version\": 2"),
            "",
            "newer",
        ),
        (
            &VERSION_1
                .replace("\"stream_version\": 1", "\"stream_version\": 2"),
            "",
            "newer",
        ),
        (&report, "", "not a pigsim run file"),
        ("Dear diary", "", "not a pigsim run file"),
        ("", "", "empty"),
        (&" ".repeat((16 << 20) + 1), "", "16 MiB"),
    ] {
        sandbox.write("run.json", contents);
        sandbox
            .run(&format!("batch --save run.json {args}"))
            .says("run.json")
            .refuses(cause);
        assert!(sandbox.read("run.json") == contents, "{cause}");
    }
}

#[test]
fn a_larger_count_extends_a_run() {
    let sandbox = Sandbox::new();
    for turns in [1, 1000, 1 << 20, (1 << 20) + 1, 3_000_000, 35_000_001] {
        let args = format!("batch {turns} --seed 9 --hold 7");
        assert_eq!(
            sandbox.run(&format!("{args} --save run.json")).ok(),
            pigsim(&args).ok()
        );
    }
}

#[test]
fn a_time_budget_is_for_one_call_and_keeps_the_target() {
    for (first, target) in [("1e18", "\"1000000000000000000\""), ("", "null")] {
        let (sandbox, mut played) = (Sandbox::new(), 0);
        for args in [first, "", ""] {
            let args = format!(
                "batch {args} --for 20ms --seed random --save run.json \
                 --format json"
            );
            let report = sandbox.run(&args).json();
            assert!(report["turns"].as_u64().unwrap() > played);
            played = report["turns"].as_u64().unwrap();
            assert!(
                sandbox
                    .read("run.json")
                    .contains(&format!("\"turns\": {target}"))
            );
            assert_repeatable(&report);
        }
    }
}

#[test]
fn a_second_process_is_refused_until_the_first_is_killed() {
    let sandbox = Sandbox::new();
    let first =
        sandbox.start("batch 1e18 --save run.json --kernel replay --threads 1");
    wait_until(|| sandbox.path("run.json").exists());
    // The lock must outlast a save, which renames a new file into place.
    let at_start = sandbox.read("run.json");
    wait_until(|| sandbox.read("run.json") != at_start);
    sandbox
        .run("batch --save ./run.json --for 1ms")
        .refuses("another pigsim process");
    drop(first);

    let saved = sandbox.run("merge run.json --partial --format json").json();
    assert!(saved["turns"].as_u64().unwrap() > 0);
    assert_repeatable(&saved);
    assert_repeatable(
        &sandbox.run("batch --save run.json --for 1ms --format json").json(),
    );
}

#[test]
fn a_run_killed_at_many_moments_ends_with_the_same_counts() {
    let sandbox = Sandbox::new();
    // Each call extends the run and saves twice within milliseconds, so the
    // kills fall before, between and inside saves.
    let mut turns = 0;
    for attempt in 0..150 {
        turns += 700_001;
        let doomed = sandbox.start(&format!("batch {turns} --save run.json"));
        std::thread::sleep(Duration::from_micros(attempt * 7919 % 20_000));
        drop(doomed);
        if sandbox.path("run.json").exists() {
            sandbox.run("merge run.json --partial").ok();
        }
    }
    let args = format!("batch {turns} --format json");
    let resumed = sandbox.run(&format!("{args} --save run.json")).json();
    assert_eq!(counts(&resumed), counts(&pigsim(&args).json()));
}

#[test]
#[cfg(unix)]
fn a_disk_that_is_full_keeps_the_last_good_file() {
    let sandbox = Sandbox::new();
    sandbox.run("batch 1000 --save run.json").ok();
    let good = sandbox.read("run.json");
    let mut limited =
        sandbox.command_after("ulimit -f 0", "batch 1e18 --save run.json");
    crate::sandbox::Running::new(&mut limited)
        .wait()
        .refuses("cannot save run.json");
    assert_eq!(
        (sandbox.read("run.json"), sandbox.files()),
        (good, vec!["run.json".into()])
    );
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_and_not_replaced() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("real.json", sandbox.path("link.json")).unwrap();
    for turns in [10, 20] {
        sandbox.run(&format!("batch {turns} --save link.json")).ok();
        assert!(sandbox.path("link.json").is_symlink());
        assert!(
            sandbox
                .read("real.json")
                .contains(&format!("\"turns\": \"{turns}\""))
        );
    }
}
