//! Keeps a macro's own variables apart from its caller's, once its output is plain text.

use super::{SyntaxKind, Token, Tokens, TopEntryPoint, Tree};
use rustc_hash::FxHashSet;

/// The variables and labels of one expansion that have had to be renamed.
pub struct Variables {
    /// Makes the new names unique.
    stamp: String,
    renamed: FxHashSet<&'static str>,
}

impl Variables {
    pub fn new(stamp: String) -> Self {
        Self {
            stamp,
            renamed: FxHashSet::default(),
        }
    }

    /// Renames those that the caller's code could now meet. `is_private` tells the macro's own
    /// tokens, by index.
    pub fn separate(&mut self, tokens: &mut [Token], is_private: impl Fn(usize) -> bool) {
        let tree = Tree::parse(tokens, TopEntryPoint::MacroStmts);
        self.renamed.extend(clashing(&tree, &is_private));
        let fields = field_names(&tree);
        for index in (0..tokens.len()).filter(|index| is_private(*index) && !fields.contains(index))
        {
            let token = tokens[index];
            let is_member = tokens.before(index) == "." && tokens.before(index - 1) != ".";
            let is_item = matches!(tokens.before(index), "::" | "fn")
                || tokens.is(index + 1, "::")
                || tokens.macro_call_at(index).is_some();
            if token.kind == SyntaxKind::STRING {
                for (name, end) in self
                    .renamed
                    .iter()
                    .flat_map(|name| [(name, '}'), (name, ':')])
                {
                    let (old, new) = (
                        format!("{{{name}{end}"),
                        format!("{{{name}_{}{end}", self.stamp),
                    );
                    tokens[index].text = tokens[index].text.replace(&old, &new).leak();
                }
            } else if self.renamed.contains(token.name()) && !is_member && !is_item {
                tokens[index].text = format!("{}_{}", token.name(), self.stamp).leak();
            }
        }
    }
}

/// The names that the macro declares, if its caller's tokens use them too or they outlive it.
fn clashing(tree: &Tree, is_private: impl Fn(usize) -> bool) -> Vec<&'static str> {
    let tokens = tree.tokens;
    let callers: Vec<_> = (0..tokens.len())
        .filter(|&index| !is_private(index))
        .map(|index| tokens[index])
        .collect();
    let is_shared = |name: &str| {
        callers.iter().any(|token| {
            token.name() == name || token.kind == SyntaxKind::STRING && token.text.contains(name)
        })
    };
    let statements = tree
        .root()
        .children()
        .filter(|node| node.kind() == SyntaxKind::LET_STMT);
    let patterns = statements.filter_map(|statement| {
        statement
            .children()
            .find(|node| node.kind() != SyntaxKind::ATTR)
    });
    let outliving: Vec<_> = patterns.map(|pattern| pattern.range()).collect();
    let declarations = tree.nodes().filter_map(|node| match node.kind() {
        SyntaxKind::IDENT_PAT => Some(node.child(SyntaxKind::NAME)?.range().start),
        SyntaxKind::LABEL => Some(node.range().start),
        _ => None,
    });
    let clashes = declarations.filter(|&index| {
        let (name, outlives) = (
            tokens[index].name(),
            outliving.iter().any(|pattern| pattern.contains(&index)),
        );
        is_private(index) && !name.starts_with(char::is_uppercase) && (outlives || is_shared(name))
    });
    clashes.map(|index| tokens[index].name()).collect()
}

fn field_names(tree: &Tree) -> FxHashSet<usize> {
    let names = tree.nodes().filter_map(|node| match node.kind() {
        SyntaxKind::RECORD_FIELD => node.child(SyntaxKind::NAME),
        SyntaxKind::RECORD_EXPR_FIELD | SyntaxKind::RECORD_PAT_FIELD => {
            node.child(SyntaxKind::NAME_REF)
        }
        _ => None,
    });
    names.map(|name| name.range().start).collect()
}
