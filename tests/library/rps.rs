use pigsim::Libc;
use pigsim::rps::Shape::{Paper, Rock, Scissors};
use pigsim::rps::{Ending, Game, Outcome, Refusal, Sequence, Shape};

#[test]
fn each_shape_beats_one_other() {
    for (winner, loser) in [(Rock, Scissors), (Paper, Rock), (Scissors, Paper)]
    {
        assert_eq!(winner.against(loser), Outcome::Win);
        assert_eq!(loser.against(winner), Outcome::Loss);
        assert_eq!(winner.against(winner), Outcome::Tie);
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = Game::new();
    for _ in 0..3 {
        let before = game.clone();
        assert_eq!(game.leave(), Err(Refusal::TooEarly));
        assert_eq!(game, before);
        game.play(Paper, Rock).unwrap();
    }
    assert_eq!(game.leave(), Ok(()));
    assert_eq!(game.play(Rock, Paper), Err(Refusal::GameOver));
    assert_eq!(game.leave(), Err(Refusal::GameOver));
    assert_eq!((game.ending(), game.balance()), (Some(Ending::Left), 40));
}

#[test]
fn the_tenth_hand_ends_the_game_broke_or_not() {
    for (last, ending) in
        [(Rock, Ending::AllHandsPlayed), (Paper, Ending::Broke)]
    {
        let mut game = Game::new();
        for system in [Rock; 9].into_iter().chain([last]) {
            game.play(Rock, system).unwrap();
        }
        assert_eq!((game.ending(), game.hands()), (Some(ending), 10));
    }
}

#[test]
fn of_all_move_sequences_41746_go_broke_whatever_the_seed() {
    for seed in [0, 2, 6, u32::MAX] {
        let goes_broke = |moves: &usize| {
            let mut game = Game::new();
            let mut system = Sequence::new(Libc::Msvc, seed);
            while game.ending().is_none() {
                let player = Shape::ALL[moves / 3usize.pow(game.hands()) % 3];
                game.play(player, system.draw()).unwrap();
            }
            game.ending() == Some(Ending::Broke)
        };
        assert_eq!((0..59_049).filter(goes_broke).count(), 41_746);
    }
}
