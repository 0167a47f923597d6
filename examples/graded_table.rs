//! Prints the assignment's table for 10,000 turns.

use pigsim::{GradedTable, Hold, Reference};

fn main() -> Result<(), pigsim::Error> {
    let tally = Reference::new(10_000).run()?;
    print!("{}", GradedTable::new(Hold::default(), &tally));
    Ok(())
}
