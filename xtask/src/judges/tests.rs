use super::*;
use cargo_metadata::Dependency;
use cargo_metadata::semver::Version;
use rstest::rstest;

#[rstest]
#[case("https://atcoder.jp/contests/abc300/tasks/abc300_a", Some("AtCoder"))]
#[case("https://abc001.contest.atcoder.jp/tasks/abc001_1", Some("AtCoder"))]
#[case("http://M1.Codeforces.com:80/contest/1/problem/A", Some("Codeforces"))]
#[case("https://codeforces.net/problemset/problem/4/A", Some("Codeforces"))]
#[case("cses.fi/problemset/task/1068", Some("CSES"))]
#[case("https://www.acmicpc.net?problem=1000", Some("Baekjoon"))]
#[case("https://notatcoder.jp/", None)]
#[case("https://atcoder.jp.example.org/", None)]
#[case("https://atcoder.jp@example.org/", None)]
#[case("https://example.org/mirror/https://atcoder.jp/", None)]
#[case("", None)]
fn the_host_names_the_judge(#[case] url: &str, #[case] title: Option<&str>) {
    assert_eq!(of_url(url).map(|judge| judge.title.as_str()), title);
}

/// A cell of the manual's table.
fn cell<T>(fact: Option<&Fact<T>>, show: impl Fn(&T) -> String) -> String {
    let mark = |fact: &Fact<T>| if fact.unverified { "?" } else { "" };
    fact.map_or_else(String::new, |fact| show(&fact.value) + mark(fact))
}

#[test]
fn the_manual_shows_the_same_facts() {
    let rows = JUDGES.iter().map(|(name, judge)| {
        let cells = [
            format!("`{name}`"),
            cell(Some(&judge.rustc), String::clone),
            cell(Some(&judge.editions), |years| years.join(", ")),
            cell(judge.system.as_ref(), System::to_string),
            cell(judge.stack.as_ref(), |stack| match stack {
                Stack::Bytes(bytes) => format!("{} MiB", bytes >> 20),
                Stack::Unlimited => "unlimited".to_owned(),
            }),
            cell(judge.size_limit.as_ref(), usize::to_string),
            judge.cfgs().map(|cfg| format!("`{cfg}`")).collect(),
            cell(judge.crates.as_ref(), |crates| crates.len().to_string()),
        ];
        format!("| {} |\n", cells.join(" | "))
    });
    let table: String = rows.collect();
    assert!(
        include_str!("../../docs/judges.md").contains(&table),
        "docs/judges.md needs:\n{table}"
    );
}

/// Cargo allows one version of a crate for each compatible range, so a dependency of the tools that
/// excluded AtCoder's would stop every command once a problem pins it.
#[test]
fn a_problem_can_pin_any_crate_of_atcoder() {
    let host = crate::workspace::output_of(std::process::Command::new("rustc").arg("-vV")).unwrap();
    let host = host.lines().find_map(|line| line.strip_prefix("host: "));
    let options = ["--offline", "--filter-platform", host.unwrap()].map(str::to_owned);
    let mut command = cargo_metadata::MetadataCommand::new();
    let metadata = command.other_options(options).exec().unwrap();
    let atcoder = find("atcoder").unwrap();
    let range = |version: &Version| (version.major, (version.major == 0).then_some(version.minor));

    let mut clashes = Vec::new();
    for node in &metadata.resolve.as_ref().unwrap().nodes {
        let package = &metadata[&node.id];
        for locked in node.dependencies.iter().map(|id| &metadata[id]) {
            let Some(provided) = atcoder.provided_crate(&locked.name) else {
                continue;
            };
            let pinned: Version = provided.version.parse().unwrap();
            let excludes = |dependency: &Dependency| {
                dependency.req.matches(&locked.version)
                    && !dependency.req.matches(&pinned)
                    && dependency.name == provided.name
            };
            if range(&pinned) == range(&locked.version) && package.dependencies.iter().any(excludes)
            {
                clashes.push(format!(
                    "{} excludes {} {pinned}",
                    package.name, locked.name
                ));
            }
        }
    }
    assert_eq!(clashes, [""; 0]);
}

/// `cargo add` would otherwise take the latest release, which may move a dependency of the tools or
/// rule out the pin of another problem.
#[test]
fn the_workspace_offers_atcoder_s_versions() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.toml");
    let root = crate::manifest::Manifest::read(root.into()).unwrap();
    let offered = root.existing_table(&["workspace", "dependencies"]).unwrap();
    for ProvidedCrate { name, version, .. } in find("atcoder").unwrap().provided_crates() {
        let asked = offered.get(name).and_then(|entry| entry.as_str());
        let asked = asked.map(|asked| asked.trim_start_matches('='));
        // The solvers here use a later proconio, which Cargo can lock beside AtCoder's.
        assert!(
            asked == Some(version) || name == "proconio",
            "{name} {version}"
        );
    }
}
