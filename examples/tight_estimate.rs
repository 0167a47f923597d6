//! Estimates the chance of a pig from ten billion turns, with progress, and
//! settles for fewer after ten seconds.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Instant;

use pigsim::{Batch, Exact, Hold};

fn main() -> Result<(), pigsim::Error> {
    let hold = Hold::new(25)?;
    let start = Instant::now();
    let batch = Batch::new(10_000_000_000).seed(7).hold(hold);
    let tally = batch.run_with(|progress| {
        eprint!("\r{} of {} turns", progress.done(), progress.target());
        if start.elapsed().as_secs() < 10 { Continue(()) } else { Break(()) }
    })?;
    eprintln!();

    println!("estimate: {}", tally.estimate(0));
    println!("exact:    {:.7}", Exact::new(hold).probability(0).to_f64());
    Ok(())
}
