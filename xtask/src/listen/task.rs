//! The part of Competitive Companion's message that we use.

use crate::settings::{Settings, is_file_name};
use serde::Deserialize;
use std::num::NonZeroU32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    #[serde(default)]
    url: String,
    /// Such as `Judge - Contest`.
    #[serde(default)]
    pub group: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    pub tests: Vec<Sample>,
    #[serde(default)]
    pub interactive: bool,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

impl Task {
    pub fn settings(&self) -> Settings {
        let limit = |limit: Option<f64>| NonZeroU32::new(limit? as u32);
        let [input_file, output_file] = self.files().unwrap_or_default();
        Settings {
            title: Some(self.name.clone()),
            url: Some(self.url.clone()).filter(|url| !url.is_empty()),
            time_limit_ms: limit(self.time_limit),
            memory_limit_mb: limit(self.memory_limit),
            input_file,
            output_file,
            interactive: self.interactive.then_some(true),
            ..Settings::default()
        }
    }

    /// The names of the input and the output file, where there is one. `None` if one has no plain
    /// name, as when the input is a download that only a pattern describes.
    fn files(&self) -> Option<[Option<String>; 2]> {
        let name = |stream: &Option<Stream>| match stream {
            Some(stream) if !stream.r#type.starts_with("std") => stream
                .file_name
                .clone()
                .filter(|name| is_file_name(name))
                .map(Some),
            _ => Some(None),
        };
        Some([name(&self.input)?, name(&self.output)?])
    }

    pub fn files_in_words(&self) -> Option<String> {
        let Some([input, output]) = self.files() else {
            return Some(
                "the problem's files have no plain names, so `test` uses standard input and output"
                    .into(),
            );
        };
        input.as_ref().or(output.as_ref())?;
        let (input, output) = (
            input.unwrap_or("standard input".into()),
            output.unwrap_or("standard output".into()),
        );
        Some(format!("the solution must read {input} and write {output}"))
    }
}
