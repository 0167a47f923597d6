//! Finds the shapes in an output, however loosely they are written.

use crate::rps::Shape;

/// A printed shape: the value of its name, and its number. One may be missing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Printed {
    pub(super) name: Option<u32>,
    pub(super) number: Option<u32>,
}

impl Printed {
    /// Whether all that it shows is what `right` means.
    pub(super) fn fits(self, right: Self) -> bool {
        let same = |own: Option<u32>, right| own.is_none() || own == right;
        same(self.name, right.name.or(right.number))
            && same(self.number, right.number.or(right.name))
    }
}

/// The shapes that follow the last mention of the seed.
pub(super) fn shapes_in(text: &str) -> Vec<Printed> {
    let text = text.to_lowercase();
    let mut shapes = Vec::new();
    for line in
        text.rsplit("seed").next().unwrap_or_default().lines().take(1000)
    {
        let on_earlier_lines = shapes.len();
        for word in line.split(|c: char| !c.is_alphanumeric()).take(1000) {
            let is_named = |shape: &Shape| {
                shape.to_string().to_lowercase().trim_end_matches('s')
                    == word.trim_end_matches('s')
            };
            let name = Shape::ALL.into_iter().find(is_named).map(Shape::value);
            let number = word.parse().ok().filter(|&number| number <= 3);
            match shapes[on_earlier_lines..].last_mut() {
                Some(Printed { number: own @ None, .. })
                    if number.is_some() =>
                {
                    *own = number
                }
                // A number before a name only counts the lines.
                Some(last @ Printed { name: None, .. }) if name.is_some() => {
                    *last = Printed { name, number }
                }
                _ if name.or(number).is_some() => {
                    shapes.push(Printed { name, number })
                }
                _ => {}
            }
        }
    }
    shapes
}
