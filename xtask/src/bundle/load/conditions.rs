//! Decides `cfg` predicates. What Cargo set is settled here; what depends on the judge's machine
//! or build stays for the judge's compiler.

use super::Role;
use crate::bundle::record::Unit;
use crate::bundle::record::probe::Expansion;
use crate::bundle::syntax::{Token, Tokens};
use crate::judges;
use std::env::consts;

/// The machines that judges and contestants have. A library's code for any other is dropped.
const PLATFORMS: &[(&str, &[&str])] = &[
    ("target_os", &["linux", "windows", "macos", consts::OS]),
    ("target_arch", &["x86", "x86_64", "aarch64", consts::ARCH]),
    ("target_family", &["unix", "windows"]),
    ("target_env", &["", "gnu", "msvc", "musl"]),
    ("target_pointer_width", &["32", "64"]),
];
const OF_THE_BUILD: &[&str] = &[
    "debug_assertions",
    "overflow_checks",
    "panic",
    "unix",
    "windows",
];

/// The `cfg` options that Cargo set for one crate.
#[derive(Clone)]
pub struct Conditions<'a> {
    set: &'a [String],
    expansions: &'a [Expansion],
}

impl<'a> Conditions<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        Self {
            set: &unit.record.cfgs,
            expansions: &unit.expansions,
        }
    }

    /// Whether `option`, a `name` or `name = "value"`, is one that Cargo set.
    pub fn is_set(&self, option: &[Token]) -> bool {
        let spelling = match option {
            [name] => name.name().to_owned(),
            [name, _, value] => format!(
                "{}={:?}",
                name.name(),
                value.string_value().unwrap_or_default()
            ),
            _ => return false,
        };
        self.set.contains(&spelling)
    }

    /// Whether a procedural macro ran for one of `tokens`, so that they held in Cargo's build.
    pub fn calls_procedural_macro(&self, tokens: &[Token]) -> bool {
        let mut origins = tokens.iter().filter_map(|token| token.origin);
        origins.any(|origin| {
            self.expansions
                .iter()
                .any(|run| run.site.offset == origin.offset && run.site.file == origin.source.path)
        })
    }

    /// Whether Cargo set `name = value` for any value.
    pub fn has_values(&self, name: &str) -> bool {
        let mut names = self.set.iter().filter_map(|option| option.split_once('='));
        names.any(|(known, _)| known == name)
    }

    /// `None` when only the judge's compiler, or a macro's expansion, can tell.
    pub fn decide(&self, predicate: &[Token], role: Role) -> Option<bool> {
        let name = predicate.first()?.name();
        match predicate {
            [_, open, inside @ .., _] if open.opens() => {
                let parts = inside.comma_separated();
                let parts: Vec<_> = parts.iter().map(|part| self.decide(part, role)).collect();
                let any = |wanted: bool| match parts.contains(&Some(wanted)) {
                    true => Some(wanted),
                    false => (!parts.contains(&None)).then_some(!wanted),
                };
                match name {
                    "any" => any(true),
                    "all" => any(false),
                    "not" => any(true).map(|holds| !holds),
                    _ => None,
                }
            }
            _ if predicate.has("$") => None,
            _ if name == "true" || self.is_set(predicate) => Some(true),
            [_, _, value] if name.starts_with("target_") && role == Role::Dependency => {
                let (_, known) = PLATFORMS.iter().find(|(key, _)| *key == name)?;
                (!known.contains(&value.string_value()?.as_str())).then_some(false)
            }
            _ if name.starts_with("target_") || OF_THE_BUILD.contains(&name) => None,
            _ => (!judges::any_sets(name)).then_some(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::made;
    use rstest::rstest;

    #[rstest]
    #[case(r#"feature = "on""#, Some(true))]
    #[case(r#"feature = "test""#, Some(false))]
    #[case("all(probed, not(test),)", Some(true))]
    #[case("any()", Some(false))]
    #[case("any(probed, unix)", Some(true))]
    #[case("all(probed, debug_assertions)", None)]
    #[case("not(ONLINE_JUDGE)", None)]
    #[case(r#"target_os = "windows""#, None)]
    #[case(r#"target_arch = "wasm32""#, Some(false))]
    #[case("all($inner)", None)]
    fn decides(#[case] predicate: &str, #[case] expected: Option<bool>) {
        let set = [r#"feature="on""#, "probed"].map(str::to_owned);
        assert_eq!(
            Conditions {
                set: &set,
                expansions: &[]
            }
            .decide(&made(predicate), Role::Dependency),
            expected
        );
    }
}
