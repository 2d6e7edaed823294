//! Picks the licences to follow from an SPDX expression.

use spdx::expression::{ExprNode, Operator};
use spdx::{Expression, LicenseId, ParseMode};

/// These licences ask nothing of a copy.
const WAIVERS: &[&str] = &["0BSD", "CC0-1.0", "MIT-0", "Unlicense", "WTFPL"];

pub struct Licence {
    /// With its exception, if it has one.
    pub name: String,
    /// `None` for one that is not on the SPDX list.
    id: Option<LicenseId>,
}

/// The least demanding way to satisfy `expression`. None if it is empty.
pub fn choose(expression: &str) -> Vec<Licence> {
    let mode = ParseMode {
        allow_unknown: true,
        ..ParseMode::LAX
    };
    let Ok(parsed) = Expression::parse_mode(expression, mode) else {
        let name = Some(expression.trim()).filter(|name| !name.is_empty());
        return Vec::from_iter(name.map(Licence::named));
    };
    // The nodes come in postfix order.
    let mut operands: Vec<Vec<Licence>> = Vec::new();
    for node in parsed.iter() {
        let result = match node {
            ExprNode::Req(term) => vec![Licence {
                name: term.req.to_string(),
                id: term.req.license.id(),
            }],
            ExprNode::Op(operator) => {
                let pair = operands.drain(operands.len() - 2..);
                let demand = |all: &Vec<_>| all.iter().map(Licence::demand).sum::<u32>();
                match operator {
                    Operator::And => pair.flatten().collect(),
                    Operator::Or => pair.min_by_key(demand).unwrap_or_default(),
                }
            }
        };
        operands.push(result);
    }
    operands.pop().unwrap_or_default()
}

impl Licence {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            id: spdx::license_id(name),
        }
    }

    /// The start of its name in capitals, such as `APACHE` or `BSD`.
    pub fn family(&self) -> String {
        let mut words = self.name.split(['-', ' ', '+']);
        words.next().unwrap_or_default().to_uppercase()
    }

    pub fn is_waiver(&self) -> bool {
        self.id.is_some_and(|id| WAIVERS.contains(&id.name))
    }

    pub fn marks_changes(&self) -> bool {
        matches!(&*self.family(), "APACHE" | "ZLIB") || self.id.is_some_and(LicenseId::is_copyleft)
    }

    /// Roughly the length of what it has a bundle carry, unless it also binds the user's own code.
    pub fn demand(&self) -> u32 {
        match (self.id, &*self.family()) {
            _ if self.is_waiver() => 0,
            (None, _) => 1000,
            (Some(id), _) if id.is_copyleft() => 100,
            // Most crates are under it, and they share one text.
            (_, "MIT") => 1,
            (_, "BSD" | "BSL" | "ISC" | "ZLIB") => 2,
            (_, "APACHE") => 10,
            _ => 20,
        }
    }

    /// Where to read it, for a package that does not carry it.
    pub fn address(&self) -> String {
        let address = |id: LicenseId| format!("https://spdx.org/licenses/{}.html", id.name);
        self.id.map(address).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("", &[])]
    #[case("MIT OR Apache-2.0", &["MIT"])]
    #[case("Apache-2.0 / MIT", &["MIT"])]
    #[case("Unlicense/MIT", &["Unlicense"])]
    #[case("Apache-2.0 OR BSL-1.0", &["BSL-1.0"])]
    #[case("GPL-2.0-only OR Apache-2.0", &["Apache-2.0"])]
    #[case("LicenseRef-Ours OR MPL-2.0", &["MPL-2.0"])]
    #[case("Apache-2.0 WITH LLVM-exception", &["Apache-2.0 WITH LLVM-exception"])]
    #[case("(MIT OR Apache-2.0) AND Unicode-3.0", &["MIT", "Unicode-3.0"])]
    #[case("MIT AND GPL-3.0-only OR Zlib", &["Zlib"])]
    #[case("ask me, please", &["ask me, please"])]
    fn chooses_the_least_demanding_licences(#[case] expression: &str, #[case] expected: &[&str]) {
        let names: Vec<_> = super::choose(expression)
            .into_iter()
            .map(|it| it.name)
            .collect();
        assert_eq!(names, expected);
    }
}
