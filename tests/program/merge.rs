use crate::sandbox::{Sandbox, pigsim};

const RUN: &str = "batch 35000001 --seed 3";

/// Plays every shard of `run` into `1.json`, `2.json` and so on.
fn shards(run: &str, count: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    for index in 1..=count {
        sandbox
            .run(&format!("{run} --shard {index}/{count} --save {index}.json"))
            .ok();
    }
    sandbox
}

#[test]
fn shards_in_any_order_report_as_one_run_does() {
    let sandbox = shards(RUN, 3);
    for format in ["table", "graded", "csv", "json"] {
        let options = format!("--format {format} --confidence 0.9");
        let merged =
            sandbox.run(&format!("merge 3.json 1.json 2.json {options}")).ok();
        assert_eq!(merged, pigsim(&format!("{RUN} {options}")).ok());
    }
}

#[test]
fn a_shard_without_chunks_is_valid_and_never_missed() {
    let sandbox = shards("batch 2e6", 5);
    let whole = pigsim("batch 2e6").ok();
    assert_eq!(
        sandbox.run("merge 1.json 2.json 3.json 4.json 5.json").ok(),
        whole
    );
    assert_eq!(sandbox.run("merge 3.json 5.json").ok(), whole);
    sandbox.run("merge 1.json").refuses("shards of 5: 3,5\n");
    sandbox.run("merge 1.json 1.json 3.json 5.json").refuses("overlap");
}

#[test]
fn missing_and_unfinished_shards_are_listed_for_sbatch() {
    let sandbox = shards(RUN, 8);
    sandbox
        .run("merge 1.json 3.json 4.json 8.json")
        .refuses("shards of 8: 2,5-7\n");
    sandbox
        .run("batch 1e18 --shard 2/2 --for 1ms --save long.json")
        .says("chunks 476837158203-");
    sandbox.run("merge long.json").refuses("shards of 2: 1-2\n");
}

#[test]
fn a_partial_merge_can_be_merged_further_or_finished() {
    let sandbox = shards(RUN, 4);
    let partial = sandbox
        .run("merge 2.json 4.json --partial --save some.json --format json")
        .json();
    assert_eq!(
        (&partial["complete"], &partial["chunks"]),
        (&false.into(), &"8-16,25-33".into())
    );
    sandbox.run("merge some.json 1.json").refuses("shards of 4: 3\n");

    let whole = pigsim(RUN).ok();
    assert_eq!(sandbox.run("merge 3.json some.json 1.json").ok(), whole);
    sandbox.write("longer.json", sandbox.read("some.json"));
    assert_eq!(sandbox.run("batch --save some.json").ok(), whole);
    assert_eq!(
        sandbox.run("batch 5e7 --save longer.json").ok(),
        pigsim("batch 5e7 --seed 3").ok()
    );
}

#[test]
fn overlaps_and_other_runs_are_refused_by_name() {
    let sandbox = shards(RUN, 2);
    sandbox
        .run("merge 1.json 2.json ./1.json")
        .refuses("1.json and ./1.json overlap");
    for (other, cause) in [
        ("35000001 --seed 3 --shard 2/3", "overlap"),
        ("35000001 --seed 4 --shard 2/2", "seed 3 against seed 4"),
        ("35000001 --seed 3 --hold 9 --shard 2/2", "hold 20 against hold 9"),
        ("35000002 --seed 3 --shard 2/2", "35,000,002 turns"),
    ] {
        sandbox.run(&format!("batch {other} --save other.json")).ok();
        sandbox
            .run("merge 1.json other.json --partial")
            .says("1.json and other.json")
            .refuses(cause);
        std::fs::remove_file(sandbox.path("other.json")).unwrap();
    }
}

#[test]
fn save_replaces_only_what_the_merge_covers() {
    let sandbox = shards(RUN, 3);
    sandbox.run("merge 1.json --partial --save sum.json").ok();
    sandbox.run("merge 1.json 2.json --partial --save sum.json").ok();
    sandbox.run("batch 1 --save other.json").ok();
    sandbox.write("notes.txt", "mine");
    for (file, cause) in [
        ("sum.json", "chunks that the merged files lack"),
        ("other.json", "different run"),
        ("notes.txt", "not a pigsim run file"),
    ] {
        let before = sandbox.read(file);
        sandbox
            .run(&format!("merge 2.json 3.json --partial --save {file}"))
            .refuses(cause);
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_shard_stays_a_shard_whatever_is_saved_over_it() {
    let sandbox = shards(RUN, 2);
    let before = sandbox.read("1.json");
    sandbox.run("merge 1.json --partial --save 1.json").ok();
    sandbox.run("merge 1.json 2.json --save 1.json").refuses("it is shard 1/2");
    assert_eq!(sandbox.read("1.json"), before);
    sandbox.run(&format!("{RUN} --shard 1/2 --save 1.json")).ok();
}
