//! Memory that holds machine code. It is never writable and executable at once.

#[cfg(all(target_os = "macos", target_arch = "aarch64"))]
pub(super) use self::apple::CodeMemory;
#[cfg(not(all(target_os = "macos", target_arch = "aarch64")))]
pub(super) use self::usual::CodeMemory;

#[cfg(not(all(target_os = "macos", target_arch = "aarch64")))]
mod usual {
    use memmap2::{Mmap, MmapMut};

    pub struct CodeMemory(Mmap);

    impl CodeMemory {
        /// `None` if the system refuses.
        pub fn new(code: &[u8]) -> Option<Self> {
            let mut memory = MmapMut::map_anon(code.len()).ok()?;
            memory.copy_from_slice(code);
            memory.make_exec().ok().filter(|memory| is_fetchable(memory)).map(Self)
        }

        pub fn as_ptr(&self) -> *const u8 {
            self.0.as_ptr()
        }
    }

    /// Arm does not fetch instructions through the cache of data, and only some systems have a known way to join the two.
    #[allow(unreachable_code, unused_variables, reason = "that depends on the target")]
    fn is_fetchable(code: &[u8]) -> bool {
        #[cfg(all(target_arch = "aarch64", any(target_os = "linux", target_os = "android", windows)))]
        // SAFETY: the range is that of a slice.
        return unsafe { clear_cache::clear_cache(code.as_ptr(), code.as_ptr_range().end) };
        cfg!(target_arch = "x86_64")
    }
}

/// A signed program may make code only in a mapping for that purpose, which each thread may either write or run.
#[cfg(all(target_os = "macos", target_arch = "aarch64"))]
mod apple {
    use libc::{MAP_ANON, MAP_FAILED, MAP_JIT, MAP_PRIVATE, PROT_EXEC, PROT_READ, PROT_WRITE};

    pub struct CodeMemory {
        address: usize,
        length: usize,
    }

    impl CodeMemory {
        /// `None` if the system refuses, as it does under the hardened runtime without the entitlement `allow-jit`.
        pub fn new(code: &[u8]) -> Option<Self> {
            let (access, flags) = (PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANON | MAP_JIT);
            // SAFETY: the mapping is new, and as long as the code. This thread runs no such code while it may write.
            unsafe {
                let start = Some(libc::mmap(std::ptr::null_mut(), code.len(), access, flags, -1, 0));
                let start = start.filter(|&start| start != MAP_FAILED)?.cast::<u8>();
                let memory = Self { address: start.expose_provenance(), length: code.len() };
                libc::pthread_jit_write_protect_np(0);
                start.copy_from_nonoverlapping(code.as_ptr(), code.len());
                libc::pthread_jit_write_protect_np(1);
                clear_cache::clear_cache(start, start.add(code.len())).then_some(memory)
            }
        }

        pub fn as_ptr(&self) -> *const u8 {
            std::ptr::with_exposed_provenance(self.address)
        }
    }

    impl Drop for CodeMemory {
        fn drop(&mut self) {
            // SAFETY: this is the whole mapping, and its code runs only while it is borrowed.
            unsafe { libc::munmap(self.as_ptr().cast_mut().cast(), self.length) };
        }
    }
}
