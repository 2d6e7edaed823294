//! The comments by which verification tools know the problem of a source file:
//!
//! ```text
//! // verification-helper: PROBLEM https://judge.yosupo.jp/problem/unionfind
//! // verification-helper: ERROR 1e-6
//! ```

use crate::settings::Settings;
use crate::workspace::Program;

const TOOLS: [&str; 3] = [
    "verification-helper",
    "verify-helper",
    "competitive-verifier",
];

/// The settings in the root file of `program`, if that names a problem.
pub fn settings(program: Program) -> Option<Settings> {
    parse(&std::fs::read_to_string(&program.target.src_path).ok()?)
}

fn parse(source: &str) -> Option<Settings> {
    let value = |key| {
        source
            .trim_start_matches('\u{feff}')
            .lines()
            .find_map(|line| {
                let comment = line.trim_start().strip_prefix("//")?;
                let (tool, rest) = comment.trim_start_matches(['/', '!']).split_once(':')?;
                let mut words = rest.split_whitespace();
                (TOOLS.contains(&tool.trim()) && words.next()? == key).then_some(())?;
                Some(words.next()?.trim_matches(['"', '<', '>']))
            })
    };
    let error = value("ERROR").and_then(|error| error.parse::<f64>().ok());
    Some(Settings {
        url: Some(value("PROBLEM")?.into()),
        float_tolerance: error.filter(|&error| error >= 0.0).map(From::from),
        ..Settings::default()
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("// verification-helper: PROBLEM https://a/b\r\n", Some("https://a/b"))]
    #[case("\u{feff}//! competitive-verifier: PROBLEM <u>", Some("u"))]
    #[case("use a;\n  //verify-helper: PROBLEM \"u\" ", Some("u"))]
    #[case("// verification-helper: IGNORE", None)]
    #[case("// note: PROBLEM u", None)]
    #[case("let a = \"// verification-helper: PROBLEM u\";", None)]
    fn finds_the_url(#[case] source: &str, #[case] url: Option<&str>) {
        let found = super::parse(source).and_then(|settings| settings.url);
        assert_eq!(found.as_deref(), url);
    }
}
