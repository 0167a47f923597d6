use crate::sandbox::{pigsim, piped};

const COUNT: &str = "Enter the num of shapes in the sequence (1 to 20): ";
const SEED: &str = "Enter the seed for random number generation: ";
const SHAPE: &str =
    "Enter your shape (1 for Rock, 2 for Paper, 3 for Scissors): ";

fn shapes(values: &str) -> String {
    let names = ["Rock (1)\n", "Paper (2)\n", "Scissors (3)\n"];
    values
        .split(' ')
        .map(|value| names[value.parse::<usize>().unwrap() - 1])
        .collect()
}

#[test]
fn the_sequence_is_the_course_s_sample() {
    let sample = shapes("2 2 3 2 2 1 2 2 3 3 2 1 1 2 2 1 2 2 2 1");
    assert_eq!(
        piped("21\n20\n6\n", "rps sequence").ok(),
        format!(
            "{COUNT}Your input number is out of range.\n{COUNT}{SEED}{sample}"
        )
    );
    assert_eq!(
        piped("6", "rps sequence --count 20").ok(),
        format!("{SEED}{sample}")
    );
    assert_eq!(
        piped("20", "rps sequence --seed 6").ok(),
        format!("{COUNT}{sample}")
    );
    assert_eq!(
        pigsim("rps sequence --count 10 --seed 2").ok(),
        shapes("1 3 1 3 1 1 2 2 2 2")
    );
}

#[test]
fn the_seed_wraps_and_the_library_matters() {
    // glibc's first three values for this seed are 254925627, 1205188300 and
    // 366127624.
    let expected = shapes("1 2 2");
    assert_eq!(
        pigsim("rps sequence --count 3 --seed -1 --libc glibc").ok(),
        expected
    );
    let asked_again =
        piped("4294967296 x -1", "rps sequence --count 3 --libc glibc").ok();
    assert!(
        asked_again.matches(SEED).count() == 3
            && asked_again.ends_with(&expected)
    );
}

#[test]
fn a_tie_and_a_loss_is_broke_after_two_hands() {
    let game = piped("2\n1\n2\n", "rps play").ok();
    let (rules, rest) = game.split_once(SEED).unwrap();
    assert!(rules.contains("-1 to leave"));
    assert_eq!(
        rest,
        format!(
            "{SHAPE}Hand 1: you play Rock (1), the system plays Rock (1).\n\
             It is a tie. Balance: $10.\n\
             {SHAPE}Hand 2: you play Paper (2), the system plays \
             Scissors (3).\n\
             You lose $10. Balance: $0.\n\
             Game over: you are broke after 2 hands. Your balance is $0.\n"
        )
    );
}

#[test]
fn leaving_is_refused_at_the_third_hand_and_accepted_at_the_fourth() {
    let game = piped("2 1 -1 2 -1", "rps play --seed 2").ok();
    assert_eq!(game.matches("Not yet: you must play 3 hands").count(), 1);
    assert!(
        game.contains("Hand 3: you play Paper (2), the system plays Rock (1).")
    );
    assert!(game.ends_with("you left after 3 hands. Your balance is $40.\n"));
}

#[test]
fn ten_hands_end_the_game_and_bad_answers_use_none() {
    let moves = "PAPER r lizard p Rock 4 2 0 paper\r\ns S scissors 3 1 1";
    let game = piped(moves, "rps play --seed 2").ok();
    assert_eq!(game.matches("is not a shape").count(), 3);
    assert!(game.ends_with("all 10 hands are played. Your balance is $110.\n"));
}

#[test]
fn input_that_ends_early_is_an_error_with_the_balance() {
    piped("2 2", "rps play").exits(2).says("1 hand, with a balance of $20");
    pigsim("rps play").exits(2).says("$10");
    piped("0", "rps sequence").exits(2).says("the input ended");
}
