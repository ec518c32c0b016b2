//! Growing large buffers so that a refusal from the system is a limit, not an abort.

use crate::budget::Limit;

/// Makes room for `extra` more entries. Growth is by an eighth, not by doubling, so that the
/// address space in use stays close to what the memory limit counts.
#[inline]
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, extra: usize) -> Result<(), Limit> {
    if buffer.capacity() - buffer.len() >= extra {
        return Ok(());
    }
    buffer.try_reserve_exact(extra + buffer.len() / 8 + 1024).map_err(|_| Limit::Memory)?;
    #[cfg(target_os = "linux")]
    use_huge_pages(buffer.as_ptr().addr(), buffer.capacity() * size_of::<T>());
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if buffer.capacity() * size_of::<T>() >= 32 << 20 {
        give_back();
    }
    Ok(())
}

/// Tables are read at random, and with ordinary pages most of those reads would first have to look up their page.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn use_huge_pages(start: usize, bytes: usize) {
    const PAGE: usize = 4096;
    if bytes >= 8 << 20 {
        // SAFETY: this advice changes neither the contents of any memory nor whether it may be used, and a refusal is harmless.
        unsafe {
            libc::madvise(
                std::ptr::without_provenance_mut(start / PAGE * PAGE),
                bytes + start % PAGE,
                libc::MADV_HUGEPAGE,
            )
        };
    }
}

/// Returns freed memory to the system. The GNU allocator keeps what a buffer leaves behind as it grows, which a larger one
/// cannot use, and which no limit counts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn give_back() {
    // SAFETY: this touches only memory that is free, and any thread may call it at any time.
    unsafe { libc::malloc_trim(0) };
}

/// Makes `buffer` hold `len` copies of `value`.
#[inline]
pub(crate) fn reserve_filled<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) -> Result<(), Limit> {
    buffer.clear();
    reserve(buffer, len)?;
    buffer.resize(len, value);
    Ok(())
}
