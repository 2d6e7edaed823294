//! The one place where `cfg` is evaluated. What Cargo set is settled here; what depends on the
//! judge's machine or build stays for the judge's compiler.
//!
//! ```text
//! #[cfg(feature = "off")] fn a() {}
//! #[cfg(feature = "on")] fn b() {}              ->   fn b() {}
//! #[cfg(any(unix, feature = "off"))] fn c() {}       #[cfg(unix)] fn c() {}
//! ```

mod apply;
mod choices;
mod desugar;
mod platforms;

use super::{Options, Role};
use crate::bundle::record::probe::Expansion;
use crate::bundle::record::{Graph, Provenance, Unit};
use crate::bundle::syntax::{Token, Tokens, synthetic};
use crate::judges;
use anyhow::{Result, ensure};
use platforms::Platforms;
use std::ops::Range;

/// The options that rustc sets, besides those that start with `target_`.
const OF_THE_BUILD: &[&str] = &[
    "debug_assertions",
    "overflow_checks",
    "panic",
    "unix",
    "windows",
];

/// The `cfg` options that Cargo set for one crate.
#[derive(Clone, Default)]
pub struct Conditions<'a> {
    set: &'a [String],
    /// The features that are on only because they are the solver's defaults.
    unchosen: Vec<String>,
    pub platforms: Platforms,
    expansions: &'a [Expansion],
}

/// What is left of a predicate once the known options are put in.
enum Reduced {
    Known(bool),
    Open(Vec<Token>),
}

impl<'a> Conditions<'a> {
    pub fn new(unit: &'a Unit, graph: &Graph, options: &Options) -> Self {
        let unchosen = options.unchosen_features.iter().cloned();
        let is_own_package = unit.provenance == Provenance::Package;
        Self {
            set: &unit.record.cfgs,
            unchosen: unchosen.filter(|_| is_own_package).collect(),
            platforms: Platforms::new(options.system, unit, graph.host, graph.target),
            expansions: &unit.expansions,
        }
    }

    /// `None` when only the judge's compiler, or a macro's expansion, can tell.
    pub fn decide(&self, predicate: &[Token], role: Role) -> Option<bool> {
        reduce(predicate, &|option| self.value(option, role)).known()
    }

    /// Whether `tokens` ask about the processor, and a dependency is given the answer for granted.
    pub fn assumes_processor(&self, tokens: &[Token]) -> bool {
        tokens
            .iter()
            .any(|token| self.platforms.assumes(token.text))
    }

    /// The same, where `more` may know the options that are left, as `rustc --print cfg` spells them.
    pub fn decide_with(
        &self,
        predicate: &[Token],
        role: Role,
        more: &dyn Fn(&str) -> Option<bool>,
    ) -> Option<bool> {
        let value = |option: &[Token]| {
            self.value(option, role)
                .or_else(|| more(&spelling(option)?))
        };
        reduce(predicate, &value).known()
    }

    /// Where the options that Cargo set stand in `tokens`, which a macro will make predicates of.
    /// Bare rustc has none of them.
    pub fn options_set(&self, tokens: &[Token]) -> Result<Vec<Range<usize>>> {
        let mut set = Vec::new();
        for (index, name) in tokens.iter().enumerate() {
            if !name.is_identifier() || tokens.before(index) == "$" {
                continue;
            }
            let has_value = tokens.is(index + 1, "=") && !tokens.is(index + 2, ">");
            let range = index..index + if has_value { 3 } else { 1 };
            let option = tokens.get(range.clone()).unwrap_or_default();
            let mut valued = self.set.iter().filter_map(|option| option.split_once('='));
            ensure!(
                !(option.has("$") && valued.any(|(known, _)| known == name.name())),
                "{}: a macro variable supplies the value of the `{}` condition",
                name.shown_origin(),
                name.text
            );
            if self.is_set(option) {
                self.ensure_chosen(option)?;
                set.push(range);
            }
        }
        Ok(set)
    }

    /// Whether `option`, a `name` or `name = "value"`, is one that Cargo set.
    fn is_set(&self, option: &[Token]) -> bool {
        spelling(option).is_some_and(|spelt| self.set.contains(&spelt))
    }

    /// Only a dependency loses its code for other platforms.
    fn value(&self, option: &[Token], role: Role) -> Option<bool> {
        let (name, value) = name_and_value(option)?;
        if name == "true" || self.is_set(option) {
            Some(true)
        } else if name.starts_with("target_") || OF_THE_BUILD.contains(&name) {
            let verdict = self.platforms.decide(name, value.as_deref());
            verdict.filter(|_| role == Role::Dependency)
        } else {
            (!judges::any_sets(name)).then_some(false)
        }
    }
}

impl Reduced {
    fn known(&self) -> Option<bool> {
        match *self {
            Self::Known(holds) => Some(holds),
            Self::Open(_) => None,
        }
    }
}

fn spelling(option: &[Token]) -> Option<String> {
    Some(match name_and_value(option)? {
        (name, None) => name.to_owned(),
        (name, Some(value)) => format!("{name}={value:?}"),
    })
}

fn name_and_value(option: &[Token]) -> Option<(&'static str, Option<String>)> {
    match option {
        [name] => Some((name.name(), None)),
        [name, equals, value] if equals.text == "=" => {
            Some((name.name(), Some(value.string_value()?)))
        }
        _ => None,
    }
}

/// `value` tells the options that are known.
fn reduce(predicate: &[Token], value: &dyn Fn(&[Token]) -> Option<bool>) -> Reduced {
    let unchanged = || Reduced::Open(predicate.to_vec());
    let [operator, open, inside @ .., close] = predicate else {
        return value(predicate).map_or_else(unchanged, Reduced::Known);
    };
    // The value that settles the operator by itself, and what the operator then yields.
    let (decisive, result) = match operator.text {
        "any" => (true, true),
        "all" => (false, false),
        "not" => (true, false),
        _ if open.opens() => return unchanged(),
        _ => return value(predicate).map_or_else(unchanged, Reduced::Known),
    };
    let mut parts = Vec::new();
    for part in inside.comma_separated() {
        match reduce(part, value) {
            Reduced::Known(holds) if holds == decisive => return Reduced::Known(result),
            Reduced::Known(_) => {}
            Reduced::Open(rest) => parts.push(rest),
        }
    }
    if let Some(first) = parts.first_mut() {
        first[0].lead = "";
    }
    match &parts[..] {
        [] => Reduced::Known(!result),
        [only] if operator.text != "not" => Reduced::Open(only.clone()),
        _ => {
            let list = parts.join(&synthetic(",")[0]);
            Reduced::Open([&[*operator, *open], &list[..], &[close.with_lead("")]].concat())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::TopEntryPoint;
    use rstest::rstest;

    fn with_conditions<R>(test: impl FnOnce(Conditions) -> R) -> R {
        test(Conditions {
            set: &[r#"feature="on""#, "probed"].map(str::to_owned),
            ..Conditions::default()
        })
    }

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
    #[case("feature = $name", None)]
    fn decides(#[case] predicate: &str, #[case] expected: Option<bool>) {
        let verdict =
            with_conditions(|known| known.decide(&synthetic(predicate), Role::Dependency));
        assert_eq!(verdict, expected);
    }

    #[rstest]
    #[case::off("#[cfg(test)] fn a() {} fn b() {}", "fn b() {}")]
    #[case::revealed("#[cfg_attr(probed, cold, must_use)] fn a() {}", "#[cold] fn a() {}")]
    #[case::reduced(
        r#"#[cfg(all(probed, not(any(unix, target_os = "wasi"))))] fn a() {}"#,
        "#[cfg(not(unix))] fn a() {}"
    )]
    #[case::still_a_tuple("const A: T = (#[cfg(test)] 1, 2);", "const A: T = (2,);")]
    #[case::certain_arm(
        "fn a() -> u8 { cfg_if! { if #[cfg(test)] { 1 } else { b(); 2 } } }",
        "fn a() -> u8 { b(); 2 }"
    )]
    #[case::open_arm(
        "fn a() -> u8 { cfg_if! { if #[cfg(unix)] { 1 } else { 2 } } }",
        "fn a() -> u8 { cfg_if! { if #[cfg(unix)] { 1 } else { 2 } } }"
    )]
    #[case::left_to_the_macro("m! { #[cfg(test)] a }", "m! { #[cfg(test)] a }")]
    fn applies(#[case] items: &str, #[case] expected: &str) {
        let entry = || TopEntryPoint::MacroItems;
        let applied =
            with_conditions(|known| known.apply(synthetic(items), entry, Role::Dependency));
        assert_eq!(applied.spelling(), synthetic(expected).spelling());
    }
}
