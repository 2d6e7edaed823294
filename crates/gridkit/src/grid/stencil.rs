//! Whole-grid steps, in which each cell's new value comes from its neighbours' old ones.
//!
//! A band of rows is copied three times: as it is, and moved a column either way. The nine values
//! around each cell then lie at one index of nine slices, so a single long loop with no edge test
//! does the work, and the compiler can use vector instructions however narrow the grid is.

use crate::{Grid, Step};
use std::ops::{Add, Index};

/// The values around one cell, as [`Grid::stencil`] gives them. Index it by a step of at most one
/// row and one column, as in `near[Step::UP]`. A longer step panics.
#[derive(Clone, Copy, Debug)]
pub struct Near<T>([[T; 3]; 3]);

impl<T> Index<Step> for Near<T> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, step: Step) -> &T {
        assert!(step.is_within(1), "a stencil sees only one row and one column away");
        &self.0[(step.rows + 1) as usize][(step.cols + 1) as usize]
    }
}

impl<T: Copy> Near<T> {
    /// The sum of `term` over the values at `steps`.
    #[inline(always)]
    pub fn sum<U: Default + Add<Output = U>>(&self, steps: &[Step], term: impl Fn(T) -> U) -> U {
        let mut sum = U::default();
        for &step in steps {
            sum = sum + term(self[step]);
        }
        sum
    }

    /// How many of the values at `steps` are `value`.
    #[inline(always)]
    pub fn count(&self, steps: &[Step], value: T) -> u8
    where
        T: PartialEq,
    {
        self.sum(steps, |near| u8::from(near == value))
    }
}

/// About how many cells make a band, so that its copies stay in the cache.
const BAND: usize = 1 << 12;

impl<T: Copy> Grid<T> {
    /// The grid that holds `rule` of each value and the values [`Near`] it, computed in reading
    /// order. Every cell off the grid holds `outside`. Takes O(area) time.
    ///
    /// ```
    /// use gridkit::{Grid, KING};
    ///
    /// // One turn of Conway's Game of Life.
    /// let alive = Grid::from_text("... ### ...").map(|&cell| cell == b'#');
    /// let next = alive.stencil(false, |&on, near| near.count(KING, true) | u8::from(on) == 3);
    /// assert_eq!(next, alive.transposed());
    /// ```
    ///
    /// It is fastest when the values are of a small type and `rule` is plain arithmetic.
    #[inline(always)]
    pub fn stencil<U>(&self, outside: T, mut rule: impl FnMut(&T, Near<T>) -> U) -> Grid<U> {
        let (height, width) = (self.height(), self.width());
        let band_height = (BAND / width).max(8);
        let (mut cells, mut copies) = (Vec::with_capacity(self.area()), Default::default());
        for top in (0..height).step_by(band_height) {
            let end = height.min(top + band_height);
            self.copy_band(top, end, outside, &mut copies);
            let length = (end - top) * width;
            let [left, middle, right] = &copies;
            let (a, b, c) = (&left[..length], &middle[..length], &right[..length]);
            let [d, e, f] = [left, middle, right].map(|copy| &copy[width..]);
            let [g, h, i] = [d, e, f].map(|copy| &copy[width..]);
            let (d, e, f) = (&d[..length], &e[..length], &f[..length]);
            let (g, h, i) = (&g[..length], &h[..length], &i[..length]);
            let rule = &mut rule;
            cells.extend((0..length).map(move |at| {
                let near = [[a[at], b[at], c[at]], [d[at], e[at], f[at]], [g[at], h[at], i[at]]];
                rule(&near[1][1], Near(near))
            }));
        }
        Grid { shape: self.shape, cells }
    }

    /// Fills `copies` with what is left of, at and right of each cell of rows `top - 1..=end`.
    fn copy_band(&self, top: usize, end: usize, outside: T, copies: &mut [Vec<T>; 3]) {
        let (width, [left, middle, right]) = (self.width(), copies);
        let length = (end - top + 2) * width;
        middle.clear();
        middle.reserve(length);
        middle.resize(if top == 0 { width } else { 0 }, outside);
        let rows = top.saturating_sub(1)..self.height().min(end + 1);
        middle.extend_from_slice(&self.cells[rows.start * width..rows.end * width]);
        middle.resize(length, outside);

        left.resize(length, outside);
        right.resize(length, outside);
        left[1..].copy_from_slice(&middle[..length - 1]);
        right[..length - 1].copy_from_slice(&middle[1..]);
        for first in (0..length).step_by(width) {
            (left[first], right[first + width - 1]) = (outside, outside);
        }
    }
}
