//! Stage 4: refuses surviving code that one file cannot carry, or that would behave differently.

mod destructors;
mod editions;

pub use destructors::Destructors;
pub use editions::edition_refusal;

use super::link::Linked;
use super::load::Loaded;
use super::syntax::Edition;
use anyhow::Result;

pub fn check(loaded: &Loaded, crates: &Linked, edition: Edition) -> Result<()> {
    let destructors = Destructors::new(crates);
    for (unfixed, krate) in loaded.iter().map(|krate| &krate.unfixed).zip(crates.iter()) {
        for finding in unfixed
            .iter()
            .filter(|finding| destructors.can_tell(finding, krate))
        {
            let mut origins = krate.tokens.iter().filter_map(|token| token.origin);
            let place = finding.places.first();
            let surviving = origins.find(|origin| {
                place.is_some_and(|place| {
                    place.offset == origin.offset && place.file == origin.source.path
                })
            });
            if let Some(origin) = surviving {
                let change = (finding.lint().since, finding.message.as_str());
                return Err(edition_refusal(origin, change, krate, edition));
            }
        }
    }
    editions::check(crates, &destructors, edition)
}
