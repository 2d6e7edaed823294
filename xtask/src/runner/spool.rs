//! Where a process's input and output are kept.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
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
        Self::copy_of(text.as_bytes())
    }

    pub fn copy_of(mut source: impl Read) -> Result<Self> {
        let mut spool = Self::new()?;
        io::copy(&mut source, &mut spool.0).context("cannot fill a temporary file")?;
        Ok(spool)
    }

    /// Another handle on the same bytes.
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self(self.0.try_clone()?))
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
        self.read(0, u64::MAX)
    }

    /// At most the first `length` bytes, as text.
    pub fn head(&self, length: u64) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.read(0, length)?).into())
    }

    /// At most the last `length` bytes, as text.
    pub fn tail(&self, length: u64) -> Result<String> {
        let bytes = self.read(self.size()?.saturating_sub(length), length)?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    pub fn save_as(&self, path: &Path) -> Result<()> {
        let mut file = &self.0;
        (file
            .rewind()
            .and_then(|()| io::copy(&mut file, &mut File::create(path)?)))
        .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(())
    }

    fn read(&self, offset: u64, length: u64) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (
            &self.0,
            Vec::with_capacity(length.min(self.size()?) as usize),
        );
        file.seek(SeekFrom::Start(offset))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
