//! The `compiled` engine for a sheet that arrives at run time: rustc builds its kernels as a library.
//!
//! Libraries are cached under a hash of their source, the flags and rustc's version, in
//! `GGP_CACHE_DIR` or else the user's cache folder. One is built in a folder of its own and renamed
//! into place, so several processes can share the cache. The source holds numbers only: no text of
//! the sheet reaches rustc.

#![allow(unsafe_code, reason = "loads a library")]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use ggp_core::native::Native;
use ggp_core::{Game, GroundGame, PRELUDE};
use quote::quote;
use sha2::{Digest, Sha256};

use crate::emit::kernels::{Kernels, kernels};
use crate::{Compilation, Error, ErrorKind, Event};

const FLAGS: [&str; 7] = [
    "--edition=2024",
    "--crate-type=cdylib",
    "--cap-lints=allow",
    "-Copt-level=3",
    "-Cpanic=abort",
    "-Cstrip=symbols",
    "-Ccodegen-units=1",
];

pub(crate) fn load(compilation: Compilation, observe: &mut dyn FnMut(Event)) -> Result<Arc<dyn Game>, Error> {
    let Kernels { module, program, .. } = kernels(compilation.program, &quote!(crate::native));
    let source = quote! {
        mod native;
        #module
        #[unsafe(no_mangle)]
        pub static GGP_KERNELS: native::Native = kernels::NATIVE;
    };
    let source = source.to_string();
    let files: Vec<(&str, &str)> = PRELUDE.iter().copied().chain([("game.rs", source.as_str())]).collect();
    let path = cached_path(&files)?;
    // A library that is missing or damaged is simply built again.
    let native = open(&path).or_else(|_| {
        observe(Event::Building);
        build(&files, &path)?;
        open(&path)
    })?;
    let game = GroundGame::compiled(program, native).expect("the compiler makes sound programs");
    compilation.sheet.leave_in(game.sheet_slot());
    Ok(Arc::new(game))
}

fn cached_path(files: &[(&str, &str)]) -> Result<PathBuf, Error> {
    let mut hash = Sha256::new_with_prefix(run(rustc().arg("-vV"))?);
    FLAGS.into_iter().chain(files.iter().map(|(_, text)| *text)).for_each(|text| hash.update(text));
    let name: String = hash.finalize().iter().take(16).map(|byte| format!("{byte:02x}")).collect();
    let folder = env::var_os("GGP_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = folder.or_else(|| Some(dirs::cache_dir()?.join("ggp")));
    let folder = folder.ok_or_else(|| failure("there is no cache folder for this user; set GGP_CACHE_DIR"))?;
    std::path::absolute(folder.join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"))).map_err(failure)
}

fn build(files: &[(&str, &str)], path: &Path) -> Result<(), Error> {
    let cache = path.parent().expect("the library is in a folder");
    let unwritable = |cause| failure(format_args!("cannot write to {}: {cause}; set GGP_CACHE_DIR", cache.display()));
    let scratch = fs::create_dir_all(cache).and_then(|()| tempfile::tempdir_in(cache)).map_err(unwritable)?;
    for (name, text) in files {
        let file = scratch.path().join(name);
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, text)).map_err(unwritable)?;
    }
    let built = scratch.path().join("library");
    run(rustc().args(FLAGS).arg(scratch.path().join("game.rs")).arg("-o").arg(&built))?;
    let digest = Sha256::digest(fs::read(&built).map_err(unwritable)?);
    fs::write(scratch.path().join("digest"), digest).map_err(unwritable)?;
    fs::rename(built, path)
        .and_then(|()| fs::rename(scratch.path().join("digest"), digest_path(path)))
        .map_err(unwritable)
}

fn open(path: &Path) -> Result<Native, Error> {
    let unusable = |cause: &dyn Display| failure(format_args!("cannot load {}: {cause}", path.display()));
    // Loading a truncated library would crash, where a check of its digest only fails.
    let [bytes, digest] = [path, &digest_path(path)].map(|file| fs::read(file).map_err(|cause| unusable(&cause)));
    if Sha256::digest(bytes?)[..] != digest?[..] {
        return Err(unusable(&"it is damaged"));
    }
    // SAFETY: the file is in the user's own cache, under the hash of the source above. That source
    // has no initialisers, and defines this symbol as a `Native` from the same prelude as ours.
    let native = unsafe {
        let library = libloading::Library::new(path).map_err(|cause| unusable(&cause))?;
        let native = **library.get::<*const Native>(b"GGP_KERNELS").map_err(|cause| unusable(&cause))?;
        // The kernels may be in use on any thread until the process ends.
        std::mem::forget(library);
        native
    };
    native.is_current().then_some(native).ok_or_else(|| unusable(&"it is of another version"))
}

fn digest_path(library: &Path) -> PathBuf {
    library.with_extension("sha256")
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

fn run(command: &mut Command) -> Result<Vec<u8>, Error> {
    let output = command.output().map_err(|cause| failure(format_args!("cannot run rustc: {cause}")))?;
    if !output.status.success() {
        return Err(failure(format_args!(
            "rustc failed:\n{:.2000}",
            String::from_utf8_lossy(&output.stderr).trim_end()
        )));
    }
    Ok(output.stdout)
}

fn failure(message: impl Display) -> Error {
    let help = "the `compiled` engine needs Rust 1.89 or later; the `tape` engine needs no toolchain";
    Error::plain(ErrorKind::Toolchain, message).with(|it| it.help(help))
}
