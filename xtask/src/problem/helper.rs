//! The programs that help to test a solution, and the examples that they are by default.

use super::layers;
use crate::command_line::CommandLine;
use crate::workspace::Program;

#[derive(Clone, Copy, PartialEq)]
pub enum Helper {
    Generator,
    Brute,
    Checker,
    Interactor,
}

impl Helper {
    const ALL: [Self; 4] = [
        Self::Generator,
        Self::Brute,
        Self::Checker,
        Self::Interactor,
    ];

    /// The name of its example, and then the other words for it.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Generator => &["generate", "generator", "gen"],
            Self::Brute => &["brute", "reference"],
            Self::Checker => &["check", "checker"],
            Self::Interactor => &["interact", "interactor"],
        }
    }

    fn stem(self) -> &'static str {
        self.words()[0]
    }

    pub fn called(word: &str) -> Option<Self> {
        (Self::ALL.into_iter()).find(|helper| helper.words().contains(&word))
    }

    /// The part that the name of `program` gives it.
    pub fn of(program: Program) -> Option<Self> {
        let name = &program.target.name;
        let own = principal(program).and_then(|solution| suffix(program, solution));
        let helper = Self::called(own.unwrap_or(name))?;
        (!program.is_default() && !layers::names_own_problem(program)).then_some(helper)
    }

    /// The name for a new example that helps `solution`.
    pub fn new_name(self, solution: Program) -> String {
        match layers::is_whole_package(solution) {
            true => self.stem().into(),
            false => self.own_name(solution),
        }
    }

    /// The example that helps `solution`: its own, or that of the solution which it stands beside,
    /// or else its package's, unless that is for another problem.
    pub fn find(self, solution: Program<'_>) -> Option<Program<'_>> {
        let is_other = layers::own(solution).is_ok_and(|own| own.is_some_and(|own| own.is_named()));
        let shared = (!is_other || solution.is_default()).then(|| self.stem().into());
        let helped = [solution].into_iter().chain(principal(solution));
        let mut names = helped.map(|other| self.own_name(other)).chain(shared);
        names.find_map(|name| solution.sibling(&name))
    }

    fn own_name(self, solution: Program) -> String {
        format!("{}_{}", solution.target.name, self.stem())
    }
}

/// The `slow` of `b_slow`, if `solution` is `b`.
fn suffix<'a>(program: Program<'a>, solution: Program) -> Option<&'a str> {
    let rest = program.target.name.strip_prefix(&solution.target.name)?;
    rest.strip_prefix(['_', '-'])
}

/// The solution that `program` stands beside, unless it has a problem of its own: `b` for `b_slow`,
/// and otherwise the package's default binary.
pub fn principal(program: Program<'_>) -> Option<Program<'_>> {
    if program.is_default() || layers::names_own_problem(program) {
        return None;
    }
    let prefixes = program.siblings().filter(|&other| {
        suffix(program, other).is_some() && (other.target.is_bin() || layers::stands_alone(other))
    });
    let longest = prefixes.max_by_key(|other| other.target.name.len());
    longest.or_else(|| program.siblings().find(Program::is_default))
}

/// The programs that are not helpers, either by their names or by the others' settings.
pub fn solutions_among<'a>(programs: &[Program<'a>]) -> Vec<Program<'a>> {
    let mut validators = Vec::new();
    for &program in programs {
        let settings = layers::settings(program).unwrap_or_default();
        let lines = settings.checker.iter().chain(&settings.interactor);
        let lines = lines.flat_map(|line| CommandLine::parse(line, &[]));
        validators.extend(lines.filter_map(|line| program.sibling(&line.program)));
    }
    let solves =
        |&program: &Program| Helper::of(program).is_none() && !validators.contains(&program);
    programs.iter().copied().filter(solves).collect()
}
