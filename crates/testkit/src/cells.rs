//! Plain sets of cells, so that a brute force shares no code with gridkit.

use std::collections::BTreeSet;

/// A row and a column.
pub type Cell = (i32, i32);

/// The cells of `rows` that hold one of `symbols`.
pub fn cells_with(rows: &[&str], symbols: &str) -> BTreeSet<Cell> {
    let mut cells = BTreeSet::new();
    for (row, line) in (0..).zip(rows) {
        let matching = (0..)
            .zip(line.chars())
            .filter(|&(_, c)| symbols.contains(c));
        cells.extend(matching.map(|(col, _)| (row, col)));
    }
    cells
}

/// `cells` and every cell that shares a side with one of them.
pub fn widened(cells: &BTreeSet<Cell>) -> BTreeSet<Cell> {
    let cross = |&(r, c): &Cell| [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)];
    cells.iter().flat_map(cross).collect()
}

/// The fewest of `doors` that must become `floor` for `start` to be joined to all of `ends`,
/// found by trying every set of doors that can be opened one after another.
pub fn fewest_doors(
    floor: &BTreeSet<Cell>,
    doors: &BTreeSet<Cell>,
    start: Cell,
    ends: &BTreeSet<Cell>,
) -> usize {
    let flood = |mut region: BTreeSet<Cell>| loop {
        let wider = &(&widened(&region) & floor) | &region;
        if wider == region {
            return region;
        }
        region = wider;
    };
    let mut regions = BTreeSet::from([flood([start].into())]);
    for opened in 0..=doors.len() {
        if regions.iter().any(|region| region.is_superset(ends)) {
            return opened;
        }
        let mut larger = BTreeSet::new();
        for region in &regions {
            for &door in (&widened(region) & doors).difference(region) {
                larger.insert(flood(region | &[door].into()));
            }
        }
        regions = larger;
    }
    panic!("no set of doors joins the ends");
}
