//! Code that stops the judge's build where the bundle lacks something, so that it cannot go wrong later.

use super::layout::Style;
use super::{Options, Printed};
use crate::bundle::ids::SOLVER;
use crate::bundle::shake::CUT;
use crate::bundle::syntax::synthetic;

/// The function that an emptied body calls. It names a symbol that does not exist. The linker drops
/// unreachable code before it looks for symbols, so only a program that could get there fails to link.
/// The linkers of Windows look first, and Rust 1.75 keeps `if false` unless it optimises, so in those
/// builds the function can only panic.
pub fn cut_function(options: &Options) -> String {
    let name = CUT.trim_start_matches("crate::");
    let safety = if options.edition.at_least_2024() {
        "unsafe "
    } else {
        ""
    };
    let code = format!(
        r#"
// This stands for each body that never runs. An optimised build that could reach it fails to link.
#[allow(warnings, unsafe_code)]
fn {name}() -> ! {{
	#[cfg(all(unix, not(debug_assertions)))]
	unsafe {{ {safety}extern "C" {{ fn cut_by_the_bundler(); }} cut_by_the_bundler() }}
	::core::panic!()
}}"#
    );
    let style = if options.minify {
        Style::Minified
    } else {
        Style::AsWritten
    };
    let mut printed = Printed::default();
    printed.write(SOLVER, &synthetic(code), style);
    printed.text + "\n"
}

/// Makes the file fail loudly on a processor whose code was dropped.
pub fn processor_guard(processors: &[&str]) -> String {
    let options = processors
        .iter()
        .map(|name| format!("target_arch={name:?}"));
    format!(
        "#[cfg(not(any({})))]\ncompile_error!(\"bundled for {}\");\n",
        Vec::from_iter(options).join(","),
        processors.join(" and ")
    )
}
