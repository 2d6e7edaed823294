//! All that is known before the walk starts.

use super::evidence::{Coverage, Instances};
use super::headers::Headers;
use crate::bundle::record::Instance;
use crate::bundle::resolve::{Index, ItemId, Kind};
use crate::bundle::syntax::SyntaxKind;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

type ByName = FxHashMap<&'static str, Vec<ItemId>>;

pub struct Survey<'a> {
    pub index: &'a Index<'a>,
    pub headers: Headers,
    pub coverage: Coverage<'a>,
    pub instances: Instances,
    /// The functions that have a body.
    pub functions: ByName,
    pub associated_types: ByName,
    /// The items that not every machine has.
    pub conditional: ByName,
}

impl<'a> Survey<'a> {
    pub fn new(
        index: &'a Index<'a>,
        instances: &[Instance],
        builds: &'a [BTreeSet<String>],
    ) -> Self {
        let (headers, coverage) = (Headers::new(index), Coverage::new(index, builds));
        let functions = index.by_name(|item| item.body().is_some());
        let mut conditional = index.by_name(|item| !item.name().is_empty());
        conditional.retain(|_, items| {
            items.retain(|&item| !coverage.is_everywhere(index, item));
            !items.is_empty()
        });
        Self {
            conditional,
            index,
            instances: Instances::new(index, &headers, &coverage, &functions, instances),
            headers,
            coverage,
            functions,
            associated_types: index.by_name(|item| {
                item.container.is_some() && item.node.kind() == SyntaxKind::TYPE_ALIAS
            }),
        }
    }

    /// The members of the program's trait that a member of an impl may implement.
    pub fn declarations(&self, id: ItemId) -> Vec<ItemId> {
        let item = &self.index.items[id];
        let own_trait = item
            .container
            .and_then(|it| self.headers.get(it)?.own_trait());
        own_trait.map_or(Vec::new(), |of| match item.kind {
            Kind::Opaque => self.index.members(of),
            _ => self.index.members_named(of, item.name()),
        })
    }
}
