//! Where a process's input and output are kept.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::process::Stdio;

/// Bytes in a nameless temporary file.
///
/// Unlike a pipe, it never makes a process wait and needs no thread to serve it. Unlike a `Vec`,
/// it is not part of our memory, which Linux counts towards the peak of a process that we start.
pub struct Spool(File);

impl Spool {
    pub fn new() -> Result<Self> {
        let file = super::platform::nameless_file().context("cannot create a temporary file")?;
        Ok(Self(file))
    }

    pub fn holding(text: String) -> Result<Self> {
        let mut spool = Self::new()?;
        spool
            .0
            .write_all(text.as_bytes())
            .context("cannot write a temporary file")?;
        Ok(spool)
    }

    /// A standard stream that starts at the first byte. Only one process may use it at a time.
    pub fn stdio(&self) -> Result<Stdio> {
        (&self.0).rewind()?;
        Ok(self.0.try_clone()?.into())
    }

    pub fn size(&self) -> Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.bytes_from(0)
    }

    /// At most the last `length` bytes, as text.
    pub fn tail(&self, length: u64) -> Result<String> {
        let bytes = self.bytes_from(self.size()?.saturating_sub(length))?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    fn bytes_from(&self, offset: u64) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.0, Vec::new());
        file.seek(SeekFrom::Start(offset))?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
