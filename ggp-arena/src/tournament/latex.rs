//! A table for a paper.

use super::render::{align, printable};

/// A `tabular` whose first row is the header. So many of the first columns have `names`, and the others figures.
pub(super) fn tabular(rows: &[Vec<String>], names: usize) -> String {
    let lines: Vec<_> =
        align(rows, names, escape).iter().map(|cells| format!("{} \\\\\n", cells.join(" & "))).collect();
    format!(
        "% This needs \\usepackage{{booktabs}}. Intervals are 95%.\n\\begin{{tabular}}{{{}{}}}\n\
         \\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
        "l".repeat(names),
        "r".repeat(rows[0].len() - names),
        lines[0],
        lines[1..].concat()
    )
}

fn escape(text: &str) -> String {
    let (text, mut escaped) = (printable(text), String::new());
    for (place, character) in text.char_indices() {
        let after = &text[place + character.len_utf8()..];
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            // At the start of a row these would belong to the `\\` or the rule before it.
            '[' | '*' => escaped.extend(['{', character, '}']),
            '\\' => escaped += "\\textbackslash{}",
            '^' => escaped += "\\textasciicircum{}",
            '~' => escaped += "\\textasciitilde{}",
            '`' => escaped += "\\textasciigrave{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            '"' => escaped += "\\texttt{\"}",
            '±' => escaped += "$\\pm$",
            '-' if place == 0 && after.starts_with(|it: char| it.is_ascii_digit()) => escaped += "$-$",
            '-' if after.starts_with('-') => escaped += "-{}",
            _ => escaped.push(character),
        }
    }
    escaped
}
