//! The SQLite file.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior, params};

use super::job::Played;
use super::sql::{StorageError, column};
use super::{Error, Job, Outcome, Plan, Report, Sprt, enrol, report, schema, traces, withdraw};
use crate::players::Effort;

/// How long to wait for another run, or a reader, to let go of the file.
const PATIENCE: Duration = Duration::from_secs(60);

/// A tournament's results. Each match is written in one transaction, so the file never holds part of one.
///
/// The file keeps SQLite's rollback journal. Unlike a write-ahead log, that leaves every finished match in the one
/// file, which can be read on a full disk.
pub struct Results {
    path: PathBuf,
    connection: Connection,
}

impl Results {
    /// Opens the results of a tournament that has begun, whether or not it is still running.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        // Writable where that is allowed, to roll back what a killed run left half written.
        Self::connect_to_results(path.as_ref(), OpenFlags::SQLITE_OPEN_READ_WRITE)
    }

    /// Opens results without ever writing to them. Each call then sees what has been recorded by that time.
    ///
    /// Unlike [`Results::open`], it fails on a file that a killed run left half written.
    pub fn open_read_only(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::connect_to_results(path.as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY)
    }

    fn connect_to_results(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        let results = Self::connect(path, flags)?;
        results.read(|connection| match schema::version(connection)? {
            0 => Err(StorageError::Format("it holds no results".to_owned())),
            _ => Ok(()),
        })?;
        Ok(results)
    }

    /// Opens or creates the results for `plan`, and enters its settings, games and agents.
    ///
    /// # Errors
    ///
    /// Among others, [`Error::Changed`] if recorded matches had other settings, or other rules or agents by the
    /// same names. The file then stays as it was.
    pub fn prepare(path: impl AsRef<Path>, plan: &Plan) -> Result<Self, Error> {
        Self::prepare_to_redo(path, plan, &[])
    }

    /// As [`Results::prepare`], but it first deletes every match of some of the plan's agents, which may have changed.
    /// The name of a sweep stands for all its agents. After an error nothing is deleted.
    pub fn prepare_to_redo(path: impl AsRef<Path>, plan: &Plan, agents: &[String]) -> Result<Self, Error> {
        let known: Vec<_> = plan.agents.iter().map(|agent| (agent.name.clone(), agent.family.clone())).collect();
        let agents = withdraw::resolve(agents, &known, "the tournament").map_err(|it| it.in_file(path.as_ref()))?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        Self::connect(path.as_ref(), flags)?.enter(plan, &agents)
    }

    /// Results for `plan` that are kept in no file, and so end with this value.
    pub fn in_memory(plan: &Plan) -> Result<Self, Error> {
        let path = PathBuf::from("the results");
        let connection = Connection::open_in_memory().map_err(|error| StorageError::from(error).in_file(&path))?;
        Self { path, connection }.enter(plan, &[])
    }

    fn enter(mut self, plan: &Plan, redone: &[String]) -> Result<Self, Error> {
        self.write(|connection| {
            schema::upgrade(connection)?;
            withdraw::delete(connection, redone)?;
            let plan = enrol::continued(connection, plan)?;
            enrol::enter(connection, &plan, &pending(connection, &plan)?)
        })?;
        Ok(self)
    }

    /// Deletes some agents, with every match that they played, and gives the number of those. The name of a sweep
    /// stands for all its agents. After an error nothing is deleted.
    pub fn drop_agents(&mut self, agents: &[String]) -> Result<usize, Error> {
        self.write(|connection| {
            schema::upgrade(connection)?;
            withdraw::delete(connection, &withdraw::resolve(agents, &withdraw::recorded(connection)?, "these results")?)
        })
    }

    /// Whether a file begins as SQLite's do.
    pub fn is_database(path: impl AsRef<Path>) -> bool {
        let (path, mut header) = (path.as_ref(), [0; 16]);
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
            && header == *b"SQLite format 3\0"
    }

    /// The matches of `plan` that have no result, in the order of play. Those that failed before are among them.
    pub fn pending(&self, plan: &Plan) -> Result<Vec<Job>, Error> {
        self.read(|connection| pending(connection, &enrol::continued(connection, plan)?))
    }

    /// Whether the match has a result.
    pub(super) fn contains(&self, job: &Job) -> Result<bool, Error> {
        self.read(|connection| contains(connection, &job.id()))
    }

    /// Keeps an outcome, unless its match already has a result.
    pub fn record(&mut self, job: &Job, outcome: &Outcome) -> Result<(), Error> {
        self.write(|connection| {
            schema::upgrade(connection)?;
            // Until there is a result, another run may replace the settings, a game or an agent.
            enrol::verify(connection, job)?;
            let id = job.id();
            if contains(connection, &id)? {
                return Ok(());
            }
            connection.execute("DELETE FROM failures WHERE id = ?", [&id])?;
            match &outcome.0 {
                Ok(played) => insert(connection, &id, job, played),
                Err(reason) => {
                    let row = params![id, job.game.name, job.first.name, job.second_name(), job.number, reason];
                    connection.execute("INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?)", row)?;
                    Ok(())
                }
            }
        })
    }

    /// The results so far, with `test` in place of the sequential test that the latest run asked for.
    pub fn report(&self, test: Option<&Sprt>) -> Result<Report, Error> {
        self.read(|connection| report::gather(connection, test))
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        let storage = |cause| Error::Storage { path: path.to_owned(), cause };
        // Absolute, since SQLite gives a meaning to names such as `:memory:` and `file:x`.
        let absolute = path::absolute(path).map_err(|error| storage(error.to_string()))?;
        let cannot_open = |_| storage("cannot open this file; check that its folder exists, and who may use it".into());
        let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(absolute, flags).map_err(cannot_open)?;
        connection.busy_timeout(PATIENCE).map_err(|error| storage(error.to_string()))?;
        Ok(Self { path: path.to_owned(), connection })
    }

    /// Reads one consistent state of the file.
    pub(super) fn read<T>(&self, action: impl FnOnce(&Connection) -> Result<T, StorageError>) -> Result<T, Error> {
        let read = || action(&*self.connection.unchecked_transaction()?);
        read().map_err(|trouble| trouble.in_file(&self.path))
    }

    /// Makes all of a change, or none.
    fn write<T>(&mut self, action: impl FnOnce(&Connection) -> Result<T, StorageError>) -> Result<T, Error> {
        let write = |connection: &mut Connection| -> Result<T, StorageError> {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let outcome = action(&transaction)?;
            transaction.commit()?;
            Ok(outcome)
        };
        write(&mut self.connection).map_err(|trouble| trouble.in_file(&self.path))
    }
}

fn pending(connection: &Connection, plan: &Plan) -> Result<Vec<Job>, StorageError> {
    let done: HashSet<_> = column(connection, "SELECT id FROM matches")?;
    let mut jobs = plan.jobs();
    jobs.retain(|job| done.is_empty() || !done.contains(&job.id()));
    Ok(jobs)
}

fn contains(connection: &Connection, id: &str) -> Result<bool, StorageError> {
    Ok(connection.prepare_cached("SELECT 1 FROM matches WHERE id = ?")?.exists([id])?)
}

fn insert(connection: &Connection, id: &str, job: &Job, played: &Played) -> Result<(), StorageError> {
    let Played { version, engine, ending, fault, seats, steps, problems, .. } = played;
    if seats.len() != job.game.players.len() {
        return Err(StorageError::Format(format!("the outcome given for {job} is of another game")));
    }
    connection.prepare_cached("INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute(params![
        id,
        job.game.name,
        job.first.name,
        job.second_name(),
        job.number,
        job.seed() as i64,
        job.score(played),
        steps.len() as i64,
        ending,
        fault,
        engine,
        version,
    ])?;
    let mut add_seat = connection.prepare_cached("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for ((agent, seat), role) in job.seats().into_iter().zip(seats).zip(&job.game.players) {
        add_seat.execute(params![id, role, agent.name, seat.goal, seat.late, seat.illegal, seat.crash])?;
        if let Some(Effort { moves, playouts, move_time, start_time }) = seat.effort {
            let row = params![id, role, moves, i64::try_from(playouts).unwrap_or(i64::MAX)];
            connection.prepare_cached("INSERT INTO efforts VALUES (?, ?, ?, ?)")?.execute(row)?;
            let row = params![id, role, start_time.as_secs_f64(), move_time.as_secs_f64()];
            connection.prepare_cached("INSERT INTO times VALUES (?, ?, ?, ?)")?.execute(row)?;
        }
    }
    let mut add_move = connection.prepare_cached("INSERT INTO moves VALUES (?, ?, ?, ?, ?)")?;
    for (joint, step) in steps.iter().zip(1_u32..) {
        for ((action, lapse), role) in joint.iter().zip(0_u32..) {
            add_move.execute(params![id, step, role, action, lapse])?;
        }
    }
    for (topic, what) in problems {
        connection.prepare_cached("INSERT INTO problems VALUES (?, ?, ?)")?.execute([id, topic, what])?;
    }
    traces::insert(connection, id, played)
}
