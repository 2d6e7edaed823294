//! The search behind every query of a maze.
//!
//! Cost belongs to the cell entered, so the first neighbour to claim a cell gives it its final
//! distance: one byte for each cell is all the state there is.

use super::{board, Maze};
use std::mem::{swap, take};

/// A search's buffers, which the next search can reuse.
#[derive(Clone, Debug, Default)]
pub(super) struct Flood {
    /// For each cell: 0 for a wall or once claimed, 2 if it costs nothing, else 1.
    free: Vec<u8>,
    queue: Vec<u32>,
}

impl Flood {
    /// Calls `visit` with each cell that `runners` reach and its distance, nearest first and
    /// perhaps twice in a row. Once `visit` returns true, the search finishes that distance and
    /// returns such a cell. `chasers` take cells too, and win ties; they need unit costs.
    pub fn run(
        &mut self,
        maze: &Maze,
        mut teams: [Vec<u32>; 2],
        visit: impl FnMut(usize, u32) -> bool,
    ) -> Option<(usize, u32)> {
        let Flood { free, queue } = self;
        board::unpack(&maze.open, free);
        // Sources may be walls, so all are freed before each is claimed once.
        teams
            .iter()
            .flatten()
            .for_each(|&cell| free[cell as usize] = 1);
        for team in &mut teams {
            team.retain(|&cell| take(&mut free[cell as usize]) == 1);
        }
        *queue = teams.concat();
        let costs = &maze.costs[..];
        let search = Search {
            free,
            costs,
            visit,
            found: None,
        };
        // A lone group of steps is copied out, so that it stays in registers.
        match maze.offsets[..] {
            [group] => search.run(&[group], queue, teams[0].len()),
            ref groups => search.run(groups, queue, teams[0].len()),
        }
    }
}

struct Search<'a, Visit> {
    free: &'a mut [u8],
    costs: &'a [u8],
    visit: Visit,
    found: Option<(usize, u32)>,
}

type Steps = [[usize; 4]];

impl<Visit: FnMut(usize, u32) -> bool> Search<'_, Visit> {
    #[inline(always)]
    fn run(mut self, steps: &Steps, queue: &mut Vec<u32>, chasers: usize) -> Option<(usize, u32)> {
        if self.costs.is_empty() {
            self.by_levels(steps, queue, chasers);
        } else {
            self.by_buckets(steps, queue);
        }
        self.found
    }

    /// Breadth-first search. A level is `queue[head..tail]`, and its runners start at `split`.
    #[inline(always)]
    fn by_levels(&mut self, steps: &Steps, queue: &mut Vec<u32>, mut split: usize) {
        let (mut head, mut tail, mut distance) = (0, queue.len(), 0);
        while split < tail && self.found.is_none() {
            let room = (tail - head) * 4 * steps.len();
            if tail + room > queue.len() {
                queue.copy_within(head..tail, 0);
                (head, split, tail) = (0, split - head, tail - head);
                self.reserve(queue, tail + room);
            }
            let (queue, end) = (&mut queue[..], tail);
            if end - head == 1 {
                self.follow_corridor(steps, &mut queue[head], &mut distance);
            }
            let mut next_split = tail;
            for index in head..end {
                let cell = queue[index] as usize;
                if index >= split && (self.visit)(cell, distance) {
                    self.found = Some((cell, distance));
                }
                self.claim_around(steps, cell, |neighbor, free| {
                    queue[tail] = neighbor;
                    tail += free;
                });
                if index < split {
                    next_split = tail;
                }
            }
            (head, split, distance) = (end, next_split, distance + 1);
        }
    }

    /// Dial's algorithm. Cells that cost nothing join the level in hand; the others are `paid` for,
    /// and wait in a ring of buckets unless they all cost 1.
    #[inline(always)]
    fn by_buckets(&mut self, steps: &Steps, level: &mut Vec<u32>) {
        let mut dearest = 0;
        for (free, &cost) in self.free.iter_mut().zip(self.costs) {
            *free += *free & u8::from(cost == 0);
            dearest = dearest.max(cost);
        }
        let mask = (usize::from(dearest) + 1).next_power_of_two() - 1;
        let (mut buckets, mut paid) = (vec![Vec::new(); mask + 1], Vec::new());
        let (mut tail, mut waiting, mut distance) = (level.len(), 0, 0);
        while tail + waiting > 0 && self.found.is_none() {
            if tail == 1 && waiting == 0 {
                self.follow_corridor(steps, &mut level[0], &mut distance);
            }
            let (mut head, mut count) = (0, 0);
            while head < tail {
                let cell = level[head] as usize;
                head += 1;
                if (self.visit)(cell, distance) {
                    self.found = Some((cell, distance));
                }
                self.reserve(level, tail + 4 * steps.len());
                self.reserve(&mut paid, count + 4 * steps.len());
                let (level, paid) = (&mut level[..], &mut paid[..]);
                self.claim_around(steps, cell, |neighbor, free| {
                    (level[tail], paid[count]) = (neighbor, neighbor);
                    (tail, count) = (tail + free / 2, count + free % 2);
                });
            }
            let bucket = |distance: u32| distance as usize & mask;
            if dearest > 1 {
                for &cell in &paid[..count] {
                    buckets[bucket(add(distance, self.costs[cell as usize]))].push(cell);
                }
                waiting += count;
                while waiting > 0 && buckets[bucket(distance + 1)].is_empty() {
                    distance += 1;
                }
                let next = &mut buckets[bucket(distance + 1)];
                (count, waiting) = (next.len(), waiting - next.len());
                self.reserve(&mut paid, count);
                paid[..count].copy_from_slice(next);
                next.clear();
            }
            swap(level, &mut paid);
            (tail, distance) = (count, distance + 1);
        }
    }

    /// Calls `write` for every neighbour, free or not. It writes the cell down either way and
    /// advances by the flag, which leaves no branch to mispredict.
    #[inline(always)]
    fn claim_around(&mut self, steps: &Steps, cell: usize, mut write: impl FnMut(u32, usize)) {
        for &group in steps {
            for offset in group {
                let neighbor = cell.wrapping_add(offset);
                write(neighbor as u32, take(&mut self.free[neighbor]).into());
            }
        }
    }

    /// No list holds a cell twice, so none needs more places than there are cells.
    #[inline(always)]
    fn reserve(&self, list: &mut Vec<u32>, length: usize) {
        if list.len() < length {
            list.resize(self.free.len().min(length + 512), 0);
        }
    }

    /// Moves a lone runner straight on for as long as it has no choice. These branches are
    /// predictable, and skip the queue, whose delay nothing hides when a level is one cell.
    #[inline(always)]
    fn follow_corridor(&mut self, steps: &Steps, runner: &mut u32, distance: &mut u32) {
        let &[group] = steps else { return };
        let mut cell = *runner as usize;
        for ahead in group {
            loop {
                let free = |offset| self.free[cell.wrapping_add(offset)];
                let forced = free(ahead) != 0 && free(ahead) == group.map(free).iter().sum();
                if !forced || (self.visit)(cell, *distance) {
                    break;
                }
                cell = cell.wrapping_add(ahead);
                self.free[cell] = 0;
                *distance = add(*distance, *self.costs.get(cell).unwrap_or(&1));
            }
        }
        *runner = cell as u32;
    }
}

#[inline]
fn add(distance: u32, cost: u8) -> u32 {
    let sum = distance.saturating_add(cost.into());
    assert!(sum < u32::MAX, "a distance overflows u32");
    sum
}
