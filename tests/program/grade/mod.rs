//! `pigsim grade` on really compiled C++ programs, with glibc's `rand()`.

mod gradescope;
mod processes;

use serde_json::{Value, json};

use crate::sandbox::{Running, Sandbox, has};

const STUDENTS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/students");

/// Compiles `source` once for each macro, into `p0`, `p1` and so on.
fn compile<'a>(
    source: &str,
    macros: impl IntoIterator<Item = &'a str>,
) -> Option<(Sandbox, String)> {
    let sandbox = has("g++").then(Sandbox::new)?;
    let mut names = Vec::new();
    for (index, definition) in macros.into_iter().enumerate() {
        names.push(format!("p{index}"));
        let mut compiler = sandbox.prepare("g++");
        compiler.args([
            &format!("{STUDENTS}/{source}.cpp"),
            "-o",
            &names[index],
            "-D",
            definition,
        ]);
        Running::new(&mut compiler).wait().ok();
    }
    Some((sandbox, names.join(" ")))
}

fn programs(sandbox: &Sandbox, args: &str) -> Vec<Value> {
    let report =
        sandbox.run(&format!("grade --points 12 --format json {args}")).json();
    report["programs"].as_array().unwrap().clone()
}

/// The verdict, the points of 12, each kind of cause, and any first wrong turn.
fn summary(program: &Value) -> String {
    let kinds = program["causes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|cause| &cause["kind"]);
    let mut words: Vec<_> =
        kinds.map(|kind| kind.as_str().unwrap().to_string()).collect();
    words.dedup();
    words.insert(
        0,
        format!(
            "{} {}",
            program["verdict"].as_str().unwrap(),
            program["points"].as_f64().unwrap()
        ),
    );
    words.extend(
        program["first_wrong_turn"].as_u64().map(|turn| format!("at {turn}")),
    );
    words.join(" ")
}

fn assert_graded(source: &str, args: &str, cases: &[(&str, &str)]) {
    let Some((sandbox, names)) =
        compile(source, cases.iter().map(|case| case.0))
    else {
        return;
    };
    let found: Vec<_> = programs(&sandbox, &format!("{names} {args}"))
        .iter()
        .map(summary)
        .collect();
    let found: Vec<_> = cases
        .iter()
        .zip(&found)
        .map(|(case, found)| (case.0, &**found))
        .collect();
    assert_eq!(found, cases);
}

/// The first wrong turns agree with a separate replay on the real `rand()`.
#[test]
fn each_known_mistake_in_a_turn_is_named_with_its_first_wrong_turn() {
    assert_graded(
        "pig",
        "",
        &[
            ("RIGHT", "identical 12"),
            ("BEFORE_TURN=", "explained 4 reseeding reset at 2"),
            ("GOES_ON=total<=20", "explained 4 hold at 3"),
            ("ON_PIG=total=0;continue", "explained 4 pig at 2"),
            ("ON_PIG=continue", "explained 4 pig at 2"),
            ("ON_PIG=break", "explained 4 pig at 2"),
            ("ADDED=ROLL", "explained 0 extra-rand at 1"),
            ("AFTER_TURN=if(total)rand()", "explained 4 extra-rand at 16"),
            ("ONE_ROLL", "explained 0 one-roll at 1"),
            ("ROLL=rand()%6", "explained 0 die-mapping at 1"),
        ],
    );
}

#[test]
fn each_known_mistake_around_the_turns_is_named() {
    assert_graded(
        "pig",
        "",
        &[
            ("LOOP=turn<=turns", "explained 0 turns"),
            ("LOOP=turn<turns-1", "explained 0 turns"),
            ("LOOP=turn>turns", "explained 0 turns"),
            ("AFTER_INPUT=turns=10000", "explained 4 turns"),
            ("AFTER_INPUT=turns=4321", "wrong 0 turns"),
            ("SHARE=double(counts[score]/turns)", "explained 4 division"),
            ("SHARE=counts[score]", "format 0 digits"),
            (
                "SHARE=((double[]){.624541,.099713,.094991,.074189,\
                 .054196,.035198,.017173})[score?score-19:0]",
                "explained 0 no-dice",
            ),
            ("SEED=1", "explained 4 seed"),
            ("GAP=\" \"", "format 0 whitespace"),
            ("STATUS=1", "wrong 0 crash"),
        ],
    );
}

#[test]
fn a_mistake_that_nobody_listed_has_its_first_wrong_turn_shown() {
    let macros = [
        "AFTER_TURN=if(turn==1235)total=25",
        "AFTER_TURN=if(total==25)total=26",
    ];
    let Some((sandbox, names)) = compile("pig", macros) else { return };
    let graded = programs(&sandbox, &names);
    let trace = sandbox.run("reference 1236 --trace").ok();
    let (_, turn) = trace.split_once("Turn 1236: rolls ").unwrap();
    let (rolls, rest) = turn.split_once("; score ").unwrap();
    let (score, first_value) =
        (rest.lines().next().unwrap(), rest.split_whitespace().nth(2).unwrap());
    let note = graded[0]["notes"][0].as_str().unwrap();
    assert!(
        note.starts_with(&format!(
            "the first wrong turn is turn 1,236: rand() gives {first_value}"
        )),
        "{note}"
    );
    assert!(
        note.ends_with(&format!(
            "rolls are {rolls} and the score is \
     {score}, but the program scores 25"
        )),
        "{note}"
    );

    assert_eq!(summary(&graded[0]), "wrong 8 distribution at 1236");

    let first = trace
        .lines()
        .filter(|line| line.starts_with("Turn"))
        .position(|line| line.ends_with("score 25"));
    assert_eq!(
        summary(&graded[1]),
        format!("wrong 4 row at {}", first.unwrap() + 1)
    );
    assert_eq!(graded[1]["wrong_turn"]["score"], Value::Null);
}

#[test]
fn a_clock_seed_is_confirmed_and_the_rest_is_judged() {
    let macros = [
        "SEED=time(0)",
        "LOOP=(turn||(srand(time(0)),1))&&turn<=turns",
        "ROLL=(turn||total||(srand(time(0)),0),rand()%5+1)",
    ];
    let Some((sandbox, names)) = compile("pig", macros) else { return };
    let graded = programs(&sandbox, &names);
    assert_eq!(summary(&graded[0]), "explained 0 clock");
    assert!(
        graded[0]["causes"][0]
            .to_string()
            .contains("the rest of its logic is right")
    );
    assert_eq!(summary(&graded[1]), "explained 0 clock turns");
    assert!(summary(&graded[2]).ends_with(" distribution"), "{}", graded[2]);
    assert!(graded[2]["notes"].to_string().contains("other numbers each time"));
    sandbox.run("grade p0 --accept plausible").exits(0);
    sandbox.run("grade p1 --accept plausible").exits(1);
}

#[test]
fn points_and_status_follow_the_runs_that_pass() {
    let Some((sandbox, _)) =
        compile("pig", ["RIGHT", "GAP=\" \"", "GOES_ON=total<=20"])
    else {
        return;
    };
    assert!(
        sandbox
            .run("grade p0")
            .ok()
            .starts_with("p0: identical, 100 of 100 points\n")
    );
    sandbox.run("grade p0 p1").exits(1);
    sandbox.run("grade p0 p1 --accept format").exits(0);
    let runs = &programs(&sandbox, "p2 --turns 2 --turns 3")[0]["runs"];
    assert_eq!(
        (&runs[0]["passed"], &runs[0]["diff"]),
        (&json!(true), &json!([]))
    );
    assert_eq!(
        (&runs[1]["turns"], &runs[1]["passed"]),
        (&json!(3), &json!(false))
    );

    std::fs::copy(sandbox.path("p0"), sandbox.path("=a b")).unwrap();
    let mut command = sandbox.command("grade p2 --format csv --points 7.5");
    let csv = Running::new(command.arg("=a b")).wait().out;
    assert!(csv.starts_with(
        "program,verdict,points,causes,messages,notes,first_wrong_turn\n\
         p2,explained,2.5,hold,"
    ));
    assert!(csv.ends_with("\n'=a b,identical,7.5,,,,\n"), "{csv}");
    for (args, cause) in [
        ("p0 p1 --format gradescope", "for one program"),
        ("p0 --points -1", "from 0 to"),
        ("p0 --with no-such-interpreter", "cannot start no-such-interpreter"),
        ("p0 --assignment rps-sequence --turns 21", "1 to 20"),
    ] {
        sandbox.run(&format!("grade {args}")).refuses(cause);
    }
}

#[test]
fn the_sequence_of_shapes_is_graded() {
    let task = "--assignment rps-sequence";
    assert_graded(
        "rps",
        task,
        &[
            ("RIGHT", "identical 12"),
            ("SEEDING=", "explained 3 seed"),
            ("SEEDING=srand(time(0))", "explained 0 clock"),
            ("DIE=rand()%3", "explained 0 die-mapping"),
            ("MOST=99", "wrong 9 turns"),
            ("LINE=\"%s(%d)\\n\"", "format 0 whitespace"),
        ],
    );
    assert_graded(
        "rps",
        &format!("{task} --libc msvc"),
        &[("RIGHT", "explained 3 libc")],
    );
}
