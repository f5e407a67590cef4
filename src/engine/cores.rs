//! Gets a new thread a core of its own. In a virtual machine, Linux may leave it beside its parent for much of a short run.

/// Gives a function that moves whichever thread calls it off this thread's core, and leaves it free to return.
#[cfg(target_os = "linux")]
pub fn leaver() -> impl Fn() + Copy {
    use rustix::thread::{sched_getaffinity, sched_getcpu, sched_setaffinity};

    let taken = sched_getcpu();
    move || {
        let Some(allowed) = sched_getaffinity(None).ok().filter(|_| sched_getcpu() == taken) else { return };
        let mut others = allowed;
        others.unset(taken);
        // With no other core, it stays.
        let _ = sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
    }
}

#[cfg(not(target_os = "linux"))]
pub fn leaver() -> impl Fn() + Copy {
    || {}
}
