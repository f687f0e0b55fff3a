//! What is wrong with the text of a spec.

/// Why text names no agent.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// No agent has the name.
    #[error("there is no agent `{name}`{}; the agents are {}", hint(name, known), known.join(", "))]
    #[non_exhaustive]
    UnknownAgent {
        /// The name given.
        name: String,
        /// The names there are.
        known: Vec<&'static str>,
    },
    /// The agent has no such option.
    #[error("`{agent}` has no option `{option}`{}; {}", hint(option, known), options_in_words(known))]
    #[non_exhaustive]
    UnknownOption {
        /// The agent.
        agent: &'static str,
        /// The key given.
        option: String,
        /// The keys there are.
        known: Vec<&'static str>,
    },
    /// An option cannot take the value.
    #[error("`{agent}:{option}={value}`: `{option}` takes {accepts}")]
    #[non_exhaustive]
    BadValue {
        /// The agent.
        agent: &'static str,
        /// The key.
        option: &'static str,
        /// The value given.
        value: String,
        /// The values it takes.
        accepts: String,
    },
    /// An option would have no effect, because of the value of another.
    #[error("the option `{option}` of `{agent}` has an effect only with {needs}")]
    #[non_exhaustive]
    NoEffect {
        /// The agent.
        agent: &'static str,
        /// The key.
        option: &'static str,
        /// The settings of another option, any of which would give it an effect.
        needs: String,
    },
    /// An option is given twice.
    #[error("the option `{option}` of `{agent}` is given twice")]
    #[non_exhaustive]
    Repeated {
        /// The agent.
        agent: &'static str,
        /// The key.
        option: &'static str,
    },
}

fn hint(wrong: &str, known: &[&str]) -> String {
    let wrong = wrong.to_lowercase();
    let nearest = known.iter().map(|name| (strsim::osa_distance(&wrong, name), name)).min();
    nearest
        .filter(|(distance, name)| *distance <= name.len().div_ceil(3) && *distance < name.len())
        .map_or_else(String::new, |(_, name)| format!(" (did you mean `{name}`?)"))
}

fn options_in_words(known: &[&str]) -> String {
    if known.is_empty() { "it takes none".to_owned() } else { format!("its options are {}", known.join(", ")) }
}
