//! Stage 4: refuses surviving code that one file cannot carry, or that would behave differently.

mod destructors;
mod editions;
mod globs;
mod native;

pub use destructors::Destructors;
pub use editions::edition_refusal;

use super::load::{Crate, Hazard, Role};
use super::shake::Crossings;
use super::syntax::Edition;
use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

pub fn check(crates: &[Crate], links: &Crossings, edition: Edition) -> Result<()> {
    let mut linked = crates.iter().filter(|krate| {
        !matches!(
            krate.role,
            Role::Unnamed | Role::Provided | Role::Procedural
        )
    });
    linked.try_for_each(native::check)?;
    globs::check(crates, links, edition)?;
    let destructors = Destructors::new(crates);
    no_surviving_hazards(crates, &destructors, edition)?;
    editions::check(crates, &destructors, edition)
}

fn no_surviving_hazards(
    crates: &[Crate],
    destructors: &Destructors,
    edition: Edition,
) -> Result<()> {
    let mut by_offset = FxHashMap::<_, Vec<_>>::default();
    for hazard in crates.iter().flat_map(|krate| &krate.hazards) {
        let place = match hazard {
            Hazard::Edition(finding) => finding.places.first(),
            Hazard::UnexpandedMacro { site, .. } => Some(*site),
        };
        if let Some(place) = place {
            by_offset
                .entry(place.offset)
                .or_default()
                .push((&place.file, hazard));
        }
    }
    for krate in crates {
        for origin in krate.tokens.iter().filter_map(|token| token.origin) {
            let here = by_offset.get(&origin.offset).into_iter().flatten();
            for (_, hazard) in here.filter(|(file, _)| **file == origin.source.path) {
                match hazard {
                    Hazard::UnexpandedMacro { name, .. } => bail!(
                        "{origin}: the procedural macro `{name}` runs on another macro's output here, \
                         and cannot be expanded ahead of time"
                    ),
                    Hazard::Edition(finding) if destructors.can_tell(finding, krate) => {
                        return Err(edition_refusal(
                            origin,
                            (finding.lint().since, &finding.message),
                            krate,
                            edition,
                        ));
                    }
                    Hazard::Edition(_) => {}
                }
            }
        }
    }
    Ok(())
}
