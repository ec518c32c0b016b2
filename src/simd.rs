//! Choosing vector instructions at run time, so that a plain build gets them.

#[cfg(test)]
thread_local! {
    /// The widest vectors, in bits, that this thread may use, so that a test can take each path.
    pub(crate) static WIDEST: std::cell::Cell<u32> = const { std::cell::Cell::new(512) };
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn may_use(_bits: u32) -> bool {
    #[cfg(test)]
    return _bits <= WIDEST.get();
    #[cfg(not(test))]
    true
}

/// Runs `work`, compiled for AVX2 if the processor has it. Only code that is inlined into `work`
/// benefits. Fused multiply-add is left out, so that floats round alike on every machine.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi2")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if may_use(256) && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") {
            // SAFETY: the function needs nothing but the two features that were just detected.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// As [`vectorised`], for work on numbers of this type. One that fills a cache line gets AVX-512 if there is that.
#[inline(always)]
#[allow(unsafe_code)]
#[cfg_attr(not(target_arch = "x86_64"), allow(clippy::extra_unused_type_parameters))]
pub(crate) fn vectorised_for<N, T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if const { size_of::<N>() >= 64 } {
        #[target_feature(enable = "avx512f,bmi2")]
        fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if may_use(512) && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("bmi2") {
            // SAFETY: the function needs nothing but the two features that were just detected.
            return unsafe { with_avx512(work) };
        }
    }
    vectorised(work)
}

/// Asks the processor to bring an entry into its cache. The index may be out of range.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(crate) fn prefetch<T>(entries: &[T], index: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and never faults, whatever the address, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        for line in 0..size_of::<T>().div_ceil(64) {
            _mm_prefetch::<_MM_HINT_T0>(
                entries.as_ptr().wrapping_add(index).wrapping_byte_add(64 * line).cast(),
            );
        }
    }
}
