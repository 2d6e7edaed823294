//! Edits a `Cargo.toml`. Values are set in the parsed document and never pasted in as text, so a
//! title cannot become syntax, and the user's comments and layout survive.

use anyhow::{Context, Result};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::fs;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

pub struct Manifest {
    pub document: DocumentMut,
    has_crlf: bool,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self {
            document: text.parse()?,
            has_crlf: text.contains("\r\n"),
        })
    }

    pub fn read(path: &Utf8Path) -> Result<Self> {
        let read = || Self::parse(&fs::read_to_string(path)?);
        read().with_context(|| format!("cannot read {path}"))
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        match self.has_crlf {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text,
        }
    }

    /// The table at `path`, which is made if it is missing.
    pub fn table(&mut self, path: &[&str]) -> Result<&mut dyn TableLike> {
        let mut item = self.document.as_item_mut();
        for key in path {
            let mut empty = Table::new();
            empty.set_implicit(true);
            let empty = match item.is_inline_table() {
                true => InlineTable::new().into(),
                false => Item::Table(empty),
            };
            let table = item
                .as_table_like_mut()
                .with_context(|| not_a_table(path))?;
            item = table.entry(key).or_insert(empty);
        }
        item.as_table_like_mut().with_context(|| not_a_table(path))
    }

    pub fn existing_table(&self, path: &[&str]) -> Option<&dyn TableLike> {
        let item = (path.iter()).try_fold(self.document.as_item(), |item, key| item.get(key));
        item?.as_table_like()
    }

    /// Whether Cargo finds the package's `bins` or `examples` without being told of each.
    pub fn discovers(&self, kinds: &str) -> bool {
        let setting = self.document["package"].get(format!("auto{kinds}"));
        setting.and_then(Item::as_bool) != Some(false)
    }

    /// Adds a `[[bin]]` or an `[[example]]`, unless one of that name is there.
    pub fn declare(&mut self, kind: &str, name: &str, keys: &[(&str, Value)]) -> Result<()> {
        let targets = self
            .document
            .entry(kind)
            .or_insert(ArrayOfTables::new().into());
        let mut names = (0..)
            .map_while(|index| targets.get(index))
            .filter_map(|target| target.get("name"));
        if names.any(|other| other.as_str() == Some(name)) {
            return Ok(());
        }
        let keys = [("name", name.into())]
            .into_iter()
            .chain(keys.iter().cloned());
        match targets {
            Item::ArrayOfTables(targets) => targets.push(Table::from_iter(keys)),
            other => (other
                .as_array_mut()
                .with_context(|| format!("`{kind}` is not a list"))?)
            .push(InlineTable::from_iter(keys)),
        }
        Ok(())
    }
}

fn not_a_table(path: &[&str]) -> String {
    format!("{} is not a table", path.join("."))
}

/// Makes `files`, none of which may exist, and rewrites `manifest` at `path`. Unless `vet` then
/// passes, all of that is undone.
pub fn extend_package<T>(
    path: &Utf8Path,
    manifest: &Manifest,
    files: &[(Utf8PathBuf, Vec<u8>)],
    vet: impl FnOnce() -> Result<T>,
) -> Result<T> {
    for (file, _) in files {
        anyhow::ensure!(file.symlink_metadata().is_err(), "{file} already exists");
    }
    let original = fs::read(path)?;
    let change = || {
        for (file, contents) in files {
            (fs::create_dir_all(file.parent().unwrap_or(file))
                .and_then(|()| fs::write(file, contents)))
            .with_context(|| format!("cannot write {file}"))?;
        }
        fs::write(path, manifest.text()).with_context(|| format!("cannot write {path}"))?;
        vet()
    };
    change().or_else(|error| {
        for (file, _) in files.iter().filter(|(file, _)| file.exists()) {
            fs::remove_file(file)?;
        }
        if fs::read(path)? != original {
            fs::write(path, original)?;
        }
        Err(error)
    })
}
