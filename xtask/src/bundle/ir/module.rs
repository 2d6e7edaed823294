//! One crate's IR, indexed but not yet parsed.

use super::lexer::{globals, lexemes, unescape};
use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Lines that say nothing about what the program does.
const INERT: [&str; 7] = [
    "!",
    ";",
    "$",
    "attributes ",
    "declare ",
    "source_filename ",
    "target ",
];

/// These lines of assembly say who else sees a naked function, which merging crates changes.
const VISIBILITY: [&str; 2] = [".hidden ", ".private_extern "];

#[derive(Default)]
pub struct Module {
    pub(super) definitions: Vec<Definition>,
    by_name: FxHashMap<&'static str, usize>,
    /// The text of each named type.
    types: FxHashMap<&'static str, &'static str>,
    /// The hash of each named type's structure.
    structures: FxHashMap<&'static str, u64>,
    /// The numbered nodes of debug information, a line each. They end the text.
    metadata: &'static str,
    /// The same by name, indexed on demand.
    nodes: OnceLock<FxHashMap<&'static str, &'static str>>,
    /// The lines of `global_asm!` and of naked functions.
    pub(super) assembly: Vec<&'static str>,
    /// Entries of a kind that this reader does not know, and that name no symbol.
    pub(super) unknown: Vec<&'static str>,
}

/// A function or a piece of data.
pub(super) struct Definition {
    pub name: &'static str,
    pub text: &'static str,
    /// Whether other crates cannot link to it.
    pub is_private: bool,
    /// The demangled name, made on demand.
    pub path: OnceLock<String>,
    /// The names of the symbols that it refers to, found on demand.
    pub references: OnceLock<Vec<&'static str>>,
}

/// A place in a source file, as debug information gives it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: PathBuf,
    pub line: u32,
    /// From 1, or 0 if unknown, as it always is with MSVC.
    pub column: u32,
}

impl Module {
    pub fn read(path: &Path) -> Result<&'static Self> {
        let text = std::fs::read_to_string(path);
        let module = text.map_err(Into::into).and_then(Self::parse);
        module.context(super::UNREADABLE)
    }

    pub fn parse(text: String) -> Result<&'static Self> {
        let (mut module, mut rest) = (Self::default(), &*text.leak());
        while !matches!(rest.as_bytes(), [] | [b'!', b'0'..=b'9', ..]) {
            let end = match rest.starts_with("define ") {
                true => function_end(rest).context("a function has no end")?,
                false => rest.find('\n').map_or(rest.len(), |end| end + 1),
            };
            let entry;
            (entry, rest) = rest.split_at(end);
            module.add(entry.trim_end())?;
        }
        module.metadata = rest.trim_end();
        for name in Vec::from_iter(module.types.keys().copied()) {
            module.measure(name);
        }
        Ok(Box::leak(Box::new(module)))
    }

    fn add(&mut self, text: &'static str) -> Result<()> {
        let assignment = || text.split_once(" = ").context("a definition has no `=`");
        if text.starts_with('%') {
            let (name, shape) = text.rsplit_once(" = type ").context("unknown type")?;
            self.types.insert(name, shape);
        } else if text.starts_with('@') || text.starts_with("define ") {
            let linkage = match text.strip_prefix("define ") {
                Some(linkage) => linkage,
                None => assignment()?.1,
            };
            if !linkage.starts_with("extern") {
                let name = globals(text).next().context("a function has no name")?;
                self.by_name.insert(name, self.definitions.len());
                self.definitions.push(Definition {
                    name,
                    text,
                    is_private: linkage.starts_with("internal ") || linkage.starts_with("private "),
                    path: OnceLock::new(),
                    references: OnceLock::new(),
                });
            }
        } else if let line = text.strip_prefix("module asm").unwrap_or(text).trim_start()
            && line.starts_with('"')
        {
            // LLVM 23 writes `module asm` once, above all its lines.
            let is_linkage = VISIBILITY.iter().any(|it| line[1..].starts_with(it));
            self.assembly.extend((!is_linkage).then_some(line));
        } else if !text.is_empty() && !INERT.iter().any(|start| text.starts_with(start)) {
            ensure!(globals(text).next().is_none(), "unknown line `{text}`");
            self.unknown.push(text);
        }
        Ok(())
    }

    pub(super) fn definition(&self, name: &str) -> Option<&Definition> {
        Some(&self.definitions[*self.by_name.get(name)?])
    }

    /// A named type by its structure alone, since its name holds a path.
    pub(super) fn structure(&self, name: &str) -> Option<u64> {
        self.structures.get(name).copied()
    }

    fn measure(&mut self, name: &'static str) -> Option<u64> {
        let shape = *self.types.get(name)?;
        self.structure(name).or_else(|| {
            let mut hasher = FxHasher::default();
            lexemes(shape).for_each(|word| self.measure(word).ok_or(word).hash(&mut hasher));
            self.structures.insert(name, hasher.finish());
            Some(hasher.finish())
        })
    }

    /// Where the debug information `node`, such as `!12`, points.
    pub(super) fn location(&self, node: &str) -> Option<Location> {
        let number = |name| self.field(node, name).and_then(|text| text.parse().ok());
        let mut scopes = std::iter::successors(Some(node), |node| self.field(node, "scope"));
        let file = scopes.find_map(|scope| self.field(scope, "file"))?;
        let part = |name| unescape(self.field(file, name).unwrap_or_default());
        Some(Location {
            file: Path::new(&part("directory")).join(part("filename")),
            line: number("line")?,
            column: number("column").unwrap_or(0),
        })
    }

    /// The outermost namespace around a debug information `node`, which is its crate.
    pub(super) fn crate_of(&self, node: &str) -> Option<&'static str> {
        let outer = |node: &&str| self.field(node, "scope").filter(|&scope| scope != "null");
        let outermost = std::iter::successors(Some(node), |node| outer(node)).last()?;
        Some(self.field(outermost, "name")?.trim_matches('"'))
    }

    /// The text of a node such as `!12`.
    fn node(&self, name: &str) -> Option<&'static str> {
        let index = || {
            self.metadata
                .split('\n')
                .filter_map(|line| line.split_once(' '))
                .collect()
        };
        self.nodes.get_or_init(index).get(name).copied()
    }

    fn field(&self, node: &str, name: &str) -> Option<&'static str> {
        let mut words = lexemes(self.node(node)?);
        words.find(|word| word.strip_suffix(':') == Some(name))?;
        words.next()
    }
}

/// The offset after the `}` that starts a line. A search for one byte is far quicker than for two.
fn function_end(text: &str) -> Option<usize> {
    let mut braces = text.match_indices('}').map(|(at, _)| at);
    Some(braces.find(|&at| text[..at].ends_with('\n'))? + 1)
}
