//! One file that the pipeline has made, and the faults that were found in it.

use super::Plan;
use crate::bundle::check::{Difference, Trial};
use crate::bundle::print::Printed;
use crate::bundle::record::Configuration;
use crate::bundle::rustc::Compiled;
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::BTreeSet;

pub struct Attempt {
    pub plan: Plan,
    pub printed: Printed,
    /// The trials that failed. The judge's compilation counts as one once the check has passed.
    pub faults: Vec<Trial>,
    /// Whether the check found nothing, so that any fault is from the judge's compilation.
    pub has_passed_check: bool,
    /// The lints that fire only because the crates have been merged.
    pub lints: BTreeSet<String>,
    /// The configurations in which the file was compared with Cargo's build.
    pub configurations: Vec<Configuration>,
    /// The judge's compilation, if one was needed.
    pub compiled: Option<Compiled>,
    pub remarks: Vec<String>,
}

impl Attempt {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        (self.faults.iter()).flat_map(|fault| fault.compiled.hard_errors())
    }

    pub fn differences(&self) -> impl Iterator<Item = &Difference> {
        self.faults.iter().flat_map(|fault| &fault.differences)
    }
}
