//! Connected components, by union-find over the runs of joined cells in each row.

use crate::shape::position;
use crate::{Grid, Pos, Step};

/// A grid's cells divided into connected groups, numbered in the reading order of their first cells.
#[derive(Clone, Debug)]
pub struct Components {
    /// The run that each cell belongs to.
    runs: Grid<u32>,
    /// The group that each run belongs to.
    labels: Vec<u32>,
    groups: Vec<Component>,
}

/// One connected group of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Component {
    /// Its first cell in reading order.
    pub first: Pos,
    /// Its number of cells.
    pub size: usize,
}

impl Components {
    /// The number of the group that holds `pos`, in constant time.
    ///
    /// # Panics
    /// If `pos` is outside the grid.
    #[inline]
    #[track_caller]
    pub fn label(&self, pos: Pos) -> usize {
        self.labels[self.runs[pos] as usize] as usize
    }

    /// Every group, indexed by its number, in constant time.
    pub fn groups(&self) -> &[Component] {
        &self.groups
    }
}

impl<T> Grid<T> {
    /// Groups the cells: two are connected when one of `steps` leads from either to the other and
    /// their values are `joined`, which must not depend on their order. Walls form groups too, so
    /// filter by [`Component::first`]. Takes close to O(area × steps) time and O(area) memory.
    ///
    /// ```
    /// use gridkit::{Grid, KING, ORTHOGONAL};
    ///
    /// let map = Grid::from_rows([*b"##.", *b"..#"])?;
    /// let island_sizes = |steps| -> Vec<usize> {
    ///     let regions = map.components(steps, |a, b| a == b);
    ///     let islands = regions.groups().iter().filter(|group| map[group.first] == b'#');
    ///     islands.map(|island| island.size).collect()
    /// };
    /// assert_eq!(island_sizes(ORTHOGONAL), [2, 1]);
    /// assert_eq!(island_sizes(KING), [3]);
    /// # Ok::<(), gridkit::GridError>(())
    /// ```
    pub fn components(&self, steps: &[Step], joined: impl Fn(&T, &T) -> bool) -> Components {
        let (shape, cols) = (self.shape, self.shape.cols);
        let fitting = steps.iter().filter(|&&step| shape.fits(step));
        // Each pair of cells is looked at once, from the later of the two.
        let mut looks: Vec<_> = fitting
            .map(|step| (step.rows, step.cols).min((-step.rows, -step.cols)))
            .collect();
        looks.sort_unstable();
        looks.dedup();
        let in_runs = looks.contains(&(0, -1));
        looks.retain(|&look| look < (0, -1));

        let (mut runs, mut forest) = (Vec::with_capacity(shape.area()), Forest::default());
        let (mut scratch, mut flags) = (vec![0; cols + 1], vec![false; cols.next_multiple_of(8)]);
        for (row, line) in self.rows().enumerate() {
            let (first, start) = (forest.parents.len() as u32, row * cols);
            // `flags` marks the cells that start a run.
            flags[0] = true;
            for (flag, (a, b)) in flags[1..].iter_mut().zip(line.iter().zip(&line[1..])) {
                *flag = !(in_runs && joined(a, b));
            }
            let mut count = 0;
            runs.extend(
                flags[..cols]
                    .iter()
                    .zip(start as u32..)
                    .map(|(&flag, cell)| {
                        scratch[count] = cell;
                        count += usize::from(flag);
                        first + count as u32 - 1
                    }),
            );
            forest.starts.extend(&scratch[..count]);
            forest.parents.extend(first..first + count as u32);

            for &(rows, shift) in looks.iter().filter(|look| row as i32 + look.0 >= 0) {
                let back = (-(rows as isize) * cols as isize - shift as isize) as usize;
                let here = start + (-shift).max(0) as usize..start + cols - shift.max(0) as usize;
                let there = here.start - back..here.end - back;
                let (ours, theirs) = (&runs[here.clone()], &runs[there.clone()]);
                let pairs = self.cells[there].iter().zip(&self.cells[here]);
                for (flag, (a, b)) in flags.iter_mut().zip(pairs) {
                    *flag = joined(a, b);
                }
                let (mut count, mut last) = (0, 0);
                for (col, (&flag, (&a, &b))) in
                    flags.iter().zip(ours.iter().zip(theirs)).enumerate()
                {
                    let key = (a + b + 1) * u32::from(flag);
                    scratch[count] = col as u32;
                    count += usize::from(flag & (key != last));
                    last = key;
                }
                for &col in &scratch[..count] {
                    unite(
                        &mut forest.parents,
                        ours[col as usize] as usize,
                        theirs[col as usize] as usize,
                    );
                }
            }
        }
        forest.starts.push(shape.area() as u32);
        let (mut labels, mut groups) = (forest.parents, Vec::new());
        for (run, span) in forest.starts.windows(2).enumerate() {
            let parent = labels[run] as usize;
            if parent == run {
                labels[run] = groups.len() as u32;
                groups.push(Component {
                    first: position(span[0] as usize, cols),
                    size: 0,
                });
            } else {
                labels[run] = labels[parent];
            }
            groups[labels[run] as usize].size += (span[1] - span[0]) as usize;
        }
        let runs = Grid { shape, cells: runs };
        Components {
            runs,
            labels,
            groups,
        }
    }
}

#[derive(Default)]
struct Forest {
    parents: Vec<u32>,
    starts: Vec<u32>,
}

#[inline]
fn unite(parents: &mut [u32], a: usize, b: usize) {
    let [a, b] = [a, b].map(|cell| root(parents, parents[cell] as usize));
    parents[a.max(b)] = a.min(b) as u32;
}

/// Halves the path on the way up.
#[inline]
fn root(parents: &mut [u32], mut cell: usize) -> usize {
    while parents[cell] as usize != cell {
        parents[cell] = parents[parents[cell] as usize];
        cell = parents[cell] as usize;
    }
    cell
}
