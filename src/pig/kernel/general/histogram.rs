//! Counts how many turns ended with each value.
//!
//! Values are bit-sliced, so the lanes with one value are found by ANDing its
//! bits, from the highest down. The invariant is that `matching[j]` has exactly
//! the lanes whose value agrees with the one being counted from bit j up. Here
//! five lanes have values of three bits, and 4 to 7 are being counted:
//!
//! ```text
//! value                         5   2   7   -   4
//! matching[3], any value        1   1   1   0   1
//! matching[2], AND bit 2        1   0   1   0   1    any  = 3
//! that AND bit 0                1   0   1   0   0    odd  = 2
//! that AND bit 1 in its place   0   0   1   0   0    high = 1
//! that AND both                 0   0   1   0   0    both = 1
//! ```
//!
//! So there are `both` = 1 sevens, `high − both` = 0 sixes, `odd − both` = 1
//! fives, and the one that is left is a four.

use super::lanes::Ends;
use super::{BLOCK, Row};
use crate::pig::faces::bits_for;
use crate::pig::kernel::vector::{Vector, gate};

/// The lowest bits of a value are told apart in registers, in one pass.
const LEAF_BITS: usize = 2;
const LEAF: usize = 1 << LEAF_BITS;

/// No lane gets two values within a window of steps, so a window's steps are
/// laid over each other. The counting waits until a row is full of windows.
pub(in crate::pig::kernel) struct Histogram<V> {
    window: usize,
    filled: usize,
    /// The bits of the values, window by window.
    bits: Vec<Row<V>>,
    /// The last entry has every lane with a value.
    matching: Vec<Row<V>>,
    counts: Vec<[V; LEAF]>,
}

impl<V: Vector> Histogram<V> {
    /// For so many `values`, of which no lane gets two within `window` steps.
    #[inline(always)]
    pub(in crate::pig::kernel) fn new(values: usize, window: u32) -> Self {
        let fits = |&w: &usize| BLOCK.is_multiple_of(w);
        let window = (1..=window as usize).rev().find(fits).unwrap_or(1);
        let (row, bits) =
            ([V::splat(0); BLOCK], bits_for(values as u32) as usize);
        Self {
            window,
            filled: 0,
            bits: vec![row; bits],
            matching: vec![row; bits.max(LEAF_BITS) + 1],
            counts: vec![[V::splat(0); LEAF]; values.div_ceil(LEAF)],
        }
    }

    #[inline(always)]
    pub(in crate::pig::kernel) fn add(&mut self, ends: &Ends<V>) {
        match self.window {
            1 => return self.count_block(ends),
            2 => self.overlay::<2>(ends),
            3 => self.overlay::<3>(ends),
            5 => self.overlay::<5>(ends),
            6 => self.overlay::<6>(ends),
            10 => self.overlay::<10>(ends),
            15 => self.overlay::<15>(ends),
            _ => self.overlay::<BLOCK>(ends),
        }
        if self.filled == BLOCK {
            self.flush();
        }
    }

    #[inline(always)]
    fn count_block(&mut self, ends: &Ends<V>) {
        let top = self.matching.len() - 1;
        self.matching[top] = ends.counted;
        count(
            &ends.value[..self.bits.len()],
            &mut self.matching,
            &mut self.counts,
        );
    }

    #[inline(always)]
    fn overlay<const WINDOW: usize>(&mut self, ends: &Ends<V>) {
        let places = self.filled..self.filled + BLOCK / WINDOW;
        self.filled = places.end;
        let counted = ends.counted.as_chunks::<WINDOW>().0;
        let top = self.matching.len() - 1;
        for (any, steps) in
            self.matching[top][places.clone()].iter_mut().zip(counted)
        {
            *any = steps[0];
            for &step in &steps[1..] {
                *any = *any | step;
            }
        }
        for (row, value) in self.bits.iter_mut().zip(&ends.value) {
            let windows = value.as_chunks::<WINDOW>().0.iter().zip(counted);
            for (cell, (bits, masks)) in
                row[places.clone()].iter_mut().zip(windows)
            {
                let mut sum = bits[0] & masks[0];
                for k in 1..WINDOW {
                    let (bit, mask) = (bits[k], masks[k]);
                    sum = gate!(sum, bit, mask => sum | (bit & mask));
                }
                *cell = sum;
            }
        }
    }

    #[inline(always)]
    fn flush(&mut self) {
        let top = self.matching.len() - 1;
        self.matching[top][self.filled..].fill(V::splat(0));
        count(&self.bits, &mut self.matching, &mut self.counts);
        self.filled = 0;
    }

    /// The count of each value in the first `chunks` elements together.
    #[inline(always)]
    pub(in crate::pig::kernel) fn finish(mut self, chunks: usize) -> Vec<u64> {
        self.flush();
        let mut sums = Vec::new();
        for leaf in &self.counts {
            let mut own = [0; LEAF];
            for (sum, count) in own.iter_mut().zip(leaf) {
                *sum =
                    count.store()[..chunks].iter().map(|&n| u64::from(n)).sum();
            }
            let [any, odd, high, both] = own;
            sums.extend([
                any + both - odd - high,
                odd - both,
                high - both,
                both,
            ]);
        }
        sums
    }
}

/// Walks the tree of values from the highest bit down, and skips each branch
/// that no lane is on.
#[inline(always)]
fn count<V: Vector>(
    bits: &[Row<V>],
    matching: &mut [Row<V>],
    counts: &mut [[V; LEAF]],
) {
    let zeros = [V::splat(0); BLOCK];
    let (mut value, mut level) = (0usize, matching.len() - 1);
    while value < LEAF * counts.len() {
        let mut is_taken = true;
        while is_taken && level > LEAF_BITS {
            level -= 1;
            let (lower, upper) = matching.split_at_mut(level + 1);
            let flip = V::splat(((value >> level) as u32 & 1).wrapping_sub(1));
            is_taken = narrow(&upper[0], &bits[level], flip, &mut lower[level]);
        }
        if is_taken {
            let low =
                [bits.first().unwrap_or(&zeros), bits.get(1).unwrap_or(&zeros)];
            count_leaf(&matching[level], low, &mut counts[value / LEAF]);
        }
        value += 1 << level;
        level = value.trailing_zeros() as usize + 1;
    }
}

/// Keeps the lanes of `from` whose bit, XOR `flip`, is set. Says if any is.
#[inline(always)]
fn narrow<V: Vector>(
    from: &Row<V>,
    bits: &Row<V>,
    flip: V,
    to: &mut Row<V>,
) -> bool {
    let mut any = V::splat(0);
    for i in 0..BLOCK {
        let (lanes, bit) = (from[i], bits[i]);
        to[i] = gate!(lanes, bit, flip => lanes & (bit ^ flip));
        any = any | to[i];
    }
    any.store()[..V::WIDTH].iter().any(|&lanes| lanes != 0)
}

/// Counts the lanes with any low bits, with bit 0, with bit 1 and with both.
/// Those take fewer gates than the four values, which follow from them.
#[inline(always)]
fn count_leaf<V: Vector>(
    lanes: &Row<V>,
    low: [&Row<V>; 2],
    counts: &mut [V; LEAF],
) {
    let mut sums = [V::splat(0); LEAF];
    for i in 0..BLOCK {
        let (any, odd) = (lanes[i], lanes[i] & low[0][i]);
        let masks = [any, odd, any & low[1][i], odd & low[1][i]];
        for (sum, mask) in sums.iter_mut().zip(masks) {
            *sum = sum.add(mask.count_ones());
        }
    }
    for (count, sum) in counts.iter_mut().zip(sums) {
        *count = count.add(sum.widen());
    }
}
