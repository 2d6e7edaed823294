//! Lists the names that a piece of code mentions. This reads tokens and not a tree, so that it also
//! works on a macro's rules and on arguments that are not Rust.

use crate::bundle::resolve::paths::{Import, Path, imports};
use crate::bundle::resolve::standard::BUILT_IN_DERIVES;
use crate::bundle::syntax::{
    Attribute, MacroDefinition, Nesting, SyntaxKind, T, Token, TokenId, Tokens, format_captures,
};

/// The `mod`s and macro calls within a piece of code that a mention stands in.
#[derive(Clone, Copy, Default)]
pub struct Within {
    /// The closing brace of the innermost module.
    pub brace: Option<TokenId>,
    modules: usize,
    pub expansions: usize,
}

impl Within {
    /// The same for the output of a call that stands here.
    pub fn in_output(self) -> Self {
        let expansions = self.expansions + 1;
        Self { expansions, ..self }
    }
}

#[derive(Clone)]
pub struct Call<'a> {
    pub path: Path,
    pub arguments: &'a [Token],
    pub within: Within,
}

/// What stands in the arguments of a macro call, or in the rules of a macro, is left out.
#[derive(Default)]
pub struct Mentions<'a> {
    pub paths: Vec<(Path, Within)>,
    pub calls: Vec<Call<'a>>,
    pub imports: Vec<(Import, Within)>,
    /// `.name(..)` and `<..>::name`, and the members that impls within the code define.
    pub members: Vec<&'static str>,
    /// The functions, constants and types that the code defines, which may be a trait's members.
    pub defined: Vec<&'static str>,
    /// The traits after `dyn`.
    pub objects: Vec<Path>,
    /// The path that the type starts with, and the trait, of each `<T as Trait>::Name`.
    pub qualifiers: Vec<(Path, Path)>,
    /// The predicates of the code's `cfg` attributes.
    pub predicates: Vec<&'a [Token]>,
    /// The modules and macros that the code declares.
    pub modules: Vec<&'static str>,
    pub macros: Vec<MacroDefinition<'a>>,
    pub declares_alias: bool,
    pub has_impl: bool,
}

impl<'a> Mentions<'a> {
    /// What `tokens` mention, apart from the name `own` that they declare.
    pub fn scan(tokens: &'a [Token], own: Option<TokenId>, around: Within) -> Self {
        let mut mentions = Self::default();
        let (mut nesting, mut index) = (Nesting::new(tokens), 0);
        while let Some(token) = tokens.get(index) {
            let innermost = nesting.modules().next_back();
            let within = Within {
                brace: innermost
                    .map(|module| tokens[module.last_index()].id)
                    .or(around.brace),
                modules: around.modules + nesting.modules().count(),
                ..around
            };
            mentions
                .modules
                .extend(tokens.module_at(index).map(|module| module.name().name()));
            nesting.pass(index);
            let is_own = Some(token.id) == own && token.is_identifier();
            index = if is_own {
                index + 1
            } else {
                mentions.note(tokens, index, within)
            };
        }
        mentions
    }

    /// Notes what starts at `index`, and returns where to go on.
    fn note(&mut self, tokens: &'a [Token], index: usize, within: Within) -> usize {
        let (token, next) = (&tokens[index], index + 1);
        if let Some(attribute) = tokens.attribute_at(index) {
            return self.attribute(attribute, within).unwrap_or(next);
        } else if let Some(definition) = tokens.macro_definition_at(index) {
            let end = definition.range.end;
            self.macros.push(definition);
            return end;
        } else if let Some(declared) = tokens.extern_crate_at(index) {
            let import = Import::of_crate(declared.krate, declared.binding.name());
            self.imports.push((import, within));
            return declared.range.end;
        }
        match token.kind {
            T![impl] => self.has_impl = true,
            T![use] if !tokens.is(next, "<") => {
                let tree = tokens[next..]
                    .split(|token| matches!(token.text, ";" | ")" | "]"))
                    .next();
                let tree = tree.unwrap_or_default();
                for mut import in imports(tree) {
                    import.path = import.path.lifted(within.modules);
                    self.imports.push((import, within));
                }
                return next + tree.len();
            }
            T![type] => self.declares_alias |= tokens.is(next + 1, "=") || tokens.is(next + 1, "<"),
            SyntaxKind::STRING => {
                let captures = format_captures(token.text).into_iter();
                self.paths
                    .extend(captures.map(|name| (Path::bare(&token.text[name]), within)));
            }
            T![::] if !tokens.starts_global_path(index) => {}
            _ if token.is_path_segment() || token.kind == T![::] => {
                return self.path(tokens, index, within);
            }
            _ => {}
        }
        next
    }

    /// Returns where the attribute ends, unless it is to be read as code.
    fn attribute(&mut self, attribute: Attribute<'a>, within: Within) -> Option<usize> {
        match attribute.name() {
            "cfg" => self.predicates.push(attribute.arguments()),
            "cfg_attr" if attribute.meta.has("derive") => {
                self.predicates.push(attribute.arguments().first_argument());
                return None;
            }
            "derive" => {
                let derives = attribute.arguments().comma_separated().into_iter();
                let named = derives.filter(|path| !BUILT_IN_DERIVES.contains(&path.text_at(0)));
                for path in named
                    .map(Path::new)
                    .filter(|path| !path.segments.is_empty())
                {
                    self.paths.push((path, within));
                }
            }
            _ => return None,
        }
        Some(attribute.range.end)
    }

    /// Notes the path or the member's name at `start`, and returns where it ends.
    fn path(&mut self, tokens: &'a [Token], start: usize, within: Within) -> usize {
        let mut end = start + usize::from(tokens.is(start, "::"));
        if !tokens.get(end).is_some_and(Token::is_path_segment) {
            return end.max(start + 1);
        }
        let name = tokens[end].name();
        end += 1;
        let is_defined = matches!(tokens.before(start), "const" | "fn" | "type");
        self.defined.extend(is_defined.then_some(name));
        match tokens.before(start) {
            "." if tokens.before(start - 1) != "." => {
                self.members
                    .extend(matches!(tokens.text_at(end), "(" | "::").then_some(name));
                return end;
            }
            "::" | "fn" => {
                self.members.push(name);
                return end;
            }
            "const" | "type" => self.members.push(name),
            // A field or a parameter.
            "{" | "(" | "," | "pub" | ")"
                if tokens.is(end, ":")
                    && name.starts_with(char::is_lowercase)
                    && end == start + 1 =>
            {
                return end;
            }
            // `Iterator<Item = u8>` names an associated type.
            "<" | ","
                if name.starts_with(char::is_uppercase)
                    && matches!(tokens.text_at(end), "=" | ":" | "<") =>
            {
                self.members.push(name);
            }
            _ => {}
        }
        while tokens.is(end, "::") && tokens.get(end + 1).is_some_and(Token::is_path_segment) {
            end += 2;
        }
        let path = Path::new(&tokens[start..end]).lifted(within.modules);
        if let Some(call) = tokens.macro_call_at(end - 1) {
            self.calls.push(Call {
                path,
                arguments: call.arguments,
                within,
            });
            return call.range.end;
        }
        match tokens.before(start) {
            "dyn" => self.objects.push(path.clone()),
            "as" if qualifies_a_type(&tokens[end..]) => {
                self.qualifiers
                    .push((qualified_type(&tokens[..start]), path.clone()));
            }
            _ => {}
        }
        self.paths.push((path, within));
        end
    }
}

/// The path that `T` starts with, given all up to the end of `<T as`.
fn qualified_type(before: &[Token]) -> Path {
    let mut depth = 1;
    let open = before.iter().rposition(|token| {
        depth += i32::from(token.text == ">") - i32::from(token.text == "<");
        depth == 0
    });
    Path::leading(&before[open.map_or(before.len(), |open| open + 1)..])
}

/// Whether what follows the trait of a `<T as Trait` leads to a type or a constant.
fn qualifies_a_type(rest: &[Token]) -> bool {
    let mut depth = 1;
    let close = rest.iter().position(|token| {
        depth += i32::from(token.text == "<") - i32::from(token.text == ">");
        depth == 0 || token.text == "{"
    });
    matches!(rest.text_at(0), "<" | ">")
        && close.is_some_and(|close| {
            rest.is(close + 1, "::") && rest.text_at(close + 2).starts_with(char::is_uppercase)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::synthetic;

    fn spelt(path: &Path) -> String {
        Vec::from_iter(path.segments.iter().map(|segment| segment.name)).join("::")
    }

    #[test]
    fn lists_the_leaves_of_an_import() {
        let leaves = imports(&synthetic("a::{self, b::{c as d, *}, e as _}"));
        let leaves = leaves
            .iter()
            .map(|leaf| format!("{} as {}", spelt(&leaf.path), leaf.name));
        assert_eq!(
            Vec::from_iter(leaves),
            ["a as a", "a::b::c as d", "a::b as *", "a::e as _"]
        );
    }

    #[test]
    fn tells_paths_from_members_and_calls() {
        let tokens = synthetic(r#"a::b::<T>::new().field.run(0..END, "{X:W$}", m!(inside))"#);
        let mentions = Mentions::scan(&tokens, None, Within::default());
        let paths: Vec<_> = mentions.paths.iter().map(|(path, _)| spelt(path)).collect();
        assert_eq!(paths, ["a::b", "T", "END", "X", "W"]);
        assert_eq!(mentions.members, ["new", "run"]);
        assert_eq!(spelt(&mentions.calls[0].path), "m");
    }
}
