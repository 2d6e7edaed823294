//! Sliding windows, by the method of van Herk, Gil and Werman.
//!
//! Cut a line into blocks as long as the window. Each window is then the end of one block and the
//! start of the next, so two running folds give them all.

use crate::{Grid, Shape};

impl<T: Copy> Grid<T> {
    /// Folds each window of `height` rows and `width` columns with `combine`, and puts the result at
    /// the window's top left. The order and grouping of the values must not matter to `combine`, as
    /// with a minimum or a sum. Takes O(area) time whatever the window's size, in the same memory.
    ///
    /// ```
    /// let table = gridkit::Grid::from(vec![vec![1, 5, 2], vec![4, 3, 9], vec![8, 7, 6]]);
    /// assert_eq!(table.into_windows(2, 2, i32::min).to_text(), "1 2\n3 3\n");
    /// ```
    ///
    /// # Panics
    /// If the window is empty, or does not fit in the grid.
    #[track_caller]
    pub fn into_windows(
        mut self,
        height: usize,
        width: usize,
        combine: impl Fn(T, T) -> T,
    ) -> Self {
        let (rows, cols) = (self.height(), self.width());
        let fits = (1..=rows).contains(&height) && (1..=cols).contains(&width);
        assert!(fits, "the {} x {} grid has no window of {} x {}", rows, cols, height, width);
        let shape = Shape::new(rows - height + 1, cols - width + 1);
        let mut running = self.row(0).to_vec();
        slide(&mut self.cells, &mut running, height, &combine);
        for row in 0..shape.height() {
            slide(&mut self.cells[row * cols..][..cols], &mut [running[0]], width, &combine);
            self.cells.copy_within(row * cols..row * cols + shape.width(), row * shape.width());
        }
        self.cells.truncate(shape.area());
        Grid { shape, cells: self.cells }
    }
}

/// Folds into each item of `line` the others of the `window` that starts there, if it fits. An
/// item is as many values as `running` has room for: a whole row, or one cell.
#[inline(always)]
fn slide<T: Copy>(line: &mut [T], running: &mut [T], window: usize, combine: impl Fn(T, T) -> T) {
    let item = running.len();
    let merge = |into: &mut [T], from: &[T]| {
        into.iter_mut().zip(from).for_each(|(into, &from)| *into = combine(*into, from));
    };
    for start in (0..=line.len() - window * item).step_by(window * item) {
        let (block, later) = line[start..].split_at_mut(window * item);
        let (earlier, last) = block.split_at_mut((window - 1) * item);
        running.copy_from_slice(last);
        for suffix in earlier.chunks_exact_mut(item).rev() {
            merge(running, suffix);
            suffix.copy_from_slice(running);
        }
        let mut pairs = block[item..].chunks_exact_mut(item).zip(later.chunks_exact(item));
        if let Some((suffix, first)) = pairs.next() {
            running.copy_from_slice(first);
            merge(suffix, running);
        }
        for (suffix, next) in pairs {
            merge(running, next);
            merge(suffix, running);
        }
    }
}
