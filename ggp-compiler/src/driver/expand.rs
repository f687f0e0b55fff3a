//! What the macro `ggp!` expands to.

use std::env;
use std::path::{Path, PathBuf};

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, LitInt, LitStr, Token, Visibility};

use super::cache::{Contents, Module, Recipe};
use crate::emit::names::module_name;
use crate::files::trained::checksum;
use crate::{Error, Sheet};

/// `RUNTIME "FILE"` or `RUNTIME ATTRIBUTES VISIBILITY mod NAME = "FILE"`. The facade supplies the first.
/// `, network = "FILE"`, `, constants(NAME = NUMBER, ...)` and `, in_full` may follow.
struct Call {
    runtime: TokenTree,
    attributes: Vec<Attribute>,
    module: Option<(Visibility, Ident)>,
    file: LitStr,
    trained: Option<LitStr>,
    values: Vec<(String, i32)>,
    is_in_full: bool,
}

syn::custom_keyword!(network);
syn::custom_keyword!(constants);
syn::custom_keyword!(in_full);

/// `NAME = NUMBER`. A name that is no identifier goes in quotes.
fn constant(input: ParseStream<'_>) -> syn::Result<(String, i32)> {
    let name = match input.parse::<Option<LitStr>>()? {
        Some(name) => name.value(),
        None => input.call(Ident::parse_any)?.unraw().to_string(),
    };
    input.parse::<Token![=]>()?;
    Ok((name, input.parse::<LitInt>()?.base10_parse()?))
}

impl Parse for Call {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (runtime, attributes) = (input.parse()?, input.call(Attribute::parse_outer)?);
        let module = if input.peek(LitStr) {
            None
        } else {
            let usage = r#"expected `"game.kif"` or `pub mod name = "game.kif"`"#;
            let visibility = input.parse()?;
            input.parse::<Token![mod]>().map_err(|error| syn::Error::new(error.span(), usage))?;
            let name = input.parse()?;
            input.parse::<Token![=]>()?;
            Some((visibility, name))
        };
        let file = input.parse()?;
        let (mut trained, mut values, mut is_in_full) = (None, Vec::new(), false);
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            if input.parse::<Option<constants>>()?.is_some() {
                let list;
                syn::parenthesized!(list in input);
                values.extend(list.parse_terminated(constant, Token![,])?);
            } else if trained.is_none() && input.parse::<Option<network>>()?.is_some() {
                input.parse::<Token![=]>()?;
                trained = Some(input.parse()?);
            } else if input.parse::<Option<in_full>>()?.is_some() {
                is_in_full = true;
            } else {
                return Err(
                    input.error(r#"expected `constants(size = 8)`, `in_full` or one `network = "game.network"`"#)
                );
            }
        }
        input.parse::<Option<Token![;]>>()?;
        Ok(Self { runtime, attributes, module, file, trained, values, is_in_full })
    }
}

/// A game's module, or a compile error.
#[doc(hidden)]
pub fn expand_macro(input: TokenStream) -> TokenStream {
    syn::parse2(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error)
}

/// The full path of a file that the call names.
fn locate(file: &LitStr) -> syn::Result<PathBuf> {
    let (written, span) = (file.value(), file.span());
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let path = std::path::absolute(package.join(&written)).map_err(|cause| syn::Error::new(span, cause))?;
    if !path.exists() {
        let help = "a path starts at the folder of the package's Cargo.toml";
        return Err(syn::Error::new(span, format!("there is no file {}\n  = help: {help}", path.display())));
    }
    Ok(path)
}

/// The tokens of a module, from the cache if this sheet was compiled before. `path` and `values` name its place there.
fn module_of(recipe: &Recipe<'_>, path: &Path, values: &[(String, i32)]) -> Result<Module, Error> {
    // A macro is given no folder. The one that rustc writes to is the same for a check and a build, and is cleaned with them.
    let folder = env::args_os().skip_while(|argument| argument != "--out-dir").nth(1).map(PathBuf::from);
    let name = checksum(format!("{path:?} {:?} {values:?} {}", recipe.network, recipe.in_full).as_bytes());
    let file = folder.map(|folder| folder.join(format!("ggp-{name:x}.tokens")));
    if let Some(module) = file.as_ref().and_then(|file| recipe.read(file)) {
        return Ok(module);
    }
    let (runtime, interpreter) = (quote!(self::ggp_runtime_crate), quote!(self::ggp_interpreter));
    let module = recipe.make(|contents| {
        let parts = match contents {
            Contents::Compiled(compilation) => compilation.module_parts(&runtime),
            Contents::Rules { may_compile } => recipe.sheet.interpreted_parts(&runtime, &interpreter, may_compile),
        };
        Ok(TokenStream::from_iter(parts).to_string())
    })?;
    // Without the cache the next build is only slower.
    file.iter().for_each(|file| _ = recipe.write(file, &module));
    Ok(module)
}

fn expand(Call { runtime, attributes, module, file, trained, values, is_in_full }: Call) -> syn::Result<TokenStream> {
    let (written, span, path) = (file.value(), file.span(), locate(&file)?);
    let (visibility, name) = match module {
        Some((visibility, name)) => (quote!(#visibility), name),
        None => {
            let help = format!("choose a name, as in `ggp!(pub mod game = {written:?})`");
            let misnamed =
                |why| syn::Error::new(span, format!("cannot name a module for {written}: {why}\n  = help: {help}"));
            (quote!(pub), Ident::new(&module_name(Path::new(&written)).map_err(misnamed)?, span))
        }
    };

    // rustc adds the first word, and names its own files from the folder that it runs in.
    let refusal = |error: Error| syn::Error::new(span, error.reason());
    let near = env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok());
    let sheet =
        Sheet::read(near.unwrap_or(&path)).and_then(|it| it.with_constants(values.iter().cloned())).map_err(refusal)?;
    let weights = trained.as_ref().map(locate).transpose()?;
    let made = module_of(&Recipe::new(&sheet, weights.as_deref(), is_in_full), &path, &values).map_err(refusal)?;
    let (parts, inputs) = (made.text.parse::<TokenStream>()?, [path].into_iter().chain(weights).collect::<Vec<_>>());
    // On stable Rust, a macro can warn only by using something deprecated.
    let warnings = sheet.warnings().iter().map(|warning| warning.reason()).chain(made.note(&sheet)).map(|note| {
        quote_spanned! {span=>
            const _: () = {
                #[deprecated(note = #note)]
                const RULE_SHEET: () = ();
                RULE_SHEET
            };
        }
    });
    let inputs = inputs.iter().map(|path| path.to_string_lossy());
    Ok(quote! {
        #(#attributes)*
        #visibility mod #name {
            #parts
            #[allow(unused_imports)]
            use #runtime::{internal::runtime as ggp_runtime_crate, with_interpreter as ggp_interpreter};
            #(#warnings)*
            // This makes Cargo build again when a file changes.
            #(const _: &[u8] = ::std::include_bytes!(#inputs);)*
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_sets_constants() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("pick.kif");
        let rules = "(#const low 1) (#const top-most 2) (role r) (<= (legal r (pick ?n)) (range low top-most ?n))
            (next over) (<= terminal (true over)) (goal r 0)";
        std::fs::write(&file, rules).unwrap();
        let expanded = |options| expand_macro(format!("ggp {file:?}, {options}").parse().unwrap()).to_string();
        let module = expanded(r#"constants(low = -3, "top-most" = 4),"#);
        assert!(
            module.contains("(#const low -3) (#const top-most 4)") && !module.contains("compile_error"),
            "{module}"
        );
        assert!(expanded("constants(high = 1)").contains("has no constant `high`"));
        assert!(expanded("in_full, constants(low = 0)").contains("pub enum Action"));
        assert!(expanded("low = 1").contains("expected `constants(size = 8)`"));
    }
}
