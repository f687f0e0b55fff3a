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
    } else if name.starts_with(|first: char| first.is_ascii_digit()) {
        "starts with a digit"
    } else if !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        "is not made of ASCII letters, digits and underscores"
    } else if name == "gen" || syn::parse_str::<syn::Ident>(name).is_err() {
        "is a Rust keyword"
    } else {
        return Ok(());
    };
    Err(format!("`{name}` {fault}"))
}

/// A different variant for each role: `RedTeam` for `red-team`, and `Role1st` for `1st`. Where two
/// would be the same, each gets its place among the roles.
pub(super) fn role_variants(roles: &[impl AsRef<str>]) -> Vec<String> {
    let plain = |(index, role): (usize, &str)| {
        let words = words(role);
        if words.is_empty() || !words.concat().is_ascii() {
            return format!("Role{}", index + 1);
        }
        let name: String = words.iter().map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let is_taken = matches!(&*name, "Self" | "ALL") || name.starts_with(|first: char| first.is_ascii_digit());
        if is_taken { format!("Role{name}") } else { name }
    };
    let mut names: Vec<String> = roles.iter().map(AsRef::as_ref).enumerate().map(plain).collect();
    let mut taken = HashSet::new();
    let shared: HashSet<String> = names.iter().filter(|&name| !taken.insert(name.clone())).cloned().collect();
    for (index, name) in names.iter_mut().enumerate().filter(|(_, name)| shared.contains(*name)) {
        while !taken.insert(name.clone()) {
            *name += &(index + 1).to_string();
        }
    }
    names
}

/// `text` as a Markdown code span, which nothing in it can end.
pub(super) fn code(text: &str) -> String {
    let mut span = String::from("`");
    for (index, character) in text.chars().enumerate() {
        match character {
            _ if index == QUOTED_LENGTH => return span + "...`",
            ' '..='_' | 'a'..='~' => span.push(character),
            _ if character.is_alphanumeric() => span.push(character),
            _ => span.extend(character.escape_unicode()),
        }
    }
    span + "`"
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
