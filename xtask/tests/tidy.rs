//! Holds the tool's source to its design: no modules import each other, and no function is long.

use ra_ap_parser::{Edition, LexedStr, StrStep, SyntaxKind, TopEntryPoint};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

const LONGEST_FUNCTION: usize = 60;

/// A path from the crate's root, such as `["bundle", "shake"]`.
type Module = Vec<String>;

/// What the checks need to know of one file.
#[derive(Default)]
struct Source {
    /// Each function's name and its number of lines, less the comments and attributes above it.
    functions: Vec<(String, usize)>,
    /// Each path as it is written, with whether it is imported. Those of tests are left out.
    paths: Vec<(Vec<String>, bool)>,
}

impl Source {
    fn parse(text: &str) -> Self {
        let lexed = LexedStr::new(Edition::CURRENT, text);
        let output = TopEntryPoint::SourceFile.parse(&lexed.to_input(Edition::CURRENT));
        let (mut source, mut tokens, mut open) = (Self::default(), Vec::new(), Vec::new());
        let mut line = 0;
        lexed.intersperse_trivia(&output, &mut |step| match step {
            StrStep::Token { kind, text } => {
                tokens.extend((!kind.is_trivia()).then(|| (text.to_owned(), line)));
                line += text.matches('\n').count();
            }
            StrStep::Enter { kind } => open.push((kind, tokens.len())),
            StrStep::Exit => match open.pop().unwrap() {
                (SyntaxKind::FN, start) => source.functions.push(measure(&tokens[start..])),
                (SyntaxKind::MODULE, start) if is_for_tests(&tokens[start..]) => {
                    tokens.truncate(start);
                }
                _ => {}
            },
            StrStep::Error { msg, .. } => panic!("{msg}"),
        });
        // Within a macro's arguments, `::` is two tokens.
        let words = tokens.iter().map(|(text, _)| text.as_str());
        let words: Vec<_> = words
            .flat_map(|word| match word {
                "::" => vec![":", ":"],
                _ => vec![word],
            })
            .collect();
        let mut rest = &words[..];
        while let [first, after @ ..] = rest {
            let is_import = *first == "use";
            rest = if is_import { after } else { rest };
            let mut found = Vec::new();
            rest = read_tree(rest, Vec::new(), &mut found);
            (source.paths).extend(found.into_iter().map(|path| (path, is_import)));
        }
        source
    }
}

fn measure(tokens: &[(String, usize)]) -> (String, usize) {
    let keyword = tokens.iter().position(|(text, _)| text == "fn").unwrap();
    let lines = tokens[tokens.len() - 1].1 - tokens[keyword].1 + 1;
    (tokens[keyword + 1].0.clone(), lines)
}

fn is_for_tests(module: &[(String, usize)]) -> bool {
    let words = module.iter().map(|(text, _)| text);
    words.take(5).eq(["#", "[", "cfg", "(", "test"])
}

/// Reads one path, or the paths of one `a::{b, c::d}`, and returns the words after it.
fn read_tree<'a>(
    mut words: &'a [&'a str],
    mut prefix: Vec<String>,
    found: &mut Vec<Vec<String>>,
) -> &'a [&'a str] {
    while let [segment, ":", ":", rest @ ..] = words {
        prefix.push((*segment).into());
        words = rest;
    }
    if words[0] != "{" || prefix.is_empty() {
        prefix.push(words[0].into());
        found.extend((prefix.len() > 1).then_some(prefix));
        return &words[1..];
    }
    while words[0] != "}" {
        words = match words {
            [_, "}", ..] => &words[1..],
            ["as", _, rest @ ..] => rest,
            _ => read_tree(&words[1..], prefix.clone(), found),
        };
    }
    &words[1..]
}

/// `path` from the crate's root, if it leads to one of `modules` or into one.
fn absolute(from: &Module, path: &[String], modules: &BTreeMap<Module, Source>) -> Option<Module> {
    let mut whole = match path[0].as_str() {
        "crate" => path[1..].to_vec(),
        "super" | "self" => {
            let ups = path.iter().take_while(|part| *part == "super").count();
            [&from[..from.len().checked_sub(ups)?], &path[ups..]].concat()
        }
        _ if modules.contains_key(&[from, &path[..1]].concat()) => [from, path].concat(),
        _ => return None,
    };
    whole.retain(|part| part != "self");
    Some(whole)
}

/// The module that defines what `path` names, through any that only import it.
fn home(path: &Module, modules: &BTreeMap<Module, Source>) -> Module {
    let mut depths = (0..=path.len()).rev();
    let depth = depths.find(|&depth| modules.contains_key(&path[..depth]));
    let module = path[..depth.unwrap()].to_vec();
    let mut imports = modules[&module]
        .paths
        .iter()
        .filter(|(_, is_import)| *is_import);
    let import = imports.find(|(import, _)| import.last() == path.get(module.len()));
    let source = import.and_then(|(import, _)| absolute(&module, import, modules));
    match source.filter(|source| !path.starts_with(source)) {
        Some(source) => home(&source, modules),
        None => module,
    }
}

/// Each import that is part of a circle among the children of one module. A module and its own
/// children are one unit, and may use each other.
fn circles(modules: &BTreeMap<Module, Source>) -> Vec<String> {
    let mut edges = BTreeMap::new();
    for (from, source) in modules {
        let paths = source.paths.iter();
        for path in paths.filter_map(|(path, _)| absolute(from, path, modules)) {
            let to = home(&path, modules);
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                let edge = (from[..=fork].to_vec(), to[..=fork].to_vec());
                let example = format!("{} uses {}", from.join("::"), path.join("::"));
                edges.entry(edge).or_insert(example);
            }
        }
    }
    let reaches = |start: &Module, goal: &Module| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
        while let Some(next) = pending.pop() {
            let onward = edges.keys().filter(|(from, _)| from == next);
            pending.extend(onward.map(|(_, to)| to).filter(|&to| seen.insert(to)));
        }
        seen.contains(goal)
    };
    let circular = edges.iter().filter(|((from, to), _)| reaches(to, from));
    circular.map(|(_, example)| example.clone()).collect()
}

fn modules_of<'a>(files: impl Iterator<Item = (&'a Path, &'a str)>) -> BTreeMap<Module, Source> {
    let module = |(path, text): (&Path, &str)| {
        let path = path.with_extension("");
        let mut parts: Module = path.iter().map(|part| part.display().to_string()).collect();
        parts.pop_if(|last| last == "mod" || last == "main");
        (parts, Source::parse(text))
    };
    files.map(module).collect()
}

fn modules_in(folder: &str) -> BTreeMap<Module, Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = WalkDir::new(&root)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    let files: Vec<_> = paths
        .map(|path| (fs::read_to_string(&path).unwrap(), path))
        .collect();
    modules_of(
        files
            .iter()
            .map(|(text, path)| (path.strip_prefix(&root).unwrap(), text.as_str())),
    )
}

#[test]
fn no_modules_import_each_other() {
    let mut modules = modules_in("src");
    modules.retain(|module, _| module.last().is_none_or(|name| name != "tests"));
    let circles = circles(&modules);
    assert!(circles.is_empty(), "{}", circles.join("\n"));
}

#[test]
fn no_function_is_long() {
    let mut long = Vec::new();
    for (module, source) in ["src", "tests", "benches"].into_iter().flat_map(modules_in) {
        for (name, lines) in source
            .functions
            .iter()
            .filter(|(_, lines)| *lines > LONGEST_FUNCTION)
        {
            long.push(format!("{}::{name} has {lines} lines", module.join("::")));
        }
    }
    assert!(long.is_empty(), "{}", long.join("\n"));
}

#[test]
fn the_checks_see_what_they_look_for() {
    let files = [
        ("main.rs", "use top::a::f;"),
        ("top/mod.rs", "pub use b::Thing;"),
        (
            "top/a.rs",
            "use super::{self as up, Thing};\n/// A.\n#[inline]\nfn f() {\n\n}",
        ),
        (
            "top/b.rs",
            "fn g() { println!(\"{}\", crate::top::a::f()) }",
        ),
        (
            "top/c.rs",
            "use super::a; #[cfg(test)] mod tests { use crate::other; }",
        ),
        ("other.rs", "use crate::{top::{c}, f};"),
    ];
    let modules = modules_of(files.iter().map(|&(path, text)| (Path::new(path), text)));
    let expected = ["top::a uses top::Thing", "top::b uses top::a::f"];
    assert_eq!(circles(&modules), expected);
    let a: Module = vec!["top".into(), "a".into()];
    assert_eq!(modules[&a].functions, [("f".to_owned(), 3)]);
}
