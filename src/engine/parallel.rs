//! Spreads work over threads and hands the results on in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::cores;

/// Enough for the deepest expression, even in a debug build.
const STACK_BYTES: usize = 4 << 20;

/// Calls `work` on each item, on up to `threads` threads, and `take` on each result in the items' order.
pub fn for_each_in_order<T, R: Send>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R),
) {
    let items = items.into_iter();
    let (count, threads) = (items.len(), threads.min(items.len()));
    if threads <= 1 {
        return items.map(work).for_each(take);
    }
    let items = Mutex::new(items.enumerate());
    let claim = || {
        let (index, item) = items.lock().ok()?.next()?;
        Some((index, work(item)))
    };
    // The bound keeps results from piling up behind a slow reader of the output.
    let (sender, receiver) = mpsc::sync_channel(threads * 16);
    thread::scope(|scope| {
        let leave_this_core = cores::leaver();
        for sender in vec![sender; threads - 1] {
            // If the system has no thread to give, the others do its share.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                leave_this_core();
                std::iter::from_fn(claim).try_for_each(|result| sender.send(result).ok())
            });
            // A new thread can queue behind its parent for milliseconds, so the parent lets it run and move.
            thread::yield_now();
        }
        let receiver = receiver;
        let mut ready = BTreeMap::new();
        for index in 0..count {
            // This thread works too whenever the next result is not there yet.
            while !ready.contains_key(&index) {
                let Some((done, result)) = receiver.try_recv().ok().or_else(claim).or_else(|| receiver.recv().ok())
                else {
                    return;
                };
                ready.insert(done, result);
            }
            ready.remove(&index).into_iter().for_each(&mut take);
        }
    });
}
