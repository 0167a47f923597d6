//! A strategy of your own: always roll five times.

use pigsim::{Dice, Trials};

fn five_rolls(dice: &mut Dice) -> u32 {
    let mut total = 0;
    for _ in 0..5 {
        match dice.roll(6) {
            1 => return 0,
            die => total += die,
        }
    }
    total
}

fn main() -> Result<(), pigsim::Error> {
    let mean = Trials::new(50_000_000).run(five_rolls)?.mean();
    // Five dice without a 1 add up to 20 on average.
    let exact = 20.0 * (5.0f64 / 6.0).powi(5);
    println!("mean score: {mean}");
    println!("exact:      {exact:.4}");
    assert!((mean.value - exact).abs() < 0.005);
    Ok(())
}
