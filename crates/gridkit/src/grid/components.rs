//! Connected components, by union-find over *runs*: stretches of joined cells within a row.

use crate::geometry::position;
use crate::{bits, Grid, Pos, Step};

const LEFT_OUT: u32 = u32::MAX;

/// A grid's cells divided into connected groups, numbered in the reading order of their first cells.
#[derive(Clone, Debug)]
pub struct Components {
    /// The run that each cell belongs to.
    runs: Runs,
    /// Where each run starts in reading order, and where the last one ends.
    starts: Vec<u32>,
    /// The group that each run belongs to, or [`LEFT_OUT`].
    labels: Vec<u32>,
    groups: Vec<Component>,
}

/// The number of each cell's run, in little more than a byte a cell.
#[derive(Clone, Debug)]
struct Runs {
    /// Each number's low byte.
    low: Grid<u8>,
    /// The whole number for the first cell of each [`BLOCK`].
    bases: Vec<u32>,
}

/// Numbers rise by at most one a cell, so a byte spans their rise over this many cells.
const BLOCK: usize = 128;

impl Runs {
    fn new(low: Grid<u8>) -> Runs {
        let mut base = 0;
        let bases = low.cells.chunks(BLOCK).map(|block| {
            base = Runs::whole(base, block[0]);
            base
        });
        Runs { bases: bases.collect(), low }
    }

    /// The run of the cell at `offset` in reading order.
    #[inline]
    fn at(&self, offset: usize) -> u32 {
        Runs::whole(self.bases[offset / BLOCK], self.low.cells[offset])
    }

    /// The first number from `base` on that has this `low` byte.
    #[inline]
    fn whole(base: u32, low: u8) -> u32 {
        base + u32::from(low.wrapping_sub(base as u8))
    }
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
    /// If `pos` is outside the grid, or in no group.
    #[inline]
    #[track_caller]
    pub fn label(&self, pos: Pos) -> usize {
        self.get(pos).expect("the cell is in no group")
    }

    /// Like [`Components::label`], but `None` for a cell that [`Grid::islands`] left out.
    #[inline]
    #[track_caller]
    pub fn get(&self, pos: Pos) -> Option<usize> {
        let shape = self.runs.low.shape;
        let label = self.labels[self.runs.at(shape.offset(pos, shape.width())) as usize];
        (label != LEFT_OUT).then_some(label as usize)
    }

    /// Every group, indexed by its number, in constant time.
    pub fn groups(&self) -> &[Component] {
        &self.groups
    }

    /// The cells of every group in reading order, indexed by its number, in O(area) time.
    pub fn cells(&self) -> Vec<Vec<Pos>> {
        let mut cells: Vec<_> =
            self.groups.iter().map(|group| Vec::with_capacity(group.size)).collect();
        self.runs.low.positions().for_each(|pos| {
            if let Some(label) = self.get(pos) {
                cells[label].push(pos);
            }
        });
        cells
    }

    /// Folds the values of `grid` into `start`, group by group and in reading order. The results
    /// are indexed by the groups' numbers. Takes O(area) time.
    ///
    /// ```
    /// use gridkit::{Grid, ORTHOGONAL};
    ///
    /// let fish = Grid::from(vec![vec![2, 0, 4], vec![1, 0, 5]]);
    /// let ponds = fish.islands(ORTHOGONAL, |&fish| fish > 0);
    /// let totals = ponds.fold(&fish, 0, |total, fish| total + fish);
    /// assert_eq!(totals, [3, 9]);
    /// assert_eq!(ponds.map(-1, |pond| totals[pond]).to_text(), " 3 -1  9\n 3 -1  9\n");
    /// ```
    ///
    /// # Panics
    /// If `grid` has another shape than the one that was grouped.
    #[track_caller]
    pub fn fold<T, U: Copy>(
        &self,
        grid: &Grid<T>,
        start: U,
        mut combine: impl FnMut(U, &T) -> U,
    ) -> Vec<U> {
        self.runs.low.shape.assert_same(grid.shape);
        let mut results = vec![start; self.groups.len()];
        for (&label, span) in self.labels.iter().zip(self.starts.windows(2)) {
            if let Some(result) = results.get_mut(label as usize) {
                let run = &grid.cells[span[0] as usize..span[1] as usize];
                *result = run.iter().fold(*result, &mut combine);
            }
        }
        results
    }

    /// The grid in which each cell holds `value` of its group's number, or `left_out` if it is in
    /// no group. Takes O(area) time, and asks `value` once about each group.
    pub fn map<U: Copy>(&self, left_out: U, value: impl FnMut(usize) -> U) -> Grid<U> {
        let count = self.groups.len();
        let values: Vec<U> = (0..count).map(value).chain([left_out]).collect();
        let Runs { low, bases } = &self.runs;
        let (values, labels, mut cells) =
            (&values[..], &self.labels[..], Vec::with_capacity(low.area()));
        for (block, &base) in low.cells.chunks(BLOCK).zip(bases) {
            let label = move |&low| labels[Runs::whole(base, low) as usize] as usize;
            cells.extend(block.iter().map(label).map(move |label| values[label.min(count)]));
        }
        Grid { shape: low.shape, cells }
    }
}

impl<T> Grid<T> {
    /// Groups all the cells: two are connected when one of `steps` leads from either to the other
    /// and their values are `joined`, which must not depend on their order. Takes close to
    /// O(area × steps) time and O(area) memory.
    ///
    /// ```
    /// use gridkit::{Grid, Pos, ORTHOGONAL};
    ///
    /// let regions = Grid::from_text("RRG GRG").components(ORTHOGONAL, |a, b| a == b);
    /// assert!(regions.groups().iter().map(|group| group.size).eq([3, 2, 1]));
    /// assert_eq!(regions.label(Pos::new(1, 2)), 1);
    /// ```
    pub fn components(&self, steps: &[Step], joined: impl Fn(&T, &T) -> bool) -> Components {
        self.group(steps, |_| true, joined)
    }

    /// Like [`Grid::components`], but groups only the cells that are `land`, whatever their values.
    ///
    /// ```
    /// use gridkit::{Grid, Pos, KING, ORTHOGONAL};
    ///
    /// let map = Grid::from_text("##. ..#");
    /// let islands = map.islands(ORTHOGONAL, |&cell| cell == b'#');
    /// assert_eq!(islands.cells(), [vec![Pos::new(0, 0), Pos::new(0, 1)], vec![Pos::new(1, 2)]]);
    /// assert_eq!(islands.get(Pos::new(1, 0)), None);
    /// assert_eq!(map.islands(KING, |&cell| cell == b'#').groups().len(), 1);
    /// ```
    pub fn islands(&self, steps: &[Step], land: impl Fn(&T) -> bool) -> Components {
        self.group(steps, &land, |a, b| land(a) == land(b))
    }

    /// Groups the cells that are `kept`, none of which may be `joined` to one that is not.
    fn group(
        &self,
        steps: &[Step],
        kept: impl Fn(&T) -> bool,
        joined: impl Fn(&T, &T) -> bool,
    ) -> Components {
        // Each pair of cells is looked at once, from the earlier of the two.
        let forward = |step: &Step| (step.rows, step.cols).max((-step.rows, -step.cols));
        let mut steps: Vec<_> =
            steps.iter().filter(|&&step| self.shape.fits(step)).map(forward).collect();
        steps.sort_unstable();
        steps.dedup();
        let along_rows = steps.contains(&(0, 1));
        let (runs, starts) = self.runs(|a, b| along_rows && joined(a, b));
        let mut parents: Vec<u32> = (0..starts.len() as u32 - 1).collect();
        for (rows, cols) in steps.into_iter().filter(|&step| step > (0, 1)) {
            self.link(&runs, Step { rows, cols }, |a, b| kept(a) & joined(a, b), &mut parents);
        }

        // A parent comes before its children, so each entry can turn into a label in its turn.
        let (mut labels, mut groups) = (parents, Vec::new());
        for (run, span) in starts.windows(2).enumerate() {
            if !kept(&self.cells[span[0] as usize]) {
                labels[run] = LEFT_OUT;
                continue;
            }
            if labels[run] as usize == run {
                labels[run] = groups.len() as u32;
                let first = position(span[0] as usize, self.shape.width());
                groups.push(Component { first, size: 0 });
            } else {
                labels[run] = labels[labels[run] as usize];
            }
            groups[labels[run] as usize].size += (span[1] - span[0]) as usize;
        }
        Components { runs, starts, labels, groups }
    }

    /// Each cell's run, and where each run starts and the last one ends.
    fn runs(&self, joined: impl Fn(&T, &T) -> bool) -> (Runs, Vec<u32>) {
        let (mut cells, mut starts) = (Vec::with_capacity(self.cells.len()), Vec::new());
        let mut is_start = vec![0; self.shape.width().next_multiple_of(64)];
        let mut numbers = is_start.clone();
        is_start[0] = 1;
        for row in self.rows() {
            for (flag, (a, b)) in is_start[1..].iter_mut().zip(row.iter().zip(&row[1..])) {
                *flag = u8::from(!joined(a, b));
            }
            let (first_cell, last_run) = (cells.len(), (starts.len() as u8).wrapping_sub(1));
            bits::for_each_one(&is_start, |col| starts.push((first_cell + col) as u32));
            bits::running_counts(&is_start, last_run, &mut numbers);
            cells.extend_from_slice(&numbers[..row.len()]);
        }
        starts.push(cells.len() as u32);
        (Runs::new(Grid { shape: self.shape, cells }), starts)
    }

    /// Unites the runs that a forward `step` joins.
    fn link(&self, runs: &Runs, step: Step, joined: impl Fn(&T, &T) -> bool, parents: &mut [u32]) {
        let (from, to) = ((-step.cols).max(0) as usize, step.cols.max(0) as usize);
        let width = self.shape.width() - from - to;
        // Runs only count up along a row, so their sum tells one pair of them from the next.
        // Its top bit is set where they are joined, and elsewhere it is 0.
        let (mut sums, mut is_new) = (vec![0; 1 + width], vec![0; width.next_multiple_of(64)]);
        let line =
            |start: usize| (&self.cells[start..][..width], &runs.low.cells[start..][..width]);
        for row in 0..self.shape.height() - step.rows as usize {
            let from = row * self.shape.width() + from;
            let to = (row + step.rows as usize) * self.shape.width() + to;
            let ((here, ours), (there, theirs)) = (line(from), line(to));
            let pairs = here.iter().zip(there).zip(ours.iter().zip(theirs));
            for (sum, ((a, b), (our, &their))) in sums[1..].iter_mut().zip(pairs) {
                *sum = (our.wrapping_add(their) | 0x80) * u8::from(joined(a, b));
            }
            for (flag, (before, sum)) in is_new.iter_mut().zip(sums.iter().zip(&sums[1..])) {
                *flag = u8::from((sum != before) & (*sum != 0));
            }
            let parents = &mut *parents;
            bits::for_each_one(&is_new, move |col| {
                let (a, b) = (root(parents, runs.at(from + col)), root(parents, runs.at(to + col)));
                parents[a.max(b) as usize] = a.min(b);
            });
        }
    }
}

/// Halves the path on the way up.
#[inline]
fn root(parents: &mut [u32], mut run: u32) -> u32 {
    loop {
        let parent = parents[run as usize];
        let grandparent = parents[parent as usize];
        if parent == grandparent {
            return parent;
        }
        (parents[run as usize], run) = (grandparent, grandparent);
    }
}
