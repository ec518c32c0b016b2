//! Runs the engine without the GIL, so that other threads go on and Ctrl-C still works.

use std::cell::Cell;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::analysis::Options;
use crate::budget::Monitor;

const POLL: Duration = Duration::from_millis(50);

/// Runs `work` on a thread of its own, while this one watches for signals: only Python's main thread
/// can handle them.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    options: &Options,
    work: impl FnOnce(&Options) -> T + Send,
) -> PyResult<T> {
    let monitor = Arc::new(Monitor::default());
    let options = Options { monitor: Some(monitor.clone()), ..options.clone() };
    py.detach(|| {
        thread::scope(|scope| {
            let (finished, running) = mpsc::channel::<()>();
            let worker = scope.spawn(move || {
                let _finished = finished;
                work(&options)
            });
            while running.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).inspect_err(|_| monitor.cancel())?;
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

/// As [`interruptible`], for work that shares one count between `threads`. There is one by default, and it is the
/// caller's own, since starting another costs more than most analyses.
pub fn on_threads<T: Send>(
    py: Python<'_>,
    threads: Option<usize>,
    options: &Options,
    work: impl FnOnce(&Options) -> T + Send,
) -> PyResult<T> {
    if let Some(threads @ 2..) = threads {
        let (pool, options) = (pool(threads)?, Options { parallel: true, ..options.clone() });
        return interruptible(py, &options, |options| pool.install(|| work(options)));
    }
    let options = Options { monitor: Some(Arc::new(Monitor::asking(is_interrupted))), ..options.clone() };
    // A signal's handler may call us in turn.
    let outer = SIGNALS.replace(Some(Ok(Instant::now() + POLL)));
    let result = py.detach(|| work(&options));
    SIGNALS.replace(outer).transpose().map(|_| result)
}

/// A pool for one call, because the global one would hang in a forked data loader. Zero is a thread for each core.
pub fn pool(threads: usize) -> PyResult<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(crate::threads::count(Some(threads))).build();
    pool.map_err(|error| PyOSError::new_err(error.to_string()))
}

thread_local! {
    /// While the engine runs on the caller's thread: when to look for signals next, or what a handler raised.
    static SIGNALS: Cell<Option<PyResult<Instant>>> = const { Cell::new(None) };
}

fn is_interrupted() -> bool {
    let state = match SIGNALS.take() {
        Some(Ok(due)) if Instant::now() >= due => {
            Some(Python::attach(|py| py.check_signals()).map(|()| Instant::now() + POLL))
        }
        state => state,
    };
    let is_raised = matches!(state, Some(Err(_)));
    SIGNALS.set(state);
    is_raised
}
