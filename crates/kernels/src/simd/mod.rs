//! The kernels in WebAssembly SIMD. Every product of matrices is made of tiles of four tokens
//! by eight outputs, whose eight sums fit the registers of x86 with room for the operands.

mod attention;
mod lanes;
#[cfg(not(feature = "relaxed"))]
mod linear16;
#[cfg(feature = "relaxed")]
mod linear8;
mod memory;
mod rowwise;
mod tile;

pub use attention::Attention;
#[cfg(feature = "relaxed")]
pub use linear8::{Linear, Scratch};
#[cfg(not(feature = "relaxed"))]
pub use linear16::{Linear, Scratch};
pub use rowwise::{gelu, normalize};
