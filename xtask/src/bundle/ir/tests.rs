use super::{Module, Program, Word, without_arguments};
use rstest::rstest;

fn program(text: &str) -> Program {
    Program::new(vec![Module::parse(text.to_owned()).unwrap()])
}

/// The words of the instructions of `@f`.
fn words(text: &str) -> Vec<Vec<Word>> {
    let program = program(text);
    let body = program.body(program.find("f").unwrap());
    body.instructions().map(|it| it.words.clone()).collect()
}

#[rstest]
#[case::unknown_entry_with_a_symbol("summary @main\n")]
#[case::no_end("define i32 @main() {\nstart:\n  ret i32 0\n")]
fn unreadable_ir_is_an_error(#[case] text: &str) {
    assert!(Module::parse(text.to_owned()).is_err());
}

#[test]
fn an_unknown_entry_is_kept_as_text() {
    assert!(
        program("novelty 1\n")
            .unknown_entries()
            .contains("novelty 1")
    );
}

#[rstest]
#[case::a_keyword_a_line("module asm \"nop\"\nmodule asm \"ret\"\n")]
#[case::one_keyword("module asm\n    \"nop\"\n    \"ret\"\n")]
fn reads_assembly(#[case] text: &str) {
    assert!(program(text).assembly().eq(["\"nop\"", "\"ret\""]));
}

#[test]
fn a_type_is_told_from_a_variable_of_its_name() {
    let function = |name: &str| {
        words(&format!(
            "{name} = type {{ i64, i64 }}\ndefine void @f(ptr %Road) {{\nstart:\n  \
             %a = getelementptr {{ i64, {name} }}, ptr %Road, i64 1\n  ret void\n}}\n"
        ))
    };
    assert!(function("%Road") == function("%\"kit::Road\""));
    assert!(function("%Road")[0].contains(&Word::Local("%Road")));
}

#[test]
fn funclets_read_as_plain_clean_ups() {
    let function = |lines| words(&format!("define void @f() {{\nstart:\n{lines}\n}}\n"));
    let msvc =
        "  call void @g() [ \"funclet\"(token %pad) ]\n  cleanupret from %pad unwind to caller";
    assert!(function(msvc) == function("  call void @g()\n  resume { ptr, i32 } %panic"));
}

#[rstest]
#[case(
    "<a::Vec<a::Box<fn() -> u8>> as b::Drop>::drop",
    "<a::Vec as b::Drop>::drop"
)]
#[case("a::size_of::<[u8; 2]>", "a::size_of")]
#[case(
    "<<a::List<_>>::clear::Guard<u8>>::new::<1>::{closure#0}",
    "<<a::List>::clear::Guard>::new::{closure#0}"
)]
fn removes_generic_arguments(#[case] path: &str, #[case] plain: &str) {
    assert_eq!(without_arguments(path), plain);
}
