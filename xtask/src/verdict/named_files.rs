//! Problems whose solutions read and write files in place of the standard streams.

use crate::runner::{self, Limits, Output, Run, Spool};
use crate::settings::Settings;
use anyhow::{Context, Result};
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use tempfile::TempDir;

#[derive(Clone, Copy)]
pub struct NamedFiles<'a> {
    pub input: Option<&'a str>,
    pub output: Option<&'a str>,
}

/// The empty folder that such a solution runs in.
pub struct Stage {
    folder: TempDir,
    output: Option<PathBuf>,
}

impl<'a> NamedFiles<'a> {
    pub fn of(settings: &'a Settings) -> Self {
        Self {
            input: settings.input_file.as_deref(),
            output: settings.output_file.as_deref(),
        }
    }

    /// A fresh folder that holds `input`, unless no file is named.
    pub fn prepare(self, input: Option<&Spool>) -> Result<Option<Stage>> {
        if self.input.or(self.output).is_none() {
            return Ok(None);
        }
        let folder = TempDir::new().context("cannot create a temporary folder")?;
        if let Some((name, input)) = self.input.zip(input) {
            input.save_as(&folder.path().join(name))?;
        }
        let output = self.output.map(|name| folder.path().join(name));
        Ok(Some(Stage { folder, output }))
    }

    /// Moves `command` to the folder that [`Self::prepare`] makes.
    pub fn stage(self, command: &mut Command, input: &Spool) -> Result<Option<Stage>> {
        let stage = self.prepare(Some(input))?;
        if let Some(stage) = &stage {
            command.current_dir(&stage.folder);
        }
        Ok(stage)
    }

    /// Runs a solution as its judge would. Also gives the output file's name, if that is missing.
    pub fn run(
        self,
        mut command: Command,
        input: &Spool,
        limits: Limits,
    ) -> Result<(Run, Option<&'a str>)> {
        let stage = self.stage(&mut command, input)?;
        let standard = self
            .input
            .map_or_else(|| input.stdio(), |_| Ok(Stdio::null()))?;
        let (run, is_filed) = Stage::run(stage, command, standard, limits)?;
        Ok((run, self.output.filter(|_| !is_filed)))
    }
}

impl Stage {
    /// The run's output is the output file's if there is one, as the flag says.
    pub fn run(
        stage: Option<Self>,
        command: Command,
        input: Stdio,
        limits: Limits,
    ) -> Result<(Run, bool)> {
        let path = stage.as_ref().and_then(|stage| stage.output.as_deref());
        let run = runner::run(
            command,
            input,
            path.map_or(Output::Standard, Output::File),
            limits,
        )?;
        Ok(match stage.as_ref().and_then(Self::output) {
            Some(file) => (
                Run {
                    output: Spool::copy_of(file)?,
                    ..run
                },
                true,
            ),
            None => (run, false),
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn output(&self) -> Option<File> {
        File::open(self.output.as_ref()?).ok()
    }
}
