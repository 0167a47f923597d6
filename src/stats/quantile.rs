//! The one definition of a quantile, for counts and for exact chances.

/// The lowest outcome that, with those below it, has at least `share` of the
/// whole. `rising` has each possible outcome with that running share.
pub(crate) fn quantile(
    rising: impl Iterator<Item = (u32, f64)>,
    share: f64,
) -> Option<u32> {
    let mut outcomes = rising.filter(|&(_, reached)| reached >= share);
    match share {
        // A running share can round to 1 before the rarest outcomes.
        1.0 => outcomes.last(),
        0.0..1.0 => outcomes.next(),
        _ => None,
    }
    .map(|(outcome, _)| outcome)
}
