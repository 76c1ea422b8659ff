//! Conversation memory.

use crate::{
    cite::retain_markers,
    context::{clip, inert},
    llm::{Message, Speaker},
    retrieval::{Role, Turn},
};

const MAX_TOKENS: usize = 4000;
/// The least of a message that is worth showing.
const LEAST_TOKENS: usize = 20;

/// The latest exchanges that fit. They alternate and start with the user, as some servers demand.
pub fn recent(turns: &[Turn], tokens: usize) -> Vec<Message> {
    let mut left = tokens.min(MAX_TOKENS);
    let mut kept = Vec::new();
    for (question, answer) in exchanges(turns).iter().rev() {
        // Old markers name other sources than this prompt's.
        let answer = retain_markers(answer, &[], |_| false);
        let mut pair = [(Speaker::User, question), (Speaker::Assistant, &answer)]
            .map(|(role, text)| Message::new(role, inert(text.trim())));
        if Message::total_tokens(&pair) > left {
            if !kept.is_empty() || left < 2 * LEAST_TOKENS {
                break;
            }
            // The last exchange matters most, so it is shortened rather than lost.
            let frame = Message::new(Speaker::User, "").tokens();
            pair[0].content = clip(&pair[0].content, left / 2 - frame);
            pair[1].content = clip(&pair[1].content, left - pair[0].tokens() - frame);
        }
        left -= Message::total_tokens(&pair);
        kept.push(pair);
    }
    kept.into_iter().rev().flatten().collect()
}

/// Each question with its answer. One that got none is shown as such.
fn exchanges(turns: &[Turn]) -> Vec<(String, String)> {
    let mut exchanges: Vec<(String, String)> = Vec::new();
    for turn in turns.iter().filter(|turn| !turn.content.trim().is_empty()) {
        match (turn.role, exchanges.last_mut()) {
            (Role::User, _) => exchanges.push((turn.content.clone(), String::new())),
            (Role::Assistant, Some((_, answer))) => *answer += &format!("{}\n", turn.content),
            (Role::Assistant, None) => {}
        }
    }
    for (_, answer) in exchanges.iter_mut().filter(|(_, answer)| answer.is_empty()) {
        *answer = "(No answer.)".into();
    }
    exchanges
}
