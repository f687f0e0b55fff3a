//! Entering a plan in the results, so that matches which cannot be compared are never mixed.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use rusqlite::{Connection, OptionalExtension, params};
use serde_json::Value;

use super::job::{Contestant, Rulebook, Terms};
use super::sql::{StorageError, column};
use super::{Job, Plan, schema};

/// Whatever no recorded match depends on is replaced, so a faulty sheet can be mended between runs.
const FORGET_THE_UNUSED: &str = "
    DELETE FROM settings WHERE NOT EXISTS (SELECT 1 FROM matches);
    DELETE FROM warnings WHERE game NOT IN (SELECT game FROM matches);
    DELETE FROM games WHERE name NOT IN (SELECT game FROM matches);
    DELETE FROM agents WHERE name NOT IN (SELECT agent FROM seats);
    DELETE FROM plan;
    UPDATE games SET listed = 0 WHERE listed;";

/// `plan`, with the meaning that its settings had when the recorded matches were played.
///
/// In results that version 1 began, a start clock beside `playouts` binds only remote players.
pub(super) fn continued(connection: &Connection, plan: &Plan) -> Result<Plan, StorageError> {
    let query = "SELECT 1 FROM settings, matches WHERE name = 'start-clock-binds-all' AND value = 'false'";
    let mut plan = plan.clone();
    if schema::version(connection)? == 1 || connection.prepare(query)?.exists([])? {
        Arc::make_mut(&mut plan.terms).start_clock_binds_all = Some(false);
    }
    Ok(plan)
}

pub(super) fn enter(connection: &Connection, plan: &Plan, pending: &[Job]) -> Result<(), StorageError> {
    connection.execute_batch(FORGET_THE_UNUSED)?;
    for (name, value) in by_name(&plan.terms)? {
        connection.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", [name, value.to_string()])?;
    }
    verify_terms(connection, &plan.terms)?;

    let add_game = "INSERT INTO games VALUES (?, 1, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET listed = 1";
    let none = None::<&str>;
    for game in &plan.games {
        let roles = serde_json::to_string(&game.roles)?;
        connection.execute(add_game, params![game.name, none, roles, game.sha256, game.rules])?;
        super::editions::upgrade(connection, &game.name, &game.rules, &game.sha256)?;
        verify_game(connection, &game.name, Some(&game.sha256))?;
        enter_positions(connection, game)?;
        connection.execute("DELETE FROM warnings WHERE game = ?", [&game.name])?;
        for (warning, number) in game.warnings.iter().zip(0_u32..) {
            connection
                .execute("INSERT INTO warnings VALUES (?, ?, ?)", params![game.name, number, warning.reason()])?;
        }
    }
    for (name, fault) in &plan.faulty {
        connection.execute(add_game, params![name, fault, none, none, none])?;
        verify_game(connection, name, None)?;
    }
    for agent in &plan.agents {
        if connection.execute("INSERT OR IGNORE INTO agents VALUES (?, ?)", [&agent.name, &agent.spec])? == 0 {
            verify_agent(connection, agent)?;
        }
        let (budget, swept) = (agent.budget.map(|it| it.to_string()), serde_json::to_string(&agent.swept)?);
        connection.execute(
            "INSERT OR REPLACE INTO variants VALUES (?, ?, ?, ?)",
            params![agent.name, agent.family, budget, swept],
        )?;
    }

    let test = plan.sprt.as_ref().map(serde_json::to_string).transpose()?;
    connection.execute("INSERT INTO plan SELECT count(*) + ?, ? FROM matches", params![pending.len() as i64, test])?;
    forget_failures_except(connection, pending)
}

/// Checks that the file still describes the job's settings, game and agents.
pub(super) fn verify(connection: &Connection, job: &Job) -> Result<(), StorageError> {
    verify_terms(connection, &job.terms)?;
    verify_game(connection, &job.game.name, Some(&job.game.sha256))?;
    job.sides().try_for_each(|agent| verify_agent(connection, agent))
}

fn enter_positions(connection: &Connection, game: &Rulebook) -> Result<(), StorageError> {
    let now = (!game.openings.is_empty()).then(|| serde_json::to_string(&game.openings)).transpose()?;
    if !connection.prepare_cached("SELECT 1 FROM matches WHERE game = ?")?.exists([&game.name])? {
        connection.execute("INSERT INTO positions SELECT ?1, ?2 WHERE ?2 NOT NULL", params![game.name, now])?;
    } else if look_up(connection, "SELECT positions FROM positions WHERE game = ?", &game.name)? != now {
        return Err(StorageError::Changed(format!(
            "the positions of `{}` differ from those in these results",
            game.name
        )));
    }
    Ok(())
}

fn forget_failures_except(connection: &Connection, pending: &[Job]) -> Result<(), StorageError> {
    let mut stale: HashSet<_> = column(connection, "SELECT id FROM failures")?;
    if !stale.is_empty() {
        for job in pending {
            stale.remove(&job.id());
        }
    }
    for id in stale {
        connection.execute("DELETE FROM failures WHERE id = ?", [id])?;
    }
    Ok(())
}

fn by_name(terms: &Terms) -> serde_json::Result<BTreeMap<String, Value>> {
    serde_json::from_value(serde_json::to_value(terms)?)
}

fn look_up(connection: &Connection, query: &str, name: &str) -> Result<Option<String>, StorageError> {
    Ok(connection.prepare_cached(query)?.query_row([name], |row| row.get(0)).optional()?.flatten())
}

fn verify_terms(connection: &Connection, terms: &Terms) -> Result<(), StorageError> {
    for (name, value) in by_name(terms)? {
        let (now, then) = (value.to_string(), look_up(connection, "SELECT value FROM settings WHERE name = ?", &name)?);
        if then.as_ref() != Some(&now) {
            let [now, then] =
                [Some(&*now), then.as_deref()].map(|value| value.filter(|&value| value != "null").unwrap_or("not set"));
            return Err(StorageError::Changed(format!("`{name}` is {then} in these results, but {now} in this run")));
        }
    }
    Ok(())
}

fn verify_game(connection: &Connection, name: &str, sha256: Option<&str>) -> Result<(), StorageError> {
    if look_up(connection, "SELECT sha256 FROM games WHERE name = ?", name)?.as_deref() == sha256 {
        return Ok(());
    }
    Err(StorageError::Changed(format!("the sheet of `{name}` differs from the one in these results")))
}

fn verify_agent(
    connection: &Connection,
    Contestant { name, spec, budget, .. }: &Contestant,
) -> Result<(), StorageError> {
    let query =
        "SELECT spec || ifnull(' ' || budget, '') FROM agents LEFT JOIN variants ON agent = name WHERE name = ?";
    let now = budget.map_or_else(|| spec.clone(), |budget| format!("{spec} {budget}"));
    match look_up(connection, query, name)? {
        Some(then) if then == now => Ok(()),
        Some(then) => {
            Err(StorageError::Changed(format!("`{name}` is `{then}` in these results, but `{now}` in this run")))
        }
        None => Err(StorageError::Changed(format!("`{name}` is not an agent of these results"))),
    }
}
