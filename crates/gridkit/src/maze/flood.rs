//! The search behind every method of a maze.

use super::Maze;

#[derive(Clone, Default)]
pub(super) struct Flood {
    marks: Vec<u8>,
}

impl Flood {
    pub(super) fn run(
        &mut self,
        maze: &Maze,
        teams: [Vec<u32>; 2],
        goals: &[u32],
        mut visit: impl FnMut(usize, u32),
    ) -> Option<(usize, u32)> {
        let marks = &mut self.marks;
        marks.clone_from(&maze.open);
        goals.iter().for_each(|&goal| marks[goal as usize] |= 2);
        let mut buckets = vec![Vec::new(); 512];
        let mut waiting = 0;
        for (team, cells) in teams.iter().enumerate() {
            for &cell in cells {
                if marks[cell as usize] & 4 == 0 {
                    marks[cell as usize] = marks[cell as usize] & 2 | 4;
                    buckets[team].push(cell as usize);
                    waiting += 1;
                }
            }
        }
        let (mut time, mut found) = (0, None);
        while waiting > 0 && found.is_none() {
            while let Some(cell) = buckets[time % 512].pop() {
                waiting -= 1;
                visit(cell, (time / 2) as u32);
                if time % 2 == 1 && marks[cell] & 2 != 0 {
                    found = Some((cell, (time / 2) as u32));
                }
                for next in maze.offsets.iter().map(|&offset| cell.wrapping_add(offset)) {
                    if marks[next] & 1 != 0 {
                        marks[next] &= !1;
                        buckets[(time + 2 * usize::from(maze.costs[next])) % 512].push(next);
                        waiting += 1;
                    }
                }
            }
            time += 1;
        }
        found
    }
}
