//! Which source is nearest to each cell.

use super::{Costs, Maze};
use crate::board::Board;
use crate::Pos;

const UNREACHED: u32 = u32::MAX;

/// For each cell that a search reached, the source that won it.
///
/// ```
/// use gridkit::{Grid, Maze, Pos, ORTHOGONAL};
///
/// let grid = Grid::from_text("o...o");
/// let nearest = Maze::unit(&grid, ORTHOGONAL, |_| true).territories(grid.find_all(b'o'));
/// assert_eq!(nearest.get(Pos::new(0, 3)), Some((Pos::new(0, 4), 1)));
/// assert_eq!(nearest.get(Pos::new(0, 2)), Some((Pos::new(0, 0), 2)));
/// ```
#[derive(Clone, Debug)]
pub struct Territories {
    board: Board,
    sources: Vec<Pos>,
    /// For each cell, its source's place in `sources` counted from 1, or 0, and then its distance.
    claims: Vec<[u32; 2]>,
}

impl Territories {
    /// A source nearest to `pos`, and its distance, or `None` if none reached it, in constant time.
    /// While every cost is 1, the source that was given first wins a tie.
    ///
    /// # Panics
    /// If `pos` is outside the grid.
    #[inline(always)]
    #[track_caller]
    pub fn get(&self, pos: Pos) -> Option<(Pos, u32)> {
        let [owner, distance] = self.claims[self.board.cell(pos)];
        (distance != UNREACHED).then(|| (self.sources[owner as usize - 1], distance))
    }
}

impl<C: Costs> Maze<C> {
    /// Like [`Maze::distances`], and also tells which of `sources` each distance is from.
    pub fn territories(&self, sources: impl IntoIterator<Item = Pos>) -> Territories {
        let (board, sources): (_, Vec<_>) = (self.board, sources.into_iter().collect());
        let cells = board.list(sources.iter().copied());
        let mut claims = vec![[0, UNREACHED]; board.size];
        cells.iter().zip(1..).for_each(|(&cell, owner)| claims[cell as usize][0] = owner);
        let (all, offsets) = (&mut claims[..], &self.offsets[..]);
        self.flood(cells, move |cell, distance| {
            all[cell][1] = distance;
            // Cells are visited in the order in which they claim, so the first offer is the claim.
            let owner = all[cell][0];
            for &offset in offsets {
                let heir = &mut all[cell.wrapping_add(offset)][0];
                *heir = if *heir == 0 { owner } else { *heir };
            }
            false
        });
        Territories { board, sources, claims }
    }
}
