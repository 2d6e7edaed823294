//! Source files and places in them.

use anyhow::{Context, Result};
use std::fmt;
use std::path::{Path, PathBuf};

pub struct Source {
    /// Canonical, so that it compares equal to the paths that rustc reported.
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<&'static Self> {
        let read = || -> Result<Self> {
            Ok(Self {
                path: path.canonicalize()?,
                text: std::fs::read_to_string(path)?,
            })
        };
        let source = read().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Box::leak(Box::new(source)))
    }
}

/// A byte of a file as it is on disk. It displays as `file:line`.
#[derive(Clone, Copy)]
pub struct Origin {
    pub source: &'static Source,
    pub offset: u32,
}

impl Origin {
    /// Where to point a message.
    pub fn show(origin: Option<Self>) -> String {
        origin.map_or("generated code".to_owned(), |origin| origin.to_string())
    }

    pub fn text_before(self) -> &'static str {
        self.source.text.get(..self.offset as usize).unwrap_or("")
    }

    pub fn text_after(self) -> &'static str {
        self.source.text.get(self.offset as usize..).unwrap_or("")
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let here = std::env::current_dir().and_then(|here| here.canonicalize());
        let path = &self.source.path;
        let path = path.strip_prefix(here.unwrap_or_default()).unwrap_or(path);
        let line = self.text_before().matches('\n').count() + 1;
        write!(formatter, "{}:{line}", path.display())
    }
}
