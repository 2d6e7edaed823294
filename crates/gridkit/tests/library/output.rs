use gridkit::Print;

fn text(value: impl Print) -> String {
    let mut text = b">".to_vec();
    value.append_to(&mut text);
    String::from_utf8(text.split_off(1)).unwrap()
}

#[test]
fn numbers_are_written_as_by_display() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = (0..20).flat_map(|digits| [10_u64.pow(digits) - 1, 10_u64.pow(digits)]);
    let random = (0..5000).map(|turn| rng.u64(..) >> (turn % 64));
    // Each half of the eight digits is divided by a product, so every half is tried.
    let halves = (0..10_000).map(|half| half * 10_001);
    for number in edges.chain(random).chain(halves).chain([u64::MAX, 1 << 63]) {
        let (signed, byte) = (number as i64, number as i8);
        assert_eq!(text((number, signed, byte)), format!("{number} {signed} {byte}"));
    }
}

#[test]
fn parts_are_separated_by_one_space() {
    assert_eq!(text(vec![("é", 'é'), ("a", 'b')]), "é é a b");
    assert_eq!(text(String::from("word")), "word");
    assert_eq!(text(Vec::<u8>::new()), "");
}
