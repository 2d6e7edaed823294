//! A function or a piece of data, and what its name and debug information tell.

use super::lexer::{lexemes, unescape};
use super::module::{Definition, Location, Module};
use std::hash::{Hash, Hasher};

const STANDARD_CRATES: [&str; 3] = ["alloc", "core", "std"];

#[derive(Clone, Copy)]
pub struct Symbol {
    /// As the linker sees it.
    pub name: &'static str,
    /// `None` for what the standard library or the system defines.
    pub(super) home: Option<(&'static Module, &'static Definition)>,
}

impl Symbol {
    pub(super) fn defined(module: &'static Module, definition: &'static Definition) -> Self {
        Self {
            name: definition.name,
            home: Some((module, definition)),
        }
    }

    pub(super) fn external(name: &'static str) -> Self {
        Self { name, home: None }
    }

    /// As Rust would write it: `<kit::Big as core::ops::Add>::add`.
    pub fn path(self) -> String {
        let demangled = || format!("{:#}", rustc_demangle::demangle(self.name));
        match self.home {
            Some((_, definition)) => definition.path.get_or_init(demangled).clone(),
            None => demangled(),
        }
    }

    /// The symbol's path without the modules, which bundling changes: `<Big as Add>::add`.
    pub fn short_path(self) -> String {
        without_modules(&self.path())
    }

    pub(super) fn text(self) -> &'static str {
        self.home.map_or("", |(_, definition)| definition.text)
    }

    pub fn is_defined(self) -> bool {
        self.home.is_some()
    }

    pub fn is_function(self) -> bool {
        self.text().starts_with("define ")
    }

    /// Whether it is data whose address means nothing, unlike that of a static.
    pub fn is_constant(self) -> bool {
        let mut words =
            lexemes(self.text()).take_while(|&word| !matches!(word, "global" | "constant"));
        !self.is_function() && words.any(|word| word == "unnamed_addr")
    }

    pub fn is_vtable(self) -> bool {
        self.name.starts_with("vtable") && self.is_constant()
    }

    /// Whether it is a function with a handler for panics, in any target's way.
    pub fn catches_panics(self) -> bool {
        let text = self.text();
        self.is_function() && (text.contains(" catch ptr ") || text.contains(" catchpad "))
    }

    /// The text of a constant that is only a string.
    pub fn string(self) -> Option<String> {
        let mut words = lexemes(self.text()).take_while(|&word| word != "{");
        let literal = words.find(|word| word.starts_with("c\""));
        literal.filter(|_| self.is_constant()).map(unescape)
    }

    pub(super) fn is_exported(self) -> bool {
        self.home.is_some_and(|(_, found)| !found.is_private)
    }

    /// Whether other code may find it by a name that is not Rust's to choose.
    pub(super) fn is_known_to_linker(self) -> bool {
        let is_hook = || self.name.contains("__rust") && self.path().starts_with("__rust");
        // For Windows, a library also exports a pointer to each of its statics.
        let is_mangled = self.name.trim_start_matches("\\01__imp_").starts_with("_R");
        self.is_exported() && !self.is_constant() && (!is_mangled || is_hook())
    }

    /// Whether its source is in `core`, `alloc` or `std`, whatever types it was given. So is any
    /// symbol that the program does not define.
    pub fn is_standard(self) -> bool {
        !self.is_defined()
            || (self.crate_name()).is_some_and(|name| STANDARD_CRATES.contains(&name))
    }

    /// The crate in which a function is written.
    pub fn crate_name(self) -> Option<&'static str> {
        self.home?.0.crate_of(self.debug_node()?)
    }

    /// The size in bytes of each of a function's stack slots, from `alloca [24 x i8]`.
    pub fn stack_slots(self) -> impl Iterator<Item = u64> {
        let types = self.text().split(" = alloca [").skip(1);
        types.filter_map(|rest| rest.split_once(" x i8]")?.0.parse().ok())
    }

    /// Where a function is written.
    pub fn location(self) -> Option<Location> {
        self.locate(self.debug_node()?)
    }

    /// Where a debug information node of its own module points.
    pub fn locate(self, node: &str) -> Option<Location> {
        self.home?.0.location(node)
    }

    fn debug_node(self) -> Option<&'static str> {
        let header = self.text().lines().next().filter(|_| self.is_function())?;
        lexemes(header.rsplit_once("!dbg ")?.1).next()
    }

    fn identity(self) -> Result<*const Definition, &'static str> {
        let definition = self.home.map(|(_, found)| std::ptr::from_ref(found));
        definition.ok_or(self.name)
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// `text` with only the last name of each path in it.
pub fn without_modules(text: &str) -> String {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut parts = text.split("::");
    let mut short = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match short.ends_with(is_name) && part.starts_with(is_name) {
            true => short.truncate(short.trim_end_matches(is_name).len()),
            false => short += "::",
        }
        short += part;
    }
    short
}

/// `path` without its generic arguments: `<Vec as Drop>::drop` for `<Vec<u8> as Drop>::drop`.
pub fn without_arguments(path: &str) -> String {
    let (mut plain, mut depth, mut before) = (String::new(), 0, ' ');
    for letter in path.chars() {
        match letter {
            '<' if depth > 0 || before.is_alphanumeric() || "_:".contains(before) => {
                plain.truncate(plain.trim_end_matches(':').len());
                depth += 1;
            }
            '>' if depth > 0 && before != '-' => depth -= 1,
            _ if depth == 0 => plain.push(letter),
            _ => {}
        }
        before = letter;
    }
    plain
}
