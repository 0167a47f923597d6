//! SVG plots. Each brings its own white background, so that it reads the same
//! on a light or a dark page.

mod scores;
mod sweep;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

const WIDTH: u32 = 760;
const PANEL_HEIGHT: u32 = 300;
const FONT: &str = "sans-serif";

// Blue and orange stay apart under the common kinds of colour blindness.
const SIMULATED: RGBColor = RGBColor(0, 114, 178);
const EXACT: RGBColor = RGBColor(213, 94, 0);
const GRID: RGBColor = RGBColor(225, 225, 225);

type Panel<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<
    'a,
    SVGBackend<'b>,
    Cartesian2d<RangedCoordf64, RangedCoordf64>,
>;

/// Makes a picture of `panels` charts, one above the other.
fn picture(
    title: &str,
    panels: u32,
    draw: impl FnOnce(&[Panel<'_>]) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let size = (WIDTH, 50 + panels * PANEL_HEIGHT);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let font_size = if title.len() > 70 { 16 } else { 21 };
        let body = page.margin(12, 4, 4, 4).titled(title, (FONT, font_size))?;
        draw(&body.split_evenly((panels as usize, 1)))?;
        page.present()?;
    }
    Ok(svg)
}

struct Axis<'a> {
    name: &'a str,
    range: std::ops::Range<f64>,
}

/// Draws a chart's axes. The x axis has a label at whole numbers only.
fn chart<'a, 'b>(
    panel: &'a Panel<'b>,
    x: Axis<'_>,
    x_label: &dyn Fn(f64) -> String,
    y: Axis<'_>,
) -> Result<Chart<'a, 'b>> {
    let mut chart = ChartBuilder::on(panel)
        .margin(12)
        .margin_right(24)
        .x_label_area_size(46)
        .y_label_area_size(70)
        .build_cartesian_2d(x.range, y.range)?;
    let whole = |&x: &f64| {
        if (x - x.round()).abs() < 1e-6 {
            x_label(x.round())
        } else {
            String::new()
        }
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .x_labels(10)
        .x_label_formatter(&whole)
        .y_labels(8)
        .x_desc(x.name)
        .y_desc(y.name)
        .label_style((FONT, 16))
        .axis_desc_style((FONT, 17))
        .draw()?;
    Ok(chart)
}

fn legend<'a, 'b: 'a>(
    chart: &mut Chart<'a, 'b>,
    position: SeriesLabelPosition,
) -> Result<()> {
    let mut labels = chart.configure_series_labels();
    labels.position(position).label_font((FONT, 16)).margin(6);
    Ok(labels.background_style(WHITE).border_style(GRID).draw()?)
}

/// A legend's mark for a line.
fn line_key(
    colour: RGBColor,
) -> impl Fn((i32, i32)) -> PathElement<(i32, i32)> {
    move |(x, y)| {
        PathElement::new([(x, y), (x + 18, y)], colour.stroke_width(2))
    }
}

/// Draws estimates as dots, each with a line over its interval.
fn estimates(
    chart: &mut Chart<'_, '_>,
    name: &str,
    points: &[(f64, [Option<f64>; 3])],
) -> Result<()> {
    let radius = if points.len() > 60 { 1 } else { 3 };
    let dot = move |at| Circle::new(at, radius, SIMULATED.filled());
    chart.draw_series(points.iter().filter_map(|&(x, [_, low, high])| {
        Some(PathElement::new(
            [(x, low?), (x, high?)],
            SIMULATED.stroke_width(2),
        ))
    }))?;
    chart
        .draw_series(
            points.iter().filter_map(|&(x, [y, ..])| Some(dot((x, y?)))),
        )?
        .label(name)
        .legend(|(x, y)| Circle::new((x + 9, y), 3, SIMULATED.filled()));
    Ok(())
}

/// The power of ten by which to divide values up to `largest`, so that the
/// axis needs no long labels, and the axis's name with that unit.
fn unit(name: &str, largest: f64) -> (f64, String) {
    match largest.log10().floor() as i32 {
        power @ -300..-2 => {
            (10f64.powi(power), format!("{name} (× 1e{power})"))
        }
        _ => (1.0, name.into()),
    }
}
