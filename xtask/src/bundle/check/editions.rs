//! The edition changes that show only in the whole bundle. rustc's lints look forwards, and skip
//! other crates' macros; compiling the bundle in the earlier of two editions gets round both.

use super::compiler::{Compiler, Depth, FILE_NAME};
use crate::bundle::editions::lints::{self, Change, Finding};
use crate::bundle::guard::{Destructors, edition_refusal};
use crate::bundle::ids::Id;
use crate::bundle::link::LinkedCrate;
use crate::bundle::print::Printed;
use crate::bundle::record::Place;
use crate::bundle::shake::Crossings;
use crate::bundle::syntax::Edition::{self, Edition2018, Edition2021};
use crate::bundle::syntax::{Origin, Tokens};
use anyhow::Result;

/// `compiler` has to be recent enough to know the lints.
pub fn audit(
    printed: &Printed,
    crates: &[LinkedCrate],
    links: &Crossings,
    compiler: &Compiler,
) -> Result<()> {
    let audit = Audit {
        printed,
        crates,
        compiler,
        destructors: Destructors::new(crates),
    };
    let target = compiler.edition;
    if crates
        .iter()
        .any(|krate| krate.is_reached && krate.unit.edition() > target)
    {
        audit.run(target, |finding, krate| {
            finding.lint().since <= krate.unit.edition()
        })?;
    }
    for earlier in [Edition2018, Edition2021]
        .into_iter()
        .filter(|&earlier| earlier < target)
    {
        let called = links
            .calls()
            .map(|call| call.export)
            .filter_map(|id| Some((&crates[id.krate], links.export(id)?)));
        let mut older = called.filter(|(krate, _)| krate.unit.edition() <= earlier);
        let suspect = older.find(|(krate, export)| {
            let rules = &export.definition;
            let may_move_drops = rules.has(if earlier == Edition2018 { "|" } else { "let" });
            rules.has_run(&[".", "into_iter"])
                || may_move_drops && audit.destructors.matter_in(krate)
        });
        let Some((krate, export)) = suspect else {
            continue;
        };
        let is_crossed = |finding: &Finding, krate: &LinkedCrate| {
            finding.places.len() > 1
                && krate.unit.edition() < finding.lint().since
                && finding.lint().since <= target
        };
        let is_checked = audit.run(earlier, is_crossed)?;
        if let Some(origin) = export.definition[0]
            .origin
            .filter(|_| !is_checked && !krate.unit.is_published())
        {
            return Err(edition_refusal(
                origin,
                (
                    Edition::from_u32(earlier as u32 + 1),
                    "the bundle cannot be checked in this macro's edition",
                ),
                krate,
                target,
            ));
        }
    }
    Ok(())
}

struct Audit<'a> {
    printed: &'a Printed,
    crates: &'a [LinkedCrate<'a>],
    compiler: &'a Compiler,
    destructors: Destructors<'a>,
}

impl Audit<'_> {
    /// Refuses a finding that `applies` to the crate it points at. Returns whether the bundle
    /// compiles in `edition`, as otherwise there are none.
    fn run(
        &self,
        edition: Edition,
        applies: impl Fn(&Finding, &LinkedCrate) -> bool,
    ) -> Result<bool> {
        let mut compiler = Compiler {
            edition,
            ..self.compiler.clone()
        };
        compiler.flags.extend(lints::flags(|lint| {
            lint.since > edition && lint.change != Change::Syntax
        }));
        compiler.flags.push("--cap-lints=allow".to_owned());
        let compiled = compiler.compile(&self.printed.text, Depth::TypeCheck)?;
        for finding in compiled.diagnostics.iter().filter_map(Finding::new) {
            let Some((krate, origin)) = finding.places.iter().find_map(|place| self.source(place))
            else {
                continue;
            };
            let in_source = |note: &Place| {
                let (_, Origin { source, offset }) = self.source(note)?;
                Some(Place {
                    file: source.path.clone(),
                    offset,
                })
            };
            if applies(&finding, krate)
                && self.destructors.can_tell_with(&finding, krate, in_source)
            {
                return Err(edition_refusal(
                    origin,
                    (finding.lint().since, &finding.message),
                    krate,
                    self.compiler.edition,
                ));
            }
        }
        Ok(compiled.is_success)
    }

    /// The crate that wrote the code at a place of the bundle, and where.
    fn source(&self, place: &Place) -> Option<(&LinkedCrate<'_>, Origin)> {
        let mut tokens = place
            .file
            .ends_with(FILE_NAME)
            .then(|| self.printed.tokens_from(place.offset))?;
        tokens.find_map(|(_, token)| {
            Some((self.crates.get(token.id.krate.position())?, token.origin?))
        })
    }
}
