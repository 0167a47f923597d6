//! The Rock-Paper-Scissors assignment: its shapes, and its $10 game.
//!
//! ```
//! use pigsim::Libc;
//! use pigsim::rps::{Ending, Game, Outcome, Sequence, Shape};
//!
//! let mut system = Sequence::new(Libc::Msvc, 2);
//! let mut game = Game::new();
//! assert_eq!(game.play(Shape::Rock, system.draw()), Ok(Outcome::Tie));
//! assert_eq!(game.play(Shape::Paper, system.draw()), Ok(Outcome::Loss));
//! assert_eq!(game.ending(), Some(Ending::Broke));
//! ```

mod game;
mod shape;

pub use game::{Ending, Game, Refusal};
pub use shape::{Outcome, Sequence, Shape};
