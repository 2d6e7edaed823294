//! The files through which a checker or an interactor learns of a case, and answers.

use crate::command_line::Placeholder;
use crate::runner::Spool;
use crate::verdict::Case;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::PathBuf;
use tempfile::TempDir;

/// A validator's files. They last for all passes of one case, since Kattis lets a validator keep notes between passes.
pub struct CaseFiles {
    folder: TempDir,
    pub has_answer: bool,
}

impl CaseFiles {
    /// The output is empty at first, and so is the answer if the case has none.
    pub fn new(case: &Case) -> Result<Self> {
        let files = Self {
            folder: TempDir::new().context("cannot create a temporary folder")?,
            has_answer: case.answer.is_some(),
        };
        fs::create_dir(files.path(Placeholder::Feedback))?;
        files.set(Placeholder::Input, Some(&case.input))?;
        files.set(Placeholder::Output, None)?;
        files.set(Placeholder::Answer, case.answer.as_ref())?;
        Ok(files)
    }

    pub fn path(&self, file: Placeholder) -> PathBuf {
        let within = |name| self.folder.path().join(name);
        match file {
            Placeholder::Input => within("input"),
            Placeholder::Output => within("output"),
            Placeholder::Answer => within("answer"),
            // Kattis promises that the folder's name ends in a separator.
            _ => within("feedback").join(""),
        }
    }

    pub fn set(&self, file: Placeholder, text: Option<&Spool>) -> Result<()> {
        match text {
            Some(text) => text.save_as(&self.path(file)),
            None => fs::write(self.path(file), "").context("cannot write a temporary file"),
        }
    }

    /// What an interactor wrote down for a checker.
    pub fn record(&self) -> Result<Spool> {
        Spool::copy_of(File::open(self.path(Placeholder::Output))?)
    }

    /// A file that a Kattis validator may have left in the feedback folder.
    pub fn feedback(&self, name: &str) -> String {
        let text = fs::read(self.path(Placeholder::Feedback).join(name)).unwrap_or_default();
        String::from_utf8_lossy(&text).trim().into()
    }

    /// If the validator has asked for another pass, makes ready for that and returns its input.
    pub fn next_pass(&self) -> Result<Option<Spool>> {
        let asked = self.path(Placeholder::Feedback).join("nextpass.in");
        if !asked.exists() {
            return Ok(None);
        }
        let input = self.path(Placeholder::Input);
        fs::rename(asked, &input)?;
        self.set(Placeholder::Output, None)?;
        Spool::copy_of(File::open(input)?).map(Some)
    }
}
