//! Builds a procedural macro crate so that each macro also reports what it produced.
//! This needs only stable Rust, and the macros run inside the real compilation.

use super::Place;
use crate::bundle::macros::{Expander, Macro};
use crate::bundle::rustc::{Call, EXPANSION_MARK};
use crate::bundle::syntax::{
    Attribute, Edition, Edits, LineIndex, Source, SyntaxKind, Token, Tokens, TopEntryPoint, Tree,
    lex, synthetic,
};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::Path;

/// Compiled into the macro crate, never into this one.
const REPORTER: &str = include_str!("injected.rs");

/// One run of a procedural macro.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Expansion {
    pub kind: Kind,
    pub name: String,
    /// The attributes that a derive macro claims for itself.
    pub helpers: Vec<String>,
    pub site: Place,
    /// The hygiene of the tokens that the macro hides from the caller's code, with `Span::mixed_site`.
    pub hygiene: u32,
    /// The words and literals of the macro's input, to tell apart the runs that share a site.
    pub input: String,
    pub output: Vec<Piece>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Attribute,
    Derive,
    Call,
}

/// One token of a macro's output.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub text: String,
    /// Where in the site's file the token came from.
    pub offset: Option<u32>,
    pub is_joint: bool,
    pub hygiene: u32,
}

impl Piece {
    pub fn spelling(&self) -> [&str; 2] {
        [&self.text, if self.is_joint { "" } else { " " }]
    }
}

#[derive(Deserialize)]
struct Report {
    label: (Kind, String, Vec<String>),
    file: String,
    site: (usize, usize),
    hygiene: u32,
    input: String,
    output: Vec<(String, (usize, usize), bool, u32)>,
}

impl Expansion {
    /// Reads what a macro has reported.
    pub fn parse(json: &str) -> Result<Self> {
        let report: Report = serde_json::from_str(json)?;
        let text = fs::read_to_string(&report.file).unwrap_or_default();
        let lines = LineIndex::new(&text);
        let offset = |line, column| Some(lines.offset(line, column)? as u32);
        let output = report
            .output
            .into_iter()
            .map(|(text, (line, column), is_joint, hygiene)| Piece {
                text,
                offset: offset(line, column),
                is_joint,
                hygiene,
            });
        let (kind, name, helpers) = report.label;
        Ok(Self {
            kind,
            name,
            helpers,
            site: Place::new(
                &report.file,
                offset(report.site.0, report.site.1).unwrap_or(0),
            ),
            hygiene: report.hygiene,
            input: report.input,
            output: output.collect(),
        })
    }
}

/// Builds the macro crate whose first file is `root`, by Cargo's `call` but from an instrumented
/// `copy` of its package. Returns the names of its macros.
pub fn build(mut call: Call, root: &str, edition: Edition, copy: &Path) -> Result<Vec<String>> {
    // The list of inputs has to name the real sources.
    call.arguments
        .retain(|it| !it.starts_with("--emit=") && it != root);
    call.add([root, "--emit=dep-info"]).answer()?;
    call.arguments.truncate(call.arguments.len() - 2);

    let root = std::path::absolute(root)?;
    let text = Source::read(&root)?.text.trim_start_matches('\u{feff}');
    let (tokens, _) = lex(text, edition, |_| None);
    let (tokens, names) = instrument(&expand_entry_points(tokens.leak(), edition));
    let text = String::from_iter(tokens.iter().flat_map(|token| [token.lead, token.text]));
    let package = std::env::var("CARGO_MANIFEST_DIR")?;
    _ = fs::remove_dir_all(copy);
    copy_package(package.as_ref(), copy)?;
    let root = copy.join(root.strip_prefix(package)?);
    fs::write(&root, format!("{text}\nmod __xtask {{ {REPORTER} }}"))?;

    if !call.arguments.iter().any(|it| it == "--cap-lints") {
        call.add(["--cap-lints=allow"]);
    }
    call.add([root.display()]).add(["--emit=link"]).answer()?;
    Ok(names)
}

/// Expands the calls of the file's own `macro_rules!` that write entry points, as in derive_more.
fn expand_entry_points(tokens: &'static [Token], edition: Edition) -> Vec<Token> {
    let is_marker = |token: &Token| token.text.starts_with("proc_macro");
    let (mut edits, mut expander) = (Edits::default(), Expander::default());
    let mut writers = Vec::new();
    for tree in tokens.trees() {
        let definition = tokens.macro_definition_at(tree.start);
        writers.extend(definition.filter(|it| it.body.iter().any(is_marker)));
        if let Some(call) = tokens.macro_call_at(tree.start)
            && let Some(writer) = writers.iter().rfind(|it| it.name.text == call.name.text)
            && let writer = Macro::new(writer.clone(), edition)
            && let Some(output) = expander.expand_as_text(&writer, call.arguments, 0, &[])
        {
            call.replace(tokens, output, &mut edits);
        }
    }
    edits.apply(tokens)
}

/// Moves each macro's function inside a new one that reports its result.
fn instrument(tokens: &[Token]) -> (Vec<Token>, Vec<String>) {
    let tree = Tree::parse(tokens, TopEntryPoint::SourceFile);
    let (mut edits, mut names) = (Edits::default(), Vec::new());
    for function in tree
        .root()
        .children()
        .filter(|node| node.kind() == SyntaxKind::FN)
    {
        let marker = function.attributes().find_map(entry_point_marker);
        let (Some(marker), Some(name), Some(last)) =
            (marker, function.name(), function.attributes().last())
        else {
            continue;
        };
        let words = marker.arguments().iter().filter(|token| token.is_word());
        let words: Vec<_> = words.map(Token::name).collect();
        let (kind, offered, parameters) = match marker.name() {
            "proc_macro_attribute" => ("Attribute", name.name(), &["arguments", "input"][..]),
            "proc_macro_derive" => ("Derive", marker.arguments().text_at(0), &["input"][..]),
            _ => ("Call", name.name(), &["input"][..]),
        };
        let helpers = match &words[..] {
            [_name, _attributes, helpers @ ..] => helpers,
            _ => &[],
        };
        let label = serde_json::json!([kind, offered, helpers]).to_string();
        let each = |suffix: &str| {
            parameters
                .iter()
                .map(|name| [name, suffix].concat())
                .collect::<String>()
        };
        let (declared, passed, name) = (
            each(": __xtask::TokenStream,"),
            each(".clone(),"),
            name.text,
        );
        edits.insert(
            last.range.end,
            synthetic(format!(
                " pub fn {name}({declared}) -> __xtask::TokenStream {{ "
            )),
        );
        edits.insert(
            function.range().end,
            synthetic(format!(
                " __xtask::report({EXPANSION_MARK:?}, {label:?}, &[{passed}], || {name}({passed})) }}"
            )),
        );
        names.push(offered.to_owned());
    }
    (edits.apply(tokens), names)
}

/// The `#[proc_macro..]` that `attribute` is, or that it applies as a `cfg_attr`.
fn entry_point_marker(attribute: Attribute) -> Option<Attribute> {
    if attribute.name() != "cfg_attr" {
        return attribute
            .name()
            .starts_with("proc_macro")
            .then_some(attribute);
    }
    let mut applied = attribute.arguments().comma_separated().into_iter().skip(1);
    applied.find_map(|meta| {
        let range = attribute.range.clone();
        entry_point_marker(Attribute {
            range,
            meta,
            ..attribute
        })
    })
}

fn copy_package(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name());
        if path.is_file() {
            fs::write(to.join(name), fs::read(path)?)?;
        } else if entry.file_type()?.is_dir()
            && name != ".git"
            && !to.starts_with(&path)
            && name != "target"
        {
            copy_package(&path, &to.join(name))?;
        }
    }
    Ok(())
}
