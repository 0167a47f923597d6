//! Draws a block's words, and turns them into dice: rule 4 of docs/stream.md.

use std::array;

use super::synthesis::{FIRST_WORD, Gate, Kind, Wanted, Wire, synthesise};
use super::{BLOCK, Row};
use crate::pig::kernel::vector::{Vector, select};
use crate::pig::layout::Layout;

/// A face is worth at most 100.
pub(super) const MAX_GAIN_BITS: usize = 7;

/// What every lane has rolled in each step of a block.
pub(super) struct Dice<'a, V> {
    pub(super) rolled: &'a Row<V>,
    pub(super) pig: &'a Row<V>,
    /// It means nothing for a pig.
    pub(super) gain: [&'a Row<V>; MAX_GAIN_BITS],
}

pub(super) struct Decoder {
    /// Where each word of a block goes, in rows laid end to end.
    places: Vec<[usize; 3]>,
    /// Gates whose inputs are rows, each with the row of its result.
    program: Vec<(Gate, usize)>,
    /// The rows of `rolled`, of `pig` and of each bit of the gain.
    results: [usize; 2 + MAX_GAIN_BITS],
    rows: usize,
}

impl Decoder {
    pub(super) fn new(layout: &Layout) -> Self {
        let words = layout.words as usize;
        let all = u64::MAX >> (64 - (1 << words));
        let counts = if layout.rolls.is_some() { all } else { 0 };
        let mut wanted = vec![
            Wanted { table: layout.rolled, matters: counts },
            Wanted { table: layout.pig, matters: all },
        ];
        let matters = all & !layout.pig;
        wanted
            .extend(layout.gain.iter().map(|&table| Wanted { table, matters }));
        let (gates, results) = synthesise(layout.words, &wanted);

        let (program, row_of) = allot(FIRST_WORD + words, &gates, &results);
        let place = |n: usize| (FIRST_WORD + n % words) * BLOCK + n / words;
        Self {
            places: (0..words * BLOCK / 3)
                .map(|draw| array::from_fn(|i| place(3 * draw + i)))
                .collect(),
            program,
            results: array::from_fn(|i| {
                results.get(i).map_or(0, |&w| row_of[w])
            }),
            rows: row_of.iter().max().map_or(0, |row| row + 1),
        }
    }

    #[inline(always)]
    pub(super) fn rows<V: Vector>(&self) -> Vec<Row<V>> {
        let mut rows = vec![[V::splat(0); BLOCK]; self.rows];
        rows[1] = [V::splat(!0); BLOCK];
        rows
    }

    #[inline(always)]
    pub(super) fn draw<V: Vector>(
        &self,
        generator: &mut V::Generator,
        rows: &mut [Row<V>],
    ) {
        let cells = rows.as_flattened_mut();
        for &[a, b, c] in &self.places {
            [cells[a], cells[b], cells[c]] = V::draw(generator);
        }
    }

    #[inline(always)]
    pub(super) fn decode<V: Vector>(&self, rows: &mut [Row<V>]) {
        for &(Gate { kind, inputs: [a, b, c] }, result) in &self.program {
            macro_rules! each_step {
                ($i:ident => $value:expr) => {
                    for $i in 0..BLOCK {
                        rows[result][$i] = $value;
                    }
                };
            }
            match kind {
                Kind::And => each_step!(i => rows[a][i] & rows[b][i]),
                Kind::Or => each_step!(i => rows[a][i] | rows[b][i]),
                Kind::Xor => each_step!(i => rows[a][i] ^ rows[b][i]),
                Kind::AndNot => each_step!(i => rows[a][i] & !rows[b][i]),
                Kind::Select => {
                    each_step!(i => select(rows[c][i], rows[a][i], rows[b][i]));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn dice<'a, V>(&self, rows: &'a [Row<V>]) -> Dice<'a, V> {
        let [rolled, pig, gain @ ..] = self.results.map(|row| &rows[row]);
        Dice { rolled, pig, gain }
    }
}

/// Gives each wire a row, and uses a row again once its wire is spent, so that
/// a block stays in the first-level cache. Returns the gates on rows, and each
/// wire's row.
fn allot(
    first_gate: Wire,
    gates: &[Gate],
    results: &[Wire],
) -> (Vec<(Gate, usize)>, Vec<usize>) {
    let mut row_of: Vec<_> = (0..first_gate).collect();
    let mut program = Vec::new();
    for (index, gate) in gates.iter().enumerate() {
        let later = gates[index + 1..].iter().flat_map(|gate| &gate.inputs);
        let taken: Vec<_> =
            later.chain(results).filter_map(|&wire| row_of.get(wire)).collect();
        let row = (FIRST_WORD..).find(|row| !taken.contains(&row)).unwrap_or(0);
        program.push((
            Gate { inputs: gate.inputs.map(|w| row_of[w]), ..*gate },
            row,
        ));
        row_of.push(row);
    }
    (program, row_of)
}
