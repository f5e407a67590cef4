//! Spreads work over threads and hands the results on in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Calls `work` on each item, on up to `threads` threads, and `take` on each result in the items' order.
pub fn for_each_in_order<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: impl Fn(&T) -> R + Sync,
    mut take: impl FnMut(R),
) {
    let threads = threads.min(items.len());
    if threads <= 1 {
        return items.iter().map(work).for_each(take);
    }
    let next = AtomicUsize::new(0);
    let claim = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        items.get(index).map(|item| (index, work(item)))
    };
    // The bound keeps results from piling up behind a slow reader of the output.
    let (sender, receiver) = mpsc::sync_channel(threads * 16);
    thread::scope(|scope| {
        for sender in vec![sender; threads - 1] {
            scope.spawn(move || std::iter::from_fn(claim).try_for_each(|result| sender.send(result).ok()));
        }
        let receiver = receiver;
        let mut ready = BTreeMap::new();
        for index in 0..items.len() {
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
