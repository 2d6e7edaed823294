use crate::plain::for_random_cases;
use gridkit::{BitGrid, Pos, Step};

/// Checks that `set` holds the cells that pass `member`, and no bit besides.
fn check(set: BitGrid, member: impl Fn(Pos) -> bool) {
    let members: Vec<_> = set.positions().filter(|&pos| member(pos)).collect();
    assert_eq!((set.members().collect::<Vec<_>>(), set.count()), (members.clone(), members.len()));
    assert!(set.positions().all(|pos| set[pos] == member(pos)));
}

#[test]
fn sets_combine_cell_by_cell() {
    for_random_cases(&[0, 1, 2, 3], |case| {
        let bits = |bit: u8| case.costs.to_bits(|cost| cost.unwrap_or(0) & bit != 0);
        let (a, b) = (bits(1), bits(2));
        check(a.clone(), |pos| matches!(case.costs[pos], Some(1 | 3)));
        check(a.clone() & &b, |pos| a[pos] && b[pos]);
        check(a.clone() | b.clone(), |pos| a[pos] || b[pos]);
        check(a.clone() ^ &b, |pos| a[pos] != b[pos]);
        check(!a.clone(), |pos| !a[pos]);
        let (mut flipped, place) = (a.clone(), case.position());
        flipped.set(place, !a[place]);
        check(flipped, |pos| a[pos] != (pos == place));
    });
}

#[test]
fn sets_move_as_their_members_would() {
    for_random_cases(&[0, 1], |case| {
        let set = case.costs.to_bits(|&cost| cost == Some(1));
        let held = |pos| set.contains(pos) && set[pos];
        check(set.spread(&case.steps), |pos| case.steps.iter().any(|&step| held(pos - step)));
        let by_words = Step::new(case.rng.i32(-1..=1), 64 * case.rng.i32(-2..=2));
        for step in [case.position() - case.position(), by_words] {
            check(set.spread(&[step]), |pos| held(pos - step));
            check(set.wrapping_shifted(step * 3), |pos| set[set.wrap(pos - step * 3)]);
        }
    });
}
