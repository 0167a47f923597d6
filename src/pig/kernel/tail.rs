//! Which lanes of a chunk still have a turn: rules 3 and 5 of docs/stream.md.

use super::LANES;

/// The lanes that begin with a turn, in a chunk of at least one.
#[inline(always)]
pub(super) fn first_lanes(turns: u32) -> u32 {
    u32::MAX >> LANES.saturating_sub(turns)
}

/// Gives new turns to the `ended` lanes, lowest first, and returns the lanes
/// for which none was left.
#[inline(always)]
pub(super) fn restart(mut ended: u32, to_start: &mut u32) -> u32 {
    if let Some(left) = to_start.checked_sub(ended.count_ones()) {
        *to_start = left;
        return 0;
    }
    for _ in 0..std::mem::take(to_start) {
        ended &= ended - 1;
    }
    ended
}
