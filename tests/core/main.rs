//! The core's workflows, from adding to searching, on a store in memory.

mod asking;
mod browsing;
mod cache;
mod earlier_analyser;
mod early;
mod edits;
mod failing;
mod faults;
mod forged;
mod library;
mod locate;
mod model;
mod operators;
mod pruning;
mod publish;
mod races;
mod ranking;
mod released;
mod repair;
mod reread;
mod segments;
mod spellings;
mod support;
mod upkeep;
mod vectors;
mod words;
