//! Scans, in which each cell's result comes from its neighbours' results.

use crate::{Grid, Step};

impl<T> Grid<T> {
    /// The grid that holds `rule` of each value and of the *results* at the steps in `from`. Every
    /// result off the grid is `outside`. The steps decide the order of the cells. Takes O(area) time.
    ///
    /// ```
    /// use gridkit::{Grid, Step};
    ///
    /// // How far each run of open cells goes on to the right.
    /// let map = Grid::from_text("..#. ....");
    /// let runs = map.scan([Step::RIGHT], 0, |&cell, [next]| if cell == b'.' { next + 1 } else { 0 });
    /// assert_eq!(runs.to_text(), "2 1 0 1\n4 3 2 1\n");
    ///
    /// // The best score on the way down, moving at most one column in each row.
    /// let scores = Grid::from(vec![vec![1, 0, 5], vec![2, 1, 0]]);
    /// let above = [Step::UP + Step::LEFT, Step::UP, Step::UP + Step::RIGHT];
    /// let best = scores.scan(above, 0, |score, [a, b, c]| score + a.max(b).max(c));
    /// assert_eq!(best.row(1), [3, 6, 5]);
    /// ```
    ///
    /// It is fastest when the results are of a small type and no step stays in its row.
    ///
    /// # Panics
    /// If a step is not one of [`KING`](crate::KING), or `from` looks both up and down, or holds
    /// both `LEFT` and `RIGHT`. To go column by column, scan the [`transposed`](Grid::transposed) grid.
    #[inline(always)]
    #[track_caller]
    pub fn scan<U: Copy, const N: usize>(
        &self,
        from: [Step; N],
        outside: U,
        mut rule: impl FnMut(&T, [U; N]) -> U,
    ) -> Grid<U> {
        let mut results = Grid::filled(self.shape, outside);
        let (upwards, leftwards) = order(&from);
        let (height, width) = (self.height(), self.width());
        // Each row of results has one from off the grid at either end.
        let (mut this_row, mut last_row) = (vec![outside; width + 2], vec![outside; width + 2]);
        for turn in 0..height {
            let row = if upwards { height - 1 - turn } else { turn };
            let (values, line) = (&self.row(row)[..width], &mut this_row[1..][..width]);
            let (left, right) = (&last_row[..width], &last_row[2..][..width]);
            let (middle, mut last) = (&last_row[1..][..width], outside);
            for turn in 0..width {
                let col = if leftwards { width - 1 - turn } else { turn };
                // With constant steps, the compiler removes this loop and the values not chosen.
                let mut known = [last; N];
                for (known, step) in known.iter_mut().zip(&from) {
                    if step.rows != 0 {
                        *known = [left[col], middle[col], right[col]][(step.cols + 1) as usize];
                    }
                }
                last = rule(&values[col], known);
                line[col] = last;
            }
            results.cells[row * width..][..width].copy_from_slice(line);
            std::mem::swap(&mut this_row, &mut last_row);
        }
        results
    }
}

/// Whether the rows must be taken from the bottom, and whether each must be taken from the right.
#[inline(always)]
#[track_caller]
fn order(from: &[Step]) -> (bool, bool) {
    let (mut up, mut down, mut left, mut right) = (false, false, false, false);
    for &step in from {
        assert!(step.is_within(1) && step.manhattan() > 0, "a scan takes only a king's steps");
        (up, down) = (up || step.rows < 0, down || step.rows > 0);
        (left, right) = (left || step == Step::LEFT, right || step == Step::RIGHT);
    }
    assert!(!(up && down), "a scan cannot look both up and down: scan the transposed grid");
    assert!(!(left && right), "a scan cannot look both left and right");
    (down, right)
}
