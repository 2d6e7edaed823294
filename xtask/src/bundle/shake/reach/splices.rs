//! A macro can make `$module::$name`, `.$name()` or `$name!()` of any of its arguments. Once one
//! in use does so, every word that is passed to a macro counts in each of those ways.

use super::{Context, Walk};
use crate::bundle::names::{Kind, Mentions, Namespace, Path, Resolution, ScopeId, Target};
use crate::bundle::shake::rules::Fact;
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Splices {
    pub occur: bool,
    /// Those not followed yet.
    pub arguments: Vec<(Context, Path)>,
    /// Each of the names is looked up in each of the modules.
    names: FxHashSet<&'static str>,
    modules: FxHashSet<ScopeId>,
}

impl Walk<'_, '_> {
    /// Follows the arguments seen since the last time, and returns whether there were any.
    pub(super) fn splice_arguments(&mut self) -> bool {
        if !self.state.splices.occur || self.state.splices.arguments.is_empty() {
            return false;
        }
        for (context, path) in std::mem::take(&mut self.state.splices.arguments) {
            let name = path.last().name;
            self.member(context, name, Fact::Associated(name));
            self.open_to_splicing(context, &path);
            if self.state.splices.names.insert(name) {
                let scopes: Vec<_> = self.state.splices.modules.iter().copied().collect();
                scopes
                    .into_iter()
                    .for_each(|scope| self.splice(context, scope, name));
            }
            let found = self.index.resolve(context.vantage, &path, Namespace::Macro);
            let is_call = self
                .state
                .crossings
                .declared_calls
                .contains(&path.last().id);
            if !is_call && found.targets.iter().any(|target| target.item().is_some()) {
                self.callback(context, path);
            }
        }
        true
    }

    fn callback(&mut self, context: Context, path: Path) {
        self.read(
            context,
            Rc::new(Mentions {
                calls: vec![(path.clone(), None)],
                ..Mentions::default()
            }),
        );
        self.leave_call_alone(context, &path);
    }

    pub(super) fn open_to_splicing(&mut self, context: Context, path: &Path) {
        let found = self.index.resolve(context.vantage, path, Namespace::Type);
        self.keep(context, path, &found, None);
        found
            .targets
            .into_iter()
            .for_each(|target| self.open(context, target));
    }

    fn open(&mut self, context: Context, target: Target) {
        if let Some(&Kind::Module(scope)) = target.item().map(|item| &self.index.items[item].kind)
            && self.state.splices.modules.insert(scope)
        {
            let names: Vec<_> = self.state.splices.names.iter().copied().collect();
            names
                .into_iter()
                .for_each(|name| self.splice(context, scope, name));
        }
    }

    fn splice(&mut self, context: Context, scope: ScopeId, name: &'static str) {
        for namespace in Namespace::ALL {
            let mut found = Resolution::default();
            self.index.search(scope, name, namespace, &mut found);
            self.facts.keep(found.items());
            for target in found.targets {
                match target.item() {
                    Some(item) if namespace == Namespace::Macro => {
                        let mentions = self.macro_mentions(item);
                        self.read(context, mentions);
                    }
                    _ => self.open(context, target),
                }
            }
        }
    }
}
