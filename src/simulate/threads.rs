//! What needs the system: threads to share the runs out among, and a new seed.

use std::num::NonZero;
use std::thread;

use super::{Fault, Progress, Report, Setup, Simulation, Tally};

impl Setup {
    /// Short enough to type, for a replay.
    pub fn new_seed() -> u64 {
        getrandom::u64().unwrap_or_default() % 1_000_000
    }
}

impl Simulation {
    /// Plays until the runs are done or cancelled. There is a thread for each core, unless fewer are asked for.
    pub fn play(&self, threads: Option<NonZero<usize>>, progress: &Progress) -> Result<Report, Fault> {
        let wanted = usable(threads).min(self.runs.div_ceil(self.batch()) as usize);
        if wanted <= 1 {
            // Also where there are no threads, as in a browser.
            return Ok(self.report(&self.work(progress)?));
        }
        thread::scope(|scope| {
            // A thread that the system will not give only leaves more for the others.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, || self.work(progress)).ok();
            let others: Vec<_> = (1..wanted).filter_map(spawn).collect();
            let own = self.work(progress);
            let joined =
                others.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            let tally = joined.fold(own, |sum, tally| Ok(Tally::merge(sum?, tally?)))?;
            Ok(self.report(&tally))
        })
    }
}

/// More than the cores would be no faster, and each reserves memory that a capped process may not have.
fn usable(asked: Option<NonZero<usize>>) -> usize {
    asked.into_iter().chain(thread::available_parallelism().ok()).min().map_or(1, NonZero::get)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_never_more_threads_than_cores() {
        let cores = thread::available_parallelism().unwrap().get();
        assert_eq!([None, NonZero::new(1), NonZero::new(cores + 62)].map(usable), [cores, 1, cores]);
    }
}
