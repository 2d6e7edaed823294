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
/// assert!(nearest.meetings().eq([(Pos::new(0, 0), Pos::new(0, 4), 3)]));
/// ```
#[derive(Clone, Debug)]
pub struct Territories {
    board: Board,
    /// The maze's offsets, each taken forwards and only once.
    offsets: Vec<usize>,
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

    /// For each two cells a step apart that different sources won: those sources, and the sum of
    /// the cells' distances. Where steps can be reversed, the cheapest links between sources are
    /// among these, so they give the closest pair or a spanning tree. Takes O(area × steps) time.
    pub fn meetings(&self) -> impl Iterator<Item = (Pos, Pos, u64)> + '_ {
        let claims = &self.claims[..];
        let pairs = self.offsets.iter().flat_map(move |&step| claims.iter().zip(&claims[step..]));
        let met = pairs.filter(|(a, b)| a[0] != b[0] && a[1].max(b[1]) != UNREACHED);
        let source = move |owner: u32| self.sources[owner as usize - 1];
        met.map(move |(a, b)| (source(a[0]), source(b[0]), u64::from(a[1]) + u64::from(b[1])))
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
        let forwards = |&offset: &usize| (offset as isize).unsigned_abs();
        let mut offsets: Vec<_> = self.offsets.iter().map(forwards).collect();
        offsets.sort_unstable();
        offsets.dedup();
        Territories { board, offsets, sources, claims }
    }
}
