//! Turns Ctrl-C into an error, so that processes and temporary files go the way they always do.

use anyhow::{Result, ensure};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::default();
    for signal in super::platform::stop_signals() {
        signal_hook::flag::register(signal, Arc::clone(&flag)).expect("the signal can be caught");
    }
    flag
});

/// Fails once the user has asked us to stop. Until the first call, Ctrl-C just ends the program.
pub fn check() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), Interrupted);
    Ok(())
}

#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("interrupted")
    }
}
