//! The dialogue of the $10 game. Only its prompts are the course's wording.

use std::io::Write;

use anyhow::{Context, Result};

use super::{Console, System};
use crate::rps::{Ending, Game, Outcome, Shape};
use crate::show::{plural, shorten, visible};
use crate::typed::count;

const SHAPE_PROMPT: &str =
    "Enter your shape (1 for Rock, 2 for Paper, 3 for Scissors): ";
const STAKE: u32 = Game::STAKE;

enum Move {
    Play(Shape),
    Leave,
}

fn parse_move(text: &str) -> Result<Move, String> {
    let number = count::integer(text).ok();
    let is_meant = |shape: &Shape| {
        let name = shape.to_string();
        number == Some(shape.value().into())
            || [&name, &name[..1]]
                .iter()
                .any(|form| form.eq_ignore_ascii_case(text))
    };
    match Shape::ALL.into_iter().find(is_meant) {
        Some(shape) => Ok(Move::Play(shape)),
        None if number == Some(-1) => Ok(Move::Leave),
        None => Err(format!(
            "'{}' is not a shape. Enter 1, 2 or 3, a name or its initial, or \
             -1 to leave.",
            shorten(&visible(text.trim()), 20)
        )),
    }
}

pub(super) fn play(console: &mut Console<'_>, system: &System) -> Result<()> {
    writeln!(
        console.out,
        "Rock beats scissors, paper beats rock, and scissors beats paper.\n\
         You start with ${STAKE}. A win adds ${STAKE}, a loss takes \
         ${STAKE}, and a tie changes nothing.\n\
         Enter each shape as its number, its name or its initial.\n\
         The game ends at $0 or after {} hands. After {} hands, enter -1 to \
         leave.\n",
        Game::MAX_HANDS,
        Game::MIN_HANDS
    )?;
    let mut game = Game::new();
    let cut_short = |game: &Game| {
        let hands = plural(game.hands().into(), "hand");
        format!(
            "the input ended after {hands}, with a balance of ${}",
            game.balance()
        )
    };
    let mut shapes =
        system.start(console)?.with_context(|| cut_short(&game))?;

    let ending = loop {
        if let Some(ending) = game.ending() {
            break ending;
        }
        match console
            .ask(SHAPE_PROMPT, parse_move)?
            .with_context(|| cut_short(&game))?
        {
            Move::Play(yours) => {
                hand(console.out, &mut game, yours, shapes.draw())?
            }
            Move::Leave => {
                if let Err(reason) = game.leave() {
                    writeln!(
                        console.out,
                        "Not yet: {reason}, and you have played {}.",
                        game.hands()
                    )?;
                }
            }
        }
    };
    let hands = plural(game.hands().into(), "hand");
    let reason = match ending {
        Ending::Broke => format!("you are broke after {hands}"),
        Ending::Left => format!("you left after {hands}"),
        Ending::AllHandsPlayed => format!("all {hands} are played"),
    };
    writeln!(
        console.out,
        "Game over: {reason}. Your balance is ${}.",
        game.balance()
    )?;
    Ok(())
}

fn hand(
    out: &mut impl Write,
    game: &mut Game,
    yours: Shape,
    theirs: Shape,
) -> Result<()> {
    let result = match game.play(yours, theirs)? {
        Outcome::Win => format!("You win ${STAKE}."),
        Outcome::Loss => format!("You lose ${STAKE}."),
        Outcome::Tie => "It is a tie.".into(),
    };
    writeln!(
        out,
        "Hand {}: you play {yours} ({}), the system plays {theirs} ({}).\n\
         {result} Balance: ${}.",
        game.hands(),
        yours.value(),
        theirs.value(),
        game.balance()
    )?;
    Ok(())
}
