//! Breadth-first search, for a maze in which every cost is 1.

use super::{corridor, reserve, spread, Flood, Found, Steps, Visit};

/// A level is `queue[head..tail]`: chasers first, and runners from `split` on.
#[inline(never)]
pub fn search(flood: &mut Flood, steps: impl Steps, mut visit: impl Visit) -> Found {
    let (free, queue, mut split) = (&mut flood.free[..], &mut flood.queue, flood.chasers);
    let (mut head, mut tail, mut last_width) = (0, queue.len(), 0);
    let (mut distance, mut found) = (0, None);
    while split < tail && found.is_none() {
        let width = tail - head;
        let room = width * steps.count();
        if tail + room > queue.len() {
            queue.copy_within(head..tail, 0);
            (head, split, tail) = (0, split - head, width);
            reserve(queue, tail + room, free.len());
        }
        if width == 1 && last_width == 1 {
            distance = corridor::follow(free, steps, &mut queue[head], distance, |_| 1, &mut visit);
        }
        let (level, next) = queue.split_at_mut(tail);
        let runner = |cell| {
            if visit(cell, distance) {
                found = Some((cell, distance));
            }
        };
        let chasing = spread::<false>(free, steps, &level[head..split], next, |_| ());
        let (runners, next) = (&level[split..], &mut next[chasing..]);
        // On open ground a frontier is a line, which grows or shrinks by a cell at either end.
        // There the processor predicts which neighbours are free, and testing them is faster.
        let running = if width > 16 && width.abs_diff(last_width) <= 2 {
            spread::<true>(free, steps, runners, next, runner)
        } else {
            spread::<false>(free, steps, runners, next, runner)
        };
        (head, split, tail) = (tail, tail + chasing, tail + chasing + running);
        (distance, last_width) = (distance + 1, width);
    }
    queue.truncate(tail);
    queue.drain(..head);
    found
}
