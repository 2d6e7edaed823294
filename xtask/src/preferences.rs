//! The `metadata.xtask` table of the root manifest: where new problems go, and the user's hooks.

use crate::command_line::CommandLine;
use crate::command_line::Placeholder::{self, File, Title, Url};
use crate::executable::Executable;
use crate::settings::Settings;
use crate::workspace::Workspace;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Preferences {
    pub problem_folder: Option<String>,
    after_import: Option<String>,
    submit: Option<String>,
}

impl Preferences {
    pub fn of(workspace: &Workspace) -> Result<Self> {
        let (name, table) = Self::source(workspace);
        let own: Option<Self> = serde_path_to_error::deserialize(table)
            .with_context(|| format!("{name} in {} is invalid", workspace.manifest_path()))?;
        Ok(own.unwrap_or_default())
    }

    /// The heading of the table that holds them, or that would.
    pub fn table(workspace: &Workspace) -> &'static str {
        Self::source(workspace).0
    }

    fn source(workspace: &Workspace) -> (&'static str, &Value) {
        let mut packages = workspace.packages().iter();
        let root = packages.find(|package| package.manifest_path == workspace.manifest_path());
        match (&workspace.metadata()["xtask"], root) {
            (Value::Null, Some(root)) => ("[package.metadata.xtask]", &root.metadata["xtask"]),
            (table, _) => ("[workspace.metadata.xtask]", table),
        }
    }

    pub fn after_import(&self) -> Result<Option<Hook>> {
        Hook::parse("after-import", self.after_import.as_deref(), &[File])
    }

    pub fn submit(&self) -> Result<Option<Hook>> {
        Hook::parse("submit", self.submit.as_deref(), &[Url, File])
    }
}

/// A command of the user's that is told of a problem and a file.
pub struct Hook {
    key: &'static str,
    line: CommandLine,
    appended: &'static [Placeholder],
}

impl Hook {
    fn parse(
        key: &'static str,
        line: Option<&str>,
        appended: &'static [Placeholder],
    ) -> Result<Option<Self>> {
        let line = line.map(|line| CommandLine::parse(line, &[File, Url, Title]));
        let line = (line.transpose()).with_context(|| format!("the `{key}` setting is invalid"))?;
        Ok(line.map(|line| Self {
            key,
            line,
            appended,
        }))
    }

    /// The call for one problem. It runs in the workspace's root.
    pub fn call(&self, workspace: &Workspace, settings: &Settings, file: &Path) -> Result<Call> {
        let file = std::path::absolute(file)?;
        let value = |placeholder| match placeholder {
            Url => (settings.url.as_ref().map(OsStr::new))
                .context("the problem's settings have no `url`"),
            Title => (settings.title.as_ref().map(OsStr::new))
                .context("the problem's settings have no `title`"),
            _ => Ok(file.as_os_str()),
        };
        let arguments = (self.line.arguments(self.appended, value))
            .with_context(|| format!("cannot run the `{}` command", self.key))?;
        let mut command = Executable::external(&self.line, Some(workspace.root())).command();
        command.args(arguments);
        Ok(Call {
            key: self.key,
            command,
        })
    }
}

pub struct Call {
    key: &'static str,
    pub command: Command,
}

impl Call {
    pub fn run(mut self) -> Result<()> {
        let (key, status) = (self.key, self.command.status());
        let program = self.command.get_program().display();
        let status =
            status.with_context(|| format!("cannot run {program}, the `{key}` command"))?;
        ensure!(status.success(), "the `{key}` command ended with {status}");
        Ok(())
    }
}
