//! A folder of cases: `<case>.in`, with its answer in `<case>.out` or `<case>.ans`.

use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::fs::{self, File};
use std::io::{ErrorKind, Write};

#[derive(Clone)]
pub struct Fixture {
    pub input: Utf8PathBuf,
}

impl Fixture {
    /// The fixture whose input is at `path`, unless that is some other kind of file.
    pub fn at(path: &Utf8Path) -> Option<Self> {
        // macOS leaves a hidden `._1.in` beside `1.in` in archives.
        let hidden = path.file_name()?.starts_with('.');
        (path.extension()? == "in" && !hidden).then(|| Self { input: path.into() })
    }

    pub fn name(&self) -> &str {
        self.input.file_stem().unwrap_or_default()
    }

    pub fn read_input(&self) -> Result<String> {
        read_text(&self.input)
    }

    pub fn read_answer(&self) -> Result<Option<String>> {
        let [out, ans] = self
            .answer_paths()
            .map(|path| path.exists().then(|| read_text(&path)));
        let (out, ans) = (out.transpose()?, ans.transpose()?);
        ensure!(
            out.is_none() || ans.is_none() || out == ans,
            "{} has both an .out and an .ans, and they differ; keep one",
            self.input
        );
        Ok(out.or(ans))
    }

    fn holds(&self, input: &[u8], answer: Option<&[u8]>) -> bool {
        let same = |text: Option<String>, bytes: Option<&[u8]>| {
            text.as_ref().map(|text| text.as_bytes().trim_ascii_end())
                == bytes.map(<[u8]>::trim_ascii_end)
        };
        same(self.read_input().ok(), Some(input)) && same(self.read_answer().ok().flatten(), answer)
    }

    fn answer_paths(&self) -> [Utf8PathBuf; 2] {
        ["out", "ans"].map(|extension| self.input.with_extension(extension))
    }
}

/// The fixtures in `folder`, with `2` before `10`. A missing folder has none.
pub fn list(folder: &Utf8Path) -> Result<Vec<Fixture>> {
    let entries: Vec<_> = match folder.read_dir_utf8() {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries.and_then(Iterator::collect),
    }
    .with_context(|| format!("cannot list {folder}"))?;
    let mut fixtures: Vec<_> = entries
        .iter()
        .filter_map(|entry| Fixture::at(entry.path()))
        .collect();
    fixtures.sort_by_cached_key(|fixture| (natural_order(fixture.name()), fixture.input.clone()));
    Ok(fixtures)
}

fn natural_order(name: &str) -> Vec<Result<u128, String>> {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(String::from_utf8_lossy)
        .map(|run| run.parse().map_err(|_| run.into()))
        .collect()
}

/// Saves a case as `name`, or as `name_2` and so on if that is taken: nothing is overwritten.
/// If the folder already has the same case, that one is returned instead.
pub fn save(folder: &Utf8Path, name: &str, input: &[u8], answer: Option<&[u8]>) -> Result<Fixture> {
    if let Some(same) = list(folder)?
        .into_iter()
        .find(|other| other.holds(input, answer))
    {
        return Ok(same);
    }
    let mut fixture = Fixture {
        input: folder.join(format!("{name}.in")),
    };
    for number in 2.. {
        if !fixture.input.exists() && !fixture.answer_paths().iter().any(|path| path.exists()) {
            break;
        }
        fixture.input = folder.join(format!("{name}_{number}.in"));
    }
    let create = |path: &Utf8Path, bytes| {
        (fs::create_dir_all(folder).and_then(|()| File::create_new(path)?.write_all(bytes)))
            .with_context(|| format!("cannot write {path}"))
    };
    create(&fixture.input, input)?;
    if let Some(answer) = answer {
        create(&fixture.input.with_extension("out"), answer)?;
    }
    Ok(fixture)
}

/// Reads a file as a judge would hold it: UTF-8, with no byte order mark and no CRLF.
fn read_text(path: &Utf8Path) -> Result<String> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {path}"))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(
        !malformed,
        "{path} is not valid UTF-8 or UTF-16; save it as UTF-8"
    );
    Ok(text.replace("\r\n", "\n"))
}
