//! The problem that a program solves: its settings, its cases, its helpers and its contest.

pub mod cases;
mod comment;
pub mod contest;
pub mod helper;
pub mod layers;

pub use layers::settings;

use crate::fixtures::Fixture;
use crate::settings::Settings;
use crate::workspace::Program;
use anyhow::Result;
use cargo_metadata::camino::Utf8PathBuf;
use helper::Helper;

/// A program, with all that it is judged by.
pub struct Problem<'a> {
    pub program: Program<'a>,
    pub settings: Settings,
    pub cases: Vec<Fixture>,
    /// The solution whose cases these are, if the program has none of its own.
    pub lender: Option<Program<'a>>,
}

impl<'a> Problem<'a> {
    /// With the program's own cases alone.
    pub fn own(program: Program<'a>) -> Result<Self> {
        Ok(Self {
            program,
            settings: settings(program)?,
            cases: cases::of(program)?,
            lender: None,
        })
    }

    /// A second solution or a brute force that has no cases gets those of the first solution.
    pub fn of(program: Program<'a>) -> Result<Self> {
        let own = Self::own(program)?;
        let solves_it = matches!(Helper::of(program), None | Some(Helper::Brute));
        let Some(lender) = helper::principal(program).filter(|_| solves_it && own.cases.is_empty())
        else {
            return Ok(own);
        };
        let lent = Self::own(lender)?;
        if lent.cases.is_empty() {
            return Ok(own);
        }
        Ok(Self {
            program,
            settings: layers::own(program)?
                .unwrap_or_default()
                .over(lent.settings),
            cases: lent.cases,
            lender: Some(lender),
        })
    }

    /// A line that says whose cases these are, unless they are the program's own.
    pub fn loan_in_words(&self) -> String {
        self.lender.map_or(String::new(), |lender| {
            let (own, lender) = (self.program.name(), lender.name());
            format!("{own} has no cases of its own, so it uses those of {lender}\n")
        })
    }

    /// Where new cases go. One case of its own would cost a borrower all the others.
    pub fn home(&self) -> Utf8PathBuf {
        cases::home(self.lender.unwrap_or(self.program))
    }

    /// The cases that `wanted` stands for: a file or a folder of any kind, or else some of the
    /// problem's, by name, by ending or by their folder.
    pub fn find(&self, wanted: &str) -> Result<Vec<Fixture>> {
        match cases::at_path(wanted.into())? {
            Some(found) => Ok(found),
            None => cases::named(self.program, &self.cases, wanted),
        }
    }
}
