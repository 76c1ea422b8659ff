//! The arithmetic of a transformer encoder, over rows of `f32`, one row a token.
//!
//! [`plain`] states each operation in scalar code. Under WebAssembly, the crate's root exports the
//! same names in SIMD128 or, with the `relaxed` feature, in relaxed SIMD.

pub mod plain;
mod shapes;
#[cfg(target_feature = "simd128")]
mod simd;

#[cfg(not(target_feature = "simd128"))]
pub use plain::{Attention, Linear, Scratch, gelu, normalize};
pub use shapes::{HEAD_STEP, Heads, MAX_TOKENS, Matrix, Norm, WIDTH_STEP};
#[cfg(target_feature = "simd128")]
pub use simd::{Attention, Linear, Scratch, gelu, normalize};
