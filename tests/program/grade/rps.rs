//! The two parts of Rock-Paper-Scissors.

use super::{assert_graded, assert_says, assert_summaries, compile};
use crate::sandbox::piped;

const SEQUENCE: &str = "--assignment rps-sequence";

#[test]
fn the_sequence_of_shapes_is_graded() {
    let cases = [
        ("IS_TAKEN=count<=20", "wrong 9.6 turns"),
        ("IS_TAKEN=tries||(count>=1&&count<=20)", "wrong 9.6 turns"),
        ("IS_TAKEN=count>=1&&count<20", "wrong 9.6 crash turns"),
        ("NAMED=die-1", "wrong 0 die-mapping"),
        ("RIGHT", "identical 12"),
        ("SEEDING=srand(time(0))", "explained 0 clock"),
        ("DIE=rand()%3", "explained 0 die-mapping"),
        ("LINE=\"%s(%d)\\n\"", "format 0 whitespace"),
    ];
    let Some(graded) = assert_graded("rps", SEQUENCE, &cases) else { return };
    assert_says(&graded[0], "it accepts the count 0;");
    assert_says(&graded[1], "after refusing 0, it accepts the count -3;");
    assert_says(&graded[2], "it refuses the count 20;");
    assert_says(&graded[3], "it prints Rock with the number 2, but 2 is Paper");

    let msvc = format!("{SEQUENCE} --libc msvc");
    assert_graded("rps", &msvc, &[("RIGHT", "identical 12")]);
    assert_summaries(
        compile("rps", ["RIGHT"]),
        &msvc,
        &[("RIGHT", "explained 2.4 libc")],
    );
    let solved = format!("{SEQUENCE} --solution p0.cpp");
    assert_graded(
        "rps",
        &solved,
        &[("LINE=\"%s=%d\\n\"", "identical 12"), ("RIGHT", "format 0 wording")],
    );
}

#[test]
fn the_game_is_graded_by_a_solution_or_by_ours() {
    let cases = [
        ("RIGHT", "identical 12"),
        ("TIE=-10", "wrong 4.8 rolls"),
        ("LEAST_HANDS=2", "wrong 9.6 rolls"),
        ("LEAST_HANDS=4", "wrong 9.6 rolls"),
        ("MOST_HANDS=11", "wrong 9.6 rolls"),
    ];
    let args = "--assignment rps-game --solution p0.cpp";
    let Some(graded) = assert_graded("game", args, &cases) else { return };
    assert_says(&graded[2], "the game must go on, but the program ends it");
    assert_says(&graded[4], "the game is over, but the program asks again");
    let cases =
        [("RIGHT", "format 12 wording"), ("TIE=10", "wrong 4.8 wording rolls")];
    let graded =
        assert_graded("game", "--assignment rps-game --accept format", &cases);
    assert_says(
        &graded.unwrap()[1],
        "the balance must be $10, but the program shows $20",
    );
}

#[test]
fn a_saved_or_pasted_sequence_is_checked() {
    let printed = piped("21 12 6", "rps sequence").ok();
    let typed = printed
        .replacen("20): Y", "20): 21\nY", 1)
        .replace("20): E", "20): 12\nE")
        .replace("tion: ", "tion: 6\n");
    let session =
        format!("C:\\rps>rps.exe\n{typed}\nC:\\rps>").replace('\n', "\r\n");
    let check = |text: &str, args: &str| {
        piped(text, &format!("check - {SEQUENCE} {args}"))
    };
    assert!(check(&printed, "--seed 6 --libc msvc").ok().contains("identical"));
    assert!(check(&session, "--libc msvc").ok().contains("equivalent"));
    assert!(check(&session, "").exits(1).out.contains("it ran on msvc's"));
    check(&printed, "").refuses("give it with --seed");
}
