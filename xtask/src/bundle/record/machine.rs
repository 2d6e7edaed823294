//! Compilers and targets, as rustc describes them.

use crate::bundle::files::remembered;
use crate::bundle::rustc::Call;
use crate::judges::Release;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// What `rustc -vV` says.
#[derive(Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Toolchain {
    pub rustc: PathBuf,
    /// Such as `1.89.0`.
    pub version: String,
    /// The triple of the machine that the compiler runs on.
    pub host: String,
    /// The whole text, which also tells one nightly from the next.
    description: String,
}

impl Toolchain {
    pub fn of(rustc: &Path) -> Result<Self> {
        let description = Call::new(rustc).add(["-vV"]).answer()?;
        let field = |name| {
            let value = description.lines().find_map(|line| line.strip_prefix(name));
            let value = value.map(str::to_owned);
            value.with_context(|| format!("`{} -vV` has no line `{name}`", rustc.display()))
        };
        Ok(Self {
            rustc: rustc.to_owned(),
            version: field("release: ")?,
            host: field("host: ")?,
            description,
        })
    }

    pub fn release(&self) -> Option<Release> {
        Release::parse(&self.version)
    }
}

/// A target, with the `cfg` options that rustc sets for it in a release build.
#[derive(Clone, Copy)]
pub struct Machine {
    pub triple: &'static str,
    options: &'static str,
}

impl Machine {
    /// rustc knows the options even without the target's standard library.
    pub fn of(triple: &str, rustc: &Path, cache: &Path) -> Result<Self> {
        let name = triple.replace(['/', '\\', ':'], "-");
        let options = remembered(&cache.join(format!("{name}.cfg")), || {
            let mut call = Call::new(rustc);
            call.add(["-O", "--print=cfg", "--target", triple]).answer()
        })?;
        Ok(Self {
            triple: triple.to_owned().leak(),
            options: options.leak(),
        })
    }

    /// Each option is `name` or `name="value"`.
    pub fn options(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.options.lines()
    }

    /// The value of an option such as `target_arch`; empty if it has none.
    pub fn cfg(&self, name: &str) -> &'static str {
        let mut options = self.options();
        let value = options.find_map(|option| option.strip_prefix(name)?.strip_prefix('='));
        value.unwrap_or_default().trim_matches('"')
    }
}

/// x86-64 Linux, which most judges have.
impl Default for Machine {
    fn default() -> Self {
        Self {
            triple: "x86_64-unknown-linux-gnu",
            options: "target_arch=\"x86_64\"\ntarget_endian=\"little\"\ntarget_family=\"unix\"\n\
                      target_os=\"linux\"\ntarget_pointer_width=\"64\"\nunix",
        }
    }
}
