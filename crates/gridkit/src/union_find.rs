//! Groups of cells that grow as cells arrive.

use crate::{BitGrid, Pos, Shape, Step};

/// Groups of cells that only ever grow and merge. It starts with no cells.
///
/// ```
/// use gridkit::{UnionFind, ORTHOGONAL};
///
/// let mut land = UnionFind::new((1, 4));
/// land.add((0, 0), ORTHOGONAL);
/// land.add((0, 2), ORTHOGONAL);
/// assert_eq!((land.count(), land.connected((0, 0), (0, 2))), (2, false));
/// land.add((0, 1), ORTHOGONAL);
/// assert_eq!((land.count(), land.connected((0, 0), (0, 2))), (1, true));
/// ```
///
/// # Cost
/// Each method takes close to constant time, for each step that it is given. Memory is four bytes
/// a cell. For groups that never change, [`Grid::islands`](crate::Grid::islands) is faster.
///
/// # Panics
/// If a method is given a position outside the shape.
#[derive(Clone, Debug)]
pub struct UnionFind {
    present: BitGrid,
    /// One more than a cell's parent, or for a root, one less its group's size. So untouched memory
    /// reads as cells on their own.
    links: Vec<i32>,
    count: usize,
}

impl UnionFind {
    /// No cells yet, in a grid of this `shape`.
    pub fn new(shape: impl Into<Shape>) -> UnionFind {
        let shape = shape.into();
        UnionFind { present: BitGrid::empty(shape), links: vec![0; shape.area()], count: 0 }
    }

    /// Adds `pos`, and joins it to each cell one of `steps` away that has been added.
    #[inline]
    #[track_caller]
    pub fn add(&mut self, pos: impl Into<Pos>, steps: &[Step]) {
        let pos = pos.into();
        self.count += usize::from(!self.present[pos]);
        self.present.set(pos, true);
        for next in self.present.neighbors(pos, steps) {
            if self.present[next] {
                self.merge(pos, next);
            }
        }
    }

    /// Whether both cells have been added, and are in one group.
    #[inline]
    #[track_caller]
    pub fn connected(&mut self, first: impl Into<Pos>, second: impl Into<Pos>) -> bool {
        let (first, second) = (first.into(), second.into());
        self.present[first] & self.present[second] && self.root(first) == self.root(second)
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Hangs the smaller group under the larger.
    #[inline]
    fn merge(&mut self, first: Pos, second: Pos) {
        let (a, b) = (self.root(first), self.root(second));
        if a != b {
            let (larger, smaller) = if self.links[a] < self.links[b] { (a, b) } else { (b, a) };
            self.links[larger] += self.links[smaller] - 1;
            self.links[smaller] = larger as i32 + 1;
            self.count -= 1;
        }
    }

    /// Points each cell on the way up at its grandparent.
    #[inline]
    #[track_caller]
    fn root(&mut self, pos: Pos) -> usize {
        let mut cell = self.present.offset(pos, self.present.width());
        while self.links[cell] > 0 {
            let parent = self.links[cell] as usize - 1;
            if self.links[parent] > 0 {
                self.links[cell] = self.links[parent];
            }
            cell = parent;
        }
        cell
    }
}
