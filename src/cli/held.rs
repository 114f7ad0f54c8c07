//! An open campaign that is closed however the program is stopped, so that it is left as one file.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use crate::store::Campaign;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// How long the command in hand may delay the end. Whatever was answered is saved either way.
const GRACE: Duration = Duration::from_secs(3);

/// A campaign, or something that has one.
pub struct Held<T: AsMut<Campaign>>(Arc<Mutex<T>>);

impl<T: AsMut<Campaign> + Send + 'static> Held<T> {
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
            let mut holder = shared.as_deref().map(lock);
            holder.iter_mut().for_each(|holder| holder.as_mut().close());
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

impl<T: AsMut<Campaign>> Drop for Held<T> {
    fn drop(&mut self) {
        lock(&self.0).as_mut().close();
    }
}

/// A panic elsewhere cannot have left half a command, since each is one transaction.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AsMut<Self> for Campaign {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}
