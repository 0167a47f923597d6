//! examples/slurm.sh against a stand-in for `sbatch`. `.ci/slurm` has the real
//! one.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Ended, PIGSIM, Running, Sandbox, pigsim};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm.sh");

/// Notes each submission. With PLAY set, it runs the job's tasks at once.
const SBATCH: &str = r#"#!/usr/bin/env bash
echo "$* ${SBATCH_GRES-}" >>"$HOME/submitted"
last=1
until [[ $1 == *slurm.sh ]]; do
    case $1 in
        --chdir=*) cd "${1#*=}" ;;
        --array=*) last=${1##*-} ;;
    esac
    shift
done
[[ -z ${PLAY-} ]] || for index in $(seq "$last"); do
    SLURM_ARRAY_TASK_ID=$index bash "$@" >/dev/null
done
echo 7
"#;

fn submit(sandbox: &Sandbox, variables: &[(&str, &str)], args: &str) -> Ended {
    sandbox.write("sbatch", SBATCH);
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(sandbox.path("sbatch"), executable).unwrap();
    let home = sandbox.path("");
    let path = format!("{}:{}", home.display(), std::env::var("PATH").unwrap());
    let mut command = sandbox.prepare("bash");
    command.arg(SCRIPT).args(args.split(' ')).envs(variables.iter().copied());
    Running::new(
        command.env("PATH", path).env("HOME", home).env("PIGSIM", PIGSIM),
    )
    .wait()
}

#[test]
fn the_shards_of_any_rules_merge_to_a_single_run() {
    let sandbox = Sandbox::new();
    let variables = [("PLAY", "1"), ("DIE", "0, 5, 9"), ("ROLLS", "4")];
    submit(&sandbox, &variables, "5e6 3 -run").ok();
    assert_eq!(
        sandbox.read("-run/result.txt"),
        pigsim("batch 5e6 --die 0,5,9 --rolls 4").ok()
    );
    submit(&sandbox, &[], "5e6 3 -run").refuses("holds another");
}

#[test]
fn games_are_divided_like_turns() {
    let sandbox = Sandbox::new();
    let variables = [("PLAY", "1"), ("PLAYERS", "20,25"), ("GOAL", "30")];
    submit(&sandbox, &variables, "3e6 2 run").ok();
    let whole = pigsim("batch 3e6 --players 20,25 --goal 30").ok();
    assert_eq!(sandbox.read("run/result.txt"), whole);
    submit(&sandbox, &[("PLAYERS", "20"), ("GPU", "1")], "3e6 2 other")
        .refuses("cannot be played on a GPU");
}

#[test]
fn options_for_the_shards_stay_with_them() {
    let sandbox = Sandbox::new();
    let variables = [("GPU", "1"), ("SBATCH_GRES", "tmp:1")];
    submit(&sandbox, &variables, "1e12 1k run --exclusive -A lab --mem 9G")
        .ok();
    submit(
        &sandbox,
        &variables,
        "1e12 1k run --gres=gpu:2 --array 2,5-7 --time=5",
    )
    .ok();
    let submitted = sandbox.read("submitted");
    let jobs: Vec<_> = submitted.lines().collect();
    for (job, words) in jobs.iter().zip([
        "--exclusive -A lab --mem 9G --gres=tmp:1,gpu:1 --array=1-1000 ",
        "append -A lab --cpus-per-task=1 ",
        "--gres=gpu:2 --array 2,5-7 --time=5 --array=2,5-7 ",
        "append --time=5 --cpus-per-task=1 ",
    ]) {
        assert!(job.contains(words), "{job}");
        assert_eq!(job.ends_with("--gpu tmp:1"), job.contains("--shard-job"));
        assert_eq!(job.contains("tmp:1"), job.contains("--shard-job"));
    }
    assert_eq!(jobs.len(), 4);
}

/// The last value of `option` in each job, which is the one that counts.
fn last_values(sandbox: &Sandbox, option: &str) -> Vec<String> {
    let last = |job: &str| {
        job.split(' ')
            .rev()
            .find_map(|word| Some(word.strip_prefix(option)?.into()))
    };
    sandbox.read("submitted").lines().filter_map(last).collect()
}

#[test]
fn a_gpu_joins_the_user_s_resources_and_all_jobs_share_a_name() {
    let sandbox = Sandbox::new();
    for options in ["--gres tmp:10G -J mine", "--gres=tmp:10G --job-name=other"]
    {
        submit(&sandbox, &[("GPU", "1")], &format!("1e9 2 run {options}")).ok();
    }
    assert_eq!(last_values(&sandbox, "--gres="), ["tmp:10G,gpu:1"; 2]);
    let names = last_values(&sandbox, "--job-name=");
    assert!(names[0].starts_with("mine-"));
    assert_eq!(names, [&*names[0]; 4]);
}

#[test]
fn what_slurm_would_fail_on_is_refused_before_it_is_submitted() {
    let sandbox = Sandbox::new();
    for args in ["1e9 4 100%", "1e9 4 a\\b", "1e9 four run", "1e9 1M run"] {
        submit(&sandbox, &[], args).refuses("Nothing was submitted");
        assert_eq!(sandbox.files(), ["sbatch"]);
    }
}
