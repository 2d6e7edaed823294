use crate::plain::{for_random_cases, shortest};
use gridkit::{Component, Pos};
use std::collections::BTreeMap;

#[test]
fn agrees_with_a_flood_fill() {
    for_random_cases(&[0, 1, 2, 3], |case| {
        // Not transitive, as when only a small change of height can be climbed.
        let joined =
            |a: &Option<u8>, b: &Option<u8>| a.zip(*b).is_some_and(|(a, b)| a.abs_diff(b) <= 1);
        let (grid, shape) = (&case.costs, case.costs.shape());
        let steps: Vec<_> = case.steps.iter().flat_map(|&step| [step, step * -1]).collect();
        let moves = |from: Pos| {
            let around = shape.neighbors(from, &steps).filter(|&to| joined(&grid[from], &grid[to]));
            around.map(|to| (to, 1)).collect()
        };
        let (mut labels, mut groups) = (BTreeMap::new(), Vec::new());
        for first in shape.positions() {
            if !labels.contains_key(&first) {
                let region = shortest(&[first], moves);
                labels.extend(region.keys().map(|&pos| (pos, groups.len())));
                groups.push(Component { first, size: region.len() });
            }
        }
        let found = grid.components(&case.steps, joined);
        assert_eq!(found.groups(), groups);
        assert!(shape.positions().all(|pos| found.label(pos) == labels[&pos]));
    });
}
