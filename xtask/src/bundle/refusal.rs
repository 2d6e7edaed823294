//! What the user is told when no file passes the check.

use super::check::Trial;
use super::print::Printed;
use super::record::{Configuration, Graph};
use super::syntax::{Edition, Origin};

/// Why the file of one edition will not do.
pub struct Refusal {
    pub message: String,
    /// Whether the file compiled, and would have behaved differently.
    pub is_difference: bool,
    is_drop: bool,
}

impl Refusal {
    pub fn new(trial: &Trial, edition: Edition, printed: &Printed, graph: &Graph) -> Self {
        let difference = trial.differences.first();
        let mut message = match difference {
            Some(_) => {
                format!("a bundle in edition {edition} would not behave as Cargo's build does")
            }
            None => format!("the package compiles, but its bundle in edition {edition} does not"),
        };
        match trial.configuration {
            Configuration::Release => {}
            other => message += &format!(", with {other}"),
        }
        message += &format!(":{}", trial.describe(printed));

        let places = difference
            .into_iter()
            .flat_map(|it| it.places.iter().copied());
        let places: Vec<Origin> = places.chain(trial.compiled.culprits(printed)).collect();
        let mut units = places
            .iter()
            .filter_map(|place| graph.unit_of(&place.source.path));
        if let Some(unit) = units.find(|unit| unit.edition() != edition) {
            let (name, own) = (&unit.manifest.name, unit.edition());
            message += &format!("\n`{name}` is written in edition {own}.");
        }
        Self {
            message,
            is_difference: difference.is_some(),
            is_drop: difference.is_some_and(|it| it.is_drop),
        }
    }

    /// `passing` is an edition whose file has passed the check.
    pub fn with_advice(self, passing: Option<Edition>) -> anyhow::Error {
        let advice = match passing {
            Some(edition) => format!("\nWith `--edition {edition}`, the bundle passes the check."),
            None if self.is_drop => "\nA value that has a `let` of its own is dropped at the same moment in every edition.".to_owned(),
            None => String::new(),
        };
        anyhow::anyhow!(self.message + &advice)
    }
}
