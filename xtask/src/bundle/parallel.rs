//! Runs compilers side by side.

use std::num::NonZero;
use std::sync::{Condvar, Mutex, PoisonError};
use std::{panic, thread};

/// The stages recurse on nested code.
const STACK_SIZE: usize = 256 << 20;

/// `work` on each item, each on a thread of its own.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads = items.into_iter().map(|item| spawn(scope, || work(item)));
        let threads: Vec<_> = threads.collect();
        threads.into_iter().map(finish).collect()
    })
}

/// `work` on a thread with the stack that the stages need.
pub fn with_room<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    thread::scope(|scope| finish(spawn(scope, work)))
}

pub fn join<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let first = spawn(scope, first);
        let second = second();
        (finish(first), second)
    })
}

fn spawn<'scope, R: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    work: impl FnOnce() -> R + Send + 'scope,
) -> thread::ScopedJoinHandle<'scope, R> {
    let builder = thread::Builder::new().stack_size(STACK_SIZE);
    builder
        .spawn_scoped(scope, work)
        .expect("cannot start a thread")
}

fn finish<R>(thread: thread::ScopedJoinHandle<R>) -> R {
    thread
        .join()
        .unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// Waits until fewer such jobs run than the machine has cores. A program may have hundreds of crates.
pub fn on_a_core<R>(job: impl FnOnce() -> R) -> R {
    static BUSY: Mutex<usize> = Mutex::new(0);
    static FREED: Condvar = Condvar::new();
    struct Seat;
    impl Drop for Seat {
        fn drop(&mut self) {
            *BUSY.lock().unwrap_or_else(PoisonError::into_inner) -= 1;
            FREED.notify_one();
        }
    }

    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let busy = BUSY.lock().unwrap_or_else(PoisonError::into_inner);
    let free = FREED.wait_while(busy, |busy| *busy >= cores);
    *free.unwrap_or_else(PoisonError::into_inner) += 1;
    let _seat = Seat;
    job()
}
