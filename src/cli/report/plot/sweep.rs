//! The plot of a sweep over hold values.

use anyhow::Result;
use plotters::prelude::*;

use super::{
    Axis, Chart, EXACT, Panel, chart, estimates, legend, line_key, picture,
    unit,
};
use crate::cli::report::SweepReport;
use crate::cli::report::layout::percent;
use crate::cli::report::sweep::{Quantity, Row};

impl SweepReport {
    pub(crate) fn svg(&self) -> Result<String> {
        picture(&self.title(), 2, |panels| {
            let (mut means, unit) =
                self.curve(&panels[0], "Mean score", 1.55, Row::mean_score)?;
            let ring = BLACK.stroke_width(2);
            let best = self.holds.iter().filter(|row| row.best);
            means
                .draw_series(best.map(|row| {
                    Circle::new((f64::from(row.hold), row.mean / unit), 7, ring)
                }))?
                .label(format!("Best: hold at {}", self.best_holds()))
                .legend(move |(x, y)| Circle::new((x + 9, y), 6, ring));
            legend(&mut means, SeriesLabelPosition::UpperRight)?;
            self.curve(&panels[1], "Chance of a pig", 1.05, Row::pig_chance)
                .map(drop)
        })
    }

    /// Draws a quantity against the hold value, and returns the y axis's unit.
    /// The axis is `room` times as high as the curve, to leave some for a
    /// legend.
    fn curve<'a, 'b>(
        &self,
        panel: &'a Panel<'b>,
        name: &str,
        room: f64,
        quantity: fn(&Row) -> Quantity,
    ) -> Result<(Chart<'a, 'b>, f64)> {
        let rows = || {
            self.holds.iter().map(|row| (f64::from(row.hold), quantity(row)))
        };
        let heights = rows().map(|(_, (exact, [value, _, high]))| {
            high.or(value).unwrap_or(0.0).max(exact)
        });
        let highest = heights.fold(0.0, f64::max);
        let (unit, y_name) = unit(name, highest);
        let first = rows().next().map_or(1.0, |(hold, _)| hold);
        let x = Axis {
            name: "Hold value",
            range: first - 0.5..first + self.holds.len() as f64 - 0.5,
        };
        let y = Axis { name: &y_name, range: 0.0..room * highest / unit };
        let mut chart = chart(panel, x, &|hold| hold.to_string(), y)?;

        let line: Vec<_> =
            rows().map(|(hold, (exact, _))| (hold, exact / unit)).collect();
        if let [only] = line[..] {
            chart.draw_series([Circle::new(only, 4, EXACT.filled())])?;
        }
        chart
            .draw_series([PathElement::new(line, EXACT.stroke_width(2))])?
            .label("Exact")
            .legend(line_key(EXACT));
        if let Some(settings) = &self.settings {
            let scaled = |(hold, (_, parts)): (f64, Quantity)| {
                (hold, parts.map(|value| Some(value? / unit)))
            };
            let name = format!(
                "Simulated, with its {} interval",
                percent(settings.level)
            );
            estimates(
                &mut chart,
                &name,
                &rows().map(scaled).collect::<Vec<_>>(),
            )?;
        }
        Ok((chart, unit))
    }
}
