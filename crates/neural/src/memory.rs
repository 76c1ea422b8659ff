/// Makes room for many small allocations at once. Left to itself, a wasm heap grows by 64 KiB at a
/// time, and each step is slow: a large vocabulary then takes seven times as long to load.
pub fn reserve_heap(bytes: usize) {
    let mut capacity = Vec::<u8>::new();
    let _ = capacity.try_reserve_exact(bytes);
    std::hint::black_box(capacity);
}
