//! `cargo xtask listen`, on a loopback port of its own.

use crate::common::Project;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Lines, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, ChildStdout, Stdio};

const CHROME: &str = "chrome-extension://cjnmckjndlpiamhfimnnjmnckgghkjbl";

struct Listener {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    port: u16,
}

impl Listener {
    fn start(project: &Project) -> Self {
        let mut command = project.xtask_command(&["listen", "--port", "0"]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut listener = Self {
            child,
            lines,
            port: 0,
        };
        let greeting = listener.line();
        listener.port = greeting
            .split([' ', ';'])
            .find_map(|word| word.parse().ok())
            .unwrap();
        listener
    }

    fn line(&mut self) -> String {
        self.lines.next().unwrap().unwrap()
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Returns the reply's status.
    fn send(&self, request: &str) -> u16 {
        let (mut stream, mut reply) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        stream.read_to_string(&mut reply).unwrap();
        reply.split(' ').nth(1).unwrap().parse().unwrap()
    }

    fn post(&self, origin: &str, body: &str) -> u16 {
        let headers = format!("Origin: {origin}\r\nContent-Length: {}", body.len());
        self.send(&format!(
            "POST / HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n{body}"
        ))
    }

    fn import(&mut self, task: &Value) -> String {
        assert_eq!(self.post(CHROME, &task.to_string()), 200);
        self.line()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn project() -> Project {
    Project::with_problem("", "fn main() {}")
}

fn task(title: &str, url: &str) -> Value {
    json!({
        "name": title, "group": "Judge - Contest", "url": url, "interactive": false,
        "memoryLimit": 256, "timeLimit": 1500, "testType": "single",
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "4 5\n", "output": "9\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"},
        "batch": {"id": "0", "size": 1},
    })
}

#[test]
fn imports_a_problem_that_can_then_be_solved() {
    let project = project();
    project.write(
        "xtask/template/Cargo.template.toml",
        "[package]\nedition = \"2021\"\n",
    );
    let mut listener = Listener::start(&project);
    let line = listener.import(&task("A+B", "https://www.acmicpc.net/problem/1000"));
    assert_eq!(
        line,
        "created crates/p1000/src/main.rs, added 2 samples: A+B"
    );
    let solution = r#"fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("{}", input.split_whitespace().flat_map(str::parse::<u8>).sum::<u8>());
    }"#;
    project.write("crates/p1000/src/main.rs", solution);
    project
        .xtask(&["test", "p1000"])
        .succeeds()
        .says("2 AC")
        .says("limits: 1500 ms, 256 MB");
}

#[test]
fn imports_a_contest_posted_without_a_pause() {
    let project = project();
    let mut listener = Listener::start(&project);
    for index in ["A", "B", "C"] {
        let url = format!("https://codeforces.com/contest/1234/problem/{index}");
        assert_eq!(
            listener.post("moz-extension://0", &task(index, &url).to_string()),
            200
        );
    }
    for name in ["cf1234_a", "cf1234_b", "cf1234_c"] {
        assert!(listener.line().contains(name));
        assert_eq!(
            project.read(&format!("fixtures/{name}/sample_2.out")),
            "9\n"
        );
    }
}

#[test]
fn a_second_import_only_adds_missing_samples() {
    let project = project();
    let mut listener = Listener::start(&project);
    listener.import(&task("A", "https://codeforces.com/contest/1/problem/A"));
    let edited = ["crates/cf1_a/src/main.rs", "fixtures/cf1_a/sample_1.out"];
    edited.iter().for_each(|path| project.write(path, "mine"));
    let manifest = project.read("crates/cf1_a/Cargo.toml");

    let mut again = task(
        "A, retitled",
        "https://codeforces.com/problemset/problem/1/A",
    );
    again["tests"]
        .as_array_mut()
        .unwrap()
        .push(json!({"input": "0 0\n", "output": "0\n"}));
    assert!(
        listener
            .import(&again)
            .starts_with("kept crates/cf1_a/src/main.rs, added 1 sample:")
    );
    assert_eq!(edited.map(|path| project.read(path)), ["mine", "mine"]);
    assert_eq!(project.read("crates/cf1_a/Cargo.toml"), manifest);
    assert_eq!(project.read("fixtures/cf1_a/sample_3.in"), "0 0\n");
}

#[test]
fn a_second_import_tells_of_what_has_changed() {
    let project = project();
    let mut listener = Listener::start(&project);
    let mut task = task("Roads", "https://example.org/7");
    listener.import(&task);
    task["memoryLimit"] = 512.into();
    task["tests"][0]["input"] = "2 1\n".into();
    task["tests"][1]["output"] = "10\n".into();
    let lines = [
        listener.import(&task),
        listener.line(),
        listener.line(),
        listener.line(),
    ];
    insta::assert_snapshot!(lines.join("\n"));
    let read = |name| project.read(&format!("fixtures/roads/{name}"));
    assert_eq!(
        ["sample_1.in", "sample_1_2.in", "sample_2.out"].map(read),
        ["1 2\n", "2 1\n", "9\n"]
    );
}

#[test]
fn keeps_the_problems_of_one_page_apart() {
    let project = project();
    let mut listener = Listener::start(&project);
    for url in [
        "https://codeforces.com/contest/9/problems?locale=en",
        "https://example.org/all",
    ] {
        for title in ["A. Apples", "B. Boats", "A. Apples"] {
            let mut task = task(title, url);
            task["tests"][0]["input"] = title.into();
            listener.import(&task);
        }
    }
    listener.import(&task(
        "B. Boats",
        "https://codeforces.net/contest/9/problem/B",
    ));
    assert_eq!(
        project.list("crates"),
        ["a_apples", "b_boats", "cf9_a", "cf9_b", "sum"]
    );
}

#[test]
fn stores_the_names_of_files_only_if_they_are_plain() {
    let project = project();
    let mut listener = Listener::start(&project);
    for (title, name, is_stored) in [("herd", "herd.in", true), ("away", "../x", false)] {
        let mut task = task(title, "");
        task["input"] = json!({"type": "file", "fileName": name});
        listener.import(&task);
        assert_eq!(listener.line().contains("must read"), is_stored);
        let manifest = project.read(&format!("crates/{title}/Cargo.toml"));
        assert_eq!(
            manifest.contains(&format!("input-file = \"{name}\"")),
            is_stored
        );
    }
}

#[test]
fn adds_binaries_to_a_single_package_and_knows_them_again() {
    let project = Project::empty();
    project
        .cargo(&["init", "--name=mine", "--vcs=none"])
        .succeeds();
    let mut listener = Listener::start(&project);
    let lines = ["a", "b", "a"].map(|index| {
        listener.import(&task(
            "T",
            &format!("https://atcoder.jp/contests/abc9/tasks/abc9_{index}"),
        ))
    });
    let expected = [
        "created src/bin/abc9_a.rs, added 2 samples: T",
        "created src/bin/abc9_b.rs, added 2 samples: T",
        "kept src/bin/abc9_a.rs, added 0 samples: T",
    ];
    assert_eq!(lines, expected);
    assert_eq!(project.read("fixtures/mine/abc9_b/sample_2.out"), "9\n");
    assert!(project.read("Cargo.toml").contains("version = \"=0.5.0\""));
}

#[test]
fn keeps_different_problems_of_one_title_apart() {
    let project = project();
    let mut listener = Listener::start(&project);
    for page in [1, 2, 1] {
        listener.import(&task("미로 만들기", &format!("https://example.org/{page}")));
    }
    // `sum` was made by hand, with no URL.
    assert!(
        listener
            .import(&task("Sum", "https://example.org/3"))
            .starts_with("kept crates/sum/")
    );
    assert_eq!(
        project.list("crates"),
        ["sum", "미로_만들기", "미로_만들기_2"]
    );
}

#[test]
fn a_misspelt_key_does_not_make_a_second_package() {
    let project = Project::with_problem("time-limit = 1", "fn main() {}");
    let mut listener = Listener::start(&project);
    assert_eq!(listener.post(CHROME, &task("Sum", "").to_string()), 200);
    listener.import(&task("Next", ""));
    assert_eq!(project.list("crates"), ["next", "sum"]);
}

#[test]
fn treats_titles_and_urls_as_text() {
    let project = project();
    let mut listener = Listener::start(&project);
    let title = "../x\"\n[lib]\n$(y) \u{1b}[2J";
    let url = "https://example.org/'''\\\"\"\"\n";
    let mut task = task(title, url);
    task["timeLimit"] = Value::Null;
    task["interactive"] = true.into();
    assert!(!listener.import(&task).contains('\u{1b}'));
    assert!(listener.line().contains("interactive"));

    let name = "x_lib_y_2j";
    let manifest = project.read(&format!("crates/{name}/Cargo.toml"));
    let manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
    let problem = &manifest["package"]["metadata"]["problem"];
    assert_eq!(
        (problem["title"].as_str(), problem["url"].as_str()),
        (Some(title), Some(url))
    );
    assert_eq!(problem["time-limit-ms"].as_integer(), Some(2000));
}

#[test]
fn refuses_bad_requests_and_carries_on() {
    let project = project();
    let mut listener = Listener::start(&project);
    let _silent = listener.connect();
    let unwanted = task("Unwanted", "").to_string();
    for origin in ["https://example.org", "http://localhost:8000", "null"] {
        assert_eq!(listener.post(origin, &unwanted), 403);
    }
    for body in ["", "{", "{}", "[1]", &"[".repeat(100_000)] {
        assert_eq!(listener.post(CHROME, body), 400);
    }
    let endless = format!("POST / HTTP/1.1\r\nCookie: {}", "a".repeat(1 << 20));
    let requests = [
        ("GET / HTTP/1.1\r\n\r\n", 405),
        ("POST / HTTP/1.1\r\n\r\n", 411),
        (
            "POST / HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n",
            413,
        ),
        ("POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\n{", 400),
        ("\0\0\0", 400),
        (&endless, 400),
    ];
    for (request, status) in requests {
        assert_eq!(listener.send(request), status, "{request:.60}");
    }
    listener.import(&task("Wanted", ""));
    assert_eq!(project.list("crates"), ["sum", "wanted"]);
    project
        .xtask(&["listen", "--port", &listener.port.to_string()])
        .fails()
        .says("--port");
}

#[test]
fn a_contest_has_its_shared_tasks_and_a_letter_means_the_latest() {
    let project = project();
    let folders = "[workspace.metadata.xtask]\nproblem-folder = '{judge}/{contest}/{letter}'";
    project.write("Cargo.toml", project.read("Cargo.toml") + folders);
    project.write(
        "xtask/template/Cargo.template.toml",
        "[package]\nedition = '2021'",
    );
    let mut listener = Listener::start(&project);
    for (title, contest, id) in [
        ("A - Shared", "arc083", "arc083_a"),
        ("A - Old", "abc073", "abc073_a"),
        ("A - New", "abc074", "abc074_a"),
        ("C - Shared", "abc074", "arc083_a"),
        ("D - Shared too", "abc074", "arc083_b"),
    ] {
        let url = format!("https://atcoder.jp/contests/{contest}/tasks/{id}");
        listener.import(&task(title, &url));
    }
    assert_eq!(project.list("atcoder/abc074"), ["a", "d"]);
    let source = project.read("atcoder/abc074/a/src/main.rs");
    assert!(source.starts_with("// A - New\n// https://"), "{source}");

    // With no generator, `stress` names the program that it took and builds nothing.
    for (folder, name, meant) in [
        (".", "a", "`abc074_a` has no"),
        (".", "C", "`arc083_a` has no"),
        ("atcoder/abc073/a", "a", "`abc073_a` has no"),
    ] {
        project.xtask_in(folder, &["stress", name]).says(meant);
    }
    let contest = project.xtask(&["stress", "abc074"]).never_says("abc073");
    contest.says("abc074_a").says("arc083_a").says("arc083_b");
}

#[cfg(unix)]
#[test]
fn the_user_s_commands_get_a_page_s_text_as_one_argument() {
    let project = project();
    let hooks = "[workspace.metadata.xtask]\n\
        after-import = 'sh log.sh opened {title} {file}'\nsubmit = 'sh log.sh submitted'";
    project.write(
        "log.sh",
        "printf '<%s>' \"$@\" > \"$1.part\"; mv \"$1.part\" \"$1\"",
    );
    project.write(
        "xtask/template/Cargo.template.toml",
        "[package]\nedition = '2021'",
    );
    project.write("xtask/template/src/main.rs", "fn main() { print!(\"0\") }");
    project
        .xtask(&["bundle", "sum", "--submit"])
        .fails()
        .says("none is set");
    project.write("Cargo.toml", project.read("Cargo.toml") + hooks);

    let mut listener = Listener::start(&project);
    listener.import(&task("x $(y); 'z", "https://example.org/?a&b"));
    crate::common::eventually(|| project.path("opened").exists());
    let root = project.root().canonicalize().unwrap().display().to_string();
    let opened = format!("<opened><x $(y); 'z><{root}/crates/x_y_z/src/main.rs>");
    assert_eq!(project.read("opened"), opened);

    project
        .xtask(&["bundle", "x_y_z", "--submit"])
        .fails()
        .says("2 WA");
    assert!(!project.path("submitted").exists());
    project
        .xtask(&["bundle", "x_y_z", "--submit", "--quick"])
        .succeeds();
    let submitted = project.read("submitted");
    assert!(submitted.starts_with("<submitted><https://example.org/?a&b></"));
    assert!(
        submitted.ends_with("/target/bundle/x_y_z.rs>"),
        "{submitted}"
    );
}
