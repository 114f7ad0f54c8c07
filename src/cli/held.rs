//! An open campaign that is not left in the middle of a save, and so with a journal, when the program is stopped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// How long the command in hand may delay the end. Whatever was answered is saved either way.
const GRACE: Duration = Duration::from_secs(3);

/// A campaign, or something that has one.
pub struct Held<T>(Arc<Mutex<T>>);

impl<T: Send + 'static> Held<T> {
    /// Takes over Ctrl-C, a closed window and a request to end. One to a process.
    pub fn new(holder: T) -> Self {
        let held = Self(Arc::new(Mutex::new(holder)));
        let shared = held.share();
        // Without the handler, the next opening tidies up instead.
        _ = ctrlc::set_handler(move || {
            std::thread::spawn(|| {
                std::thread::sleep(GRACE);
                std::process::exit(INTERRUPTED)
            });
            let shared = shared.upgrade();
            let _between_commands = shared.as_deref().map(lock);
            std::process::exit(INTERRUPTED)
        });
        held
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        lock(&self.0)
    }

    pub fn share(&self) -> Weak<Mutex<T>> {
        Arc::downgrade(&self.0)
    }
}

/// A panic elsewhere cannot have left half a command, since each is one transaction.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
