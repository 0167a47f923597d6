//! The $10 game, as a state machine without I/O.

use super::{Outcome, Shape};

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The balance is $0, whichever hand that happened on.
    Broke,
    /// The player left.
    Left,
    /// All ten hands were played, and money remains.
    AllHandsPlayed,
}

/// Why a move is not allowed. A refused move changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// Fewer than three hands have been played.
    #[error("you must play {} hands before you leave", Game::MIN_HANDS)]
    TooEarly,
    /// The game has already ended.
    #[error("the game is over")]
    GameOver,
}

/// A game: the player starts with $10, and wins or loses $10 a hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    balance: u32,
    hands: u32,
    left: bool,
}

impl Game {
    /// The first balance and each hand's bet, in dollars.
    pub(crate) const STAKE: u32 = 10;
    pub(crate) const MIN_HANDS: u32 = 3;
    pub(crate) const MAX_HANDS: u32 = 10;

    /// A game before its first hand.
    pub fn new() -> Self {
        Self { balance: Self::STAKE, hands: 0, left: false }
    }

    /// The player's dollars.
    pub fn balance(&self) -> u32 {
        self.balance
    }

    /// The hands played so far, ties included.
    pub fn hands(&self) -> u32 {
        self.hands
    }

    /// Why the game is over, or `None` while it goes on.
    pub fn ending(&self) -> Option<Ending> {
        if self.balance == 0 {
            Some(Ending::Broke)
        } else if self.left {
            Some(Ending::Left)
        } else {
            (self.hands == Self::MAX_HANDS).then_some(Ending::AllHandsPlayed)
        }
    }

    /// Plays a hand.
    ///
    /// # Errors
    ///
    /// If the game is over.
    pub fn play(
        &mut self,
        player: Shape,
        system: Shape,
    ) -> Result<Outcome, Refusal> {
        self.require_open()?;
        let outcome = player.against(system);
        match outcome {
            Outcome::Win => self.balance += Self::STAKE,
            Outcome::Loss => self.balance -= Self::STAKE,
            Outcome::Tie => {}
        }
        self.hands += 1;
        Ok(outcome)
    }

    /// Ends the game with the balance as it is.
    ///
    /// # Errors
    ///
    /// Before three hands have been played, or if the game is over.
    pub fn leave(&mut self) -> Result<(), Refusal> {
        self.require_open()?;
        if self.hands < Self::MIN_HANDS {
            return Err(Refusal::TooEarly);
        }
        self.left = true;
        Ok(())
    }

    fn require_open(&self) -> Result<(), Refusal> {
        self.ending().map_or(Ok(()), |_| Err(Refusal::GameOver))
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}
