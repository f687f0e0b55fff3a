//! The module of a game that is too large to compile in a build. It carries the rules, and loads them at first use.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use super::block::number;
use super::module::{crate_path, formatted, opening, spaced};
use super::names;
use crate::{Error, Sheet};

impl Sheet {
    /// As [`Compilation::to_rust`](crate::Compilation::to_rust). `interpreter` is the path to the macro `with_interpreter`.
    ///
    /// Unless the game `may_compile`, the module does not try that.
    pub(crate) fn to_interpreted_rust(
        &self,
        runtime: &str,
        interpreter: &str,
        may_compile: bool,
    ) -> Result<String, Error> {
        Ok(formatted(self.interpreted_parts(&crate_path(runtime)?, &crate_path(interpreter)?, may_compile)))
    }

    pub(crate) fn interpreted_parts(
        &self,
        runtime: &TokenStream,
        interpreter: &TokenStream,
        may_compile: bool,
    ) -> Vec<TokenStream> {
        let (file, rules) = (Path::new(self.name()).file_name().unwrap_or_default().to_string_lossy(), self.text());
        let about = spaced(vec![
            format!(
                "The game of {}, which is too large to compile in a build, and is loaded at first use.",
                names::code(&file)
            ),
            String::new(),
            "Without the feature `load` of `ggp`, this has only the roles and the text of the rules.".to_owned(),
        ]);
        let roles = self.role_terms();
        let (mut parts, count) = (opening(&about, runtime, &roles), number(roles.len()));
        parts.push(quote! {
            impl Game {
                /// The text of the rule sheet.
                #[must_use]
                pub fn rules(self) -> &'static str { #rules }
            }
            #interpreter!(#file, #count, #may_compile);
        });
        parts
    }
}
