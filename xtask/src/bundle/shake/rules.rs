//! When the items stay that no path names: impls, their members, and what the linker finds.

use super::Survey;
use super::facts::Code::{Idle, Traced, Unseen};
use super::facts::{Fact, Facts};
use super::headers::Header;
use super::standard;
use crate::bundle::resolve::{Item, ItemId, Kind, Type};
use crate::bundle::syntax::{Node, SyntaxKind, Tokens};

const LINKER_ATTRIBUTES: &[&str] = &[
    "export_name",
    "global_allocator",
    "link_section",
    "no_mangle",
    "used",
];

pub fn add(survey: &Survey, facts: &mut Facts) {
    let mut rules = Rules { survey, facts };
    for (id, item) in survey.index.items() {
        let header = survey.headers.get(item.container.unwrap_or(id));
        match (&item.kind, item.container, header) {
            (Kind::Impl | Kind::Derive(_), _, Some(header)) => rules.implementation(id, header),
            (Kind::Member, Some(of), None) => rules.declared_member(id, of),
            (Kind::Member, Some(of), Some(header)) if header.implements.is_some() => {
                rules.implemented_member(id, of, header)
            }
            (Kind::Member, _, Some(header)) => rules.inherent_member(id, header),
            (Kind::Opaque, Some(container), _) => {
                let premises = header
                    .filter(|header| header.implements.is_none())
                    .map(|header| live(header.anchors()));
                rules
                    .facts
                    .when(premises.unwrap_or(live([container])), Fact::live(id));
            }
            // By the orphan rule, nothing in a crate matters until something of it is used.
            (Kind::Opaque, ..) => rules.facts.when(
                live([ItemId::root(survey.index.crate_of(id))]),
                Fact::live(id),
            ),
            (Kind::Statement, ..) => rules.facts.when(live(item.parent), Fact::live(id)),
            _ => {}
        }
        if matches!(item.kind, Kind::Value | Kind::Member | Kind::Statement) {
            rules.contents(id, item);
        }
    }
}

fn live(items: impl IntoIterator<Item = ItemId>) -> Vec<Fact> {
    items.into_iter().map(Fact::live).collect()
}

struct Rules<'r, 'a> {
    survey: &'r Survey<'a>,
    facts: &'r mut Facts,
}

impl Rules<'_, '_> {
    fn when(&mut self, shared: &[Fact], more: impl IntoIterator<Item = Fact>, conclusion: Fact) {
        self.facts
            .when(shared.iter().copied().chain(more), conclusion);
    }

    /// What lets code that the compiler has not traced reach an impl, beside its anchors being in
    /// use: that it handles one of the impl's types, or else its trait.
    fn handles(&self, id: ItemId, header: &Header) -> Vec<ItemId> {
        let mut types: Vec<_> = header.types().filter_map(Type::item).collect();
        types.dedup();
        if types.is_empty() {
            header.own_trait().into_iter().collect()
        } else {
            self.with_twins(id, types)
        }
    }

    /// An impl that exists everywhere is also for the types that take the place of its own.
    fn with_twins(&self, id: ItemId, mut types: Vec<ItemId>) -> Vec<ItemId> {
        let (index, coverage) = (self.survey.index, &self.survey.coverage);
        let conditional = types.iter().filter(|&&own| {
            !coverage.is_everywhere(index, own) && coverage.is_everywhere(index, id)
        });
        let twins = conditional.flat_map(|&own| {
            self.survey
                .conditional
                .get(index.items[own].name())
                .into_iter()
                .flatten()
        });
        let twins: Vec<_> = twins
            .copied()
            .filter(|&twin| coverage.is_unbuilt(twin))
            .collect();
        types.extend(twins);
        types
    }

    /// Bounds keep more of these, and so does every member that runs.
    fn implementation(&mut self, id: ItemId, header: &Header) {
        let Some(implemented) = &header.implements else {
            return;
        };
        let (anchors, in_use) = (live(header.anchors()), Vec::from_iter(header.in_use()));
        let name = header.foreign_trait().unwrap_or_default();
        self.operator_or_any(id, header);
        let index = self.survey.index;
        for member in header
            .own_trait()
            .into_iter()
            .flat_map(|own| index.members(own))
        {
            // A constant leaves no instance behind.
            match index.items[member].node.kind() {
                SyntaxKind::CONST => self.when(&in_use, live([member]), Fact::live(id)),
                SyntaxKind::FN => self.when(
                    &in_use,
                    [Fact::Unexplained(index.items[member].name())],
                    Fact::live(id),
                ),
                _ => {}
            }
        }
        let item = &index.items[id];
        let marks_default = || {
            item.parent.is_some_and(|owner| {
                self.survey.index.items[owner]
                    .node
                    .tokens()
                    .has_run(&["#", "[", "default"])
            })
        };
        let is_intrinsic = standard::INTRINSIC.contains(&name)
            || name == "Default" && matches!(item.kind, Kind::Derive(_)) && marks_default();
        if is_intrinsic
            || self.survey.coverage.is_unbuilt(id)
            || matches!(implemented, Type::Unknown(_))
        {
            let krate = ItemId::root(self.survey.index.crate_of(id));
            self.when(&anchors, [Fact::live(krate)], Fact::live(id));
        }
        for [first, _] in standard::COMPANIONS
            .iter()
            .filter(|[_, second]| *second == name)
        {
            let impls = self.survey.headers.of_trait(first);
            for (other, _) in impls.filter(|(_, other)| {
                other.subject.name() == header.subject.name()
                    && other.self_type() == header.self_type()
            }) {
                self.when(&anchors, [Fact::live(other)], Fact::live(id));
            }
        }
    }

    /// Code without instances may use any impl of a type that it handles. An operator's impl also
    /// needs the operator to be written somewhere.
    fn operator_or_any(&mut self, id: ItemId, header: &Header) {
        let (anchors, in_use) = (live(header.anchors()), Vec::from_iter(header.in_use()));
        let name = header.foreign_trait().unwrap_or_default();
        let operator =
            |code| standard::operator_method(name).map(|method| Fact::Named(method, code));
        for handle in self.handles(id, header) {
            let idle = operator(Idle)
                .into_iter()
                .chain([Fact::Needed(handle, Idle)]);
            self.when(&in_use, idle, Fact::Needed(id, Idle));
            // With `#[cfg(unix)] struct Block` and `#[cfg(windows)] struct Block`, running code
            // needs the second `impl Not for Block` only if it needs the first.
            let (index, coverage) = (self.survey.index, &self.survey.coverage);
            let is_built_twin = |own: ItemId| {
                index.items[own].name() == index.items[handle].name()
                    && index.crate_of(own) == index.crate_of(handle)
                    && !coverage.is_unbuilt(own)
                    && !coverage.is_everywhere(index, own)
            };
            let siblings = self
                .survey
                .headers
                .of_trait(name)
                .filter(|_| operator(Idle).is_some() && !coverage.is_everywhere(index, handle));
            let siblings = siblings.filter(|(_, it)| it.self_type().is_some_and(is_built_twin));
            let mut uses = Vec::from_iter(siblings.map(|(it, _)| Some(Fact::live(it))));
            uses.push(operator(if uses.is_empty() { Traced } else { Unseen }));
            for used in uses {
                let unchecked = used.into_iter().chain([Fact::Needed(handle, Unseen)]);
                self.when(&anchors, unchecked, Fact::Needed(id, Unseen));
            }
        }
    }

    fn inherent_member(&mut self, id: ItemId, header: &Header) {
        let item = &self.survey.index.items[id];
        let (name, anchors) = (item.name(), live(header.anchors()));
        // The compiler makes no instance of what it evaluates itself, or of what it does not see.
        let is_untraced =
            item.body().is_none() || item.is_const_fn() || self.survey.coverage.is_unbuilt(id);
        let mention = if is_untraced {
            Fact::Associated(name)
        } else {
            Fact::Unexplained(name)
        };
        self.when(&anchors, [mention], Fact::live(id));
        let Some(owner) = header.self_type() else {
            return self.when(
                &anchors,
                [Fact::Named(name, Traced)],
                Fact::Needed(id, Unseen),
            );
        };
        self.when(
            &anchors,
            [Fact::Inherent(self.survey.index.items[owner].name(), name)],
            Fact::live(id),
        );
        self.when(&anchors, [Fact::Contested(name)], Fact::Needed(id, Unseen));
        self.facts.when(
            [Fact::Needed(owner, Idle), Fact::Named(name, Idle)],
            Fact::Needed(id, Idle),
        );
        for owner in self.with_twins(id, vec![owner]) {
            self.facts.when(
                [Fact::Needed(owner, Unseen), Fact::Named(name, Traced)],
                Fact::Needed(id, Unseen),
            );
        }
    }

    /// A member of the trait `of`.
    fn declared_member(&mut self, id: ItemId, of: ItemId) {
        let defined = Fact::Defined(self.survey.index.items[id].name());
        self.facts.when([Fact::live(of), defined], Fact::live(id));
        let item = &self.survey.index.items[id];
        let (name, is_function) = (item.name(), item.node.kind() == SyntaxKind::FN);
        let is_traced = is_function && !self.survey.coverage.is_unbuilt(id);
        let mention = if is_traced {
            Fact::Unexplained(name)
        } else {
            Fact::Named(name, Traced)
        };
        self.facts.when([Fact::live(of), mention], Fact::live(id));
        self.facts.when(
            [
                Fact::live(of),
                Fact::Inherent(self.survey.index.items[of].name(), name),
            ],
            Fact::live(id),
        );
        self.facts.when(
            [Fact::live(of), Fact::Contested(name)],
            Fact::Needed(id, Unseen),
        );
        self.facts.when(
            [Fact::Needed(of, Idle), Fact::Named(name, Idle)],
            Fact::Needed(id, Idle),
        );
        self.facts.when(
            [Fact::Needed(of, Unseen), Fact::Named(name, Traced)],
            Fact::Needed(id, Unseen),
        );
    }

    /// A member of `of`, an impl of a trait.
    fn implemented_member(&mut self, id: ItemId, of: ItemId, header: &Header) {
        let index = &self.survey.index;
        let (name, is_function) = (
            index.items[id].name(),
            index.items[id].node.kind() == SyntaxKind::FN,
        );
        let is_unbuilt = self.survey.coverage.is_unbuilt(id);
        let declarations: Vec<_> = header
            .own_trait()
            .into_iter()
            .flat_map(|own| index.members_named(own, name))
            .collect();
        if declarations.is_empty() {
            let known = header.foreign_trait().and_then(standard::find);
            let is_required = known.is_none_or(|known| known.required.contains(&name));
            if !is_function || is_unbuilt || is_required {
                self.facts.when(live([of]), Fact::live(id));
            }
            if is_function && is_required {
                self.facts.when(
                    header.in_use().chain([Fact::Unexplained(name)]),
                    Fact::live(of),
                );
            }
            // Code outside the bundle may call any member of its own traits.
            self.facts
                .when([Fact::Needed(of, Unseen)], Fact::Needed(id, Unseen));
        }
        for declaration in declarations {
            if index.items[declaration].body().is_none() || is_unbuilt {
                self.facts.when(live([of, declaration]), Fact::live(id));
            }
            self.facts.when(
                [Fact::Needed(of, Unseen), Fact::Named(name, Traced)],
                Fact::Needed(id, Unseen),
            );
        }
        if !is_function {
            self.facts.when(
                [Fact::Needed(of, Idle), Fact::live(id)],
                Fact::Needed(id, Idle),
            );
        }
        self.facts.when(
            live(header.anchors())
                .into_iter()
                .chain([Fact::Contested(name)]),
            Fact::Needed(id, Unseen),
        );
    }

    /// What a function or a constant holds that acts beyond its body.
    fn contents(&mut self, id: ItemId, item: &Item) {
        use SyntaxKind::{ENUM, IMPL, STRUCT, TRAIT, UNION};
        let mut words = item
            .node
            .tokens()
            .attributes()
            .flat_map(|attribute| attribute.meta);
        if words.any(|word| LINKER_ATTRIBUTES.contains(&word.text)) {
            self.facts.learn(Fact::Body(id, Unseen));
        }
        let declared = item
            .node
            .descendants()
            .filter(|node| matches!(node.kind(), STRUCT | ENUM | UNION | TRAIT));
        let is_local = |header: Node| {
            let mut words = header.tokens().iter().take_while(|token| token.text != "{");
            words.any(|word| {
                declared
                    .clone()
                    .any(|node| node.name().is_some_and(|name| name.text == word.text))
            })
        };
        let krate = Fact::live(ItemId::root(self.survey.index.crate_of(id)));
        for node in item
            .node
            .descendants()
            .filter(|&node| node.kind() == IMPL && !is_local(node))
        {
            let header = Header::new(&self.survey.index.types_in(id).inside(node), node);
            let anchors = live(header.anchors());
            self.when(&anchors, [krate], Fact::Body(id, Idle));
            for handle in self.handles(id, &header) {
                self.when(
                    &anchors,
                    [Fact::Needed(handle, Unseen)],
                    Fact::Body(id, Unseen),
                );
            }
        }
    }
}
