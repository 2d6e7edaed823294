//! Finds code that does not compile on the judge's system.
//!
//! Few machines have another system's standard library. This machine's will do, once the file is
//! disguised so that its conditions go the judge's way and what the judge lacks is missing:
//!
//! ```text
//! #[cfg(windows)] fn read() {}    ->    #[cfg(Windows)] fn read() {}    with --cfg Windows
//! use std::os::unix::io::*;       ->    use std::os::Unix::io::*;
//! ```

use super::Objection;
use super::submission::{members, offset};
use crate::bundle::rustc::{Call, Compiler, Product, trail};
use crate::bundle::syntax::{SyntaxKind, Token, Tokens, TopEntryPoint, Tree};
use crate::judges::System;
use anyhow::Result;
use std::path::Path;

/// The `cfg` options that tell systems apart.
const CONDITIONS: &[&str] = &[
    "target_env",
    "target_family",
    "target_os",
    "target_vendor",
    "unix",
    "windows",
];

/// The C functions of fast input and deep recursion that Windows lacks. Only a linker would notice.
const POSIX_FUNCTIONS: &[&str] = &[
    "getchar_unlocked",
    "getrlimit",
    "madvise",
    "mmap",
    "munmap",
    "putchar_unlocked",
    "setrlimit",
    "syscall",
];

/// `local` compiles for this machine, and `cross`, if there is one, for `system`.
pub fn find(
    text: &str,
    tokens: &[Token],
    system: System,
    local: &Compiler,
    cross: Option<Compiler>,
) -> Result<Vec<Objection>> {
    let has_target = cross.is_some();
    let (native, foreign): (Vec<_>, Vec<_>) = os_modules(tokens).partition(|module| {
        let own = match system {
            System::Linux => &["fd", "linux", "unix"][..],
            System::Windows => &["windows"],
        };
        own.contains(&module.text)
    });
    let mut disguised: Vec<_> = conditions(tokens).chain(foreign.clone()).collect();
    if system == System::Windows {
        disguised.extend(posix_functions(tokens));
    }
    if disguised.is_empty() && !has_target {
        return Ok(Vec::new());
    }
    let mut disguise = text.to_owned();
    for start in disguised.iter().map(|token| offset(token) as usize) {
        disguise[start..=start].make_ascii_uppercase();
    }

    let mut compiler = cross.unwrap_or_else(|| local.clone());
    (compiler.flags).extend(disguised_options(compiler.rustc, system)?);
    let mut objections = errors(&disguise, compiler)?;
    let named = |modules: &[&Token], at: u32| {
        let module = modules.iter().find(|module| offset(module) == at);
        module.map(|module| module.text)
    };
    // Without the judge's own `std::os`, nothing after its first use can be trusted.
    if !has_target
        && objections
            .iter()
            .any(|it| named(&native, it.offset).is_some())
    {
        objections.retain(|it| named(&foreign, it.offset).is_some());
    }
    if !objections.is_empty() {
        let everywhere = errors(text, local.clone())?;
        objections.retain(|it| !everywhere.contains(it));
    }
    for objection in &mut objections {
        if let Some(module) = named(&foreign, objection.offset) {
            objection.reason = format!("there is no `std::os::{module}`");
        }
    }
    Ok(objections)
}

fn errors(text: &str, mut compiler: Compiler) -> Result<Vec<Objection>> {
    compiler.flags.push("--cap-lints=allow".to_owned());
    let diagnostics = compiler.compile(text, Product::Nothing)?.diagnostics;
    let errors = diagnostics.iter().filter_map(|error| {
        Some(Objection {
            offset: trail(error).next()?.byte_start,
            reason: error.message.clone(),
        })
    });
    Ok(errors.collect())
}

/// The [`CONDITIONS`] that hold on `system`, which rustc knows even without its library.
fn disguised_options(rustc: &Path, system: System) -> Result<Vec<String>> {
    let query = ["--print", "cfg", "--target", system.targets()[0]];
    let options = Call::new(rustc).add(query).answer()?;
    let options = options.lines().filter_map(|option| {
        CONDITIONS
            .iter()
            .find(|&&it| option.split('=').next() == Some(it))?;
        let (first, rest) = option.split_at(1);
        Some(format!("--cfg={}{rest}", first.to_uppercase()))
    });
    Ok(options.collect())
}

/// Each of the [`CONDITIONS`] within `cfg(..)`, `cfg_attr(..)`, `cfg!(..)` or `cfg_select! {..}`.
fn conditions(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    let calls = tokens.macro_calls().filter(|call| call.is_standard("cfg"));
    let attributes = tokens.attributes();
    let attributes = attributes.filter(|it| matches!(it.name(), "cfg" | "cfg_attr"));
    let selections = tokens.macro_calls();
    let selections = selections.filter(|call| call.is_standard("cfg_select"));
    let arms = selections.flat_map(|call| {
        let heads = call.arguments.trees().map(|tree| &call.arguments[tree]);
        heads.filter(|tree| !tree.is(0, "{"))
    });
    let predicates = calls.map(|call| call.arguments).chain(arms);
    let predicates = predicates.chain(attributes.map(|attribute| attribute.arguments()));
    predicates
        .flatten()
        .filter(|token| CONDITIONS.contains(&token.text))
}

/// The system's name in each path through `std::os`.
fn os_modules(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    members(tokens, "os").filter(|name| name.text.is_ascii() && name.text != "raw")
}

/// The name in each declaration of one of the [`POSIX_FUNCTIONS`].
fn posix_functions(tokens: &[Token]) -> Vec<&Token> {
    let tree = Tree::parse(tokens, TopEntryPoint::SourceFile);
    let blocks = tree.nodes();
    let blocks = blocks.filter(|node| node.kind() == SyntaxKind::EXTERN_ITEM_LIST);
    let functions = blocks.flat_map(|block| block.children());
    let names = functions.filter_map(|function| function.child(SyntaxKind::NAME));
    let names = names.map(|name| &tokens[name.range().start]);
    names
        .filter(|name| POSIX_FUNCTIONS.contains(&name.text))
        .collect()
}
