//! Chooses the program for an imported problem.

use super::task::{Sample, Task};
use crate::new;
use crate::problem::cases;
use crate::problem::contest::{self, Slot};
use crate::problem::layers;
use crate::settings::Settings;
use crate::workspace::{Program, Workspace};
use anyhow::Result;
use unicode_ident::{is_xid_continue, is_xid_start};

/// In characters. At four bytes each, Cargo's file names still fit in 255.
const LONGEST: usize = 40;

/// What `cargo new` refuses: Rust's keywords, Cargo's own folders and Windows' devices.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield test build deps examples incremental aux con nul prn";

pub enum Home<'a> {
    Existing(Program<'a>),
    /// A name that nothing has.
    Vacant(String),
}

pub fn choose<'a>(workspace: &'a Workspace, task: &Task) -> Result<Home<'a>> {
    let problem = &task.settings();
    if let Some(program) = imported_before(workspace, problem, &task.tests) {
        return Ok(Home::Existing(program));
    }
    let base = short_name(problem).or_else(|| problem.title.clone());
    let base = identifier(&base.unwrap_or_default());
    let mut name = base.clone();
    for number in 2.. {
        let folder = new::folder(workspace, &name, problem, slot(&name, task).as_ref())?;
        match new::find(workspace, &name) {
            None if workspace.package(&name).is_none() && !folder.exists() => break,
            Some(program) if is_made_for(program, problem)? => return Ok(Home::Existing(program)),
            _ => name = format!("{base}_{number}"),
        }
    }
    Ok(Home::Vacant(name))
}

/// The place in a contest of `task`, whose program is called `name`.
pub fn slot(name: &str, task: &Task) -> Option<Slot> {
    Slot::of(name, &task.settings()).or_else(|| {
        let letter = contest::letter_in_title(&task.name)?;
        (!task.group.is_empty()).then(|| Slot {
            contest: identifier(&task.group),
            letter: Some(letter),
        })
    })
}

fn imported_before<'a>(
    workspace: &'a Workspace,
    problem: &Settings,
    samples: &[Sample],
) -> Option<Program<'a>> {
    let known = short_name(problem);
    let holds_it = |program: &Program| {
        let Ok(other) = layers::settings(*program) else {
            return false;
        };
        if known.is_some() {
            return short_name(&other) == known;
        }
        // An address that we cannot read may be a page of many problems.
        let has_a_sample = || {
            let stored = cases::of(*program).unwrap_or_default();
            let has = |sample: &Sample| {
                stored.iter().any(|case| {
                    case.has_input(&sample.input) && case.has_answer(Some(&sample.output))
                })
            };
            !samples.is_empty() && samples.iter().all(has)
        };
        problem.url.is_some()
            && other.url == problem.url
            && (other.title.is_none() || other.title == problem.title || has_a_sample())
    };
    let solutions = workspace
        .programs()
        .filter(|program| program.is_default() || layers::stands_alone(*program));
    solutions
        .filter(holds_it)
        .min_by_key(|program| !program.is_default())
}

/// With no URL it was made by hand, for this problem as far as anyone can tell.
fn is_made_for(program: Program, problem: &Settings) -> Result<bool> {
    let other = layers::settings(program)?;
    let is_problem = layers::package(program)?.is_some();
    let is_untitled = other
        .title
        .as_ref()
        .is_none_or(|title| *title == program.target.name);
    Ok(is_problem && other.url.is_none() && (is_untitled || other.title == problem.title))
}

fn short_name(problem: &Settings) -> Option<String> {
    from_url(
        problem.url.as_ref()?,
        problem.title.as_deref().unwrap_or_default(),
    )
}

/// The judge's own short name for the problem, the same from each of the problem's addresses.
fn from_url(url: &str, title: &str) -> Option<String> {
    let address = url.split_once("://")?.1.split(['?', '#']).next()?;
    let mut parts = address.split('/').filter(|part| !part.is_empty());
    let host = parts.next()?;
    let on = |site| {
        host.strip_suffix(site)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    let on_codeforces = [
        "codeforces.com",
        "codeforces.net",
        "codeforces.ml",
        "codeforc.es",
    ]
    .into_iter()
    .any(on);
    Some(match parts.collect::<Vec<_>>()[..] {
        ["problem", id] if on("acmicpc.net") => format!("p{id}"),
        [.., "tasks", id] if on("atcoder.jp") => id.into(),
        [.., "contest" | "gym", contest, "problem", index]
        | ["problemset", "problem" | "gymProblem", contest, index]
            if on_codeforces =>
        {
            format!("cf{contest}_{}", index.to_lowercase())
        }
        // The whole contest on one page: only a title such as `B1. Boats` tells its problems apart.
        [.., "contest" | "gym", contest, "problems"] if on_codeforces => {
            let (index, _) = title
                .split_once(". ")
                .filter(|(index, _)| !index.contains(' '))?;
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
    #[case("https://codeforces.net/contest/7/problem/C", Some("cf7_c"))]
    #[case(
        "https://codeforces.com/problemset/gymProblem/102951/B",
        Some("cf102951_b")
    )]
    #[case("https://codeforces.com/contest/7/problems?locale=en", Some("cf7_b1"))]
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
        assert_eq!(
            from_url(url, "B1. Boats")
                .map(|name| identifier(&name))
                .as_deref(),
            name
        );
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
