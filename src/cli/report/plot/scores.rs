//! The plot of a distribution of scores, and of its errors.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{
    Axis, Chart, EXACT, FONT, Panel, SIMULATED, chart, estimates, legend,
    line_key, picture, unit,
};
use crate::cli::report::layout::{decimal, percent};
use crate::cli::report::{ExactReport, Summary};

/// A name, a colour and a probability for each score.
type Series<'a> = (&'a str, RGBColor, [f64; 7]);

impl ExactReport {
    pub(crate) fn svg(&self) -> Result<String> {
        let rows = self.outcomes.each_ref();
        let exact = ("Exact", EXACT, rows.map(|row| row.exact));
        picture(&self.title(), 1, |panels| {
            distribution(&panels[0], rows.map(|row| row.score), &[exact])
        })
    }
}

impl Summary {
    pub(crate) fn svg(&self) -> Result<String> {
        let rows = self.outcomes.each_ref();
        let scores = rows.map(|row| row.score);
        let series = [
            (
                "Estimate",
                SIMULATED,
                rows.map(|row| row.estimate.unwrap_or(0.0)),
            ),
            ("Exact", EXACT, rows.map(|row| row.exact)),
        ];
        let errors = rows.map(|row| {
            [row.estimate, row.low, row.high]
                .map(|value| Some(value? - row.exact))
        });
        let title =
            self.title() + if self.complete { "" } else { " (partial)" };
        let name =
            format!("Estimate, with its {} interval", percent(self.level));
        picture(&title, 2, |panels| {
            distribution(&panels[0], scores, &series)?;
            error_bars(&panels[1], scores, errors, &name)
        })
    }
}

/// A chart with the seven scores at x = 0 to 6.
fn score_chart<'a, 'b>(
    panel: &'a Panel<'b>,
    scores: [u32; 7],
    y: Axis<'_>,
) -> Result<Chart<'a, 'b>> {
    let label =
        |x: f64| scores.get(x as usize).map_or(String::new(), u32::to_string);
    chart(
        panel,
        Axis { name: "Score of the turn", range: -0.5..6.5 },
        &label,
        y,
    )
}

fn distribution(
    panel: &Panel<'_>,
    scores: [u32; 7],
    series: &[Series<'_>],
) -> Result<()> {
    let tallest = series.iter().flat_map(|series| series.2).fold(0.0, f64::max);
    // Low bars are of similar heights, so the legend needs room above them.
    let top = tallest * if tallest < 0.3 { 1.6 } else { 1.15 };
    let mut chart = score_chart(
        panel,
        scores,
        Axis { name: "Probability", range: 0.0..top },
    )?;
    let width = 0.88 / series.len() as f64;
    let above =
        TextStyle::from((FONT, 13)).pos(Pos::new(HPos::Center, VPos::Bottom));
    for (&(name, colour, values), offset) in series.iter().zip(0..) {
        let left = |row: u8| f64::from(row) - 0.44 + f64::from(offset) * width;
        let bars = || (0..).map(left).zip(values);
        let key = move |(x, y)| {
            Rectangle::new([(x, y - 5), (x + 18, y + 5)], colour.filled())
        };
        chart
            .draw_series(bars().map(|(x, p)| {
                Rectangle::new([(x, 0.0), (x + width, p)], colour.filled())
            }))?
            .label(name)
            .legend(key);
        chart.draw_series(bars().map(|(x, p)| {
            Text::new(
                decimal(p, 3),
                (x + width / 2.0, p + top / 80.0),
                above.clone(),
            )
        }))?;
    }
    legend(&mut chart, SeriesLabelPosition::UpperRight)
}

fn error_bars(
    panel: &Panel<'_>,
    scores: [u32; 7],
    errors: [[Option<f64>; 3]; 7],
    name: &str,
) -> Result<()> {
    let sizes = errors.iter().flatten().flatten().map(|error| error.abs());
    let largest =
        sizes.reduce(f64::max).filter(|&size| size > 0.0).unwrap_or(1.0);
    let (unit, y_name) = unit("Estimate − exact", largest);
    let reach = largest / unit;
    let y = Axis { name: &y_name, range: -1.1 * reach..1.8 * reach };
    let mut chart = score_chart(panel, scores, y)?;

    let zero =
        PathElement::new([(-0.5, 0.0), (6.5, 0.0)], EXACT.stroke_width(2));
    chart.draw_series([zero])?.label("Exact").legend(line_key(EXACT));
    let scaled = errors.map(|parts| parts.map(|error| Some(error? / unit)));
    let points: Vec<_> = (0..7).map(f64::from).zip(scaled).collect();
    estimates(&mut chart, name, &points)?;
    legend(&mut chart, SeriesLabelPosition::UpperRight)
}
