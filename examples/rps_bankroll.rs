//! The final balance of a Rock-Paper-Scissors player who picks at random and
//! never leaves.

use pigsim::rps::{Game, Shape};
use pigsim::{Dice, Trials};

fn final_balance(dice: &mut Dice) -> u32 {
    let mut shape = || Shape::ALL[dice.roll(3) as usize - 1];
    let mut game = Game::new();
    while game.play(shape(), shape()).is_ok() {}
    game.balance()
}

fn main() -> Result<(), pigsim::Error> {
    let balances = Trials::new(10_000_000).run(final_balance)?;
    for (dollars, _) in balances.iter() {
        println!("${dollars:<3} {:.6}", balances.estimate(dollars));
    }
    let broke = 41_746.0 / 59_049.0;
    println!("exact chance of $0: {broke:.6}");
    assert!((balances.estimate(0).value - broke).abs() < 0.0005);
    Ok(())
}
