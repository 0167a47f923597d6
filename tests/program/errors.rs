use crate::sandbox::{Running, Sandbox, pigsim};

#[test]
fn each_refusal_names_its_cause_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let foreign = if cfg!(target_arch = "x86_64") { "neon" } else { "avx2" };
    for (args, cause) in [
        ("batch -5", "negative"),
        ("batch 1.000", "ambiguous"),
        ("batch 2e18", "10^18"),
        ("batch --hold 1001", "1 to 1000"),
        ("batch --threads 4097", "1 to 4096"),
        ("batch --seed -1", "negative"),
        ("batch --seed 2^64", "18446744073709551615"),
        (&format!("batch --save f --kernel {foreign}"), "cannot run"),
        ("batch --confidence 95", "between 0 and 1"),
        ("batch --confidence nan", "between 0 and 1"),
        ("batch --precision 0", "between 0 and 1"),
        ("batch --precision 1e-300", "10^18"),
        ("batch 10 --precision 0.1", "cannot be used with"),
        ("batch --for 30", "unit"),
        ("batch --for 0s", "above zero"),
        ("batch 1e18 --save f --plot no/such.svg", "no/such.svg"),
        ("batch 1e18 --plot plot.png", ".svg"),
        ("batch 1e18 --plot f.svg --save f.svg", "run file"),
        ("batch 1e18 --save no/such.json", "no/such.json"),
        ("batch 1e18 --save .", "not a regular file"),
        ("batch 1e18 --shard 1/2", "--save"),
        ("batch --shard 1/2 --save f", "TURNS or --precision"),
        ("batch --for 1h --shard 1/2 --save f", "TURNS or --precision"),
        ("batch 1e18 --shard 1/2 --save f --seed random", "random"),
        ("batch 1e18 --shard 0/2 --save f", "1 to 2"),
        ("batch 1e18 --shard 1/10001 --save f", "1 to 10000"),
        ("reference 1 --seed 2^32", "4294967295"),
        ("reference 1 --libc bsd", "glibc"),
        ("sweep 40..1", "1..40"),
        ("sweep 20", "FROM..TO"),
        ("sweep 1..2 --format graded", "table, csv, json"),
        ("sweep 1..101 --over rolls", "1 to 100"),
        ("sweep 1..5 --hold 3", "cannot go with a sweep over hold"),
        ("sweep 1..100 --over rolls --die d64", "could score 4096"),
        ("batch --die d65 --save f", "2 to 64 faces, not 65"),
        ("batch --die tow-dice", "piglet, two-dice, big-pig"),
        ("batch --die 1,101", "0 to 100, not 101"),
        ("batch --die 1,,2", "'' is not a face"),
        ("batch --die -1,2", "-1"),
        (&format!("exact --die {}1", "1,".repeat(64)), "not 65"),
        ("batch --rolls 0", "1 to 100"),
        ("batch --outcome turns", "score, rolls"),
        ("batch --die d64 --rolls 64 --save f", "limit is 4095"),
        ("batch --die d8 --format graded --save f", "the assignment's table"),
        ("exact --rolls 5 --format graded", "the assignment's table"),
        ("reference 1 --die d8", "the assignment has a d6"),
        ("--outcome rolls", "the assignment has a d6"),
        ("batch --threads 0 --save f", "--gpu or --device"),
        ("merge absent.json", "absent.json"),
        ("check f --turns 1e9", "10^8"),
        ("rps sequence --count 1000001", "10^6"),
        ("bacth", "batch"),
    ] {
        sandbox.run(args).refuses(cause);
        assert_eq!(sandbox.files(), [""; 0], "{args}");
    }
}

#[test]
fn control_characters_in_arguments_are_spelled_out() {
    for args in ["batch \x1b[2J", "merge \x1b[2J", "\x1b[2J"] {
        assert!(!pigsim(args).exits(2).err.contains('\x1b'));
    }
}

const EVERY_PRINTER: [&str; 10] = [
    "reference 1",
    "reference 1e18 --trace",
    "batch 1 --quiet --format csv",
    "exact --format json",
    "sweep 1..1000",
    "rps sequence --count 1e6 --seed 1",
    "rps play --seed 1",
    "completions bash",
    "man",
    "--help",
];

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for args in EVERY_PRINTER {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        // A process that another test is just starting may hold the pipe open.
        let mut probe = &writer;
        crate::sandbox::wait_until(|| {
            std::io::Write::write(&mut probe, b"?").is_err()
        });
        let ended = Running::new(sandbox.command(args).stdout(writer)).wait();
        assert_eq!(ended.exits(0).err, "", "{args}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let sandbox = Sandbox::new();
    let full =
        || std::fs::File::options().write(true).open("/dev/full").unwrap();
    for args in EVERY_PRINTER {
        Running::new(sandbox.command(args).stdout(full()))
            .wait()
            .refuses("No space left");
    }
    // Progress that cannot be written does not cost the result.
    assert!(
        Running::new(sandbox.command("batch 1").stderr(full()))
            .wait()
            .ok()
            .contains("Score")
    );
}
