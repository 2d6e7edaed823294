//! Rows, columns and diagonals, one at a time.

use crate::{Grid, Step};

impl<T> Grid<T> {
    /// The row numbered `row` from the top, in constant time.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[self.place((row, 0).into())..][..self.width()]
    }

    /// Calls `edit` with each line that runs from edge to edge along `step`, as a slice in that
    /// order, and keeps its changes. Lines come in the reading order of their first cells. Takes
    /// O(area) time.
    ///
    /// ```
    /// use gridkit::{Grid, Step};
    ///
    /// // Stones fall as far as a ledge, since 'o' sorts after '.'.
    /// let mut map = Grid::from_text("oo .# .o ..");
    /// map.edit_lines(Step::DOWN, |line| line.split_mut(|&cell| cell == b'#').for_each(<[u8]>::sort));
    /// assert_eq!(map, Grid::from_text(".o .# .. oo"));
    /// ```
    ///
    /// # Panics
    /// If `step` is not one of [`KING`](crate::KING).
    #[track_caller]
    pub fn edit_lines(&mut self, step: Step, mut edit: impl FnMut(&mut [T]))
    where
        T: Copy,
    {
        assert!(step.is_within(1) && step.manhattan() > 0, "a line runs along a king's step");
        if step == Step::RIGHT {
            return self.rows_mut().for_each(edit);
        }
        if step == Step::LEFT {
            return self.rows_mut().for_each(|row| {
                row.reverse();
                edit(row);
                row.reverse();
            });
        }
        let (shape, last, mut line) = (self.shape, self.last(), Vec::new());
        let stride = step.rows as isize * shape.width() as isize + step.cols as isize;
        for first in shape.border().filter(|&pos| !shape.contains(pos - step)) {
            let (start, cells) = (self.place(first) as isize, &mut self.cells[..]);
            let length =
                room(first.row, step.rows, last.row).min(room(first.col, step.cols, last.col));
            let places = (0..length as isize).map(|taken| (start + taken * stride) as usize);
            line.clear();
            line.extend(places.clone().map(|place| cells[place]));
            edit(&mut line);
            places.zip(&line).for_each(|(place, &value)| cells[place] = value);
        }
    }
}

/// How many cells of `0..=last` a line meets that starts at `first` and moves `by` -1, 0 or 1.
fn room(first: i32, by: i32, last: i32) -> i32 {
    match by {
        0 => i32::MAX,
        1 => last - first + 1,
        _ => first + 1,
    }
}
