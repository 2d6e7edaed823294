use testkit::Program;

#[test]
fn each_answers_its_fixtures() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        Program::example("gridkit", name).assert_fixtures(&format!("gridkit/examples/{name}"));
    }
}
