//! The distance to every cell at once.

use super::{Board, Flood, Maze};
use crate::{bits, Grid, Pos, Shape};

/// The distance to each cell that a search reached; a *field*.
///
/// ```
/// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
///
/// let grid = Grid::from_rows([*b"o..#.", *b"..o#."])?;
/// let maze = Maze::new(&grid, ORTHOGONAL, |&cell| (cell != b'#').then_some(1));
/// let field = maze.distances(grid.find_all(b'o'));
/// assert_eq!(field.get(Pos::new(1, 1)), Some(1));
/// assert_eq!(field.get(Pos::new(1, 4)), None);
/// assert_eq!(field.iter().count(), 6);
/// # Ok::<(), gridkit::GridError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Distances {
    board: Board,
    /// Each distance plus one, so that untouched memory reads as unreached.
    field: Vec<u32>,
    flood: Flood,
}

impl Distances {
    /// The shape of the grid that was searched, in constant time.
    pub fn shape(&self) -> Shape {
        self.board.shape
    }

    /// The distance to `pos`, or `None` if it was not reached, in constant time.
    ///
    /// # Panics
    /// If `pos` is outside the grid.
    #[inline]
    #[track_caller]
    pub fn get(&self, pos: Pos) -> Option<u32> {
        self.field[self.board.cell(pos)].checked_sub(1)
    }

    /// Each reached cell with its distance, in reading order and O(area) time.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, u32)> + '_ {
        let rows = self.field[self.board.origin..].chunks(self.board.stride);
        rows.zip(0..).flat_map(|(line, row)| {
            // The fold is vectorised, so the rows that a short search left empty cost little.
            let any = line.iter().fold(0, |any, stored| any | stored) != 0;
            let line = if any { line } else { &[] };
            let reached = line.iter().zip(0..).filter(|&(&stored, _)| stored != 0);
            reached.map(move |(stored, col)| (Pos { row, col }, stored - 1))
        })
    }

    /// The distances as a grid, in O(area) time.
    pub fn to_grid(&self) -> Grid<Option<u32>> {
        Grid::from_fn(self.shape(), |pos| self.get(pos))
    }

    fn blank(board: Board) -> Distances {
        let (field, flood) = (vec![0; board.size], Flood::default());
        Distances { board, field, flood }
    }

    fn fill(&mut self, maze: &Maze, sources: &[u32], is_goal: impl Fn(usize) -> bool) {
        let field = &mut self.field[..];
        self.flood.run(maze, sources, &[], move |cell, distance| {
            let goal = is_goal(cell);
            field[cell] = distance + 1;
            goal
        });
    }
}

/// A field of one unreached cell, to give to [`Maze::distances_into`].
impl Default for Distances {
    fn default() -> Distances {
        Distances::blank(Board::new(Shape::new(1, 1), &[]))
    }
}

impl Maze {
    /// The least cost from any of `sources` to every cell.
    pub fn distances(&self, sources: impl IntoIterator<Item = Pos>) -> Distances {
        let mut distances = Distances::blank(self.board);
        distances.fill(self, &self.board.cells(sources), |_| false);
        distances
    }

    /// The form of [`Maze::distances`] for many searches. It reuses the memory of `distances`,
    /// which may come from any maze, and goes no farther than the nearest of `goals`, if any.
    ///
    /// ```
    /// use gridkit::{Distances, Grid, Maze, Pos, ORTHOGONAL};
    ///
    /// let grid = Grid::from_rows([*b"....x."])?;
    /// let maze = Maze::new(&grid, ORTHOGONAL, |_| Some(1));
    /// let mut field = Distances::default();
    /// maze.distances_into(&mut field, [Pos::ORIGIN], []);
    /// assert_eq!(field.to_text(), "0 1 2 3 4 5\n");
    /// maze.distances_into(&mut field, [Pos::new(0, 3)], grid.find_all(b'x'));
    /// assert_eq!(field.to_text(), ". . 1 0 1 .\n");
    /// # Ok::<(), gridkit::GridError>(())
    /// ```
    pub fn distances_into(
        &self,
        distances: &mut Distances,
        sources: impl IntoIterator<Item = Pos>,
        goals: impl IntoIterator<Item = Pos>,
    ) {
        let goals = &bits::of(&self.board.cells(goals), self.board.size)[..];
        distances.board = self.board;
        distances.field.clear();
        distances.field.resize(self.board.size, 0);
        distances.fill(self, &self.board.cells(sources), move |cell| bits::has(goals, cell));
    }
}
