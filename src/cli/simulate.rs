//! `woundbook simulate`: a script's fights, fought many times.

use std::io::IsTerminal;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::print::{ASKING, BOLD, Printer};
use super::script::Script;
use super::{Exit, Failure};
use crate::limits;
use crate::narrate::Block;
use crate::refusal::{Refusal, refuse};
use crate::rules::Table;
use crate::simulate::{Aid, Changes, Chart, Fault, Healing, Progress, Report, Setup, Simulation, Tactics};
use crate::simulate::{Targeting, Twin};
use crate::store::Campaign;
use crate::word::{listed, plain, variants};

/// Fight a script's fights many times, and compare with standard fifth edition
///
/// Each fight line is fought to its end, the party against the monsters. Other lines apply in each run as they
/// would at the table.
#[derive(Debug, Args)]
pub struct Simulate {
    /// How many times to play the script
    #[arg(long, value_name = "N", default_value_t = Setup::USUAL_RUNS)]
    runs: u64,
    /// Roll the same dice each time [default: a new seed, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The result is the same on any number [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Start from this campaign's table, rules and monsters; it is not changed [default: an empty table]
    #[arg(long, value_name = "FILE")]
    campaign: Option<PathBuf>,
    /// Print this one run as a log
    #[arg(long, value_name = "RUN", requires = "seed")]
    replay: Option<NonZero<u64>>,
    /// Replay it under the rules that are compared with
    #[arg(long, requires = "replay", conflicts_with = "no_baseline")]
    twin: bool,
    /// A file with a command on each line, or - for standard input
    script: PathBuf,
    #[command(flatten)]
    comparison: Comparison,
    #[command(flatten)]
    tactics: TacticFlags,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
struct Comparison {
    /// Play by this rule pack: a file, or the name of one that comes with Woundbook
    #[arg(long, value_name = "PACK")]
    rules: Option<PathBuf>,
    /// Leave out the comparison with standard fifth edition
    #[arg(long, conflicts_with_all = ["against", "against_rules"])]
    no_baseline: bool,
    /// Compare with these options instead, such as massive-multiple=3
    #[arg(long, value_name = "OPTION=VALUE", value_delimiter = ',')]
    against: Vec<String>,
    /// Compare with this rule pack instead
    #[arg(long, value_name = "PACK")]
    against_rules: Option<PathBuf>,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Tactics")]
struct TacticFlags {
    /// Whom the party attacks: the weakest, each in turn, or anyone
    #[arg(long, value_name = "HOW", ignore_case = true, value_parser = word::<Targeting>())]
    #[arg(default_value_t = Tactics::default().party_targeting)]
    party_targeting: Targeting,
    /// Whom the monsters attack
    #[arg(long, value_name = "HOW", ignore_case = true, value_parser = word::<Targeting>())]
    #[arg(default_value_t = Tactics::default().monster_targeting)]
    monster_targeting: Targeting,
    /// Monsters go on attacking the fallen
    #[arg(long)]
    finish_off: bool,
    /// Who is worth an action that heals
    #[arg(long, value_name = "WHO", ignore_case = true, value_parser = word::<Healing>())]
    #[arg(default_value_t = Tactics::default().healing)]
    healing: Healing,
    /// After a win: nothing, help for the fallen, or quick fixes too
    #[arg(long, ignore_case = true, value_parser = word::<Aid>(), default_value_t = Tactics::default().aid)]
    aid: Aid,
    /// The percentage of its turns in which a creature moves
    #[arg(long, value_name = "PERCENT", default_value_t = Tactics::default().moves)]
    moves: u8,
    /// Stop a fight that is undecided after this round
    #[arg(long, value_name = "N", default_value_t = Tactics::default().round_limit)]
    round_limit: u32,
}

fn word<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantArray + Copy + Into<&'static str> + std::str::FromStr<Err = strum::ParseError> + Send + Sync,
{
    PossibleValuesParser::new(variants::<T>().map(|(word, _)| word)).try_map(|word| word.parse::<T>())
}

impl Simulate {
    pub fn run(self) -> Exit {
        if self.threads.is_some_and(|threads| threads.get() > limits::THREADS) {
            refuse!("That is too many threads: the limit is {}.", limits::THREADS);
        }
        let (script, setup) = (self.read_script()?, self.setup()?);
        let simulation = Simulation::new(&script, setup).map_err(|fault| self.tell(fault))?;
        let mut out = Printer::stdout();
        if let Some(run) = self.replay {
            let lines = simulation.replay(run.get(), self.twin).map_err(|fault| self.tell(fault))?;
            return Ok(if self.json { out.json(&serde_json::json!({ "events": lines })) } else { out.lines(&lines) }?);
        }
        let report = self.play(&simulation).map_err(|fault| self.tell(fault))?;
        if self.json { out.json(&report) } else { print(&mut out, &report) }?;
        if report.runs < simulation.runs() {
            refuse!("Cancelled. These are the figures of the first {} runs.", report.runs);
        }
        Ok(())
    }

    fn read_script(&self) -> Result<String, Refusal> {
        let (mut script, mut text) = (Script::open(&self.script)?, String::new());
        while let Some(line) = script.next_line()? {
            text.extend([&line[..], "\n"]);
            if text.len() > limits::SIMULATED_BYTES {
                refuse!("That script is too long to simulate: the limit is {} MiB.", limits::SIMULATED_BYTES >> 20);
            }
        }
        Ok(text)
    }

    fn setup(&self) -> Result<Setup, Failure> {
        let campaign = super::with_own_monsters(match &self.campaign {
            None => Campaign::in_memory()?,
            Some(path) if !path.exists() => refuse!("There is no campaign {}.", plain(&path.display().to_string())),
            Some(path) => Campaign::open_even_read_only(path)?,
        });
        let (mut table, bestiary) = (campaign.table().clone(), campaign.bestiary().clone());
        let TacticFlags { party_targeting, monster_targeting, finish_off, healing, aid, moves, round_limit } =
            self.tactics;
        let tactics = Tactics { party_targeting, monster_targeting, finish_off, healing, aid, moves, round_limit };
        let (twin, seed) = (self.comparison.twin(&table)?, self.seed.unwrap_or_else(Setup::new_seed));
        if let Some(pack) = &self.comparison.rules {
            table.adopt(&super::rules::read(pack, table.options.edition)?);
        }
        Ok(Setup { table, bestiary, tactics, twin, runs: self.runs, seed })
    }

    /// At a terminal there is a bar, and Ctrl-C stops with the runs so far.
    fn play(&self, simulation: &Simulation) -> Result<Report, Fault> {
        let progress = Progress::default();
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().ok();
        let Some(runtime) = std::io::stderr().is_terminal().then(runtime).flatten() else {
            return simulation.play(self.threads, &progress);
        };
        let (finished, awaited) = tokio::sync::oneshot::channel();
        std::thread::scope(|scope| {
            let watcher = scope.spawn(|| runtime.block_on(watch(&progress, simulation.runs(), awaited)));
            let report = simulation.play(self.threads, &progress);
            _ = (finished.send(()), watcher.join());
            report
        })
    }

    fn tell(&self, Fault { line, refusal }: Fault) -> Failure {
        let refusal = crate::syntax::advised(refusal);
        let Some((number, text)) = line else { return refusal.into() };
        let name = plain(&self.script.display().to_string());
        let place = if name == "-" { format!("Line {number}") } else { format!("{name}, line {number}") };
        Printer::stderr().refusal(&refusal, &text, Some(&place)).map_or_else(Failure::from, |()| Failure::Reported)
    }
}

impl Comparison {
    /// `table` is as it was before `--rules`, so that one pack's options do not reach the other's runs.
    fn twin(&self, table: &Table) -> Result<Twin, Failure> {
        let mut changes = Changes::default();
        if let Some(pack) = &self.against_rules {
            changes.pack = Some((super::rules::read(pack, table.options.edition)?, table.options));
        }
        self.against.iter().try_for_each(|setting| changes.set(setting))?;
        Ok(match () {
            () if self.no_baseline => Twin::None,
            () if self.against.is_empty() && changes.pack.is_none() => Twin::Standard,
            () => Twin::Other(changes),
        })
    }
}

async fn watch(progress: &Progress, runs: u64, mut finished: tokio::sync::oneshot::Receiver<()>) {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} runs, {eta} left. Ctrl-C stops.");
    let bar = ProgressBar::new(runs).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut interrupted = std::pin::pin!(tokio::signal::ctrl_c());
    loop {
        tokio::select! {
            _ = &mut finished => break,
            _ = &mut interrupted => break progress.cancel(),
            () = tokio::time::sleep(Duration::from_millis(200)) => bar.set_position(progress.done()),
        }
    }
    bar.finish_and_clear();
}

fn print(out: &mut Printer, report: &Report) -> std::io::Result<()> {
    out.text(&report.extent())?;
    out.styled(BOLD, 0, &report.headline())?;
    report.warnings().iter().try_for_each(|warning| out.styled(ASKING, 0, warning))?;
    let mut blocks: Vec<_> = report.charts().into_iter().flat_map(drawn).collect();
    blocks.push(Block::Heading("Assumed".into()));
    blocks.extend(report.assumptions.iter().map(|text| Block::Text(format!("- {text}"))));
    if !report.ignored.is_empty() {
        blocks.extend([Block::Heading("Ignored".into()), Block::Pairs(report.left_out())]);
    }
    let firsts = listed(report.runs_to_replay().iter().map(|(sort, run)| format!("{sort} in run {run}")), "and");
    let firsts = if firsts.is_empty() { firsts } else { format!(" There is {firsts}.") };
    let replay = format!("To read one run, add: --seed {} --replay RUN.{firsts}", report.seed);
    blocks.extend([Block::Heading("Replay".into()), Block::Text(replay)]);
    out.text("")?;
    out.blocks(&blocks)
}

/// A table with many figures has no room for bars.
fn drawn(Chart { title, note, mut head, rows, .. }: Chart) -> Vec<Block> {
    let barred = head.len() <= 4;
    head.extend(barred.then(String::new));
    let rows = rows.into_iter().map(|mut row| {
        row.cells.extend(barred.then(|| bar(row.bars.first().copied().unwrap_or(0.0))));
        row.cells
    });
    let table = Block::Table { head, rows: rows.collect() };
    [Block::Heading(title), table].into_iter().chain((!note.is_empty()).then_some(Block::Text(note))).collect()
}

fn bar(share: f64) -> String {
    const WIDTH: f64 = 24.0;
    let eighths = (share * WIDTH * 8.0).ceil() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
