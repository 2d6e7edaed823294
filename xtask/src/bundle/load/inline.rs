//! Follows `mod name;` and the `include` macros, and puts each file where it is named.

use super::folders::Folders;
use super::inner_macros;
use super::macros::{self, Exported, Macros};
use super::procedural::Expansions;
use super::{Crate, Hazard, environment};
use crate::bundle::editions::Reader;
use crate::bundle::record::probe::Expansion;
use crate::bundle::syntax::{
    Bracket, Edits, MacroCall, MacroDefinition, Module, Nesting, Token, Tokens, TopEntryPoint,
    Tree, string_literal, synthetic,
};
use anyhow::{Result, ensure};
use std::path::Path;

const DEPTH_LIMIT: usize = 1_000;

pub struct Inlined {
    /// The whole crate as `mod root { .. }`, unless it switches itself off.
    pub tokens: Option<Vec<Token>>,
    pub hazards: Vec<Hazard>,
    pub assumes_processor: bool,
}

pub fn inline(
    krate: &Crate,
    reader: &Reader,
    expansions: &[Expansion],
    exported: Vec<Exported>,
) -> Result<Inlined> {
    let mut inliner = Inliner {
        krate,
        reader,
        expansions: Expansions::new(expansions, reader),
        macros: Macros::new(krate.unit.edition(), exported),
        surroundings: Vec::new(),
        hoisted: Vec::new(),
        hazards: Vec::new(),
        assumes_processor: false,
        depth: 0,
    };
    let root = &krate.unit.record.root;
    let mut tokens = inliner.module(&synthetic("mod root"), root, &Folders::owning(root))?;
    if let Some(close) = tokens.pop_if(|_| !inliner.hoisted.is_empty()) {
        tokens.extend(
            [
                synthetic("\nmod __exported {"),
                inliner.hoisted,
                synthetic("\n}"),
                vec![close],
            ]
            .concat(),
        );
    }
    inliner.hazards.extend(inliner.expansions.leftovers());
    Ok(Inlined {
        tokens: Some(tokens).filter(|tokens| !tokens.is_empty()),
        hazards: inliner.hazards,
        assumes_processor: inliner.assumes_processor,
    })
}

struct Inliner<'a> {
    krate: &'a Crate<'a>,
    reader: &'a Reader<'a>,
    expansions: Expansions<'a, 'a>,
    macros: Macros,
    /// The code before each call that is being expanded, whose variables its output would see.
    surroundings: Vec<Token>,
    /// Copies of the macros that are exported from within a block, where no name is looked for.
    hoisted: Vec<Token>,
    hazards: Vec<Hazard>,
    assumes_processor: bool,
    depth: usize,
}

impl Inliner<'_> {
    /// `header { file }`, or nothing if the file switches itself off.
    fn module(&mut self, header: &[Token], file: &Path, folders: &Folders) -> Result<Vec<Token>> {
        let (body, trailing) = self.reader.read(file)?;
        let mut body = inner_macros::qualify(body);
        if let Some(first) = body.first_mut() {
            first.lead = ["\n", first.lead].concat().leak();
        }
        let close = synthetic("}")[0].with_lead([trailing.trim_end(), "\n"].concat().leak());
        let tokens = [header, &synthetic(" {"), &body, &[close]].concat();
        let tokens = self.settle(tokens, || TopEntryPoint::MacroItems);
        let Some(module) = Module::whole(&tokens) else {
            return Ok(tokens);
        };
        // The closing brace goes along, to take the comments of a last item that is removed.
        let (header, body) = tokens.split_at(module.body_range().start);
        let outer = self.macros.scope;
        let body = self.walk(body, folders)?;
        if !module.keeps_macros() {
            self.macros.scope = outer;
        }
        Ok([header, &body].concat())
    }

    /// Applies conditions and procedural macros, until neither brings out more of the other.
    fn settle(&mut self, mut tokens: Vec<Token>, entry: fn() -> TopEntryPoint) -> Vec<Token> {
        let Crate {
            conditions, role, ..
        } = self.krate;
        self.assumes_processor |= conditions.assumes_processor(&tokens);
        loop {
            self.hazards
                .extend(conditions.unchosen_tests(&tokens, entry(), *role));
            tokens = conditions.apply(tokens, entry, *role);
            match self.expansions.splice(&tokens) {
                Some(expanded) => tokens = expanded,
                None => return tokens,
            }
        }
    }

    /// Code from elsewhere that takes the place of a macro call.
    fn fragment(&mut self, tokens: Vec<Token>, folders: &Folders) -> Result<Vec<Token>> {
        let entry: fn() -> _ = match Tree::accepts(&tokens, TopEntryPoint::MacroItems) {
            true => || TopEntryPoint::MacroItems,
            false => || TopEntryPoint::MacroStmts,
        };
        let tokens = self.settle(tokens, entry);
        self.walk(&tokens, folders)
    }

    fn walk(&mut self, tokens: &[Token], folders: &Folders) -> Result<Vec<Token>> {
        self.depth += 1;
        ensure!(
            self.depth <= DEPTH_LIMIT,
            "{}: files and macros nest more than {DEPTH_LIMIT} deep",
            tokens.first().map(Token::shown_origin).unwrap_or_default()
        );
        let (mut edits, mut nesting) = (Edits::default(), Nesting::new(tokens));
        let (mut outer_scopes, mut index) = (Vec::new(), 0);
        while let Some(token) = tokens.get(index) {
            let mut next = index + 1;
            outer_scopes.extend(token.opens().then_some(self.macros.scope));
            let closed = nesting.pass(index);
            let here = || nesting.modules().fold(folders.clone(), Folders::within);
            if let Some(closed) = closed {
                let ends_scope = match closed {
                    Bracket::Module(module) => !module.keeps_macros(),
                    bracket => matches!(bracket, Bracket::Block),
                };
                if let Some(outer) = outer_scopes.pop().filter(|_| ends_scope) {
                    self.macros.scope = outer;
                }
            } else if let Some(module) = tokens.module_at(index) {
                // Cargo has compiled the crate, so a module without a file is switched off here.
                // A compiler that switches it on will say that it is missing.
                let file = module.body.is_none().then(|| here().module_file(&module));
                if let Some((file, inside)) = file.flatten() {
                    let inlined = self.module(&without_path(module.header), &file, &inside)?;
                    edits.replace(module.range, inlined);
                }
            } else if let Some(definition) = tokens.macro_definition_at(index) {
                self.define(tokens, &definition, &nesting, &mut edits);
                if !nesting.is_in_block() {
                    next = definition.range.end;
                }
            } else if let Some(call) = tokens.macro_call_at(index)
                && call.is_standard("stringify")
            {
                next = call.range.end;
            } else if let Some(call) = tokens.macro_call_at(index)
                && !(nesting.is_in_rules() && call.arguments.has("$"))
                && let Some(output) = self.expand(&call, nesting.item_before(index), here)?
            {
                match nesting.is_in_arguments() {
                    true => call.replace_in_arguments(tokens, output, &mut edits),
                    false => call.replace(tokens, output, &mut edits),
                }
                next = call.range.end;
            }
            index = next;
        }
        self.depth -= 1;
        Ok(edits.apply(tokens))
    }

    fn define(
        &mut self,
        tokens: &[Token],
        definition: &MacroDefinition,
        nesting: &Nesting,
        edits: &mut Edits,
    ) {
        let (range, is_in_function) = (definition.range.clone(), nesting.is_in_block());
        let is_procedural = |token: &Token| self.expansions.is_pending(token);
        self.macros
            .define(&tokens[range.clone()], is_in_function, is_procedural);
        if let Some(export) = tokens
            .export_attribute(definition)
            .filter(|_| is_in_function)
            && !nesting.is_in_arguments()
            && !nesting.is_in_rules()
        {
            self.hoisted
                .extend(&tokens[tokens.item_start(range.start)..range.end]);
            edits.replace(export.range, Vec::new());
        }
    }

    /// What takes the place of `call`, if anything does. `before` is its item up to there.
    fn expand(
        &mut self,
        call: &MacroCall,
        before: &[Token],
        folders: impl Fn() -> Folders,
    ) -> Result<Option<Vec<Token>>> {
        if let Some(called) = self.macros.called_by(call) {
            let (arguments, surroundings) = (call.arguments, [&self.surroundings, before]);
            let Some(output) = self
                .macros
                .expand(called, arguments, self.depth, &surroundings)
            else {
                return Ok(None);
            };
            let outer = self.surroundings.len();
            self.surroundings.extend(before);
            let output = self.fragment(output, &folders())?;
            self.surroundings.truncate(outer);
            return Ok(Some(output));
        }
        let path = macros::is_include(call)
            .then(|| environment::evaluate(call.arguments.first_argument(), self.krate.unit));
        let Some(file) = path
            .flatten()
            .and_then(|path| folders().included_file(&path))
        else {
            return Ok(None);
        };
        Ok(Some(match call.name.text {
            "include" => self.fragment(
                inner_macros::qualify(self.reader.read(&file)?.0),
                &Folders::owning(&file),
            )?,
            "include_str" => string_literal(&std::fs::read_to_string(file)?),
            _ => synthetic(format!("b\"{}\"", std::fs::read(file)?.escape_ascii())),
        }))
    }
}

fn without_path(header: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    let attributes = header.attributes_from(0);
    for path in attributes.filter(|attribute| attribute.name() == "path") {
        edits.replace(path.range, Vec::new());
    }
    let mut header = edits.apply(header);
    header[0].lead = "";
    header
}
