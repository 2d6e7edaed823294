//! Small programs on large crates have to fit the smallest size limit, which is that of Codeforces.

use crate::case::{Case, compile_and_run};
use rstest::rstest;

#[rstest]
#[case::num_bigint(
    r#"num-bigint = "=0.4.6""#,
    r#"use num_bigint::BigInt;
       let base: BigInt = "-98765432109876543210".parse().unwrap();
       let cube = &base * &base * &base + 1;
       println!("{cube} {}", &cube % &base);"#
)]
#[case::petgraph(
    r#"petgraph = "=0.8.2""#,
    r#"let roads = petgraph::graph::DiGraph::<(), u32>::from_edges([(0, 1, 7), (1, 2, 2), (0, 2, 11)]);
       let costs = petgraph::algo::dijkstra(&roads, 0.into(), None, |road| *road.weight());
       println!("{} {}", costs[&petgraph::graph::NodeIndex::new(2)], petgraph::algo::tarjan_scc(&roads).len());"#
)]
#[case::rand(
    r#"rand = "=0.9.2""#,
    r#"use rand::{Rng, SeedableRng, seq::SliceRandom};
       let (mut random, mut cards) = (rand::rngs::StdRng::seed_from_u64(1), [1, 2, 3, 4, 5]);
       cards.shuffle(&mut random);
       println!("{cards:?} {}", random.random_range(1..=6u32));"#
)]
#[ignore = "downloads and builds large crates, so only .ci/run runs it"]
fn a_program_fits_64_000_bytes(#[case] dependency: &str, #[case] main: &str) {
    let case = Case::new(&format!(
        "\n=== app\n{dependency}\n--- src/main.rs\nfn main() {{\n{main}\n}}"
    ));
    let bundle = case.bundle(&["--minify"]).succeeds().stdout;
    assert!(bundle.len() <= 64_000, "{} bytes", bundle.len());
    let ran = compile_and_run(&case.project, &bundle, "-O").succeeds();
    assert_eq!(ran.stdout, case.run_with_cargo().stdout);
}

#[test]
#[ignore = "needs the Windows target, so only .ci/run runs it"]
fn the_thread_generator_fits_codeforces() {
    let case = Case::new(
        r#"
=== app
rand = "=0.9.2"
--- src/main.rs
use rand::{Rng, seq::SliceRandom};
fn main() {
    let (mut random, mut cards) = (rand::rng(), [1, 2, 3, 4, 5]);
    cards.shuffle(&mut random);
    println!("{cards:?} {}", random.random_range(1..=6usize));
}"#,
    );
    let ran = case.bundle(&["--judge", "codeforces"]).succeeds();
    assert!(!ran.stderr.contains("kept whole"), "{}", ran.stderr);
}
