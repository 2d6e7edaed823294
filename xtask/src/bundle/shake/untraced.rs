//! Finds where the judge's build may differ from those that were made here, so that all that could
//! run there keeps its body.
//!
//! ```text
//! #[cfg(windows)] fn open() -> Pipe    no build has it: `Pipe` keeps each method that any code names
//! if cfg!(windows) { slow(x) }         the whole function is untraced, and so is the type of `x`
//! ```

use super::facts::{Code, Fact, Facts};
use crate::bundle::evidence::Evidence;
use crate::bundle::ids::CrateId;
use crate::bundle::resolve::{
    ByName, Header, Index, Item, ItemId, Kind, Owner, Part, Resolution, Type, standard,
};
use crate::bundle::syntax::SyntaxKind;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

type Names = BTreeSet<&'static str>;

pub struct Untraced<'a> {
    /// The functions, constants and statics, any of which may contain a closure.
    hosts: ByName,
    evidence: &'a Evidence<'a>,
    /// The instances whose generic arguments have been handed to untraced code.
    exposed: FxHashSet<&'static str>,
}

impl<'a> Untraced<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        let is_host = |it: &Item| {
            matches!(it.kind, Kind::Value | Kind::Member)
                && it.node.kind() != SyntaxKind::TYPE_ALIAS
        };
        Self {
            hosts: evidence.index.by_name(is_host),
            evidence,
            exposed: FxHashSet::default(),
        }
    }

    /// Treats code that was compiled in part like code that was not compiled at all.
    pub fn mark(&mut self, facts: &mut Facts, id: ItemId, part: Part, words: &[&'static str]) {
        facts.learn(Fact::about(id, part, Code::Untraced));
        self.expose_arguments(facts, |function| function == id);
        // `struct Set { #[cfg(unix)] word: u64, #[cfg(windows)] word: u32 }`: any type that such a
        // signature names may take the place of any other.
        if part == Part::Signature {
            let mut names = type_names(self.evidence.index, id);
            names.extend(words);
            self.substitute(facts, &names, &names, self.only_crate(id));
        }
    }

    /// Untraced code may do anything with the types, closures and functions that these generic
    /// functions are given. The names of their instances list them all.
    ///
    /// `fn run<F: Fn()>(f: F) { #[cfg(windows)] f(); }`
    fn expose_arguments(&mut self, facts: &mut Facts, is_meant: impl Fn(ItemId) -> bool) {
        let (index, instances) = (self.evidence.index, self.evidence.instances.all.iter());
        for instance in
            instances.filter(|it| is_meant(it.function) && index.is_generic(it.function))
        {
            if !self.exposed.insert(instance.symbol) {
                continue;
            }
            let values = instance.values.iter().map(|(_, value)| value);
            let parts = values.chain(&instance.arguments).flat_map(Type::parts);
            facts.need(parts.filter_map(Type::item), Code::Untraced);
            // A closure that only untraced code calls has no instance, and nor has what it calls.
            let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
            let own = index.items[instance.function].name();
            let words = instance.symbol.split(is_separator);
            for word in words.filter(|&word| word != own || instance.symbol.contains("{closure")) {
                for &host in self.hosts.get(word).into_iter().flatten() {
                    let part = index.items[host]
                        .body()
                        .map_or(Part::Signature, |_| Part::Body);
                    facts.when([Fact::live(host)], Fact::about(host, part, Code::Untraced));
                }
            }
        }
    }

    /// An item that no build has may take the place of a twin that they have, with other types.
    ///
    /// `#[cfg(unix)] type Word = u64; #[cfg(windows)] type Word = u32;`
    pub fn allow_for_twins(&mut self, facts: &mut Facts, id: ItemId) {
        let (index, coverage) = (self.evidence.index, &self.evidence.coverage);
        let item = &index.items[id];
        if !coverage.is_unbuilt(id) {
            return;
        }
        let namesakes = self.evidence.conditional.get(item.bound_name());
        let built = namesakes.into_iter().flatten().filter(|&&other| {
            !coverage.is_unbuilt(other)
                && index.crate_of(other) == index.crate_of(id)
                && index.items[other].is_function() == item.is_function()
        });
        let here = Names::from_iter(built.flat_map(|&twin| type_names(index, twin)));
        self.substitute(facts, &here, &(&type_names(index, id) - &here), None);
        if item.is_function() && index.is_generic(id) {
            let twins = self.twins(id);
            self.expose_arguments(facts, |function| match twins.is_empty() {
                true => index.items[function].name() == item.name(),
                false => twins.contains(&function),
            });
        }
    }

    /// `c_long` is `i64` here and `i32` on Windows, though no `cfg` in the program shows it.
    pub fn allow_for_c_types(&self, facts: &mut Facts, id: ItemId, words: &[&str]) {
        for (_, meanings) in standard::C_TYPES.iter().filter(|it| words.contains(&it.0)) {
            let meanings = Names::from(*meanings);
            self.substitute(facts, &meanings, &meanings, self.only_crate(id));
        }
    }

    /// `[u32; LANES]` may need the `impl Total for [u32; 8]` there, and the one for `[u32; 4]` here.
    pub fn allow_for_lengths(&self, facts: &mut Facts, id: ItemId) {
        let is_for_array = |header: &Header| header.types().any(|it| it.name() == "[;]");
        let is_rival = |header: &Header, sibling: &Header| {
            let mut traits = header.trait_ref.iter().zip(&sibling.trait_ref);
            is_for_array(sibling)
                && may_differ_only_in_constants(&header.self_type, &sibling.self_type)
                && traits.all(|(one, other)| have_like_arguments(one, other))
        };
        self.keep_rivals(facts, self.only_crate(id), is_for_array, is_rival);
    }

    /// The crate whose impls a guess about `id` is limited to. Published bindings such as `libc`
    /// have many integers that vary, and each would keep the impls of every other crate.
    fn only_crate(&self, id: ItemId) -> Option<CrateId> {
        let krate = self.evidence.index.crate_of(id);
        (self.evidence.index.crates[krate].unit.is_published()).then_some(krate)
    }

    /// If `Word` is `u64` here and `u32` there, keeps the `u32` impl of each trait used for `u64`.
    fn substitute(&self, facts: &mut Facts, here: &Names, there: &Names, only: Option<CrateId>) {
        let is_new = |it: &Type| it.item().is_none() && there.contains(it.name());
        let is_old = |it: &Type| here.contains(it.name());
        if !here.is_empty() && !there.is_empty() {
            let is_rival = |_: &Header, sibling: &Header| sibling.types().any(is_old);
            self.keep_rivals(facts, only, |it| it.types().any(is_new), is_rival);
        }
    }

    /// Keeps each impl that the judge may choose, once a rival impl of its trait is in use here.
    fn keep_rivals(
        &self,
        facts: &mut Facts,
        only: Option<CrateId>,
        may_be_chosen: impl Fn(&Header) -> bool,
        is_rival: impl Fn(&Header, &Header) -> bool,
    ) {
        let index = self.evidence.index;
        let is_near = |id| only.is_none_or(|krate| index.crate_of(id) == krate);
        for (id, header) in index
            .headers()
            .filter(|it| is_near(it.0) && may_be_chosen(it.1))
        {
            let siblings = (header.trait_ref.iter()).flat_map(|of| index.impls_of(of.name()));
            for (sibling, _) in siblings.filter(|it| it.0 != id && is_rival(header, it.1)) {
                let in_use = || header.anchors().chain([sibling]).map(Fact::live);
                facts.when(in_use(), Fact::live(id));
                for runs in self.signs_of_running(sibling, header) {
                    facts.when(in_use().chain([runs]), Fact::Needed(id, Code::Untraced));
                }
            }
        }
    }

    /// Any of these facts says that an impl may do more than meet a bound. An impl of a foreign
    /// trait acts only through its methods. One of the program's traits may have defaults that run.
    fn signs_of_running(&self, id: ItemId, header: &Header) -> Vec<Fact> {
        let index = self.evidence.index;
        let mut methods = index.members(id);
        methods.retain(|&it| index.items[it].is_function());
        match header.foreign_trait().is_some() && !methods.is_empty() {
            true => Vec::from_iter(methods.iter().map(|&it| Fact::Body(it, Code::Runs))),
            false => vec![Fact::live(id)],
        }
    }

    /// The other functions of the same name and crate, and for a member of the same type's name.
    fn twins(&self, id: ItemId) -> Vec<ItemId> {
        let index = self.evidence.index;
        let place = |function: ItemId| {
            let owner = (index.items[function].container).map(|it| match index.header(it) {
                Some(header) => header.self_type.name(),
                None => index.items[it].name(),
            });
            (index.crate_of(function), owner)
        };
        let namesakes = self.evidence.index.functions.get(index.items[id].name());
        let namesakes = namesakes.into_iter().flatten().copied();
        Vec::from_iter(namesakes.filter(|&other| other != id && place(other) == place(id)))
    }

    /// Where a method is missing on the judge, a call finds a default or another trait's method.
    ///
    /// `impl Speed for Cart { #[cfg(unix)] fn speed(&self) { .. } }`
    pub fn allow_for_absence(&mut self, facts: &mut Facts, id: ItemId) {
        let (item, coverage) = (&self.evidence.index.items[id], &self.evidence.coverage);
        let is_at_risk = coverage.is_optional(id)
            && self.evidence.instances.is_running(id)
            && !self.twins(id).iter().any(|&twin| coverage.is_unbuilt(twin));
        let Some(container) = item.container.filter(|_| is_at_risk) else {
            return;
        };
        let header = self.evidence.index.header(container);
        if !coverage.is_optional(container) || header.is_some_and(|it| it.foreign_trait().is_none())
        {
            facts.learn(Fact::MayBeAbsent(item.name()));
            facts.need(header.and_then(Header::own_type), Code::Untraced);
            self.expose_arguments(facts, |function| function == id);
        }
    }

    /// Where the judge's compiler chooses what a path means, each meaning has to be able to run.
    ///
    /// `use portable::*; #[cfg(unix)] fn step() { .. }`
    pub fn allow_for_alternatives(&mut self, facts: &mut Facts, found: &Resolution) {
        let (index, coverage) = (self.evidence.index, &self.evidence.coverage);
        let has_choice = found.targets.len() + found.members.len() > 1;
        let is_open = |item| coverage.is_unbuilt(item) || has_choice && coverage.is_optional(item);
        if !found.items().any(is_open) {
            return;
        }
        let owners = found.members.iter().filter_map(|&(owner, _)| match owner {
            Owner::Item(item) => Some(item),
            Owner::Outside | Owner::Unknown => None,
        });
        let targets = Vec::from_iter(found.own_targets().chain(owners));
        let certain = targets.iter().filter(|&&it| coverage.is_everywhere(it));
        facts.need(certain.copied(), Code::Untraced);
        if targets.iter().any(|&item| index.items[item].is_function()) {
            self.expose_arguments(facts, |function| targets.contains(&function));
        }
    }
}

/// Whether two types may be equal apart from their constants. A parameter may be any type, and so
/// may a foreign name, which could be an alias.
fn may_differ_only_in_constants(one: &Type, other: &Type) -> bool {
    let is_fixed = |it: &Type| it.item().is_some() || matches!(it.name(), "[;]" | "[]" | "()");
    !(is_fixed(one) && is_fixed(other))
        || one.name() == other.name() && have_like_arguments(one, other)
}

fn have_like_arguments(one: &Type, other: &Type) -> bool {
    let mut pairs = one.arguments().iter().zip(other.arguments());
    pairs.all(|(one, other)| may_differ_only_in_constants(one, other))
}

/// The names of the types that an item hands to the code which uses it.
fn type_names(index: &Index, id: ItemId) -> Names {
    let (item, types) = (&index.items[id], index.handed_types(id));
    let own = match &item.kind {
        Kind::Import(import) => import.path.last().name,
        Kind::Type(_) => item.name(),
        _ => "",
    };
    let parts = types.iter().flat_map(Type::parts).map(Type::name);
    parts
        .chain([own])
        .filter(|name| !matches!(*name, "" | "&" | "&mut" | "*" | "()"))
        .collect()
}
