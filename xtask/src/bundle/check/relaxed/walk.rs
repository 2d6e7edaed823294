//! Walks two normalised functions in step, and lets either release a guard before the other does.
//!
//! ```text
//! call @drop<Ref>(%g)       %n = add %a, %b          passes, since an addition
//! %n = add %a, %b           call @drop<Ref>(%g)      cannot ask for a borrow
//! ```

use super::Relaxed;
use super::guards::GuardKinds;
use crate::bundle::check::exact::Matcher;
use crate::bundle::check::pairs::{Both, Mismatch};
use crate::bundle::ir::{Instruction, Position, Symbol};
use rustc_hash::FxHashSet;

/// More early releases than this are not followed, which keeps a loop from piling them up.
const EARLY_LIMIT: usize = 8;

/// How far the walk has come on one path.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Progress {
    positions: Both<Position>,
    /// The releases that each side has made, and the other has yet to.
    early: Both<Vec<Position>>,
}

/// Has each pair of instructions that is not `skipped` pass the test `same`.
pub fn walk<'a>(
    relaxed: &Relaxed,
    matcher: &mut Matcher<'a>,
    skipped: impl Fn(usize, &Instruction) -> bool,
    mut same: impl FnMut(&mut Matcher<'a>, Both<&'a Instruction>) -> bool,
) -> Result<(), Mismatch> {
    let (mut pending, mut seen) = (vec![Progress::default()], FxHashSet::default());
    while let Some(mut progress) = pending.pop() {
        progress.positions = matcher.advance(progress.positions, &skipped)?;
        if !seen.insert(progress.clone()) {
            continue;
        }
        let pair = matcher.at(progress.positions);
        if let Some(side) = (0..2).find(|&side| released(relaxed, side, pair[side]).is_some()) {
            if let Some(releases) = progress.release(matcher, side)? {
                matcher.agree(releases, &mut same)?;
            }
            pending.push(progress);
            continue;
        }
        progress.ensure_unnoticed(relaxed, matcher)?;
        matcher.agree(pair, &mut same)?;
        // The last block of a normalised function only resumes a panic.
        let onward = matcher.successors(progress.positions, |body| Some(body.blocks.len() - 1))?;
        pending.extend(onward.into_iter().map(|positions| Progress {
            positions,
            early: progress.early.clone(),
        }));
    }
    Ok(())
}

fn released(relaxed: &Relaxed, side: usize, call: &Instruction) -> Option<GuardKinds> {
    relaxed.destructors[side].releases(call.callee()?)
}

impl Progress {
    /// Steps `side` over a release. If the other side has made that one already, returns both.
    fn release<'a>(
        &mut self,
        matcher: &Matcher<'a>,
        side: usize,
    ) -> Result<Option<Both<&'a Instruction>>, Mismatch> {
        let positions = self.positions;
        let paired_with = |other: Position| {
            let mut positions = positions;
            positions[1 - side] = other;
            matcher.at(positions)
        };
        let is_of_one_value = |&other: &Position| {
            let [cargo, bundle] = paired_with(other);
            let mut operands = cargo.locals().zip(bundle.locals());
            cargo.callee().map(Symbol::short_path) == bundle.callee().map(Symbol::short_path)
                && operands.all(|pair| matcher.locals.may_bind(pair.into()))
        };
        self.positions[side].1 += 1;
        match self.early[1 - side].iter().position(is_of_one_value) {
            Some(index) => return Ok(Some(paired_with(self.early[1 - side].remove(index)))),
            None if self.early[side].len() < EARLY_LIMIT => self.early[side].push(positions[side]),
            None => return Err(Mismatch::at(matcher.at(positions))),
        }
        Ok(None)
    }

    /// Fails if the next instruction could tell that only one side has released a guard.
    fn ensure_unnoticed(&self, relaxed: &Relaxed, matcher: &Matcher) -> Result<(), Mismatch> {
        let mut pair = matcher.at(self.positions);
        for side in 0..2 {
            for &position in &self.early[side] {
                let release = matcher.bodies[side].at(position);
                // The side that still has the guard is the one that may notice, or unwind with it.
                let noticed = relaxed.observers[1 - side].noticed_by(pair[1 - side]);
                if released(relaxed, side, release).is_some_and(|kinds| kinds.intersects(noticed)) {
                    pair[side] = release;
                    return Err(Mismatch::at(pair));
                }
            }
        }
        Ok(())
    }
}
