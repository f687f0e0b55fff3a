//! Settings of the system's allocator, for a process that serves one match after another.

/// Has glibc give freed memory back to the system. It otherwise raises two thresholds as it goes, until each of its
/// arenas may keep 64 MiB, and a server grows with every match.
#[allow(unsafe_code)]
pub fn return_freed_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these take no pointers, and change only where later blocks come from and when free ones are returned.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 1 << 20);
    }
}
