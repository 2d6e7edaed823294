//! Chooses the package for an imported problem.

use crate::problem::Problem;
use crate::workspace::Workspace;
use anyhow::Result;
use unicode_ident::{is_xid_continue, is_xid_start};

/// In characters. At four bytes each, Cargo's file names still fit in 255.
const LONGEST: usize = 40;

/// What `cargo new` refuses: Rust's keywords, Cargo's own folders and Windows' devices.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield test build deps examples incremental aux con nul prn";

/// The package that already holds this problem, or else a name that nothing has.
pub fn choose(workspace: &Workspace, problem: &Problem) -> Result<String> {
    let identity = |problem: &Problem| {
        let url = problem.url.as_ref()?;
        Some(from_url(url).unwrap_or_else(|| url.clone()))
    };
    let wanted = identity(problem);
    let mut packages = workspace.packages().iter().filter(|_| wanted.is_some());
    if let Some(package) = packages.find(|package| {
        Problem::of(package).is_ok_and(|other| other.as_ref().and_then(identity) == wanted)
    }) {
        return Ok(package.name.to_string());
    }

    let base = problem
        .url
        .as_deref()
        .and_then(from_url)
        .or_else(|| problem.title.clone());
    let base = identifier(&base.unwrap_or_default());
    let suits = |name: &str| -> Result<bool> {
        let Some(package) = workspace.package(name) else {
            return Ok(!workspace.crate_folder(name).exists());
        };
        // With no URL it was made by hand, for this problem as far as anyone can tell.
        Ok(Problem::of(package)?.is_some_and(|other| {
            other.url.is_none() && (other.title.is_none() || other.title == problem.title)
        }))
    };
    let mut name = base.clone();
    for number in 2.. {
        if suits(&name)? {
            break;
        }
        name = format!("{base}_{number}");
    }
    Ok(name)
}

/// The judge's own short name for the problem, the same from each of the problem's addresses.
fn from_url(url: &str) -> Option<String> {
    let address = url.split_once("://")?.1.split(['?', '#']).next()?;
    let mut parts = address.split('/').filter(|part| !part.is_empty());
    let host = parts.next()?;
    let on = |site| {
        host.strip_suffix(site)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    Some(match parts.collect::<Vec<_>>()[..] {
        ["problem", id] if on("acmicpc.net") => format!("p{id}"),
        [.., "tasks", id] if on("atcoder.jp") => id.into(),
        [.., "contest" | "gym", contest, "problem", index]
        | ["problemset", "problem", contest, index]
            if on("codeforces.com") =>
        {
            format!("cf{contest}_{}", index.to_lowercase())
        }
        ["problemset", "task", id] if on("cses.fi") => format!("cses{id}"),
        ["problems", "no", id] if on("yukicoder.me") => format!("yuki{id}"),
        [.., "problems", id] if on("kattis.com") => format!("kattis_{id}"),
        ["problem", id] if on("judge.yosupo.jp") => format!("yosupo_{id}"),
        ["problem", id] if on("dmoj.ca") => format!("dmoj_{id}"),
        ["problem", id] if on("luogu.com.cn") => format!("luogu_{id}"),
        _ => return None,
    })
}

/// The words of `text`, in any script, as a name that Cargo accepts.
fn identifier(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|character| !is_xid_continue(character) || character == '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join("_").chars().take(LONGEST).collect();
    let name = name.trim_end_matches('_');
    match name.chars().next() {
        None => "problem".into(),
        Some(_) if RESERVED.split(' ').any(|word| word == name) => format!("{name}_problem"),
        Some(first) if is_xid_start(first) => name.into(),
        Some(_) => format!("p_{name}"),
    }
}

#[cfg(test)]
mod tests {
    use super::{from_url, identifier};
    use rstest::rstest;

    #[rstest]
    #[case("https://www.acmicpc.net/problem/1000", Some("p1000"))]
    #[case(
        "https://atcoder.jp/contests/abc400/tasks/abc400_d?lang=en",
        Some("abc400_d")
    )]
    #[case("https://codeforces.com/contest/1234/problem/A", Some("cf1234_a"))]
    #[case(
        "https://m1.codeforces.com/problemset/problem/1234/B2#top",
        Some("cf1234_b2")
    )]
    #[case("http://codeforces.com/group/x/contest/7/problem/C/", Some("cf7_c"))]
    #[case("https://codeforces.com/gym/102951/problem/B", Some("cf102951_b"))]
    #[case("https://cses.fi/problemset/task/1193/", Some("cses1193"))]
    #[case("https://yukicoder.me/problems/no/9", Some("yuki9"))]
    #[case(
        "https://open.kattis.com/contests/x/problems/hello",
        Some("kattis_hello")
    )]
    #[case("https://judge.yosupo.jp/problem/unionfind", Some("yosupo_unionfind"))]
    #[case("https://dmoj.ca/problem/aplusb", Some("dmoj_aplusb"))]
    #[case("https://www.luogu.com.cn/problem/P1001", Some("luogu_p1001"))]
    #[case("https://notacmicpc.net/problem/1000", None)]
    #[case("https://www.acmicpc.net/contest/problem/1/2", None)]
    #[case("nonsense", None)]
    fn names_from_urls(#[case] url: &str, #[case] name: Option<&str>) {
        assert_eq!(from_url(url).map(|name| identifier(&name)).as_deref(), name);
    }

    #[rstest]
    #[case("A. Two Sum!", "a_two_sum")]
    #[case("미로 만들기", "미로_만들기")]
    #[case("Задача №2", "задача_2")]
    #[case("2048 (Easy)", "p_2048_easy")]
    #[case("../../etc", "etc")]
    #[case("Loop", "loop_problem")]
    #[case("🎉?", "problem")]
    #[case(&"abc ".repeat(99), &["abc"; 10].join("_"))]
    fn names_from_titles(#[case] title: &str, #[case] name: &str) {
        assert_eq!(identifier(title), name);
    }
}
