//! Plays the assignment's turns aloud.

use std::io::{self, Write};

use crate::crand::CRand;
use crate::engine::{Tally, Turns};
use crate::pig::{Hold, die, play_turn};

pub(super) fn play(
    out: &mut impl Write,
    mut rand: CRand,
    hold: Hold,
    turns: Turns,
) -> io::Result<Tally> {
    let mut tally = Tally::default();
    for turn in 1..=turns.get() {
        let mut values = Vec::new();
        let score = play_turn(hold, || {
            let value = rand.rand();
            values.push(value);
            die(value)
        });
        tally.record(score, 1);

        let rolls: Vec<_> =
            values.iter().map(|&value| die(value).to_string()).collect();
        writeln!(
            out,
            "Turn {turn}: rolls {}; score {score}",
            rolls.join(", ")
        )?;
        let mut total = 0;
        for value in values {
            let roll = die(value);
            total = if roll == 1 { 0 } else { total + roll };
            writeln!(
                out,
                "  rand() {value:>10}   roll {roll}   total {total}"
            )?;
        }
    }
    writeln!(out)?;
    Ok(tally)
}
