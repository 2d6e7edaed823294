//! Refuses a crate that links native code.

use crate::bundle::load::{Crate, Role};
use crate::bundle::syntax::{Token, Tokens};
use anyhow::{Result, bail};

/// The standard library links these on the platforms that have them.
const SYSTEM_LIBRARIES: &[&str] = &[
    "System",
    "advapi32",
    "bcrypt",
    "bcryptprimitives",
    "c",
    "dl",
    "gcc",
    "gcc_eh",
    "gcc_s",
    "iconv",
    "kernel32",
    "legacy_stdio_definitions",
    "m",
    "msvcrt",
    "ntdll",
    "pthread",
    "rt",
    "util",
];

/// `tokens` is what is left of `krate`.
pub fn refuse(krate: &Crate, tokens: &[Token]) -> Result<()> {
    if matches!(
        krate.role,
        Role::Unnamed | Role::Provided | Role::Procedural
    ) {
        return Ok(());
    }
    let package = &krate.unit.manifest.name;
    let is_native =
        |library: &str| !SYSTEM_LIBRARIES.contains(&library.rsplit('=').next().unwrap_or(library));
    if let Some(library) = krate
        .unit
        .record
        .native_libraries
        .iter()
        .find(|library| is_native(library))
    {
        bail!(
            "package `{package}` links native code (`{library}`), which one Rust file cannot carry"
        );
    }
    let links = tokens.attributes();
    for attribute in links.filter(|attribute| attribute.name() == "link") {
        let name = attribute
            .arguments()
            .comma_separated()
            .into_iter()
            .find(|part| part.is(0, "name"));
        if let Some(library) = name
            .and_then(|name| name.last()?.string_value())
            .filter(|library| is_native(library))
        {
            bail!(
                "{}: package `{package}` links the native library `{library}`, which one Rust file cannot carry",
                attribute.meta[0].shown_origin()
            );
        }
    }
    Ok(())
}
