//! All that the index and a query make of a text: its tokens, how each is spelt, and their aliases.

use super::{
    affixes, links, notations, spelling,
    tokens::{Kind, Token, tokenize},
    values,
};
use std::ops::Range;

/// A token that could equal an alias comes at most this many aliases after it.
const RECENT_ALIASES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Token(Kind),
    /// An emoji. Like all but primary tokens, it has no part in lengths or phrases.
    Symbol,
    /// The usual form of what is written another way here: `30` for "thirty".
    Alias,
    /// A token of a link's address.
    Address,
}

#[derive(Debug)]
pub struct Form<'a> {
    pub folded: &'a str,
    /// Bytes of the original text.
    pub range: Range<usize>,
    pub position: u32,
    pub role: Role,
    /// Empty for a token that is written plainly; see [`spelling`].
    pub spelling: &'a str,
}

/// Calls `emit` for each form, and returns the position after the last. Aliases follow their tokens.
pub fn analyse(text: &str, emit: &mut dyn FnMut(Form)) -> u32 {
    let (mut from, mut position) = (0, 0);
    for address in links::addresses(text).chain(Some(text.len()..text.len())) {
        position += prose(&text[from..address.start], &mut |form| {
            let range = from + form.range.start..from + form.range.end;
            emit(Form { range, position: position + form.position, ..form });
        });
        tokens(&text[address.clone()], &mut |Token { folded, range, .. }| {
            let range = address.start + range.start..address.start + range.end;
            emit(Form {
                folded,
                range,
                position,
                role: Role::Address,
                spelling: spelling::ADDRESS,
            });
        });
        from = address.end;
    }
    position
}

/// The tokeniser is compiled anew for each closure, which the search module has no room for.
pub fn tokens(text: &str, emit: &mut dyn FnMut(Token)) -> u32 {
    tokenize(text, emit)
}

fn prose(text: &str, emit: &mut dyn FnMut(Form)) -> u32 {
    let (mut aliases, mut spelt, mut values_end) = (Vec::new(), String::new(), 0);
    let positions = tokens(text, &mut |mut token| {
        let (typed, Range { start, end }) = (&text[token.range.clone()], token.range.clone());
        spelt.clear();
        if matches!(token.kind, Kind::Word | Kind::Joined) {
            spelling::of_token(&text[..start], typed, token.folded, &mut spelt);
        }
        if matches!(token.kind, Kind::Word | Kind::Part) {
            token.folded = notations::without_base(typed, token.folded);
            if start >= values_end {
                values_end = values::read(text, &token, &mut aliases);
            }
            notations::read(text, &token, &mut aliases);
        } else if token.kind == Kind::Pair {
            aliases.extend(affixes::korean_noun(text, start));
        }
        // What is written in its usual form needs no alias, nor does `85,00`, which starts so.
        for alias in aliases.iter_mut().rev().take(RECENT_ALIASES) {
            if alias.range.start == start && alias.folded == token.folded {
                alias.folded.clear();
                spelt.extend((alias.range.end > end).then_some(','));
            }
        }
        let Token { folded, range, position, kind } = token;
        emit(Form { folded, range, position, role: Role::Token(kind), spelling: &spelt });
    });
    for alias in aliases.iter().filter(|alias| !alias.folded.is_empty()) {
        let (folded, range) = (&*alias.folded, alias.range.clone());
        let spelling = &alias.spelling(text);
        emit(Form { folded, range, position: 0, role: Role::Alias, spelling });
    }
    notations::emoji(text, &mut |range| {
        let folded = &text[range.clone()];
        emit(Form { folded, range, position: 0, role: Role::Symbol, spelling: "" });
    });
    positions
}

#[cfg(test)]
mod tests;
