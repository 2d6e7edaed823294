//! A cargo-compete test suite: a YAML file of cases, with a time limit and a way to compare.

use crate::fixtures::{self, Fixture, Text};
use crate::settings::{Protocol, Settings, Tolerance};
use crate::terminal;
use anyhow::{Context, Result, bail};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use glob::{MatchOptions, Pattern};
use serde::Deserialize;
use serde_norway::with::singleton_map;
use std::collections::BTreeMap;
use std::env;

#[derive(Deserialize)]
pub struct Suite {
    r#type: Kind,
    timelimit: Option<String>,
    #[serde(default, with = "singleton_map")]
    r#match: Option<Match>,
    #[serde(default)]
    cases: Vec<Case>,
    #[serde(default)]
    extend: Vec<Extension>,
    #[serde(skip)]
    path: Utf8PathBuf,
    #[serde(skip)]
    url: Option<String>,
}

#[derive(Deserialize, PartialEq)]
enum Kind {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Deserialize)]
struct Case {
    name: Option<String>,
    r#in: String,
    out: Option<String>,
    timelimit: Option<String>,
    #[serde(default, with = "singleton_map")]
    r#match: Option<Match>,
}

/// More cases, in files.
#[derive(Deserialize)]
struct Extension {
    r#type: Source,
    path: Option<Utf8PathBuf>,
    r#in: Option<String>,
    out: Option<String>,
    problem: Option<String>,
    timelimit: Option<String>,
    #[serde(default, with = "singleton_map")]
    r#match: Option<Match>,
}

#[derive(Deserialize)]
enum Source {
    Text,
    SystemTestCases,
}

#[derive(Deserialize)]
enum Match {
    Exact,
    Lines,
    SplitWhitespace,
    Float {
        relative_error: Option<f64>,
        absolute_error: Option<f64>,
    },
    Checker {
        cmd: String,
    },
}

impl Suite {
    /// `url` is its problem's, under which cargo-compete keeps the judge's own cases.
    pub fn read(path: &Utf8Path, url: Option<&str>) -> Result<Self> {
        let suite: Self = serde_norway::from_str(&fixtures::read_text(path)?)
            .with_context(|| format!("the test suite {path} is invalid"))?;
        Ok(Self {
            path: path.into(),
            url: url.map(From::from),
            ..suite
        })
    }

    pub fn rules(&self) -> Result<Settings> {
        Ok(Settings {
            interactive: (self.r#type == Kind::Interactive).then_some(true),
            ..self
                .translate(&self.timelimit, &self.r#match)?
                .unwrap_or_default()
        })
    }

    pub fn fixtures(&self) -> Result<Vec<Fixture>> {
        let mut all = Vec::new();
        for (number, case) in (1..).zip(&self.cases) {
            all.push(Fixture {
                name: case.name.clone().unwrap_or_else(|| format!("{number}")),
                input: Text::Within(self.path.clone(), case.r#in.clone()),
                answers: Vec::from_iter(
                    case.out
                        .clone()
                        .map(|out| Text::Within(self.path.clone(), out)),
                ),
                rules: self.translate(&case.timelimit, &case.r#match)?,
            });
        }
        for extension in &self.extend {
            let rules = self.translate(&extension.timelimit, &extension.r#match)?;
            let more = (self.extension(extension))
                .with_context(|| format!("`extend` in {} is invalid", self.path))?;
            all.extend(more.into_iter().map(|fixture| Fixture {
                rules: rules.clone(),
                ..fixture
            }));
        }
        Ok(all)
    }

    fn extension(&self, extension: &Extension) -> Result<Vec<Fixture>> {
        match extension {
            Extension {
                r#type: Source::Text,
                path: Some(path),
                r#in: Some(inputs),
                out: Some(answers),
                ..
            } => {
                let beside = self.path.parent().unwrap_or(&self.path);
                pair(
                    &beside.join(path).components().collect::<Utf8PathBuf>(),
                    inputs,
                    answers,
                )
            }
            Extension {
                r#type: Source::Text,
                ..
            } => bail!("`Text` needs `path`, `in` and `out`"),
            Extension { problem, .. } => {
                let url = problem.as_ref().or(self.url.as_ref());
                match url
                    .and_then(|url| downloads(url))
                    .filter(|folder| folder.exists())
                {
                    Some(folder) => pair(&folder, "/in/*.txt", "/out/*.txt"),
                    None => {
                        let fetch = "run `cargo compete test` to download them";
                        terminal::warn(format!(
                            "the system test cases of {} were not run; {fetch}",
                            self.path
                        ));
                        Ok(Vec::new())
                    }
                }
            }
        }
    }

    /// `None` if there is nothing to say.
    fn translate(
        &self,
        time: &Option<String>,
        comparison: &Option<Match>,
    ) -> Result<Option<Settings>> {
        let mut rules = Settings::default();
        if let Some(time) = time {
            let time = humantime::parse_duration(time)
                .with_context(|| format!("the timelimit `{time}` in {} is invalid", self.path))?;
            rules.time_limit_ms = u32::try_from(time.as_millis())
                .unwrap_or(u32::MAX)
                .try_into()
                .ok();
        }
        match comparison {
            None => return Ok(time.is_some().then_some(rules)),
            Some(Match::Exact | Match::Lines) => rules.strict_layout = Some(true),
            Some(Match::SplitWhitespace) => rules.strict_layout = Some(false),
            Some(Match::Float {
                relative_error,
                absolute_error,
            }) => {
                rules.float_tolerance = Some(Tolerance {
                    absolute: absolute_error.unwrap_or(0.0),
                    relative: relative_error.unwrap_or(0.0),
                });
            }
            Some(Match::Checker { cmd }) => {
                rules.checker = Some(shlex::try_join(["bash", "-c", cmd])?);
                rules.protocol = Some(Protocol::CargoCompete);
            }
        }
        (rules.ensure_sound()).with_context(|| format!("`match` in {} is invalid", self.path))?;
        Ok(Some(rules))
    }
}

/// The files in `folder` that two patterns in the style of `.gitignore` pick, paired by stem.
fn pair(folder: &Utf8Path, inputs: &str, answers: &str) -> Result<Vec<Fixture>> {
    let files = fixtures::files_in(folder, &[])?;
    let pick = |pattern: &str| -> Result<BTreeMap<&str, &Utf8PathBuf>> {
        let pattern = match pattern.contains('/') {
            true => Pattern::new(pattern.trim_start_matches('/'))?,
            false => Pattern::new(&format!("**/{pattern}"))?,
        };
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let mut picked = BTreeMap::new();
        for file in &files {
            if pattern.matches_with(file.strip_prefix(folder)?.as_str(), options)
                && let Some(twin) = picked.insert(file.file_stem().unwrap_or_default(), file)
            {
                bail!("{twin} and {file} would be the same case; rename one of them");
            }
        }
        Ok(picked)
    };
    let (inputs, mut answers) = (pick(inputs)?, pick(answers)?);
    let case = |(name, input): (&str, &Utf8PathBuf)| Fixture {
        name: name.into(),
        input: Text::File(input.clone()),
        answers: Vec::from_iter(answers.remove(name).cloned().map(Text::File)),
        rules: None,
    };
    let cases = inputs.into_iter().map(case).collect();
    match answers.into_values().next() {
        Some(answer) => bail!("{answer} has no input"),
        None => Ok(cases),
    }
}

/// Where cargo-compete keeps the cases that it has fetched from `url`.
fn downloads(url: &str) -> Option<Utf8PathBuf> {
    let variable = |name| {
        env::var(name)
            .ok()
            .filter(|value| !value.is_empty())
            .map(Utf8PathBuf::from)
    };
    let cache = match env::consts::OS {
        "windows" => variable("LOCALAPPDATA")?,
        "macos" => variable("HOME")?.join("Library/Caches"),
        _ => variable("XDG_CACHE_HOME").or_else(|| Some(variable("HOME")?.join(".cache")))?,
    };
    let address = url.split_once("://")?.1.split(['?', '#']).next()?;
    Some(cache.join("cargo-compete/system-test-cases").join(address))
}
