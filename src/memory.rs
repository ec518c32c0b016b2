//! Growing large buffers so that a refusal from the system is a limit, not an abort.

use crate::budget::Limit;

/// Makes room for `extra` more entries. Growth is by an eighth, not by doubling, so that the
/// address space in use stays close to what the memory limit counts.
#[inline]
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, extra: usize) -> Result<(), Limit> {
    if buffer.capacity() - buffer.len() >= extra {
        return Ok(());
    }
    buffer.try_reserve_exact(extra + buffer.len() / 8 + 1024).map_err(|_| Limit::Memory)
}

/// Makes `buffer` hold `len` copies of `value`.
#[inline]
pub(crate) fn reserve_filled<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) -> Result<(), Limit> {
    buffer.clear();
    reserve(buffer, len)?;
    buffer.resize(len, value);
    Ok(())
}
