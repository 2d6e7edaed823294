//! Searches over any dense set of states, where the caller writes the loop.

mod bfs;
mod calendar;
mod dijkstra;
mod frontier;
mod marks;
mod radix;
mod recent;
mod space;
mod trail;

pub use bfs::Bfs;
pub use dijkstra::Dijkstra;
pub use space::{Bools, Facings, Space};

/// `Vec::push`, except that a full vector is moved out to grow. Lending it out instead would pin
/// the whole search that owns it to memory.
#[inline(always)]
fn append<T>(list: &mut Vec<T>, value: T) {
    #[cold]
    #[inline(never)]
    fn grown<T>(mut list: Vec<T>, value: T) -> Vec<T> {
        list.push(value);
        list
    }
    if list.len() == list.capacity() {
        *list = grown(std::mem::take(list), value);
    } else {
        list.push(value);
    }
}
