//! From the names in a sheet, and the name of its file, to Rust identifiers and to harmless text.

use std::collections::HashSet;
use std::path::Path;

/// The most characters of a name that a doc comment quotes.
const QUOTED_LENGTH: usize = 80;

/// The runs of letters and digits, split again where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let runs = characters.split(|character| !character.is_alphanumeric());
    let words = runs.flat_map(|run| run.chunk_by(|a, b| a.is_uppercase() || !b.is_uppercase()));
    words.map(|word| word.iter().collect::<String>().to_lowercase()).collect()
}

/// The module for a file: `connect_four` for `connect-four.kif` or `connectFour.kif`. Else, why there is none.
pub(crate) fn module_name(file: &Path) -> Result<String, String> {
    let name = words(&file.file_stem().unwrap_or_default().to_string_lossy()).join("_");
    check_module_name(&name).map(|()| name)
}

pub(crate) fn check_module_name(name: &str) -> Result<(), String> {
    let fault = if name.is_empty() {
        return Err("the name has no letters".to_owned());
    } else if starts_with_a_digit(name) {
        "starts with a digit"
    } else if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        "is not made of ASCII letters, digits and underscores"
    } else if is_keyword(name) {
        "is a Rust keyword"
    } else {
        return Ok(());
    };
    Err(format!("`{name}` {fault}"))
}

/// A different variant for each role: `RedTeam` for `red-team`, and `Role1st` for `1st`. Where two
/// would be the same, each gets its place among the roles.
pub(super) fn role_variants(roles: &[impl AsRef<str>]) -> Vec<String> {
    variants(roles, "Role", [])
}

/// The same for any enum that also has the variants `others`. `prefix` mends a name that cannot be a variant.
pub(super) fn variants<'a>(
    names: &[impl AsRef<str>],
    prefix: &str,
    others: impl IntoIterator<Item = &'a str>,
) -> Vec<String> {
    let plain = |(index, name): (usize, &str)| match capitalised(name) {
        None => format!("{prefix}{}", index + 1),
        Some(name) if matches!(&*name, "Self" | "ALL") || starts_with_a_digit(&name) => format!("{prefix}{name}"),
        Some(name) => name,
    };
    let mut names: Vec<String> = names.iter().map(AsRef::as_ref).enumerate().map(plain).collect();
    let mut taken: HashSet<String> = others.into_iter().map(str::to_owned).collect();
    let shared: HashSet<String> = names.iter().filter(|&name| !taken.insert(name.clone())).cloned().collect();
    for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| shared.contains(*name)) {
        while !taken.insert(name.clone()) {
            *name += &(index + 1).to_string();
        }
    }
    names
}

fn ascii_words(name: &str) -> Option<Vec<String>> {
    Some(words(name)).filter(|words| !words.is_empty() && words.concat().is_ascii())
}

fn capitalised(name: &str) -> Option<String> {
    Some(ascii_words(name)?.iter().map(|word| word[..1].to_uppercase() + &word[1..]).collect())
}

fn starts_with_a_digit(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_digit())
}

/// `name` in camel case, if that is an identifier or a keyword.
pub(super) fn camel(name: &str) -> Option<String> {
    capitalised(name).filter(|name| !starts_with_a_digit(name))
}

/// The same in snake case.
pub(super) fn snake(name: &str) -> Option<String> {
    Some(ascii_words(name)?.join("_")).filter(|name| !starts_with_a_digit(name))
}

/// The names that are in use in one of Rust's namespaces.
pub(super) struct Taken(HashSet<String>);

impl Taken {
    /// The types of a module, and those of the prelude, which the module or its user would lose.
    pub(super) fn types() -> Self {
        Self::of(
            "Action Candidate Fact Fluent Game Joint Match Move Moves Percept Percepts Player Progress Relations Report Role
            Sight State TypedTerm AsMut AsRef Box Clone Copy Debug Default Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce
            From FromIterator Future Hash Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send
            Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec",
        )
    }

    /// The values of a module, which a parameter of that name would hide.
    pub(super) fn values() -> Self {
        Self::of("cursor drop")
    }

    /// The methods that a state has already. They would be found before one of its `Relations`.
    pub(super) fn methods() -> Self {
        Self::of(
            "as_words borrow clamp clone clone_from clone_into cmp contains deref eq facts fluents fmt ge gt hash
            into le lt max min ne partial_cmp serialize to_owned to_string try_into type_id with without",
        )
    }

    fn of(names: &str) -> Self {
        Self(names.split_whitespace().map(str::to_owned).collect())
    }

    /// Takes the first of `wishes` that is free, or else the last with a number. A keyword gets a `_` after it.
    ///
    /// The name must also be free between each pair of `affixes`, and takes those too.
    pub(super) fn first_free(&mut self, wishes: impl IntoIterator<Item = String>, affixes: &[(&str, &str)]) -> String {
        let wishes: Vec<String> = wishes.into_iter().filter(|wish| wish != "Self").collect();
        let last = wishes.last().cloned().unwrap_or_default();
        let separator = if last.starts_with(char::is_lowercase) { "_" } else { "Of" };
        let numbered = (2..).map(|number| format!("{last}{separator}{number}"));
        let family = |name: &str| {
            let affixed =
                affixes.iter().map(|(before, after)| format!("{before}{}{after}", name.trim_end_matches('_')));
            Vec::from_iter(affixed.chain([name.to_owned()]))
        };
        let mended = |name: String| if is_keyword(&name) { name + "_" } else { name };
        let mut names = wishes.into_iter().chain(numbered).map(mended);
        let name = names.find(|name| family(name).iter().all(|it| !self.0.contains(it))).expect("numbers never end");
        self.0.extend(family(&name));
        name
    }
}

fn is_keyword(name: &str) -> bool {
    name == "gen" || syn::parse_str::<syn::Ident>(name).is_err()
}

/// `text` as a Markdown code span, which nothing in it can end.
pub(super) fn code(text: &str) -> String {
    format!("`{}`", harmless(text, QUOTED_LENGTH))
}

/// The same for a block of code.
pub(super) fn fenced(lines: &[String]) -> impl Iterator<Item = String> {
    let lines = lines.iter().map(|line| harmless(line.trim_end(), 2 * QUOTED_LENGTH));
    ["```text".to_owned()].into_iter().chain(lines).chain(["```".to_owned()])
}

fn harmless(text: &str, most: usize) -> String {
    let mut escaped = String::new();
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == most => return escaped + "...",
            ' '..='_' | 'a'..='~' => escaped.push(character),
            _ if character.is_alphanumeric() => escaped.push(character),
            _ => escaped.extend(character.escape_unicode()),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_give_snake_case_modules() {
        for (file, module) in [
            ("games/connect-four.kif", "connect_four"),
            ("ticTacToe.gdl", "tic_tac_toe"),
            ("Hex 9x9.v2.KIF", "hex_9x9_v2"),
            ("GO", "go"),
        ] {
            assert_eq!(module_name(Path::new(file)).as_deref(), Ok(module));
        }
    }

    #[test]
    fn some_files_give_no_module() {
        for (file, reason) in [
            ("8puzzle.kif", "`8puzzle` starts with a digit"),
            ("Match.kif", "`match` is a Rust keyword"),
            ("self.kif", "`self` is a Rust keyword"),
            ("gen.kif", "`gen` is a Rust keyword"),
            ("mühle.kif", "`mühle` is not made of ASCII letters, digits and underscores"),
            ("++.kif", "the name has no letters"),
        ] {
            assert_eq!(module_name(Path::new(file)), Err(reason.to_owned()));
        }
    }

    #[test]
    fn every_role_gets_a_variant_of_its_own() {
        let (roles, variants): (Vec<_>, Vec<_>) = [
            ("a-b", "AB11"),
            ("a_b", "AB2"),
            ("a.b1", "AB1"),
            ("self", "RoleSelf"),
            ("1st", "Role1st"),
            ("++", "Role6"),
            ("weiß", "Role7"),
            ("a-l-l", "RoleALL"),
            ("(team red)", "TeamRed"),
        ]
        .map(|(role, variant)| (role.to_owned(), variant))
        .into_iter()
        .unzip();
        assert_eq!(role_variants(&roles), variants);
    }

    #[test]
    fn text_cannot_leave_its_code_span() {
        assert_eq!(code("```\né\u{202e}*/"), r"`\u{60}\u{60}\u{60}\u{a}é\u{202e}*/`");
    }
}
