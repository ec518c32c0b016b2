//! The only place where the core uses more than one thread. Results never depend on how many there are.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

#[cfg(feature = "threads")]
use rayon::prelude::*;

/// More threads than this are never of use, and might not start.
const MOST_THREADS: usize = 1024;
/// As much as a main thread usually has, so that what runs there runs on a worker.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// The number of threads to use. `None` and zero mean one for each core.
pub(crate) fn count(asked: Option<usize>) -> usize {
    let asked = asked.and_then(NonZero::new).or_else(|| thread::available_parallelism().ok());
    asked.map_or(1, NonZero::get).min(MOST_THREADS)
}

/// The threads of the current rayon pool, which [`join`] and [`try_map`] use.
pub(crate) fn pool_size() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

/// Sizes the global pool, unless it exists already.
#[cfg(feature = "threads")]
pub(crate) fn set_pool_size(threads: usize) {
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
}

/// Does two things, at once if `parallel`.
pub(crate) fn join<A: Send, B: Send>(
    parallel: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if parallel {
        #[cfg(feature = "threads")]
        return rayon::join(first, second);
    }
    (first(), second())
}

/// Runs `work` on a thread of the pool if `parallel`, for work that shares out many short steps. A caller from
/// outside would sleep during each, and the system tends to wake all the workers on its one free core.
pub(crate) fn in_pool<T: Send>(parallel: bool, work: impl FnOnce() -> T + Send) -> T {
    if parallel {
        #[cfg(feature = "threads")]
        return rayon::scope(|_| work());
    }
    work()
}

/// Maps the parts of one computation, at once if `parallel`, and stops at an error.
pub(crate) fn try_map<T: Send, R: Send, E: Send>(
    parallel: bool,
    parts: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> Result<R, E> + Send + Sync,
) -> Result<Vec<R>, E> {
    if parallel {
        #[cfg(feature = "threads")]
        return Vec::from_iter(parts).into_par_iter().with_max_len(1).map(work).collect();
    }
    parts.into_iter().map(work).collect()
}

/// As [`try_map`] on up to `workers` threads, for parts that each need a large buffer. A worker keeps its own, and takes the
/// next part whenever it is free.
pub(crate) fn try_map_with<T: Sync, B: Default, R: Send, E: Send>(
    workers: usize,
    parts: &[T],
    work: impl Fn(&mut B, &T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let serve = |_| {
        let mut buffer = B::default();
        let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < parts.len());
        taken.map(|at| Ok((at, work(&mut buffer, &parts[at])?))).collect::<Result<Vec<_>, E>>()
    };
    let done = BTreeMap::from_iter(try_map(workers > 1, 0..workers, serve)?.into_iter().flatten());
    Ok(done.into_values().collect())
}

struct Outbox<R, E, F> {
    next: usize,
    ready: BTreeMap<usize, R>,
    deliver: F,
    /// What ended the work early: an error of `deliver`, or a panic.
    failure: Option<thread::Result<E>>,
}

/// Maps a stream of items on `threads` threads, each with a state of its own, and delivers the results in order,
/// each as soon as it is ready. Up to `lead` results may wait for a slow item ahead of them.
///
/// A thread that waits for input holds up no result, so a program can keep a conversation going over a pipe.
pub(crate) fn map_in_order<T, S: Default, R: Send, E: Send>(
    items: impl Iterator<Item = T> + Send,
    (threads, lead): (usize, usize),
    work: impl Fn(&mut S, T) -> R + Sync,
    deliver: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    let inbox = Mutex::new(items.enumerate().fuse());
    let outbox = Mutex::new(Outbox { next: 0, ready: BTreeMap::new(), deliver, failure: None });
    let delivered = Condvar::new();
    let serve = || -> Option<()> {
        let mut state = S::default();
        loop {
            let (index, item) = inbox.lock().ok()?.next()?;
            let result = work(&mut state, item);
            let mut outbox = outbox.lock().ok()?;
            outbox.ready.insert(index, result);
            outbox.deliver_ready();
            delivered.notify_all();
            let crowded =
                |outbox: &mut Outbox<R, E, _>| outbox.failure.is_none() && outbox.ready.len() > lead;
            if delivered.wait_while(outbox, crowded).ok()?.failure.is_some() {
                return None;
            }
        }
    };
    // The result of a thread that panics never comes, so the others must not be left waiting for it.
    let serve = || {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(serve)) {
            outbox.lock().unwrap_or_else(PoisonError::into_inner).failure = Some(Err(panic));
            delivered.notify_all();
        }
    };
    thread::scope(|scope| {
        // A thread that cannot start only makes the work slower.
        (1..threads)
            .for_each(|_| drop(thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve)));
        serve();
    });
    let failure = outbox.into_inner().unwrap_or_else(PoisonError::into_inner).failure;
    failure.map_or(Ok(()), |failure| Err(failure.unwrap_or_else(|panic| resume_unwind(panic))))
}

impl<R, E, F: FnMut(R) -> Result<(), E>> Outbox<R, E, F> {
    fn deliver_ready(&mut self) {
        while let Some(result) = self.ready.remove(&self.next).filter(|_| self.failure.is_none()) {
            self.next += 1;
            self.failure = (self.deliver)(result).err().map(Ok);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_at_any_stage_ends_an_endless_batch_and_reaches_the_caller() {
        for (stage, lead) in (0..3).flat_map(|stage| [(stage, 0), (stage, 2), (stage, usize::MAX)]) {
            let pass = |at: i32, item: u64| {
                assert!(at != stage || item != 5, "planted");
                item
            };
            let (items, work) = ((0..).map(|item| pass(0, item)), |(): &mut (), item| pass(1, item));
            let deliver = |item| u8::try_from(pass(2, item)).map(drop);
            let ended = catch_unwind(AssertUnwindSafe(|| map_in_order(items, (4, lead), work, deliver)));
            assert_eq!(ended.unwrap_err().downcast_ref(), Some(&"planted"));
        }
    }
}
