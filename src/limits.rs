//! The limits of a turn's rules, which the errors name.

pub(crate) const MAX_HOLD: u32 = 1000;
pub(crate) const MAX_ROLLS: u32 = 100;
pub(crate) const MAX_FACES: usize = 64;
/// What one face may be worth.
pub(crate) const MAX_WORTH: u32 = 100;
