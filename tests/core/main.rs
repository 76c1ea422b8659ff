//! The core's workflows, from adding to searching, on a store in memory.

mod faults;
mod library;
mod model;
mod publish;
mod ranking;
mod support;
mod vectors;
mod words;
