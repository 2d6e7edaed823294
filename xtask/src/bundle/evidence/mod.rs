//! What Cargo's builds tell about the program, in terms of its items.
//!
//! ```text
//! the instance `kit::largest::<app::Score>`    ->   the item `largest` runs, with `T = Score`
//! no build had `windows` set                   ->   `#[cfg(windows)] fn open()` was never compiled
//! ```

mod coverage;
mod instances;
mod mir;
mod symbols;

pub use coverage::Coverage;
pub use instances::{Instances, Instantiation};
pub use mir::Mir;
pub use symbols::{Owner, Symbols, by_exported_name, function_name, split};

use super::record::Instance;
use super::resolve::{ByName, Index};
use std::collections::BTreeSet;

pub struct Evidence<'a> {
    pub index: &'a Index<'a>,
    pub coverage: Coverage<'a>,
    pub instances: Instances,
    /// The items that not every machine has.
    pub conditional: ByName,
}

impl<'a> Evidence<'a> {
    /// `builds` has the `cfg` options of each build that the `instances` are from.
    pub fn new(
        index: &'a Index<'a>,
        instances: &[Instance],
        builds: &'a [BTreeSet<String>],
    ) -> Self {
        let coverage = Coverage::new(index, builds);
        let mut conditional = index.by_name(|item| !matches!(item.bound_name(), "" | "*" | "_"));
        conditional.retain(|_, items| {
            items.retain(|&item| !coverage.is_everywhere(item));
            !items.is_empty()
        });
        Self {
            index,
            instances: Instances::new(index, &coverage, instances),
            coverage,
            conditional,
        }
    }
}
