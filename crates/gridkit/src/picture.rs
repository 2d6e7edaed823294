//! Grids, fields and routes as SVG.

use crate::{Distances, Pos, Shape};
use std::fmt::{self, Display};

/// A cell's side in SVG units, and in pixels while the picture is small.
const CELL: usize = 32;
/// The longest side, in cells, at which numbers and grid lines are still legible.
const DETAILED: usize = 50;
/// How many shades a field has.
const SHADES: u64 = 16;

/// A drawing of a grid, which displays as an SVG document.
///
/// Routes lie over fills, and labels over routes. A colour is anything that SVG accepts; colours
/// and labels are escaped. Each method takes time about in proportion to the cells that it draws,
/// and panics if one is outside the shape.
///
/// ```
/// use gridkit::{Grid, Maze, Picture, Pos, ORTHOGONAL};
///
/// let grid = Grid::from_rows([*b".#.", *b"..."])?;
/// let maze = Maze::new(&grid, ORTHOGONAL, |&cell| (cell != b'#').then_some(1));
/// let svg = Picture::new(grid.shape())
///     .fill(grid.find_all(b'#'), "black")
///     .field(&maze.distances([Pos::ORIGIN]), "skyblue")
///     .route(&maze.path([Pos::ORIGIN], Pos::new(0, 2)).unwrap(), "orange")
///     .caption("Round the wall")
///     .to_string();
/// assert!(svg.starts_with("<svg"));
/// # Ok::<(), gridkit::GridError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture {
    shape: Shape,
    fills: String,
    routes: String,
    labels: String,
    captions: Vec<String>,
}

impl Picture {
    /// A white grid.
    pub fn new(shape: Shape) -> Picture {
        let [fills, routes, labels] = Default::default();
        let captions = Vec::new();
        Picture { shape, fills, routes, labels, captions }
    }

    /// Paints `cells`, over any earlier paint.
    pub fn fill(mut self, cells: impl IntoIterator<Item = Pos>, color: &str) -> Picture {
        self.paint(cells, color, 1.0);
        self
    }

    /// Shades the cells of a field, palest at the farthest. On a grid of up to 50 cells a side, it
    /// also writes each distance in its cell's corner.
    pub fn field(mut self, distances: &Distances, color: &str) -> Picture {
        let farthest = distances.iter().map(|(_, far)| far).max().unwrap_or(0);
        let mut bands = vec![Vec::new(); SHADES as usize];
        for (pos, far) in distances.iter() {
            bands[(u64::from(far) * SHADES / (u64::from(farthest) + 1)) as usize].push(pos);
            if self.detailed() {
                let (left, top) = self.corner(pos);
                let (x, y) = (left + 2, top + 9);
                self.labels += &format!("<text x='{x}' y='{y}' font-size='9'>{far}</text>\n");
            }
        }
        for (shade, band) in bands.into_iter().enumerate() {
            self.paint(band, color, 1.0 - 0.9 * shade as f64 / SHADES as f64);
        }
        self
    }

    /// Draws a line through the centres of `cells`.
    pub fn route(mut self, cells: &[Pos], color: &str) -> Picture {
        let mut points = String::new();
        for (index, &pos) in cells.iter().enumerate() {
            let (x, y) = self.center(pos);
            let inner = index > 0 && index + 1 < cells.len();
            if !inner || pos - cells[index - 1] != cells[index + 1] - pos {
                points += &format!("{x},{y} ");
            }
        }
        let (points, color, width) = (points.trim_end(), escape(color), 5 * self.zoom());
        self.routes +=
            &format!("<polyline points='{points}' stroke='{color}' stroke-width='{width}'/>\n");
        self
    }

    /// Puts a disc with a letter or two of white `text` on each of `cells`.
    pub fn mark(
        mut self,
        cells: impl IntoIterator<Item = Pos>,
        text: &str,
        color: &str,
    ) -> Picture {
        let (text, color, zoom) = (escape(text), escape(color), self.zoom());
        for pos in cells {
            let (x, y) = self.center(pos);
            self.labels += &format!(
                "<g transform='translate({x} {y}) scale({zoom})'><circle r='10' fill='{color}'/>\
                 <text y='5' font-size='14' font-weight='bold' text-anchor='middle' fill='white'>\
                 {text}</text></g>\n"
            );
        }
        self
    }

    /// Adds a line of text under the grid.
    pub fn caption(mut self, text: &str) -> Picture {
        self.captions.push(text.to_owned());
        self
    }

    /// Cells that follow one another in a row become one rectangle.
    fn paint(&mut self, cells: impl IntoIterator<Item = Pos>, color: &str, opacity: f64) {
        let mut runs: Vec<(usize, usize, usize)> = Vec::new();
        for (x, y) in cells.into_iter().map(|pos| self.corner(pos)) {
            match runs.last_mut() {
                Some((left, top, width)) if (*left + *width, *top) == (x, y) => *width += CELL,
                _ => runs.push((x, y, CELL)),
            }
        }
        if !runs.is_empty() {
            let rectangle = |(x, y, width)| format!("M{x} {y}h{width}v{CELL}H{x}z");
            let (outline, color) =
                (runs.into_iter().map(rectangle).collect::<String>(), escape(color));
            self.fills += &format!("<path d='{outline}' fill='{color}' opacity='{opacity:.2}'/>\n");
        }
    }

    fn corner(&self, pos: Pos) -> (usize, usize) {
        self.shape.offset(pos, 0); // Only to check it.
        (pos.col as usize * CELL, pos.row as usize * CELL)
    }

    fn center(&self, pos: Pos) -> (usize, usize) {
        let (left, top) = self.corner(pos);
        (left + CELL / 2, top + CELL / 2)
    }

    /// SVG units to a pixel: large grids shrink, while their lines and text stay visible.
    fn zoom(&self) -> usize {
        self.shape.height().max(self.shape.width()).div_ceil(DETAILED)
    }

    fn detailed(&self) -> bool {
        self.zoom() == 1
    }
}

impl Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (right, bottom) = (self.shape.width() * CELL, self.shape.height() * CELL);
        let (zoom, lengths) = (self.zoom(), self.captions.iter().map(|text| text.chars().count()));
        let (margin, leading) = (8 * zoom, 22 * zoom);
        let width = right.max(lengths.max().unwrap_or(0) * 8 * zoom) + 2 * margin;
        let height = bottom + self.captions.len() * leading + 2 * margin;
        writeln!(
            f,
            "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' \
             viewBox='0 0 {width} {height}' font-family='sans-serif'>\n\
             <rect width='{width}' height='{height}' fill='white'/>\n\
             <g transform='translate({margin} {margin})'>\n\
             <g shape-rendering='crispEdges'>\n{}</g>",
            width / zoom,
            height / zoom,
            self.fills,
        )?;
        write!(
            f,
            "<path fill='none' stroke='gray' stroke-opacity='0.4' stroke-width='{zoom}' d='"
        )?;
        let gap = |side| if self.detailed() { CELL } else { side };
        (0..=right).step_by(gap(right)).try_for_each(|x| write!(f, "M{x} 0V{bottom}"))?;
        (0..=bottom).step_by(gap(bottom)).try_for_each(|y| write!(f, "M0 {y}H{right}"))?;
        let style = "fill='none' stroke-linecap='round' stroke-linejoin='round'";
        write!(f, "'/>\n<g {style}>\n{}</g>\n{}", self.routes, self.labels)?;
        for (line, text) in (1..).zip(&self.captions) {
            let (y, size) = (bottom + line * leading, 14 * zoom);
            writeln!(f, "<text y='{y}' font-size='{size}'>{}</text>", escape(text))?;
        }
        f.write_str("</g>\n</svg>\n")
    }
}

/// `text` as XML character data, fit for an attribute too.
fn escape(text: &str) -> String {
    let safe = |symbol: char| match symbol {
        '<' | '>' | '&' | '\'' | '"' => format!("&#{};", u32::from(symbol)),
        '\0'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => " ".to_owned(),
        _ => symbol.to_string(),
    };
    text.chars().map(safe).collect()
}
