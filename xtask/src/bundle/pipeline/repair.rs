//! Makes the file of one edition, and makes it again with whatever may mend a fault.

use super::finish::Failure;
use super::refusal::Refusal;
use super::{Bundle, Pipeline};
use crate::bundle::editions::Rewrites;
use crate::bundle::ids::{CrateId, Id};
use crate::bundle::load::{self, Role};
use crate::bundle::shake::Shaker;
use crate::bundle::syntax::Edition;
use crate::bundle::{link, resolve};
use anyhow::{Context, Result};

/// Each round of rewrites can bring out errors that earlier ones hid, but not for long.
const REWRITE_ROUNDS: usize = 8;

impl Failure {
    /// Keeps more of the libraries, and returns whether that may help.
    fn put_back(&self, shaker: &mut Shaker) -> bool {
        let errors = self
            .trials
            .iter()
            .flat_map(|trial| trial.compiled.hard_errors());
        let errors: Vec<_> = errors.collect();
        if !errors.is_empty() {
            let token_at = |offset| Some(self.printed.tokens_from(offset).next()?.1.id);
            return shaker.restore_for_errors(errors, token_at);
        }
        // No cut moves a drop.
        let differences = self.trials.iter().flat_map(|trial| &trial.differences);
        let others: Vec<_> = differences.filter(|it| !it.is_drop).collect();
        let instances = others.iter().flat_map(|it| it.instances.iter().cloned());
        !others.is_empty() && shaker.restore_for_differences(&Vec::from_iter(instances))
    }
}

impl Pipeline<'_> {
    pub(super) fn in_edition(&self, edition: Edition) -> Result<Result<Bundle, Refusal>> {
        let findings = self.graph.units.iter().flat_map(|unit| &unit.findings);
        let mut rewrites = Rewrites::new(edition, self.request.choice.judge, findings);
        let mut refusals = Vec::new();
        'load: for _ in 0..REWRITE_ROUNDS {
            let loaded = load::load(self.graph, &self.setup.provided(), &self.options, &rewrites)?;
            let is_provided = |&id: &CrateId| loaded[id].role == Role::Provided;
            let named: Vec<_> = CrateId::up_to(loaded.len()).filter(is_provided).collect();
            let index = resolve::index(&loaded)?;
            let mut shaker = Shaker::new(&index, &self.instances, &self.cfg_sets);
            loop {
                let kept = shaker.shake()?;
                let linked = link::link(&loaded, &index, &kept);
                let outcome = linked.and_then(|linked| self.finish(&linked, edition, &named));
                let outcome = match refusals.last() {
                    // Such as the size limit, once more has been kept.
                    Some(Refusal { message, .. }) => {
                        outcome.with_context(|| format!("{message}\nRepairing that failed"))?
                    }
                    None => outcome?,
                };
                let failure = match outcome {
                    Ok(mut bundle) => {
                        bundle.remarks.extend(shaker.remark().map(str::to_owned));
                        return Ok(Ok(bundle));
                    }
                    Err(failure) => failure,
                };
                refusals.push(Refusal::new(
                    &failure.trials[0],
                    edition,
                    &failure.printed,
                    self.graph,
                ));
                if self.rewrite(&failure, &mut rewrites) {
                    continue 'load;
                } else if !failure.put_back(&mut shaker) {
                    break 'load;
                }
            }
        }
        // A rewrite that broke the file says less than the difference that it was meant to repair.
        let most_telling = refusals
            .into_iter()
            .max_by_key(|refusal| refusal.is_difference);
        Ok(Err(most_telling.expect("there was a round")))
    }

    /// Adds the rewrites that may help, and returns whether there were any.
    fn rewrite(&self, failure: &Failure, rewrites: &mut Rewrites) -> bool {
        let mut units = failure
            .printed
            .sizes
            .iter()
            .map(|&(id, _)| &self.graph.units[id]);
        if units.all(|unit| unit.edition() == rewrites.edition) {
            return false;
        }
        let mut is_changed = false;
        for trial in &failure.trials {
            is_changed |= rewrites.add(trial.compiled.rewrites(&failure.printed));
            for difference in trial.differences.iter().filter(|it| it.is_drop) {
                is_changed |= difference.origins.iter().any(|&place| {
                    let unit = self.graph.unit_of(&place.source.path);
                    unit.is_some_and(|unit| rewrites.restore_drops(place, unit.edition()))
                });
            }
        }
        is_changed
    }
}
