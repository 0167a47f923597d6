//! What the bit-sliced algorithm needs from an instruction set.
//!
//! Everything that touches a vector is `#[inline(always)]` and uses no
//! closures, so that it is compiled inside the kernel's `#[target_feature]`
//! entry point and with its instructions.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::engine::Chunk;

pub(super) const MAX_WIDTH: usize = 16;

/// One value per element; those past a vector's width mean nothing.
pub(super) type Elements<T = u32> = [T; MAX_WIDTH];

pub(super) const PCG_MULTIPLIER: u64 = 6_364_136_223_846_793_005;

/// The inside of a PCG32 for each element: each draw multiplies the state by
/// [`PCG_MULTIPLIER`] and adds the increment.
#[derive(Clone, Copy)]
pub(super) struct Seeds {
    pub(super) states: Elements<u64>,
    pub(super) increments: Elements<u64>,
}

impl Seeds {
    /// Elements without a chunk repeat the first.
    pub(super) fn new(chunks: &[Chunk]) -> Self {
        let seeds: Elements<_> =
            std::array::from_fn(|i| chunks.get(i).unwrap_or(&chunks[0]).seed());
        Self {
            states: seeds.map(|[state, _]| state),
            increments: seeds.map(|[_, increment]| increment),
        }
    }
}

/// A register of 32-bit elements. Each element belongs to one chunk, and each
/// of its bits to one lane of that chunk.
pub(super) trait Vector:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
{
    const WIDTH: usize;

    /// How many results of `count_ones` may be added before `widen` is due.
    const COUNTS_BEFORE_WIDEN: u32 = 31;

    /// Whether plain Pig draws its words one step early, so that a step never
    /// waits for them. That takes three more registers.
    const DRAWS_EARLY: bool = false;

    /// One PCG32 per element.
    type Generator;

    fn generator(seeds: &Seeds) -> Self::Generator;

    /// The next three outputs of each element's generator.
    fn draw(generator: &mut Self::Generator) -> [Self; 3];

    fn load(elements: &Elements) -> Self;

    fn store(self) -> Elements;

    /// Adds element by element. No sum ever overflows.
    fn add(self, other: Self) -> Self;

    /// Counts set bits: per byte, or per element where that is as cheap.
    fn count_ones(self) -> Self;

    /// Turns a sum of `count_ones` results into one count per element.
    fn widen(self) -> Self;

    /// Applies a three-input truth table, where one instruction can.
    #[inline(always)]
    fn ternary<const TABLE: i32>(_: Self, _: Self, _: Self) -> Option<Self> {
        None
    }

    #[inline(always)]
    fn splat(element: u32) -> Self {
        Self::load(&[element; MAX_WIDTH])
    }
}

/// Evaluates a formula of three vectors of type `V`: in one instruction where
/// there is one, and as written otherwise. The compiler fuses such formulas by
/// itself too, but it first reshapes them and ends up with more instructions.
macro_rules! gate {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {
        V::ternary::<
            {
                let ($a, $b, $c) = (0xf0, 0xcc, 0xaa);
                $formula & 0xff
            },
        >($a, $b, $c)
        .unwrap_or($formula)
    };
}
pub(super) use gate;

/// The sum and the carry.
#[inline(always)]
pub(super) fn full_adder<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    (gate!(a, b, c => a ^ b ^ c), gate!(b, a, c => (a & b) | (c & (a ^ b))))
}

#[inline(always)]
pub(super) fn select<V: Vector>(mask: V, yes: V, no: V) -> V {
    gate!(no, mask, yes => no ^ (mask & (no ^ yes)))
}

/// Implements `Backend` for `$backend` with vectors of type `$vector`, behind
/// entry points that enable `$features`. For use in an instruction set's own
/// file only, which hands out the back end once it has found those features.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! backend {
    ($backend:ident, $vector:ident, $features:literal) => {
        impl super::Backend for $backend {
            fn width(&self) -> usize {
                $vector::WIDTH
            }

            backend!($features, super::plain::play::<$vector>,
                play_plain(
                    hold: crate::pig::Hold,
                    chunks: &[crate::engine::Chunk]
                ) -> crate::engine::Tally);
            backend!($features, super::general::play::<$vector>,
                play_general(
                    circuit: &super::general::Circuit,
                    chunks: &[crate::engine::Chunk],
                    check_in: crate::engine::CheckIn<'_>
                ) -> crate::engine::Played);
            backend!($features, super::game::play::<$vector>,
                play_game(
                    setup: &super::game::Setup,
                    chunks: &[crate::engine::Chunk],
                    check_in: crate::engine::CheckIn<'_>
                ) -> crate::engine::Played);
            backend!($features, super::plain::draw::<$vector>,
                draw(steps: u32, chunks: &[crate::engine::Chunk]) -> u32);
        }
    };
    (
        $features:literal, $generic:expr,
        $method:ident($($argument:ident: $type:ty),*) -> $result:ty
    ) => {
        fn $method(&self, $($argument: $type),*) -> $result {
            #[target_feature(enable = $features)]
            fn enabled($($argument: $type),*) -> $result {
                $generic($($argument),*)
            }
            // SAFETY: the file's `detect` has found every feature that this
            // enables, or there would be no `self`.
            unsafe { enabled($($argument),*) }
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use backend;

/// Implements the bit operators for a newtype from its AND, OR and XOR
/// intrinsics. For use in an instruction set's own file only.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! bit_operators {
    ($vector:ident, $and:ident, $or:ident, $xor:ident) => {
        bit_operators!($vector: BitAnd, bitand, $and);
        bit_operators!($vector: BitOr, bitor, $or);
        bit_operators!($vector: BitXor, bitxor, $xor);

        impl std::ops::Not for $vector {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }
    };
    ($vector:ident: $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the processor has the instruction, by the invariant
                // of the file that defines the vector.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use bit_operators;
