//! Loads and stores: all of the crate's `unsafe`. Each goes through a reference to exactly the
//! bytes it touches, so these functions are safe to call.
#![allow(unsafe_code)]

use core::arch::wasm32::*;

#[inline(always)]
pub fn load(values: &[f32; 4]) -> v128 {
    // SAFETY: the reference covers 16 bytes, and the load needs no alignment.
    unsafe { v128_load(values.as_ptr().cast()) }
}

#[inline(always)]
pub fn store(values: &mut [f32; 4], vector: v128) {
    // SAFETY: as in `load`; any bits are a valid `f32`.
    unsafe { v128_store(values.as_mut_ptr().cast(), vector) }
}

/// A load that the compiler may not move. Left free, it gathers a loop's loads at the top, and the
/// engine then runs out of registers.
#[inline(always)]
pub fn load_in_order(vector: &v128) -> v128 {
    // SAFETY: a reference is valid and aligned.
    unsafe { core::ptr::read_volatile(vector) }
}

/// One 32-bit lane of `vector` in all four lanes, loaded as by [`load_in_order`].
#[inline(always)]
pub fn splat_in_order(vector: &v128, lane: usize) -> v128 {
    // SAFETY: a `v128` has the size of four `u32` and a stricter alignment.
    let lanes: &[u32; 4] = unsafe { &*core::ptr::from_ref(vector).cast() };
    // SAFETY: a reference is valid and aligned.
    u32x4_splat(unsafe { core::ptr::read_volatile(&lanes[lane]) })
}

#[inline(always)]
pub fn load_bytes(values: &[i8; 16]) -> v128 {
    // SAFETY: as in `load`.
    unsafe { v128_load(values.as_ptr().cast()) }
}

#[cfg(feature = "relaxed")]
#[inline(always)]
pub fn store_bytes(values: &mut [i8; 16], vector: v128) {
    // SAFETY: as in `store`.
    unsafe { v128_store(values.as_mut_ptr().cast(), vector) }
}
