//! When the items stay that no path names: impls, their members, and what the linker finds.
//!
//! Each rule says that an item is needed once some facts are known. The line of Rust above a rule
//! is a program that needs it. A *twin* is an item of the same name under another `cfg`, and the
//! *anchors* of an impl are the types and the trait of the program that its header names.

use super::facts::Code::{CompilesOnly, Runs, Untraced};
use super::facts::Fact::{self, Body, Named, Needed};
use super::facts::Facts;
use crate::bundle::evidence::{Coverage, Evidence};
use crate::bundle::resolve::{Header, Index, Item, ItemId, Kind, Type, standard};
use crate::bundle::syntax::{Node, SyntaxKind, Tokens};

const LINKER_ATTRIBUTES: &[&str] = &[
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "used",
];

struct Rules<'r> {
    index: &'r Index<'r>,
    evidence: &'r Evidence<'r>,
    coverage: &'r Coverage<'r>,
    facts: &'r mut Facts,
}

pub fn add(evidence: &Evidence, facts: &mut Facts) {
    let (index, coverage) = (evidence.index, &evidence.coverage);
    let mut rules = Rules {
        index,
        evidence,
        coverage,
        facts,
    };
    for (id, item) in index.items() {
        let (header, stays) = (index.header_around(id), Fact::live(id));
        let inherent = header.filter(|header| header.trait_ref.is_none());
        match (&item.kind, item.container, header) {
            (Kind::Impl | Kind::Derive(_), _, Some(header)) if inherent.is_none() => {
                rules.impl_of_handled_type(id, header);
                rules.impl_without_calls(id, header);
                rules.conditional_impl(id, header);
            }
            (Kind::Member, Some(of), None) => rules.trait_member(id, of),
            (Kind::Member, Some(of), Some(header)) => match inherent {
                Some(_) => rules.inherent_member(id, header),
                None => rules.trait_impl_member(id, of, header),
            },
            // `impl Big { unexpandable!(); }` may have any member.
            (Kind::Opaque, Some(container), _) => {
                let owners = inherent.map_or(vec![container], |it| it.anchors().collect());
                rules.when(&live(owners), [], stays);
            }
            // `unexpandable!();` may write an impl, which matters only if its crate is in use.
            (Kind::Opaque, ..) => rules.when(&[], [rules.crate_is_live(id)], stays),
            // `const _: () = { assert!(N > 0); };`
            (Kind::Statement, ..) => rules.when(&live(item.parent), [], stays),
            _ => {}
        }
        if matches!(item.kind, Kind::Value | Kind::Member | Kind::Statement) {
            rules.effects_of_body(id, item);
        }
    }
}

fn live(items: impl IntoIterator<Item = ItemId>) -> Vec<Fact> {
    items.into_iter().map(Fact::live).collect()
}

impl Rules<'_> {
    fn when(&mut self, shared: &[Fact], more: impl IntoIterator<Item = Fact>, conclusion: Fact) {
        let premises = shared.iter().copied().chain(more);
        self.facts.when(premises, conclusion);
    }

    fn crate_is_live(&self, id: ItemId) -> Fact {
        Fact::live(ItemId::root(self.index.crate_of(id)))
    }

    /// The types whose use in untraced code keeps an impl; its trait, if it has no local type.
    fn trigger_types(&self, id: ItemId, header: &Header) -> Vec<ItemId> {
        let mut types = Vec::from_iter(header.types().filter_map(Type::item));
        types.dedup();
        match types.is_empty() {
            true => Vec::from_iter(header.own_trait()),
            false => self.with_twins(id, types),
        }
    }

    /// A plain `impl Block` is also for the `#[cfg(windows)] struct Block` that no build has.
    fn with_twins(&self, id: ItemId, types: Vec<ItemId>) -> Vec<ItemId> {
        let coverage = self.coverage;
        let conditional = types
            .iter()
            .filter(|&&own| !coverage.is_everywhere(own) && coverage.is_everywhere(id));
        let namesakes = conditional
            .filter_map(|&own| self.evidence.conditional.get(self.index.items[own].name()));
        let twins = namesakes.flatten().filter(|&&twin| {
            coverage.is_unbuilt(twin) && self.index.items[twin].import().is_none()
        });
        types.iter().chain(twins).copied().collect()
    }

    /// Code without instances may use any impl of a type that it handles. The impl of an operator
    /// also needs that operator to be written.
    fn impl_of_handled_type(&mut self, id: ItemId, header: &Header) {
        let (anchors, in_use) = (
            live(header.anchors()),
            Vec::from_iter(Fact::all_in_use(header)),
        );
        let name = header.foreign_trait().unwrap_or_default();
        let operator = |code| standard::operator_method(name).map(|method| Named(method, code));
        for handle in self.trigger_types(id, header) {
            // `fn never_called(a: Big) { -a; }`. The program's own trait has to be in its reach too.
            let handled = header.own_trait().into_iter().chain([handle]);
            let premises = handled
                .map(|it| Needed(it, CompilesOnly))
                .chain(operator(CompilesOnly));
            // Handling a `U256` is no reason to look into `impl From<u8> for Bitmap<U256>`.
            if header.own_trait().is_some() || header.anchors().any(|it| it == handle) {
                self.when(&in_use, premises, Needed(id, CompilesOnly));
            }
            // `#[cfg(windows)] fn f() -> Big`, where any code may go on to write `-f()`. If the type
            // has a twin here, running code has shown whether it needs the operator.
            let twins = operator(Runs).map_or(Vec::new(), |_| self.impls_of_twins(handle, name));
            let written = operator(if twins.is_empty() { Runs } else { Untraced });
            for used in live(twins).into_iter().map(Some).chain([written]) {
                let premises = used.into_iter().chain([Needed(handle, Untraced)]);
                self.when(&anchors, premises, Needed(id, Untraced));
            }
        }
    }

    /// The impls of a trait for the types that the builds have in the place of `conditional`.
    fn impls_of_twins(&self, conditional: ItemId, trait_name: &str) -> Vec<ItemId> {
        let (index, coverage) = (self.index, self.coverage);
        let key = |it: ItemId| {
            (
                index.items[it].name(),
                index.crate_of(it),
                coverage.is_everywhere(it),
            )
        };
        let is_twin = |own| key(own) == key(conditional) && !coverage.is_unbuilt(own);
        let impls = (!coverage.is_everywhere(conditional)).then(|| index.impls_of(trait_name));
        let twins = impls
            .into_iter()
            .flatten()
            .filter(|(_, it)| it.own_type().is_some_and(is_twin));
        twins.map(|(id, _)| id).collect()
    }

    /// Whether the builds have this operator for a twin of the type, which shows if code uses it.
    fn is_operator_with_twin(&self, header: &Header) -> bool {
        let name = header.foreign_trait().unwrap_or_default();
        let has_twin = |own| !self.impls_of_twins(own, name).is_empty();
        standard::operator_method(name).is_some() && header.own_type().is_some_and(has_twin)
    }

    /// The impls that matter although no instance and no bound of the program shows it.
    fn impl_without_calls(&mut self, id: ItemId, header: &Header) {
        let (index, stays) = (self.index, Fact::live(id));
        let (anchors, in_use) = (
            live(header.anchors()),
            Vec::from_iter(Fact::all_in_use(header)),
        );
        for member in header
            .own_trait()
            .into_iter()
            .flat_map(|own| index.members(own))
        {
            let name = index.items[member].name();
            match index.items[member].node.kind() {
                // `Big::ZERO`, of a trait's constant, leaves no instance.
                SyntaxKind::CONST => self.when(&in_use, live([member]), stays),
                // `if false { big.digits() }`
                SyntaxKind::FN => self.when(&in_use, [Fact::WithoutInstance(name)], stays),
                _ => {}
            }
        }
        let (item, name) = (&index.items[id], header.foreign_trait().unwrap_or_default());
        let marks_default = |owner: ItemId| {
            index.items[owner]
                .node
                .tokens()
                .has_run(&["#", "[", "default"])
        };
        let is_derived_default = name == "Default" && matches!(item.kind, Kind::Derive(_));
        // `impl Drop for Guard`
        if standard::INTRINSIC.contains(&name)
            // `#[derive(Default)] enum Mode { #[default] Fast }`
            || is_derived_default && item.parent.is_some_and(marks_default)
            // `#[cfg(windows)] impl Debug for Pipe`
            || self.coverage.is_unbuilt(id) && !self.is_operator_with_twin(header)
            // `impl some_macro!() for Big`
            || matches!(header.trait_ref, Some(Type::Unknown(_)))
        {
            self.when(&anchors, [self.crate_is_live(id)], stays);
        }
        // `HashSet<Key>` calls `hash` and `eq`, and also asks for `Key: Eq`.
        let key = |it: &Header| (it.self_type.name(), it.own_type());
        for [first, _] in standard::COMPANIONS
            .iter()
            .filter(|[_, second]| *second == name)
        {
            for (other, _) in index
                .impls_of(first)
                .filter(|(_, it)| key(it) == key(header))
            {
                self.when(&anchors, live([other]), stays);
            }
        }
    }

    /// An impl that only some machines have decides which trait's method a call finds there.
    fn conditional_impl(&mut self, id: ItemId, header: &Header) {
        let is_unbuilt = self.coverage.is_unbuilt(id);
        let Some(of) = header
            .own_trait()
            .filter(|_| is_unbuilt || self.coverage.is_optional(id))
        else {
            return;
        };
        let types = live(header.anchors().filter(|&anchor| anchor != of));
        for member in self.index.members(of) {
            // `#[cfg(windows)] impl Nearer for Dot {}`, and `dot.area()`
            if is_unbuilt {
                self.when(&types, [Fact::InScope(member)], Fact::live(id));
            }
            // `#[cfg(unix)] impl Nearer for Dot {}`, where `dot.area()` runs the trait's default.
            else if self.evidence.instances.is_running(member) {
                let absent = Fact::MayBeAbsent(self.index.items[member].name());
                let handled = header.own_type().map(|it| Needed(it, Untraced));
                handled
                    .into_iter()
                    .chain([absent])
                    .for_each(|it| self.when(&[], live([id]), it));
            }
        }
    }

    fn inherent_member(&mut self, id: ItemId, header: &Header) {
        let (item, stays) = (&self.index.items[id], Fact::live(id));
        let (name, anchors) = (item.name(), live(header.anchors()));
        // `const N: u8 = ROW.len();` leaves no instance, whatever other `len` has one.
        if item.body().is_none() || item.is_const_fn() || self.coverage.is_unbuilt(id) {
            self.when(&anchors, [Fact::OfAnyOwner(name)], stays);
        }
        // `if false { row.len() }`
        else {
            self.when(&anchors, [Fact::WithoutInstance(name)], stays);
        }
        // `impl some_macro!() { fn len(&self) }`
        let Some(owner) = header.own_type() else {
            return self.when(&anchors, [Named(name, Runs)], Needed(id, Untraced));
        };
        // `Row::len`
        self.when(
            &anchors,
            [Fact::OfOwner(self.index.items[owner].name(), name)],
            stays,
        );
        // `row.len()`, where another `len` that wins here is missing on the judge.
        self.when(&anchors, [Fact::MayBeAbsent(name)], Needed(id, Untraced));
        // `fn never_called(row: Row) { row.len(); }`
        self.when(
            &[Needed(owner, CompilesOnly)],
            [Named(name, CompilesOnly)],
            Needed(id, CompilesOnly),
        );
        // `#[cfg(windows)] fn f() -> Row`, and `f().len()` in any code.
        for owner in self.with_twins(id, vec![owner]) {
            self.when(
                &[Needed(owner, Untraced)],
                [Named(name, Runs)],
                Needed(id, Untraced),
            );
        }
    }

    /// A member that the trait `of` declares.
    fn trait_member(&mut self, id: ItemId, of: ItemId) {
        let (item, stays) = (&self.index.items[id], Fact::live(id));
        let (name, has_trait) = (item.name(), [Fact::live(of)]);
        // `fn main() { impl Shape for Local { fn area(&self) { .. } } }`
        self.when(&has_trait, [Fact::Defined(name)], stays);
        match item.is_function() && !self.coverage.is_unbuilt(id) {
            // `if false { shape.area() }`
            true => self.when(&has_trait, [Fact::WithoutInstance(name)], stays),
            // `T::SIDES`
            false => self.when(&has_trait, [Named(name, Runs)], stays),
        }
        // `Shape::area`
        self.when(
            &has_trait,
            [Fact::OfOwner(self.index.items[of].name(), name)],
            stays,
        );
        // `impl Shape for Dot { #[cfg(unix)] fn area(&self) { .. } }` leaves Windows the default.
        for premise in [Fact::live(of), Fact::InScope(id)] {
            self.when(&[premise], [Fact::MayBeAbsent(name)], Needed(id, Untraced));
        }
        // `fn never_called(shape: impl Shape) { shape.area(); }`
        self.when(
            &[Needed(of, CompilesOnly)],
            [Named(name, CompilesOnly)],
            Needed(id, CompilesOnly),
        );
        // `#[cfg(windows)] fn f() -> impl Shape`, and `f().area()` in any code.
        self.when(
            &[Needed(of, Untraced)],
            [Named(name, Runs)],
            Needed(id, Untraced),
        );
    }

    /// A member of `of`, which is an impl of a trait.
    fn trait_impl_member(&mut self, id: ItemId, of: ItemId, header: &Header) {
        let (item, stays) = (&self.index.items[id], Fact::live(id));
        let (name, is_unbuilt) = (item.name(), self.coverage.is_unbuilt(id));
        let declarations = self.index.declarations(id);
        if declarations.is_empty() {
            let known = header.foreign_trait().and_then(standard::find);
            let is_required = known.is_none_or(|known| known.required.contains(&name));
            // `impl Iterator for Walk` does not compile without `Item` and `next`.
            if is_required || is_unbuilt || !item.is_function() {
                self.when(&[], live([of]), stays);
            }
            // `if false { walk.next() }`
            if is_required && item.is_function() {
                self.when(
                    &[Fact::WithoutInstance(name)],
                    Fact::all_in_use(header),
                    Fact::live(of),
                );
            }
            // `#[cfg(windows)] walk.sum()` runs standard code, which may call any member.
            self.when(&[], [Needed(of, Untraced)], Needed(id, Untraced));
        }
        for &declaration in &declarations {
            // `trait Shape { fn area(&self); }` has no default to fall back on.
            if self.index.items[declaration].body().is_none() || is_unbuilt {
                self.when(&[], live([of, declaration]), stays);
            }
        }
        if !declarations.is_empty() {
            // `#[cfg(windows)] fn f() -> Dot`, and `f().area()` in any code.
            self.when(
                &[Needed(of, Untraced)],
                [Named(name, Runs)],
                Needed(id, Untraced),
            );
        }
        // `fn never_called(a: Big) { (-a).digits(); }` handles the `Output` of `Neg` too.
        if !item.is_function() {
            self.when(
                &[Needed(of, CompilesOnly)],
                [stays],
                Needed(id, CompilesOnly),
            );
        }
        // `dot.area()`, where an inherent `area` that wins here is missing on the judge.
        self.when(
            &live(header.anchors()),
            [Fact::MayBeAbsent(name)],
            Needed(id, Untraced),
        );
    }

    /// What a function or a constant contains that acts beyond its body.
    fn effects_of_body(&mut self, id: ItemId, item: &Item) {
        use SyntaxKind::{ENUM, IMPL, STRUCT, TRAIT, UNION};
        // `#[no_mangle] fn hook()`
        let mut words = item.node.tokens().attributes().flat_map(|it| it.meta);
        if words.any(|word| LINKER_ATTRIBUTES.contains(&word.text)) {
            self.facts.learn(Body(id, Untraced));
        }
        let nodes = item.node.descendants();
        let declared = nodes
            .clone()
            .filter(|it| matches!(it.kind(), STRUCT | ENUM | UNION | TRAIT));
        let is_local = |inner: Node| {
            let mut words = inner.tokens().iter().take_while(|token| token.text != "{");
            words.any(|word| {
                declared
                    .clone()
                    .filter_map(Node::name)
                    .any(|it| it.text == word.text)
            })
        };
        // `fn never_called() { impl Debug for Big { .. } }`
        for inner in nodes.filter(|&node| node.kind() == IMPL && !is_local(node)) {
            let header = self.index.inner_header(id, inner);
            let anchors = live(header.anchors());
            self.when(&anchors, [self.crate_is_live(id)], Body(id, CompilesOnly));
            // The same, with `#[cfg(windows)] dbg!(big);` in any code.
            for handle in self.trigger_types(id, &header) {
                self.when(&anchors, [Needed(handle, Untraced)], Body(id, Untraced));
            }
        }
    }
}
