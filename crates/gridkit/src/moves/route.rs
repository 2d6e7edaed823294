//! Routes, found by searching back from the goal along the moves that lose nothing.

use super::Moves;
use crate::{Bfs, Pos};
use std::iter::successors;

impl Moves {
    /// Where each move of a cheapest route from one of `sources` to `goal` starts, and then `goal`,
    /// or `None` if there is no route.
    pub fn path(&self, sources: impl IntoIterator<Item = Pos>, goal: Pos) -> Option<Vec<Pos>> {
        let (board, sources): (_, Vec<_>) = (self.board, sources.into_iter().collect());
        let (field, sources) = (self.distances(sources.clone()), board.set(sources));
        let is_open = |pos| self.open.has(board.cell(pos));
        let mut back = Bfs::with_parents(board.shape, [goal]);
        'cells: while let Some((pos, _)) = back.pop() {
            if sources.has(board.cell(pos)) {
                return Some(back.path_to(pos)?.into_iter().rev().collect());
            }
            for kind in self.kinds.iter().filter(|kind| kind.enters_walls || is_open(pos)) {
                let Some(before) = field.get(pos)?.checked_sub(kind.cost) else { continue };
                let reach = if kind.cost == 0 { 1 } else { kind.reach };
                for &step in &kind.steps {
                    let behind = |pos| Some(pos - step).filter(|&pos| board.shape.contains(pos));
                    let line = successors(behind(pos), |&pos| behind(pos).filter(|_| is_open(pos)));
                    for from in line.take(reach).filter(|&from| field.get(from) == Some(before)) {
                        back.push(from);
                        // Only free moves can lead round in a circle, so one that costs is enough.
                        if kind.cost > 0 {
                            continue 'cells;
                        }
                    }
                }
            }
        }
        None
    }
}
