//! A user's own trial in the engine, beside the same closure in bare rayon.

#[path = "../../examples/whole_game.rs"]
#[allow(dead_code)]
mod whole_game;

use pigsim::{Hold, Trials, play_turn, yardstick};
use rayon::prelude::*;
use whole_game::first_player_wins;

use crate::cases::{CHUNK, Case};

pub fn groups() -> Vec<(&'static str, Vec<Case>)> {
    let threads = rayon::current_num_threads();
    let games = threads as u64 * CHUNK;
    let bare = move || {
        let wins = |seed| {
            let mut dice = yardstick::dice(seed);
            (0..CHUNK)
                .map(|_| u64::from(first_player_wins(&mut dice)))
                .sum::<u64>()
        };
        (0..games / CHUNK).into_par_iter().map(wins).sum::<u64>()
    };
    let plain = move || Trials::new(games).run(first_player_wins).unwrap();
    let saved = move || {
        let directory = tempfile::tempdir().unwrap();
        let trials =
            Trials::new(games).checkpoint(directory.path().join("run"), "game");
        trials.run(first_player_wins).unwrap()
    };
    let turn = || {
        let turn = |dice: &mut pigsim::Dice| {
            play_turn(Hold::default(), || dice.roll(6))
        };
        Trials::new(4 * CHUNK).run(turn).unwrap()
    };
    vec![
        (
            "whole-game",
            vec![
                Case::new("bare-rayon", threads, games, bare),
                Case::new("trials", threads, games, plain),
                Case::new("checkpoint", threads, games, saved),
            ],
        ),
        ("own-turn", vec![Case::new("trials", 1, 4 * CHUNK, turn)]),
    ]
}
