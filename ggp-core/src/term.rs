//! Terms: the names of roles, facts, moves and percepts, with their structure.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// A term of GDL, such as `(at (square 1 2) king)`. Clones share their data.
///
/// It holds both its text and its parts, so printing it and taking it apart cost nothing. It compares, orders and
/// hashes as its text does. No method recurses, as play on the interpreter can build terms of any depth.
///
/// ```
/// use ggp_core::Term;
///
/// let term = Term::parse("(AT (square 1 2)\tking)").unwrap();
/// assert_eq!(term, "(at (square 1 2) king)");
/// assert_eq!((term.name(), term.args()[0].name()), ("at", "square"));
/// assert_eq!(term.constants().collect::<Vec<_>>(), ["1", "2", "king"]);
/// assert_eq!(term.shape(), "(at (square _ _) _)");
/// ```
#[derive(Clone)]
pub struct Term {
    /// The text of the outermost term, of which this one is the part from `start` to `end`.
    text: Arc<str>,
    start: usize,
    end: usize,
    args: Option<Arc<[Term]>>,
}

impl Term {
    /// Stands for any argument in a pattern. No fact has it, since it would be a variable.
    pub const GAP: &str = "?";

    /// The term that applies `name` to `args`. With none, it is a constant or a variable.
    pub fn new<'a>(name: &'a str, args: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut symbols = vec![(name, 0)];
        for arg in args {
            symbols[0].1 += 1;
            symbols.extend(arg.symbols());
        }
        Self::from_symbols(symbols).expect("every argument was counted")
    }

    /// Reads what a person or a peer wrote, in any case and spacing. Gives `None` unless `text` is exactly one term.
    ///
    /// Brackets round a lone name are dropped. A game prints `(noop)` if its sheet always does, so look for the
    /// result among a game's terms with [`Term::find_in`].
    pub fn parse(text: &str) -> Option<Self> {
        Self::read(text, false)
    }

    fn read(text: &str, keeps_brackets: bool) -> Option<Self> {
        let spaced = text.to_lowercase().replace('(', " ( ").replace(')', " ) ");
        let (mut tokens, mut symbols, mut open) =
            (spaced.split_whitespace(), Vec::<(String, usize)>::new(), Vec::<usize>::new());
        while let Some(token) = tokens.next() {
            if token == ")" {
                if let ((name, 0), true) = (&mut symbols[open.pop()?], keeps_brackets) {
                    *name = format!("({name})");
                }
                continue;
            }
            open.last().into_iter().for_each(|&list| symbols[list].1 += 1);
            open.extend((token == "(").then_some(symbols.len()));
            let name = if token == "(" { tokens.next().filter(|name| !matches!(*name, "(" | ")"))? } else { token };
            symbols.push((name.to_owned(), 0));
        }
        open.is_empty().then(|| Self::from_symbols(symbols))?
    }

    /// The term whose [symbols](Term::symbols) these are, if they make exactly one.
    pub fn from_symbols<S: AsRef<str>>(symbols: impl IntoIterator<Item = (S, usize)>) -> Option<Self> {
        // The parts are listed as they end, each with its place in the text and its number of arguments.
        let (mut text, mut parts, mut open) = (String::new(), Vec::new(), Vec::new());
        for (name, arity) in symbols {
            if !text.is_empty() {
                open.last()?;
                text.push(' ');
            }
            open.push((text.len(), arity, arity));
            text.extend([if arity > 0 { "(" } else { "" }, name.as_ref()]);
            while let Some((start, arity, _)) = open.pop_if(|(_, _, missing)| *missing == 0) {
                text.extend((arity > 0).then_some(')'));
                parts.push((start, text.len(), arity));
                open.last_mut().into_iter().for_each(|(_, _, missing)| *missing -= 1);
            }
        }
        let (text, mut terms) = (Arc::<str>::from(text), Vec::new());
        for (start, end, arity) in parts {
            let args = (arity > 0).then(|| terms.drain(terms.len() - arity..).collect());
            terms.push(Self { text: Arc::clone(&text), start, end, args });
        }
        terms.pop().filter(|_| open.is_empty())
    }

    /// The term in GDL, in lower case with single spaces.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text[self.start..self.end]
    }

    /// The name of the outermost function, or of the constant or variable that it is.
    pub fn name(&self) -> &str {
        let text = self.as_str().trim_start_matches('(');
        &text[..text.bytes().position(|byte| matches!(byte, b' ' | b')')).unwrap_or(text.len())]
    }

    /// The arguments of the outermost function.
    #[inline]
    pub fn args(&self) -> &[Self] {
        self.args.as_deref().unwrap_or_default()
    }

    /// Whether it is a variable, such as `?x`. Only the terms of rules have any.
    pub fn is_variable(&self) -> bool {
        self.starts_with('?')
    }

    /// The term itself and all the terms inside it, in the order in which they start.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|part| pending.extend(part.args().iter().rev())))
    }

    /// The spelling and the number of arguments of each of its [parts](Term::parts).
    pub fn symbols(&self) -> impl Iterator<Item = (&str, usize)> {
        self.parts().map(|part| part.args.as_ref().map_or((part.as_str(), 0), |args| (part.name(), args.len())))
    }

    /// The constants and variables among its arguments, at any depth, from left to right.
    pub fn constants(&self) -> impl Iterator<Item = &str> {
        self.symbols().skip(1).filter_map(|(name, arity)| (arity == 0).then_some(name))
    }

    /// The same term with each of its [constants](Term::constants) replaced. `replace` is also told which one it is.
    #[must_use]
    pub fn with_constants<'a>(&'a self, mut replace: impl FnMut(usize, &'a str) -> &'a str) -> Self {
        let mut symbols: Vec<_> = self.symbols().collect();
        for (nth, (name, _)) in symbols[1..].iter_mut().filter(|(_, arity)| *arity == 0).enumerate() {
            *name = replace(nth, name);
        }
        Self::from_symbols(symbols).expect("the numbers of arguments are unchanged")
    }

    /// The same term with `_` for each of its [constants](Term::constants).
    #[must_use]
    pub fn shape(&self) -> Self {
        self.with_constants(|_, _| "_")
    }

    /// The pattern that has the gap `?` in place of each argument whose position passes `is_gap`.
    ///
    /// Facts that have one such pattern are alike in the other arguments, and so may share a weight or a count.
    #[must_use]
    pub fn with_gaps(&self, is_gap: impl Fn(usize) -> bool) -> Self {
        let gap = Self::new(Self::GAP, []);
        let args = self.args().iter().enumerate().map(|(at, given)| if is_gap(at) { &gap } else { given });
        if self.args().is_empty() { self.clone() } else { Self::new(self.name(), args) }
    }

    /// Whether some values for this term's variables make it equal to `ground`.
    pub fn matches(&self, ground: &Self) -> bool {
        let (mut pending, mut bound) = (vec![(self, ground)], Vec::new());
        while let Some((pattern, ground)) = pending.pop() {
            if pattern.is_variable() {
                bound.push((pattern, ground));
            } else if pattern.name() == ground.name() && pattern.args().len() == ground.args().len() {
                pending.extend(pattern.args().iter().zip(ground.args()));
            } else {
                return false;
            }
        }
        bound.iter().all(|one| bound.iter().all(|other| one.0 != other.0 || one.1 == other.1))
    }

    /// Its place among `terms`, where `noop` and `(noop)` are the same.
    pub fn find_in<T: Borrow<Self>>(&self, terms: impl IntoIterator<Item = T, IntoIter: Clone>) -> Option<usize> {
        fn key(part: &Term) -> (&str, usize) {
            (part.name(), part.args().len())
        }
        let mut terms = terms.into_iter();
        // Few games print a constant in brackets, so the parts are compared only if no text fits.
        let as_printed = terms.clone().position(|term| term.borrow() == self);
        as_printed.or_else(|| terms.position(|term| term.borrow().parts().map(key).eq(self.parts().map(key))))
    }
}

/// Reads text as a game prints it, so `(noop)` keeps its brackets. Text that is no term becomes a constant.
impl From<&str> for Term {
    fn from(text: &str) -> Self {
        Self::read(text, true).unwrap_or_else(|| Self::new(text, []))
    }
}

impl From<&String> for Term {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl Drop for Term {
    fn drop(&mut self) {
        let (mut next, mut pending) = (self.args.take(), Vec::new());
        while let Some(mut args) = next {
            pending.extend(Arc::get_mut(&mut args).into_iter().flatten().filter_map(|arg| arg.args.take()));
            next = pending.pop();
        }
    }
}

impl Deref for Term {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Term {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Term {
    fn borrow(&self) -> &str {
        self
    }
}

impl<T: AsRef<str> + ?Sized> PartialEq<T> for Term {
    fn eq(&self, other: &T) -> bool {
        self.as_str() == other.as_ref()
    }
}

impl Eq for Term {}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other)
    }
}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Term {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Term {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::from(&text))
    }
}

#[cfg(test)]
mod tests {
    use super::Term;

    #[test]
    fn nested_terms_get_one_spelling() {
        let term = Term::parse("(Go(AT 1(north))\n(x))").unwrap();
        assert_eq!(term.parts().collect::<Vec<_>>(), [&"(go (at 1 north) x)", &"(at 1 north)", &"1", &"north", &"x"]);
    }

    #[test]
    fn a_constant_that_a_game_prints_in_brackets_is_found_either_way() {
        let terms = [Term::new("go", [&Term::new("(home)", [])]), Term::new("(wait)", [])];
        assert_eq!((terms[0].as_str(), terms[1].name()), ("(go (home))", "wait"));
        for (text, place) in [("(go home)", Some(0)), ("(GO (home))", Some(0)), ("wait", Some(1)), ("go", None)] {
            assert_eq!(Term::from(text).find_in(&terms), place, "{text}");
        }
    }

    #[test]
    fn a_variable_takes_one_value() {
        let fits = |fact| Term::from("(link ?x (to ?x) ?y)").matches(&Term::from(fact));
        assert!(fits("(link (f a) (to (f a)) b)"));
        assert!(!fits("(link a (to b) c)") && !fits("(link a (from a) c)") && !fits("(link a (to a))"));
    }

    #[test]
    fn anything_but_one_term_is_refused() {
        for text in ["", " ", "()", "(", ")", "(a", "a)", "(a b))", "((a) b)", "a b", "(a) (b)", "(a ())"] {
            assert_eq!(Term::parse(text), None, "{text:?}");
        }
        assert_eq!(Term::from_symbols([("f", 2), ("a", 0)]), None);
    }

    #[test]
    fn depth_does_not_use_the_stack() {
        let deep = format!("{}0{}", "(s ".repeat(200_000), ")".repeat(200_000));
        let term = Term::parse(&deep).unwrap();
        assert!(term == deep && term.matches(&term) && term.shape().len() == deep.len());
    }
}
