//! Spreads work over threads and hands the results on in order.

use std::collections::BTreeMap;
use std::sync::{Mutex, mpsc};
use std::thread;

use super::cores;

/// Enough for the deepest expression, even in a debug build.
const STACK_BYTES: usize = 4 << 20;

/// Calls `work` on each item, on up to `threads` threads, and `take` on each result in the items' order.
///
/// What `take` returns is freed by the thread that made the result, since any other would wait for that one's allocator.
pub fn for_each_in_order<T, R: Send, Spent: Send>(
    items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Spent,
) {
    let items = items.into_iter();
    let (count, threads) = (items.len(), threads.min(items.len()));
    if threads <= 1 {
        return items.map(work).map(take).for_each(drop);
    }
    let items = Mutex::new(items.enumerate());
    let worker = || {
        let (back, spent) = mpsc::channel();
        let (items, work) = (&items, &work);
        std::iter::from_fn(move || {
            spent.try_iter().for_each(drop::<Spent>);
            let (index, item) = items.lock().ok()?.next()?;
            Some((index, (work(item), back.clone())))
        })
    };
    // The bound keeps results from piling up behind a slow reader of the output.
    let (sender, receiver) = mpsc::sync_channel(threads * 16);
    thread::scope(|scope| {
        let leave_this_core = cores::leaver();
        for sender in vec![sender; threads - 1] {
            // If the system has no thread to give, the others do its share.
            let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                leave_this_core();
                worker().try_for_each(|result| sender.send(result).ok())
            });
            // A new thread can queue behind its parent for milliseconds, so the parent lets it run and move.
            thread::yield_now();
        }
        let receiver = receiver;
        let (mut own, mut ready) = (worker(), BTreeMap::new());
        for index in 0..count {
            // This thread works too whenever the next result is not there yet.
            while !ready.contains_key(&index) {
                let Some((done, result)) =
                    receiver.try_recv().ok().or_else(|| own.next()).or_else(|| receiver.recv().ok())
                else {
                    return;
                };
                ready.insert(done, result);
            }
            if let Some((result, back)) = ready.remove(&index) {
                let _ = back.send(take(result));
            }
        }
    });
}
