//! Reads paths and types as rustc prints them: in the demangled name of an instance, such as
//! `<kit::Big as core::ops::Add<u32>>::add`, and in MIR, which shortens that to `<Big as Add<u32>>::add`.

use crate::bundle::resolve::{Bound, Index, Item, ItemId, Kind, Namespace, Type};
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

impl Owner {
    /// One type that has all the types in the owner as its parts.
    pub fn types(&self) -> Type {
        match self {
            Self::Scope(_) => Type::ANY,
            Self::Type(owner) => owner.clone(),
            Self::Impl(it) => Type::Unknown(vec![it.self_type.clone(), it.trait_ref.clone()]),
        }
    }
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

/// Where a text is from.
#[derive(Clone, Copy)]
enum Dialect<'v> {
    /// Every path is whole, and every type is known.
    Instance,
    /// Paths are as short as they can be, and parameters have these values.
    Mir(&'v [(&'static str, Type)]),
}

struct Reader<'r> {
    symbols: &'r Symbols<'r, 'r>,
    dialect: Dialect<'r>,
}

impl<'i, 'a> Symbols<'i, 'a> {
    pub fn new(index: &'i Index<'a>) -> Self {
        let is_declaration = |item: &Item| matches!(item.kind, Kind::Type(_) | Kind::Trait);
        let declared = by_exported_name(index, Namespace::Type, is_declaration);
        Self { index, declared }
    }

    pub fn read(&self, symbol: &'static str) -> Option<Symbol> {
        Some(self.reader(Dialect::Instance).function(symbol)?.1)
    }

    pub fn read_type(&self, text: &'static str) -> Type {
        self.reader(Dialect::Instance).read_type(text)
    }

    /// The last name of a path in MIR, and what it belongs to.
    pub fn read_mir_path(
        &self,
        path: &'static str,
        values: &[(&'static str, Type)],
    ) -> Option<(&'static str, Symbol)> {
        self.reader(Dialect::Mir(values)).function(path)
    }

    pub fn read_mir_type(&self, text: &'static str, values: &[(&'static str, Type)]) -> Type {
        self.reader(Dialect::Mir(values)).read_type(text)
    }

    /// The program's types, functions and closures among the arguments in an instance's name.
    pub fn own_arguments(&self, symbol: &'static str) -> Vec<&'static str> {
        let starts_in_own_crate = |path: &str| {
            let start = path.trim_start_matches("dyn ").trim_start_matches('&');
            let krate = start.split_once("::").map_or("", |(krate, _)| krate);
            self.index.crates.iter().any(|own| own.name == krate)
        };
        // `<[f64] as kit::Best>::best::Local` is the program's by its trait.
        let is_own = |path: &&str| match path.starts_with('<') {
            true => {
                (split(inside(split(path, "::")[0]), " as ").into_iter()).any(starts_in_own_crate)
            }
            false => starts_in_own_crate(path),
        };
        let (mut own, mut closure_end) = (Vec::new(), symbol.as_ptr());
        for path in paths(symbol).skip(1).filter(is_own) {
            // A closure's path names the types of the function around it, which are not its own.
            if path.as_ptr() >= closure_end {
                own.push(path);
                if path.ends_with('}') {
                    closure_end = path.as_bytes().as_ptr_range().end;
                }
            }
        }
        own
    }

    fn reader<'r>(&'r self, dialect: Dialect<'r>) -> Reader<'r> {
        Reader {
            symbols: self,
            dialect,
        }
    }
}

impl Reader<'_> {
    fn function(&self, path: &'static str) -> Option<(&'static str, Symbol)> {
        let mut segments = split(path, "::");
        let arguments = segments.pop_if(|last| last.starts_with('<'));
        let arguments = arguments.map_or(Vec::new(), |list| self.list(inside(list)));
        let name = segments.pop_if(|name| !name.starts_with('{'))?;
        let owner = match (&segments[..], self.dialect) {
            ([.., last], Dialect::Mir(_))
                if last.starts_with("<impl ") && !last.contains(" as ") =>
            {
                Owner::Type(self.read_type(&inside(last)["impl ".len()..]))
            }
            ([qualified], _) if qualified.starts_with('<') => {
                match split(inside(qualified), " as ")[..] {
                    [self_type, trait_ref] => Owner::Impl(Bound::new(
                        self.read_type(self_type),
                        &self.read_type(trait_ref),
                    )),
                    _ => Owner::Type(self.read_type(inside(qualified))),
                }
            }
            ([_, ..], Dialect::Mir(_)) => Owner::Type(self.path(segments)),
            _ => Owner::Scope(segments.last().unwrap_or(&"")),
        };
        Some((name.trim_start_matches("r#"), Symbol { owner, arguments }))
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
            _ if matches!(text, "true" | "false" | "_") || word == "impl" => Type::ANY,
            _ if word == "dyn" => self.read_type(split(rest, " + ")[0]),
            _ if matches!(word, "unsafe" | "extern")
                || text.starts_with("fn(")
                || text.starts_with("for<") =>
            {
                Type::foreign("fn", Vec::new())
            }
            _ => self.path(split(text, "::")),
        }
    }

    fn path(&self, mut segments: Vec<&'static str>) -> Type {
        let is_mir = matches!(self.dialect, Dialect::Mir(_));
        let turbofish = segments.pop_if(|last| is_mir && last.starts_with('<'));
        let last = segments.pop().unwrap_or_default();
        let (name, list) = last.split_at(last.find('<').unwrap_or(last.len()));
        let arguments = self.list(inside(turbofish.unwrap_or(list)));
        let index = self.symbols.index;
        let namesakes = self
            .symbols
            .declared
            .get(name)
            .into_iter()
            .flatten()
            .copied();
        let module = segments.iter().rev().find(|&&outer| outer != "_");
        let is_in_module = |&item: &ItemId| module == Some(&index.module_name(item));
        let item = match (self.dialect, segments.first()) {
            (Dialect::Instance, krate) => namesakes
                .filter(is_in_module)
                .find(|&item| krate == Some(&index.crates[index.crate_of(item)].name)),
            (Dialect::Mir(values), None) if !name.is_empty() => {
                match values.iter().find(|(parameter, _)| *parameter == name) {
                    Some((_, value)) => return value.clone(),
                    None => namesakes.min(),
                }
            }
            (_, Some(&"alloc" | &"core" | &"std")) => None,
            // A re-export may have given it another module.
            (_, Some(first)) if !first.starts_with('<') => {
                namesakes.clone().find(is_in_module).or(namesakes.min())
            }
            // The path names an associated type.
            _ => return Type::ANY,
        };
        match item {
            Some(item) => index.type_of(item, arguments),
            None => Type::foreign(name, arguments),
        }
    }
}

/// The items of one sort by name, and by each name that a `use` gives them. MIR calls another crate's
/// item by the name that it is exported under.
pub fn by_exported_name(
    index: &Index,
    namespace: Namespace,
    is_wanted: impl Fn(&Item) -> bool,
) -> FxHashMap<&'static str, Vec<ItemId>> {
    let mut named = index.by_name(&is_wanted);
    for (id, item) in index.items() {
        let renaming = item.import().filter(|it| it.name != it.path.last().name);
        if let Some(import) = renaming.filter(|it| !matches!(it.name, "*" | "_")) {
            let targets = index.follow(id, namespace).0;
            let own = targets.iter().filter_map(|target| target.item());
            let wanted = own.filter(|&it| is_wanted(&index.items[it]));
            named.entry(import.name).or_default().extend(wanted);
        }
    }
    named
}

/// Every path in `text`, those among another's arguments too. A trait object keeps its `dyn`.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let bytes = text.as_bytes();
    let continues = |byte: u8| is_in_name(byte) || matches!(byte, b':' | b'\'' | b'>');
    let starts = (0..bytes.len()).filter(move |&at| {
        (is_in_name(bytes[at]) || bytes[at] == b'<') && (at == 0 || !continues(bytes[at - 1]))
    });
    starts.map(move |start| {
        let keyword = if text[start..].starts_with("dyn ") {
            4
        } else {
            0
        };
        &text[start..path_end(bytes, start + keyword)]
    })
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'#') || !byte.is_ascii()
}

fn path_end(bytes: &[u8], start: usize) -> usize {
    let (mut at, mut depth) = (start, 0);
    while let Some(&byte) = bytes.get(at) {
        match &bytes[at..] {
            [b':', b':', ..] => at += 1,
            [b'-', b'>', ..] if depth > 0 => at += 1,
            [b'<' | b'{', ..] => depth += 1,
            [b'>' | b'}', ..] if depth > 0 => depth -= 1,
            _ if depth > 0 || is_in_name(byte) => {}
            _ => break,
        }
        at += 1;
    }
    at
}

/// Without the brackets around it.
fn inside(text: &str) -> &str {
    text.get(1..text.len().saturating_sub(1)).unwrap_or("")
}

/// Splits at each `separator` that is outside all brackets.
pub fn split<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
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
    #[case(
        "_0 = <T as a::B<u8>>::c(copy _1)",
        "_0|<T as a::B<u8>>::c|T|as|a::B<u8>|u8|copy|_1"
    )]
    #[case(
        "f::<fn() -> &'a dyn K {g}>",
        "f::<fn() -> &'a dyn K {g}>|fn|dyn K|K|g"
    )]
    #[case("a::f::{closure#0}: \"<é", "a::f::{closure#0}|closure#0|<é|é")]
    fn finds_paths(#[case] text: &str, #[case] expected: &str) {
        assert_eq!(Vec::from_iter(paths(text)).join("|"), expected);
    }

    #[rstest]
    #[case("&mut [(u8, a::B<'_, 3>); 4]", "&mut [;] () 4 u8 B 3")]
    #[case("dyn a::ItemPart<u8, Item = i8> + a::Send", "ItemPart u8")]
    #[case("(fn(u8, u8) -> u8,)", "() fn")]
    fn reads_types(#[case] text: &'static str, #[case] names: &str) {
        let read = Symbols::new(&Index::default()).read_type(text);
        assert_eq!(
            Vec::from_iter(read.parts().into_iter().map(Type::name)).join(" "),
            names
        );
    }
}
