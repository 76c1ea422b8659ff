//! A module with no panic hook has nowhere to show a panic's message: it formats one, and traps.
//! Stable Rust cannot leave that code out, so it is cut from the finished module.

use walrus::{
    ConstExpr, DataKind, FunctionId, Module,
    ir::{Instr, InstrSeq, Value, VisitorMut, dfs_pre_order_mut},
};

/// The traits that only a panic's message uses. Tables of methods keep them from being collected.
/// In the standard library's own functions, a hash follows the name `core`.
const FOR_MESSAGES: [&str; 2] = ["::fmt::Debug", "::panic::PanicPayload"];

struct TrapAtOnce {
    /// These throw to JavaScript, and so never return either.
    throwers: Vec<FunctionId>,
}

impl VisitorMut for TrapAtOnce {
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        let [.., (Instr::Call(call), _), (Instr::Unreachable(_), _)] = &sequence.instrs[..] else {
            return;
        };
        if self.throwers.contains(&call.func) {
            return;
        }
        // What leads straight to a trap needs no doing, back to the last call or branch.
        let call = sequence.instrs.len() - 2;
        let before = sequence.instrs[..call].iter().rposition(|(own, _)| !only_computes(own));
        sequence.instrs.drain(before.map_or(0, |at| at + 1)..=call);
    }
}

fn only_computes(instruction: &Instr) -> bool {
    use Instr::{Binop, Const, Load, LocalGet, LocalSet, LocalTee, Store, Unop};
    matches!(
        instruction,
        Const(_)
            | LocalGet(_)
            | LocalSet(_)
            | LocalTee(_)
            | Load(_)
            | Store(_)
            | Binop(_)
            | Unop(_)
    )
}

pub fn trap_at_once(module: &mut Module) {
    let named = |words: &[&str]| -> Vec<_> {
        let has_word = |name: &String| words.iter().any(|word| name.contains(word));
        let found = module.funcs.iter().filter(|own| own.name.as_ref().is_some_and(has_word));
        found.map(|function| function.id()).collect()
    };
    let (throwers, unused) = (named(&["throw"]), named(&FOR_MESSAGES));
    let mut visitor = TrapAtOnce { throwers };
    for (id, function) in module.funcs.iter_local_mut() {
        if unused.contains(&id) {
            let mut body = function.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
        dfs_pre_order_mut(&mut visitor, function, function.entry_block());
    }
    walrus::passes::gc::run(module);
    for id in module.data.iter().map(|data| data.id()).collect::<Vec<_>>() {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(base)), .. } = data.kind {
            blank_locations(&mut data.value, base as usize);
        }
    }
}

/// Zeroes each `panic::Location`, and the name of its file. It is four words: that name's address
/// and length, a line and a column. Only a `Location`'s name ends in `.rs` and a zero.
fn blank_locations(data: &mut [u8], base: usize) {
    let words: Vec<_> = data.as_chunks().0.iter().map(|&own| u32::from_le_bytes(own)).collect();
    let mut unused = Vec::new();
    for (at, location) in (0..).step_by(4).zip(words.windows(4)) {
        let Some(start) = (location[0] as usize).checked_sub(base) else { continue };
        let name = start..start + location[1] as usize + 1;
        if data.get(name.clone()).is_some_and(|name| name.len() < 256 && name.ends_with(b".rs\0")) {
            unused.extend([at..at + 16, name]);
        }
    }
    unused.into_iter().for_each(|range| data[range].fill(0));
}
