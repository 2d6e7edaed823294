//! Keeps a macro's own variables apart from its caller's, once its output is plain text.

use super::{SyntaxKind, Token, Tokens, TopEntryPoint, Tree};
use rustc_hash::FxHashSet;

/// Renames each variable or label that the macro declares, if the caller's code could now meet
/// it. `is_private` tells the macro's own tokens, by index, and `stamp` makes the names unique.
pub fn separate(tokens: &mut [Token], is_private: impl Fn(usize) -> bool, stamp: usize) {
    let callers = (0..tokens.len()).filter(|&index| !is_private(index));
    let callers: Vec<Token> = callers.map(|index| tokens[index]).collect();
    let names: FxHashSet<_> = callers.iter().map(Token::name).collect();
    let is_shared = |name: &str| {
        let formats = |token: &Token| token.kind == SyntaxKind::STRING && token.text.contains(name);
        names.contains(name) || callers.iter().any(formats)
    };

    let tree = Tree::parse(tokens, TopEntryPoint::MacroStmts);
    let outliving = tree
        .root()
        .children()
        .filter(|node| node.kind() == SyntaxKind::LET_STMT);
    let outliving: Vec<_> = outliving
        .filter_map(|node| Some(node.children().next()?.range()))
        .collect();
    let (mut declared, mut fields) = (FxHashSet::default(), FxHashSet::default());
    for node in tree.nodes() {
        let name = match node.kind() {
            SyntaxKind::IDENT_PAT => node.child(SyntaxKind::NAME),
            SyntaxKind::LABEL => Some(node),
            SyntaxKind::RECORD_FIELD => {
                fields.extend(node.child(SyntaxKind::NAME).map(|name| name.range().start));
                None
            }
            SyntaxKind::RECORD_EXPR_FIELD | SyntaxKind::RECORD_PAT_FIELD => {
                fields.extend(
                    node.child(SyntaxKind::NAME_REF)
                        .map(|name| name.range().start),
                );
                None
            }
            _ => None,
        };
        let Some(index) = name.map(|name| name.range().start) else {
            continue;
        };
        let name = tokens[index].name();
        let outlives = outliving.iter().any(|pattern| pattern.contains(&index));
        if is_private(index)
            && !name.starts_with(char::is_uppercase)
            && (outlives || is_shared(name))
        {
            declared.insert(name);
        }
    }

    for index in (0..tokens.len()).filter(|&index| is_private(index) && !fields.contains(&index)) {
        let token = tokens[index];
        let is_member = tokens.before(index) == "." && tokens.before(index - 1) != ".";
        let is_item = matches!(tokens.before(index), "::" | "fn")
            || tokens.is(index + 1, "::")
            || tokens.macro_call_at(index).is_some();
        if token.kind == SyntaxKind::STRING {
            for (name, end) in declared.iter().flat_map(|name| [(name, '}'), (name, ':')]) {
                let (old, new) = (format!("{{{name}{end}"), format!("{{{name}_{stamp}_{end}"));
                tokens[index].text = tokens[index].text.replace(&old, &new).leak();
            }
        } else if declared.contains(token.name()) && !is_member && !is_item {
            tokens[index].text = format!("{}_{stamp}_", token.name()).leak();
        }
    }
}
