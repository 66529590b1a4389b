//! Trusted. How much memory this process has, and how much the system lets it have.

use std::path::Path;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// In bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub resident: u64,
    pub address_space: u64,
}

/// Reads the usage of this process, again and again.
#[derive(Default)]
pub struct Probe(System);

impl Probe {
    /// Zero where the system does not tell.
    pub fn usage(&mut self) -> Usage {
        let Ok(own) = sysinfo::get_current_pid() else { return Usage::default() };
        let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
        self.0.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory);
        self.0.process(own).map_or_else(Usage::default, |process| Usage {
            resident: process.memory(),
            address_space: process.virtual_memory(),
        })
    }
}

/// The least of the machine's memory, the limits of the process's control groups, and `ulimit -v`.
pub fn available() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [
        Some(system.total_memory()).filter(|&bytes| bytes > 0),
        group_limit(&groups, Path::new("/sys/fs/cgroup")),
        address_space_limit(),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// What `ulimit -v` has set.
pub fn address_space_limit() -> Option<u64> {
    #[cfg(unix)]
    return rlimit::Resource::AS.get_soft().ok().filter(|&bytes| bytes < rlimit::INFINITY);
    #[cfg(not(unix))]
    None
}

/// Slurm and systemd limit a group that holds the process, which need not be the innermost.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (hierarchy, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            "memory" => (root.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group| std::fs::read_to_string(hierarchy.join(group).join(file)).ok();
        Path::new(group).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    };
    groups.lines().filter_map(limit).min()
}

/// Gives freed memory back to the system, so that one job is not charged for another's.
pub(crate) fn release_unused() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that the allocator holds free.
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tightest_enclosing_group_counts() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory.max", "9000"),
            ("slurm/job/memory.max", "4000"),
            ("slurm/job/step/memory.max", "max"),
            ("slurm/other/memory.max", "10"),
            ("memory/old/memory.limit_in_bytes", "700"),
        ] {
            let file = root.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, format!("{limit}\n")).unwrap();
        }
        let limit = |groups| super::group_limit(groups, root.path());
        assert_eq!(limit("0::/slurm/job/step\n"), Some(4000));
        assert_eq!(limit("0::/\n"), Some(9000));
        assert_eq!(limit("5:cpu:/slurm/other\n4:memory:/old/inner\n"), Some(700));
        assert_eq!(limit(""), None);
    }
}
