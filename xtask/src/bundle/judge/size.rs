//! Holds a bundle to the judge's size limit.

use super::provided;
use crate::bundle::print::Printed;
use crate::bundle::record::Graph;
use crate::judges::Judge;
use anyhow::{Result, anyhow};
use std::cmp::Reverse;

/// The error lists the crates that take the bytes.
pub fn ensure_small_enough(judge: &Judge, graph: &Graph, printed: &Printed) -> Result<()> {
    // A browser posts each line end as CRLF.
    let total = printed.text.len() + printed.text.matches('\n').count();
    let limit = judge.size_limit.as_ref();
    let Some(limit) = limit.filter(|limit| total > limit.value) else {
        return Ok(());
    };
    let mut message = format!(
        "the bundle takes {total} bytes with its libraries compacted and two bytes to a line end, \
         and the limit on {} is {}:",
        judge.title,
        limit.dated()
    );
    let mut sizes = printed.sizes.clone();
    sizes.sort_by_key(|&(_, size)| Reverse(size));
    for (id, size) in sizes {
        let unit = &graph.units[id];
        message += &format!("\n{size:>9}  {}", unit.manifest.name);
        let pin = provided::pin(judge, unit);
        message.extend(pin.map(|pin| format!("  (the judge has it as `{pin}`)")));
    }
    Err(anyhow!(message))
}
