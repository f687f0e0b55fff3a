//! The size of the process, and threads that leave it as they found it.
//!
//! glibc gives threads arenas of their own, and keeps what is freed in them. As each match has new threads, the
//! process would grow until every arena had held the largest match.

use std::thread::{self, JoinHandle};
use std::{fs, io};

/// The compiler recurses. Only the pages that it touches cost memory.
pub(crate) const COMPILER_STACK_BYTES: usize = 64 << 20;

/// The resident bytes of this process, where the system tells them.
pub(crate) fn resident() -> Option<usize> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    field.split_whitespace().next()?.parse::<usize>().ok()?.checked_mul(1024)
}

/// Runs `work` on a thread with this much stack, and then gives what it freed back to the system.
pub(crate) fn spawn(
    name: &str,
    stack_bytes: usize,
    work: impl FnOnce() + Send + 'static,
) -> io::Result<JoinHandle<()>> {
    thread::Builder::new().name(name.to_owned()).stack_size(stack_bytes).spawn(move || {
        work();
        trim();
    })
}

#[allow(unsafe_code)]
fn trim() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, locks each arena, and touches only free blocks.
    unsafe {
        libc::malloc_trim(0);
    }
}
