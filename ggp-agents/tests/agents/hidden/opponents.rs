//! The players that adapt to their opponents.
