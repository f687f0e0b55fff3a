//! Taking agents out of the results.

use rusqlite::Connection;

use super::sql::StorageError;

/// Each recorded agent, with the name of its entry in the file.
pub(super) fn recorded(connection: &Connection) -> Result<Vec<(String, String)>, StorageError> {
    let query = "SELECT name, ifnull(family, name) FROM agents LEFT JOIN variants ON agent = name ORDER BY 1";
    Ok(connection.prepare(query)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
}

/// The agents that `names` mean. Each is one of the `known` agents of `place`, or else the entry of some.
pub(super) fn resolve(names: &[String], known: &[(String, String)], place: &str) -> Result<Vec<String>, StorageError> {
    let mut agents = Vec::new();
    for name in names {
        let is_agent = known.iter().any(|(agent, _)| agent == name);
        let meant = known.iter().filter(|(agent, family)| name == if is_agent { agent } else { family });
        if meant.clone().count() == 0 {
            let all = known.iter().map(|(agent, _)| format!("`{agent}`")).collect::<Vec<_>>().join(", ");
            return Err(StorageError::NoAgent(format!("`{name}` is not an agent of {place}; those are {all}")));
        }
        agents.extend(meant.map(|(agent, _)| agent.clone()));
    }
    Ok(agents)
}

/// Deletes all that names these agents, and gives the number of their matches.
pub(super) fn delete(connection: &Connection, agents: &[String]) -> Result<usize, StorageError> {
    let mut matches = 0;
    for agent in agents {
        matches += connection.execute("DELETE FROM matches WHERE ?1 IN (first, second)", [agent])?;
        connection.execute("DELETE FROM failures WHERE ?1 IN (first, second)", [agent])?;
        connection.execute("DELETE FROM agents WHERE name = ?", [agent])?;
        connection.execute(
            "UPDATE plan SET sprt = NULL WHERE ? IN (SELECT value FROM json_each(sprt, '$.agents'))",
            [agent],
        )?;
    }
    connection.execute("UPDATE plan SET matches = max(0, matches - ?)", [matches as i64])?;
    Ok(matches)
}
