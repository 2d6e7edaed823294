//! The file in the making: what the stages up to `link` have decided, and the remedies that
//! change those decisions.

use super::attempt::Attempt;
use super::{Pipeline, Plan};
use crate::bundle::check;
use crate::bundle::editions::Rewrites;
use crate::bundle::ids::{CrateId, Id};
use crate::bundle::judge::Replica;
use crate::bundle::link::{self, Linked};
use crate::bundle::load::{self, Loaded, Role};
use crate::bundle::parallel;
use crate::bundle::resolve::{self, Index};
use crate::bundle::shake::Shaker;
use anyhow::Result;
use std::collections::BTreeSet;

/// Each remedy can bring out faults that earlier ones hid, but not for long.
const REMEDIES_PER_PLAN: usize = 12;

pub struct Draft<'a> {
    pipeline: &'a Pipeline<'a>,
    pub plan: Plan,
    /// The lints that the file allows.
    pub allowed: BTreeSet<String>,
    /// The rewrites of each edition that has been tried. The plan's are the last.
    rewrites: Vec<Rewrites>,
    /// `None` until the crates have been loaded with the latest rewrites.
    cut: Option<Cut<'a>>,
    remedies: usize,
}

struct Cut<'a> {
    loaded: &'a Loaded<'a>,
    index: &'a Index<'a>,
    shaker: Shaker<'a>,
}

impl<'a> Draft<'a> {
    pub fn new(pipeline: &'a Pipeline<'a>, plan: Plan) -> Self {
        let mut draft = Self {
            pipeline,
            plan,
            allowed: BTreeSet::new(),
            rewrites: Vec::new(),
            cut: None,
            remedies: 0,
        };
        draft.switch_to(plan);
        draft
    }

    /// Starts afresh, but for the rewrites that the plan's edition is known to need.
    pub fn switch_to(&mut self, plan: Plan) {
        let Pipeline { request, graph, .. } = self.pipeline;
        let known = (self.rewrites).extract_if(.., |it| it.edition == plan.edition);
        let rewrites = known.last().unwrap_or_else(|| {
            let findings = graph.units.iter().flat_map(|unit| &unit.findings);
            Rewrites::new(plan.edition, request.choice.judge, findings)
        });
        self.rewrites.push(rewrites);
        self.allowed.clear();
        (self.plan, self.cut, self.remedies) = (plan, None, 0);
    }

    /// The linked crates, and those of the judge's crates that they name.
    pub fn link(&mut self) -> Result<(Linked<'a>, Vec<CrateId>)> {
        let cut = match self.cut.take() {
            Some(cut) => cut,
            None => self.load()?,
        };
        let cut = self.cut.insert(cut);
        let linked = link::link(cut.loaded, cut.index, &cut.shaker.shake()?)?;
        let is_provided = |&id: &CrateId| cut.loaded[id].role == Role::Provided;
        let provided = CrateId::up_to(cut.loaded.len()).filter(is_provided);
        Ok((linked, provided.collect()))
    }

    /// The shaker of the latest attempt, unless the crates have to be loaded again.
    pub fn shaker(&self) -> Option<&Shaker<'a>> {
        self.cut.as_ref().map(|cut| &cut.shaker)
    }

    /// Each stage borrows from the one before, so what they make is leaked.
    fn load(&self) -> Result<Cut<'a>> {
        let Pipeline { graph, options, .. } = self.pipeline;
        let provided = Vec::from_iter(self.pipeline.replica.iter().flat_map(Replica::provided));
        let rewrites = self.rewrites.last().expect("a plan has rewrites");
        let (instances, indexed) = parallel::join(
            || graph.instances(),
            || {
                let loaded =
                    &*Box::leak(Box::new(load::load(graph, &provided, options, rewrites)?));
                anyhow::Ok((loaded, &*Box::leak(Box::new(resolve::index(loaded)?))))
            },
        );
        let ((loaded, index), cfg_sets) = (indexed?, graph.cfg_sets().leak());
        Ok(Cut {
            loaded,
            index,
            shaker: Shaker::new(index, &instances, cfg_sets, self.plan.caution),
        })
    }

    /// Makes the least change that may fix the attempt's faults. Returns whether there was one.
    pub fn remedy(&mut self, attempt: &Attempt) -> bool {
        self.remedies += 1;
        self.remedies <= REMEDIES_PER_PLAN
            && (self.allow_lints(attempt) || self.rewrite(attempt) || self.restore(attempt))
    }

    fn allow_lints(&mut self, attempt: &Attempt) -> bool {
        let mut faults = attempt.faults.iter();
        let helps = faults.all(|fault| fault.compiled.builds() && fault.differences.is_empty())
            && !attempt.lints.is_subset(&self.allowed);
        if helps {
            self.allowed.extend(attempt.lints.iter().cloned());
        }
        helps
    }

    fn rewrite(&mut self, attempt: &Attempt) -> bool {
        let (graph, printed) = (self.pipeline.graph, &attempt.printed);
        let rewrites = self.rewrites.last_mut().expect("a plan has rewrites");
        let helps = check::rewrite(&attempt.faults, printed, graph, rewrites);
        self.cut.take_if(|_| helps);
        helps
    }

    /// Puts back what the shaker has cut at the faults.
    fn restore(&mut self, attempt: &Attempt) -> bool {
        let Some(Cut { shaker, .. }) = &mut self.cut else {
            return false;
        };
        let errors = Vec::from_iter(attempt.errors());
        if !errors.is_empty() {
            let token_at = |offset| Some(attempt.printed.tokens_from(offset).next()?.1.id);
            return shaker.restore_for_errors(errors, token_at);
        }
        // Shaking cannot move a drop, so restoring code will not fix such a difference.
        let differences = attempt.differences().filter(|it| !it.is_drop);
        let instances = Vec::from_iter(differences.flat_map(|it| it.instances.iter().cloned()));
        !instances.is_empty() && shaker.restore_for_differences(&instances)
    }
}
