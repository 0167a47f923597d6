//! Turns signals into a request to stop, which a run answers between chunks.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::Status;

/// The number of the first signal, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Signal(u8);

impl Signal {
    pub(super) fn number(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            signal_hook::low_level::signal_name(self.0.into())
                .unwrap_or("a signal"),
        )
    }
}

/// From now on, a signal only asks the run to stop.
pub(super) fn catch() -> Result<()> {
    install().context("cannot set up the handling of signals")
}

pub(super) fn caught() -> Option<Signal> {
    Some(Signal(CAUGHT.load(Relaxed) as u8)).filter(|signal| signal.0 > 0)
}

/// What a progress callback should answer.
pub(super) fn flow() -> ControlFlow<()> {
    caught().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
}

/// The status of a run that has printed its result.
pub(super) fn status() -> Status {
    caught().map_or(Status::Done, Status::Stopped)
}

/// Makes a write past `ulimit -f` an error like a full disk, and not a death.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        Arc::default(),
    );
}

#[cfg(unix)]
fn install() -> std::io::Result<()> {
    use std::thread;
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGHUP, SIGUSR1};

    /// `timeout` and some shells deliver one Ctrl-C twice in a row. This long
    /// is left to the save, and to a person it is still at once.
    const GRACE: Duration = Duration::from_millis(250);

    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGUSR1]
        .into_iter()
        .filter(|&s| !is_ignored(s));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    let listen = move || -> Option<()> {
        let mut arrivals = signals.forever();
        CAUGHT.store(arrivals.next()? as usize, Relaxed);
        let first = Instant::now();
        arrivals.find(|&signal| signal == SIGINT)?;
        thread::sleep(GRACE.saturating_sub(first.elapsed()));
        signal_hook::low_level::exit(128 + SIGINT)
    };
    thread::Builder::new().spawn(listen).map(drop)
}

/// Whether the parent, such as `nohup`, left `signal` ignored.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`. With a null new action, the
    // call only writes the current one to it.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn install() -> std::io::Result<()> {
    use signal_hook::flag;

    let again = Arc::default();
    flag::register_conditional_shutdown(
        SIGINT,
        128 + SIGINT,
        Arc::clone(&again),
    )?;
    flag::register(SIGINT, again)?;
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, Arc::clone(&CAUGHT), signal as usize)?;
    }
    Ok(())
}
