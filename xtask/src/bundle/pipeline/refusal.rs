//! What the user is told when no file passes the check.

use crate::bundle::check::Trial;
use crate::bundle::print::Printed;
use crate::bundle::record::{Configuration, Graph};
use crate::bundle::syntax::{Edition, Origin};

/// How to write code whose drops an edition does not move.
const REWORDINGS: [(Edition, &str); 2] = [
    (
        Edition::Edition2021,
        "With `let _ = &value;` in it, a closure takes all of `value` in every edition.",
    ),
    (
        Edition::Edition2024,
        "Given a `let`, a temporary lasts as long in every edition.",
    ),
];

/// Why the file of one edition will not do.
pub struct Refusal {
    pub message: String,
    /// Whether the file compiled, and would have behaved differently.
    pub is_difference: bool,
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
        if trial.configuration != Configuration::RELEASE {
            message += &format!(", with {}", trial.configuration);
        }
        message += &format!(":{}", trial.describe(printed));

        let origins = difference
            .into_iter()
            .flat_map(|it| it.origins.iter().copied());
        let origins: Vec<Origin> = origins.chain(trial.compiled.culprits(printed)).collect();
        let mut units = origins
            .iter()
            .filter_map(|place| graph.unit_of(&place.source.path));
        if let Some(unit) = units.find(|unit| unit.edition() != edition) {
            let (name, own) = (&unit.manifest.name, unit.edition());
            message += &format!("\n`{name}` is written in edition {own}.");
            let is_drop = difference.is_some_and(|it| it.is_drop);
            let crossed = REWORDINGS
                .iter()
                .filter(|&&(since, _)| (own < since) != (edition < since));
            message.extend(
                crossed
                    .filter(|_| is_drop)
                    .flat_map(|(_, advice)| [" ", advice]),
            );
        }
        Self {
            message,
            is_difference: difference.is_some(),
        }
    }

    /// `passing` is an edition whose file has passed the check.
    pub fn with_advice(self, passing: Option<Edition>) -> anyhow::Error {
        let mut message = self.message;
        message.extend(
            passing.map(|edition| {
                format!("\nWith `--edition {edition}`, the bundle passes the check.")
            }),
        );
        anyhow::anyhow!(message)
    }
}
