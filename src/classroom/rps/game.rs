//! Judges the second part of the assignment, which is the $10 game.

use super::dialogue::{Match, Move, SEED_PROMPT, SHAPE_PROMPT, rules};
use crate::classroom::comparison::Text;
use crate::classroom::finding::{Cause, Finding, Kind, Verdict};
use crate::classroom::rand_use::Generator;
use crate::crand::Libc;
use crate::rps::Outcome::{self, Loss, Tie, Win};
use crate::rps::{Sequence, Shape};

/// How each move of a game goes for the player. `None` is a try to leave.
type Course = &'static [Option<Outcome>];

const W: Option<Outcome> = Some(Win);
const L: Option<Outcome> = Some(Loss);
const T: Option<Outcome> = Some(Tie);

const COURSES: [(&str, Course); 5] = [
    ("going broke", &[W, L, L]),
    ("a tie", &[T, L]),
    ("leaving too early", &[None, W, W, None, W, W, None]),
    ("leaving after three hands", &[W, T, W, None]),
    ("ten hands", &[W, W, L, T, W, L, W, T, W, L]),
];

/// One game to put a program through.
pub struct Script {
    pub name: String,
    seed: u32,
    moves: Vec<String>,
    pub right_output: String,
}

/// A game for each way to end. The last one has this `seed`.
pub fn scripts(libc: Libc, seed: u32) -> Vec<Script> {
    let script = |((name, course), seed): ((&str, Course), u32)| {
        let mut table = Match::new(Sequence::new(libc, seed));
        let (mut moves, mut right_output) = (Vec::new(), rules() + SEED_PROMPT);
        for &outcome in course {
            let theirs = table.shapes.clone().draw();
            let shape = Shape::ALL
                .into_iter()
                .find(|s| Some(s.against(theirs)) == outcome);
            moves.push(shape.map_or("-1".into(), |s| s.value().to_string()));
            right_output += SHAPE_PROMPT;
            right_output +=
                &table.answer(shape.map_or(Move::Leave, Move::Play));
        }
        Script { name: name.into(), seed, moves, right_output }
    };
    COURSES.into_iter().zip([2, 6, 7, 1000, seed]).map(script).collect()
}

/// What follows each time that the text asks for a shape.
fn replies(text: &str) -> Vec<String> {
    let asks = SHAPE_PROMPT[.."Enter your shape".len()].to_lowercase();
    text.to_lowercase()
        .split(&asks)
        .skip(1)
        .take(100)
        .map(String::from)
        .collect()
}

fn dollars(reply: &str) -> impl Iterator<Item = u32> {
    reply.split('$').skip(1).filter_map(|rest| {
        rest.trim_start()
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    })
}

impl Script {
    pub fn input(&self) -> String {
        format!("{}\n{}\n", self.seed, self.moves.join("\n"))
    }

    pub fn judge(
        &self,
        found: &Text,
        expected: &str,
        generator: &Generator,
    ) -> Finding {
        let fault = self.first_fault(&replies(&found.text), &replies(expected));
        let fault =
            fault.map(|fault| generator.fault(self.seed).unwrap_or(fault));
        found.judge(expected, fault.map(|cause| (Verdict::Wrong, Some(cause))))
    }

    /// Whatever the words are, a game must ask as often as the right one does,
    /// and show the same balances.
    fn first_fault(&self, own: &[String], right: &[String]) -> Option<Cause> {
        if own.is_empty() && !right.is_empty() {
            return Some(
                Kind::Wording
                    .because(format!("it never asks \"{SHAPE_PROMPT}\"")),
            );
        }
        let mut faults = own.iter().zip(right).enumerate().filter_map(
            |(index, (reply, due))| {
                let (balance, shown) =
                    (dollars(due).last(), dollars(reply).last());
                let fault = match (
                    index + 1 == own.len(),
                    index + 1 == right.len(),
                ) {
                    (true, false) => {
                        "the game must go on, but the program ends it".into()
                    }
                    (false, true) => {
                        "the game is over, but the program asks again".into()
                    }
                    _ => {
                        let (balance, shown) = balance.zip(shown)?;
                        dollars(reply)
                            .all(|amount| amount != balance)
                            .then_some(())?;
                        format!(
                            "the balance must be ${balance}, but the program \
                         shows ${shown}"
                        )
                    }
                };
                let moves =
                    self.moves[..self.moves.len().min(index + 1)].join(", ");
                Some(format!(
                    "with seed {} and after the answers {moves}, {fault}",
                    self.seed
                ))
            },
        );
        faults.next().map(|message| Kind::Rolls.because(message))
    }
}
