//! Follows `mod name;` and the `include` macros, and puts each file where it is named.

use super::file::Reader;
use super::procedural::Expansions;
use super::{Crate, Role, environment};
use crate::bundle::ids::SOLVER;
use crate::bundle::record::probe::Expansion;
use crate::bundle::syntax::macro_rules::{Rules, unwrap_fragments};
use crate::bundle::syntax::{
    Edits, MacroCall, MacroDefinition, T, Token, TokenId, Tokens, TopEntryPoint, Tree, Variables,
    made, string_literal,
};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

const DEPTH_LIMIT: usize = 1_000;
/// Crate attributes that mean nothing on a module.
const CRATE_ONLY: &[&str] = &[
    "crate_name",
    "crate_type",
    "feature",
    "no_builtins",
    "no_main",
    "no_std",
    "type_length_limit",
    "windows_subsystem",
];

pub struct Inliner<'a, 'c> {
    krate: &'c mut Crate<'a>,
    reader: &'c Reader<'a>,
    expansions: Expansions<'a, 'c>,
    /// The macros in textual scope. One that has to be expanded here comes with its definition.
    macros: Vec<(&'static str, Option<Vec<Token>>)>,
    depth: usize,
    stamp: usize,
}

/// Where the paths in some code start from.
#[derive(Clone)]
struct Location {
    /// For the `include` macros.
    file_folder: PathBuf,
    /// For `#[path]`.
    attribute_folder: PathBuf,
    /// For `mod name;`.
    module_folder: PathBuf,
}

impl Location {
    /// Inside a file that owns its folder, as `mod.rs` does.
    fn owning(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file).to_owned();
        Self {
            file_folder: folder.clone(),
            attribute_folder: folder.clone(),
            module_folder: folder,
        }
    }
}

/// An open bracket, and what its closing restores.
struct Opened {
    location: Option<Location>,
    macro_count: Option<usize>,
}

impl<'a, 'c> Inliner<'a, 'c> {
    pub fn new(
        krate: &'c mut Crate<'a>,
        reader: &'c Reader<'a>,
        expansions: &'a [Expansion],
    ) -> Self {
        let expansions = Expansions::new(expansions, reader);
        Self {
            krate,
            reader,
            expansions,
            macros: Vec::new(),
            depth: 0,
            stamp: 0,
        }
    }

    pub fn load_root(mut self) -> Result<()> {
        let root = &self.krate.unit.record.root;
        let mut tokens = self.module(&made("mod root"), root, Location::owning(root))?;
        if tokens.is_empty() {
            tokens.clone_from(&self.krate.tokens);
        }
        let mut edits = Edits::default();
        for attribute in tokens
            .attributes_from(3)
            .filter(|attribute| attribute.is_inner)
        {
            if attribute.name() == "recursion_limit" {
                self.krate.recursion_limit = attribute
                    .value()
                    .and_then(|limit| limit.parse().ok())
                    .unwrap_or(0);
                edits.replace(attribute.range, Vec::new());
            } else if self.krate.role != Role::Solver
                && attribute
                    .meta
                    .iter()
                    .any(|word| CRATE_ONLY.contains(&word.text))
                && attribute.name() != "cfg"
            {
                edits.replace(attribute.range, Vec::new());
            }
        }
        self.krate.tokens = edits.apply(&tokens);
        self.krate.hazards.extend(self.expansions.leftovers());
        Ok(())
    }

    /// `header { file }`, or nothing if the file switches itself off.
    fn module(&mut self, header: &[Token], file: &Path, location: Location) -> Result<Vec<Token>> {
        let (mut body, trailing) = self.reader.read(file)?;
        if let Some(first) = body.first_mut() {
            first.lead = ["\n", first.lead].concat().leak();
        }
        let close = made("}")[0].with_lead([trailing.trim_end(), "\n"].concat().leak());
        let tokens = [header, &made(" {"), &body, &[close]].concat();
        let tokens = self.settle(tokens, || TopEntryPoint::MacroItems);
        let Some(open) = tokens.trees().last().map(|braces| braces.start + 1) else {
            return Ok(tokens);
        };
        let (header, body) = tokens.split_at(open);
        let macro_count = self.macros.len();
        let body = self.inline(body, location)?;
        if !keeps_macros(header, &body) {
            self.macros.truncate(macro_count);
        }
        Ok([header, &body].concat())
    }

    /// Applies conditions and procedural macros, until neither brings out more of the other.
    fn settle(&mut self, mut tokens: Vec<Token>, entry: fn() -> TopEntryPoint) -> Vec<Token> {
        loop {
            tokens = self.krate.conditions.apply(tokens, entry, self.krate.role);
            match self.expansions.splice(&tokens) {
                Some(expanded) => tokens = expanded,
                None => return tokens,
            }
        }
    }

    /// Code from elsewhere that takes the place of a macro call.
    fn fragment(&mut self, tokens: Vec<Token>, location: Location) -> Result<Vec<Token>> {
        let is_items = Tree::accepts(&tokens, TopEntryPoint::MacroItems);
        let entry: fn() -> _ = if is_items {
            || TopEntryPoint::MacroItems
        } else {
            || TopEntryPoint::MacroStmts
        };
        let tokens = self.settle(tokens, entry);
        self.inline(&tokens, location)
    }

    fn inline(&mut self, tokens: &[Token], mut location: Location) -> Result<Vec<Token>> {
        self.depth += 1;
        let place = || tokens.first().map(Token::place).unwrap_or_default();
        ensure!(
            self.depth <= DEPTH_LIMIT,
            "{}: files and macros nest more than {DEPTH_LIMIT} deep",
            place()
        );
        let (mut edits, mut opened, mut index) = (Edits::default(), Vec::new(), 0);
        while let Some(token) = tokens.get(index) {
            let mut next = index + 1;
            if token.kind == T![mod] && tokens.is(index + 2, ";") {
                let start = tokens.item_start(index);
                if let Some(module) = self.file_module(&tokens[start..index + 2], &location)? {
                    edits.replace(start..index + 3, module);
                }
            } else if token.kind == T![mod] && tokens.is(index + 2, "{") {
                let header = &tokens[tokens.item_start(index)..index + 2];
                let folder = match path_attribute(header) {
                    Some(path) => location.attribute_folder.join(path),
                    None => location.module_folder.join(tokens[index + 1].name()),
                };
                next = index + 3;
                opened.push(Opened {
                    location: Some(location.clone()),
                    macro_count: (!keeps_macros(header, &tokens[next..]))
                        .then_some(self.macros.len()),
                });
                (location.attribute_folder, location.module_folder) = (folder.clone(), folder);
            } else if token.opens() {
                let is_block = token.kind == T!['{'] && tokens.before(index) != "!";
                opened.push(Opened {
                    location: None,
                    macro_count: is_block.then_some(self.macros.len()),
                });
            } else if let Some(closed) = token.closes().then(|| opened.pop()).flatten() {
                location = closed.location.unwrap_or(location);
                self.macros
                    .truncate(closed.macro_count.unwrap_or(usize::MAX));
            } else if let Some(definition) = tokens.macro_definition_at(index) {
                // A macro in a function may use its variables, which text could not keep apart
                // from those at the call. Its rules are inlined where they stand instead.
                let is_local = opened
                    .iter()
                    .any(|open| open.location.is_none() && open.macro_count.is_some());
                let is_kept = !is_local && self.needs_expanding(&definition);
                self.macros.push((
                    definition.name.name(),
                    is_kept.then(|| tokens[definition.range.clone()].to_vec()),
                ));
                next = if is_local { next } else { definition.range.end };
            } else if let Some(call) = tokens.macro_call_at(index)
                && let Some(output) = self.expand(&call, &location)?
            {
                call.replace(tokens, output, &mut edits);
                next = call.range.end;
            }
            index = next;
        }
        self.depth -= 1;
        Ok(edits.apply(tokens))
    }

    /// `None` if it has no file. Cargo has compiled the crate, so such a module is switched off
    /// here, and a compiler that switches it on will say that it is missing.
    fn file_module(&mut self, header: &[Token], location: &Location) -> Result<Option<Vec<Token>>> {
        let name = header[header.len() - 1].name();
        let folder = location.module_folder.join(name);
        let flat = location.module_folder.join(format!("{name}.rs"));
        let (file, module_folder) = match path_attribute(header) {
            Some(path) => (location.attribute_folder.join(path), None),
            None if flat.is_file() => (flat, Some(folder)),
            None => (folder.join("mod.rs"), None),
        };
        if !file.is_file() {
            return Ok(None);
        }
        let mut inside = Location::owning(&file);
        inside.module_folder = module_folder.unwrap_or(inside.module_folder);
        let mut edits = Edits::default();
        for attribute in header
            .attributes_from(0)
            .filter(|attribute| attribute.name() == "path")
        {
            edits.replace(attribute.range, Vec::new());
        }
        let mut header = edits.apply(header);
        header[0].lead = "";
        self.module(&header, &file, inside).map(Some)
    }

    /// Whether its output names files or features, exports a macro or calls a procedural one: things that are
    /// only told from the expanded form.
    fn needs_expanding(&self, definition: &MacroDefinition) -> bool {
        definition.rules().any(|(_, body)| {
            body.iter()
                .enumerate()
                .any(|(index, token)| match token.text {
                    "mod" => body.is(index + 2 + usize::from(body.is(index + 1, "$")), ";"),
                    "macro_export" => true,
                    "feature" => body.is(index + 1, "=") && body.is(index + 2, "$"),
                    "include" | "include_str" | "include_bytes" => body.is(index + 1, "!"),
                    name if body.is(index + 1, "!") && self.definition(name).is_some() => true,
                    _ => self.expansions.is_pending(token),
                })
        })
    }

    fn definition(&self, name: &str) -> Option<&[Token]> {
        self.macros
            .iter()
            .rfind(|(known, _)| *known == name)?
            .1
            .as_deref()
    }

    fn expand(&mut self, call: &MacroCall, location: &Location) -> Result<Option<Vec<Token>>> {
        let name = call.name.name();
        if self.macros.iter().any(|(known, _)| *known == name)
            && matches!(call.path.spelling()[..], [_] | ["crate" | "$crate", _, _])
        {
            let output = self.expand_declared(call);
            return output
                .map(|output| self.fragment(output, location.clone()))
                .transpose();
        }
        if !name.starts_with("include") || !call.is_standard(name) {
            return Ok(None);
        }
        let argument = call
            .arguments
            .comma_separated()
            .first()
            .copied()
            .unwrap_or_default();
        let file = environment::evaluate(argument, self.krate.unit)
            .map(|path| location.file_folder.join(path));
        let Some(file) = file.filter(|file| file.is_file()) else {
            return Ok(None);
        };
        Ok(match name {
            "include" => Some(self.fragment(self.reader.read(&file)?.0, Location::owning(&file))?),
            "include_str" => Some(string_literal(&std::fs::read_to_string(file)?)),
            "include_bytes" => Some(made(format!(
                "b\"{}\"",
                std::fs::read(file)?.escape_ascii()
            ))),
            _ => None,
        })
    }

    fn expand_declared(&mut self, call: &MacroCall) -> Option<Vec<Token>> {
        const CALLERS: TokenId = TokenId {
            krate: SOLVER,
            index: 0,
        };
        let definition = self.definition(call.name.name())?.macro_definition_at(0)?;
        let arguments: Vec<_> = call
            .arguments
            .iter()
            .map(|&token| Token {
                id: CALLERS,
                ..token
            })
            .collect();
        let mut output = unwrap_fragments(&Rules::new(&definition).expand(&arguments)?, true);
        let is_private: Vec<_> = output.iter().map(|token| token.id != CALLERS).collect();
        self.stamp += 1;
        Variables::new(self.stamp.to_string()).separate(&mut output, |index| is_private[index]);
        let nested: Vec<_> = output
            .macro_definitions()
            .map(|nested| nested.range)
            .collect();
        for (index, token) in output.iter_mut().enumerate() {
            token.id = TokenId::NONE;
            if token.text == "$crate" && !nested.iter().any(|range| range.contains(&index)) {
                token.text = "crate";
            }
        }
        Some(output)
    }
}

fn path_attribute(header: &[Token]) -> Option<String> {
    header
        .attributes_from(0)
        .find(|attribute| attribute.name() == "path")?
        .value()
}

fn keeps_macros(header: &[Token], body: &[Token]) -> bool {
    let inner = body
        .attributes_from(0)
        .filter(|attribute| attribute.is_inner);
    header
        .attributes_from(0)
        .chain(inner)
        .any(|attribute| attribute.name() == "macro_use")
}
