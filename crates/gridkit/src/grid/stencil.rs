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
        self.fold(steps, U::default(), |sum, value| sum + term(value))
    }

    /// How many of the values at `steps` are `value`.
    #[inline(always)]
    pub fn count(&self, steps: &[Step], value: T) -> u8
    where
        T: PartialEq,
    {
        self.sum(steps, |near| u8::from(near == value))
    }

    /// Folds the values at `steps` into `start`, as in `near.fold(KING, cell, u32::max)`.
    #[inline(always)]
    pub fn fold<U>(&self, steps: &[Step], mut start: U, combine: impl Fn(U, T) -> U) -> U {
        for &step in steps {
            start = combine(start, self[step]);
        }
        start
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
    /// let next = alive.stencil(false, |&alive, near| near.count(KING, true) | u8::from(alive) == 3);
    /// assert_eq!(next, alive.transposed());
    /// ```
    ///
    /// It is fastest when the values are of a small type and `rule` is plain arithmetic.
    #[inline(always)]
    pub fn stencil<U>(&self, outside: T, rule: impl FnMut(&T, Near<T>) -> U) -> Grid<U> {
        self.apply(Some(outside), rule)
    }

    /// Like [`Grid::stencil`], on a grid whose opposite edges are joined.
    ///
    /// ```
    /// use gridkit::{Grid, Step};
    ///
    /// let moved = Grid::from_text("abc def").wrapping_stencil(|_, near| near[Step::LEFT]);
    /// assert_eq!(moved.to_string(), "cab\nfde");
    /// ```
    #[inline(always)]
    pub fn wrapping_stencil<U>(&self, rule: impl FnMut(&T, Near<T>) -> U) -> Grid<U> {
        self.apply(None, rule)
    }

    /// Without an `outside`, the edges wrap round.
    #[inline(always)]
    fn apply<U>(&self, outside: Option<T>, mut rule: impl FnMut(&T, Near<T>) -> U) -> Grid<U> {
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
    fn copy_band(&self, top: usize, end: usize, outside: Option<T>, copies: &mut [Vec<T>; 3]) {
        let (height, width) = (self.height(), self.width());
        let [left, middle, right] = copies;
        let add_row = |middle: &mut Vec<T>, row: usize, inside: bool| match outside {
            Some(outside) if !inside => middle.resize(middle.len() + width, outside),
            _ => middle.extend_from_slice(self.row(row % height)),
        };
        middle.clear();
        middle.reserve((end - top + 2) * width);
        add_row(middle, top + height - 1, top > 0);
        middle.extend_from_slice(&self.cells[top * width..end * width]);
        add_row(middle, end, end < height);

        left.clone_from(middle);
        right.clone_from(middle);
        left[1..].copy_from_slice(&middle[..middle.len() - 1]);
        right[..middle.len() - 1].copy_from_slice(&middle[1..]);
        for first in (0..middle.len()).step_by(width) {
            let last = first + width - 1;
            left[first] = outside.unwrap_or(middle[last]);
            right[last] = outside.unwrap_or(middle[first]);
        }
    }
}
