//! Reads the demangled name of an instance, such as `<kit::Big as core::ops::Add<u32>>::add`.

use crate::bundle::resolve::{Bound, Index, ItemId, Kind, Type};
use rustc_hash::FxHashMap;

pub struct Symbol {
    pub owner: Owner,
    /// The function's own generic arguments.
    pub arguments: Vec<Type>,
}

pub enum Owner {
    /// A module or a function, by its name.
    Scope(&'static str),
    Type(Type),
    Impl(Bound),
}

/// The function's bare name. A closure or a shim has one in braces.
pub fn function_name(symbol: &'static str) -> &'static str {
    let segments = split(symbol, "::");
    let name = segments.iter().rfind(|segment| !segment.starts_with('<'));
    name.map_or("", |name| name.trim_start_matches("r#"))
}

pub struct Symbols<'i, 'a> {
    index: &'i Index<'a>,
    /// The program's types and traits, by name.
    declared: FxHashMap<&'static str, Vec<ItemId>>,
}

impl<'i, 'a> Symbols<'i, 'a> {
    pub fn new(index: &'i Index<'a>) -> Self {
        let declared = index.by_name(|item| matches!(item.kind, Kind::Type(_) | Kind::Trait));
        Self { index, declared }
    }

    pub fn read(&self, symbol: &'static str) -> Option<Symbol> {
        let mut segments = split(symbol, "::");
        let arguments = segments.pop_if(|last| last.starts_with('<'));
        let arguments = arguments.map_or(Vec::new(), |list| self.list(inside(list)));
        segments.pop_if(|name| !name.starts_with('{'))?;
        let owner = match segments[..] {
            [qualified] if qualified.starts_with('<') => match split(inside(qualified), " as ")[..]
            {
                [subject, by] => {
                    Owner::Impl(Bound::new(self.read_type(subject), &self.read_type(by)))
                }
                _ => Owner::Type(self.read_type(inside(qualified))),
            },
            _ => Owner::Scope(segments.last()?),
        };
        Some(Symbol { owner, arguments })
    }

    fn list(&self, text: &'static str) -> Vec<Type> {
        let parts = split(text, ", ")
            .into_iter()
            .map(|part| part.trim_end_matches(','));
        let is_lifetime = |part: &str| part.starts_with('\'') && !part.ends_with('\'');
        let types = parts
            .filter(|part| !part.is_empty() && !is_lifetime(part) && split(part, " = ").len() == 1);
        types.map(|part| self.read_type(part)).collect()
    }

    fn read_type(&self, text: &'static str) -> Type {
        let pointer = |name, rest| Type::foreign(name, vec![self.read_type(rest)]);
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        match text.as_bytes().first() {
            Some(b'&') => {
                let referent = if word.starts_with("&'") {
                    rest
                } else {
                    &text[1..]
                };
                match referent.strip_prefix("mut ") {
                    Some(referent) => pointer("&mut", referent),
                    None => pointer("&", referent),
                }
            }
            Some(b'*') => pointer("*", rest),
            Some(b'(') => Type::foreign("()", self.list(inside(text))),
            Some(b'[') => match split(inside(text), "; ")[..] {
                [element, length] => {
                    Type::foreign("[;]", vec![self.read_type(element), self.read_type(length)])
                }
                _ => pointer("[]", inside(text)),
            },
            Some(b'0'..=b'9') => Type::constant(text.split(['u', 'i']).next().unwrap_or(text)),
            Some(b'-' | b'\'' | b'{') | None => Type::ANY,
            _ if matches!(text, "true" | "false" | "_") => Type::ANY,
            _ if word == "dyn" => self.read_type(split(rest, " + ")[0]),
            _ if matches!(word, "unsafe" | "extern")
                || text.starts_with("fn(")
                || text.starts_with("for<") =>
            {
                Type::foreign("fn", Vec::new())
            }
            _ => self.path(text),
        }
    }

    fn path(&self, text: &'static str) -> Type {
        let segments = split(text, "::");
        let last = segments[segments.len() - 1];
        let (name, list) = last.split_at(last.find('<').unwrap_or(last.len()));
        let arguments = self.list(inside(list));
        let mut namesakes = self.declared.get(name).into_iter().flatten().copied();
        let is_meant = |&item: &ItemId| {
            let module = self.index.module_name(item);
            self.index.crates[self.index.crate_of(item)].name == segments[0]
                && segments
                    .iter()
                    .rev()
                    .find(|&&outer| outer != last && outer != "_")
                    == Some(&module)
        };
        match namesakes.find(is_meant) {
            Some(item) => self.index.type_of(item, arguments),
            None => Type::foreign(name, arguments),
        }
    }
}

/// Without the brackets around it.
fn inside(text: &str) -> &str {
    text.get(1..text.len().saturating_sub(1)).unwrap_or("")
}

/// Splits at each `separator` that is outside all brackets.
fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let bytes = text.as_bytes();
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' if at > 0 && bytes[at - 1] == b'-' => {}
            b'>' | b')' | b']' | b'}' => depth -= 1,
            _ if depth == 0 && at >= start && bytes[at..].starts_with(separator.as_bytes()) => {
                parts.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case("kit::f::<a::B<u8>>", "f")]
    #[case("<fn(u8) -> u8 as a::Instantiation>::r#try", "try")]
    #[case("app::main::{closure#0}", "{closure#0}")]
    fn finds_the_name(#[case] symbol: &'static str, #[case] name: &str) {
        assert_eq!(function_name(symbol), name);
    }

    #[rstest]
    #[case("&mut [(u8, a::B<'_, 3>); 4]", "&mut [;] () 4 u8 B 3")]
    #[case("dyn a::Source<u8, Item = i8> + a::Send", "Source u8")]
    #[case("(fn(u8, u8) -> u8,)", "() fn")]
    fn reads_types(#[case] text: &'static str, #[case] names: &str) {
        let read = Symbols::new(&Index::default()).read_type(text);
        assert_eq!(
            Vec::from_iter(read.parts().into_iter().map(Type::name)).join(" "),
            names
        );
    }
}
