use crate::plain::{for_random_cases, shortest, Case};
use gridkit::{Component, Components, Grid, Pos, Shape, UnionFind, KING, ORTHOGONAL};

/// Checks `found` against flood fills from each cell that is `kept`.
fn check(
    found: Components,
    case: &Case,
    kept: impl Fn(Pos) -> bool,
    joined: impl Fn(Pos, Pos) -> bool,
) {
    let steps: Vec<_> = case.steps.iter().flat_map(|&step| [step, -step]).collect();
    let moves = |from: Pos| {
        let around = case.costs.neighbors(from, &steps).filter(|&to| joined(from, to));
        around.map(|to| (to, 1)).collect()
    };
    let (mut labels, mut cells) = (case.costs.map(|_| None), Vec::<Vec<Pos>>::new());
    for first in case.costs.positions().filter(|&pos| kept(pos)) {
        if labels[first].is_none() {
            let region = shortest(&[first], moves);
            region.keys().for_each(|&pos| labels[pos] = Some(cells.len()));
            cells.push(region.into_keys().collect());
        }
    }
    let groups = cells.iter().map(|cells| Component { first: cells[0], size: cells.len() });
    assert!(groups.eq(found.groups().iter().copied()));
    assert_eq!(found.cells(), cells);
    assert!(labels.iter().all(|(pos, &label)| found.get(pos) == label));
    assert_eq!(found.map(None, Some), labels);
    let mix = |mixed: i32, pos: &Pos| (mixed * 31 + pos.row * 200 + pos.col) % 10_007;
    let mixed = found.fold(&Grid::from_fn(labels.shape(), |pos| pos), 1, mix);
    assert!(cells.iter().map(|cells| cells.iter().fold(1, mix)).eq(mixed));
}

#[test]
fn components_agree_with_a_flood_fill() {
    for_random_cases(&[0, 1, 2, 3], |case| {
        // Not transitive, as when only a small change of height can be climbed.
        let joined =
            |a: &Option<u8>, b: &Option<u8>| a.zip(*b).is_some_and(|(a, b)| a.abs_diff(b) <= 1);
        let found = case.costs.components(&case.steps, joined);
        check(found, case, |_| true, |a, b| joined(&case.costs[a], &case.costs[b]));
    });
}

#[test]
fn islands_agree_with_a_flood_fill() {
    for_random_cases(&[0, 1], |case| {
        let land = |pos| case.costs[pos].is_some();
        check(case.costs.islands(&case.steps, Option::is_some), case, land, |_, to| land(to));
    });
}

#[test]
fn a_run_for_every_cell_is_counted_past_a_byte() {
    let board = Grid::from_fn(Shape::new(5, 701), |pos| (pos.row + pos.col) % 2);
    let apart = board.components(ORTHOGONAL, |a, b| a == b);
    assert!(board.positions().map(|pos| apart.label(pos)).eq(0..board.area()));
    let colours = board.components(KING, |a, b| a == b);
    assert!(board.iter().all(|(pos, &colour)| colours.label(pos) == colour as usize));
}

#[test]
fn cells_added_in_any_order_make_the_same_islands() {
    for_random_cases(&[0], |case| {
        let steps: Vec<_> = case.steps.iter().flat_map(|&step| [step, -step]).collect();
        let (mut land, mut grown) =
            (Vec::from_iter(case.costs.find_all(Some(0))), UnionFind::new(case.costs.shape()));
        land.extend(land.first().copied());
        case.rng.shuffle(&mut land);
        land.iter().for_each(|&pos| grown.add(pos, &steps));
        let islands = case.costs.islands(&steps, Option::is_some);
        assert_eq!(grown.count(), islands.groups().len());
        for _ in 0..20 {
            let (a, b) = (case.position(), case.position());
            assert_eq!(
                grown.connected(a, b),
                islands.get(a).is_some() && islands.get(a) == islands.get(b)
            );
        }
    });
}
