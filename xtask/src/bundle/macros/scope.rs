//! Textual scope: a `macro_rules!` is visible in the code below it, until its block or module ends.

use std::iter::successors;

/// The macros that are visible at one point of the code, with what a stage knows about each.
/// Defining a macro makes a new scope, so a stage leaves a block by going back to its earlier copy.
pub struct TextualScope<'a, T>(Option<&'a Entry<'a, T>>);

struct Entry<'a, T> {
    name: &'static str,
    value: T,
    is_conditional: bool,
    earlier: TextualScope<'a, T>,
}

impl<T> Clone for TextualScope<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for TextualScope<'_, T> {}

impl<'a, T> TextualScope<'a, T> {
    pub const EMPTY: Self = Self(None);

    /// The scope below a definition. A conditional macro may be absent, so it hides no other.
    pub fn with(self, name: &'static str, value: T, is_conditional: bool) -> Self {
        Self(Some(Box::leak(Box::new(Entry {
            name,
            value,
            is_conditional,
            earlier: self,
        }))))
    }

    /// All the macros, hidden ones too, nearest first.
    pub fn iter(self) -> impl Iterator<Item = &'a T> {
        self.entries().map(|entry| &entry.value)
    }

    /// The macros that `name!` may mean, nearest first.
    pub fn find(self, name: &str) -> impl Iterator<Item = &'a T> {
        let mut is_visible = true;
        self.entries()
            .filter(move |entry| entry.name == name)
            .take_while(move |entry| std::mem::replace(&mut is_visible, entry.is_conditional))
            .map(|entry| &entry.value)
    }

    fn entries(self) -> impl Iterator<Item = &'a Entry<'a, T>> {
        successors(self.0, |entry| entry.earlier.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_certain_macro_hides_earlier_ones() {
        let outer = TextualScope::EMPTY.with("m", 1, false);
        let inner = (outer.with("m", 2, false).with("n", 3, false)).with("m", 4, true);
        assert_eq!(Vec::from_iter(inner.find("m")), [&4, &2]);
        assert_eq!(Vec::from_iter(outer.find("m")), [&1]);
    }
}
