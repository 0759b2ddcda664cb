//! A graph's arrays may be views of one another. Those within a larger one share its memory on the device.

use super::{Entry, Schedule};
use crate::base::{Error, Result};
use crate::device::RawHost;
use crate::recording::Overlap;

fn meets(entry: &Entry, host: &RawHost) -> bool {
    host.shape.length > 0 && entry.host.overlap(host) != Overlap::Apart
}

fn missing(name: &str) -> Error {
    let expected = "one that is transferred to the device, or that an earlier task writes";
    Error::invalid(name, "an array that nothing transferred or wrote", expected)
}

impl Schedule {
    /// Whether the entries that `count` make up all of `host` between them.
    pub(super) fn covers(&self, host: &RawHost, count: fn(&Entry) -> bool) -> bool {
        let mut rest = host.bytes();
        loop {
            let holders = self.entries.iter().filter(|it| count(it) && it.host.shares_memory(host));
            let reach = holders.map(|it| it.host.bytes()).filter(|it| it.start <= rest.start).map(|it| it.end).max();
            match reach {
                Some(end) if end >= rest.end => return true,
                Some(end) if end > rest.start => rest.start = end,
                _ => return false,
            }
        }
    }

    pub(super) fn read(&mut self, host: &RawHost, name: &str) -> Result<()> {
        if !self.covers(host, Entry::has_contents) {
            return Err(missing(name));
        }
        if !self.covers(host, |entry| entry.is_written) {
            // An array that is transferred by itself has its own copy, and needs no other.
            let is_own = |entry: &Entry| entry.host.is(host) && entry.to_device.is_some();
            let has_own = self.entries.iter().any(is_own);
            for entry in &mut self.entries {
                entry.is_needed |= if has_own { is_own(entry) } else { meets(entry, host) };
            }
        }
        Ok(())
    }

    /// The host keeps what no task wrote and nothing transferred.
    pub(super) fn parts_to_host(&mut self, index: usize, name: &str) -> Result<Vec<usize>> {
        let host = self.entries[index].host.clone();
        if self.covers(&host, Entry::is_whole) {
            self.entries[index].rows.clear();
            return self.read(&host, name).map(|()| vec![index]);
        }
        let is_part = |part: &usize| self.entries[*part].has_contents() && meets(&self.entries[*part], &host);
        let parts: Vec<_> = (0..self.entries.len()).filter(is_part).collect();
        if parts.is_empty() || !parts.iter().all(|part| host.contains(&self.entries[*part].host)) {
            return Err(missing(name));
        }
        Ok(parts)
    }

    pub(super) fn find_roots(&mut self) -> Result<()> {
        let entries = &mut self.entries;
        for index in 0..entries.len() {
            let Entry { host, to_device, .. } = &entries[index];
            let around = || entries.iter().enumerate().filter(|(_, other)| other.host.contains(host));
            // Two transfers keep a copy each, as they may be made at different times.
            if to_device.is_none() || around().filter(|(_, other)| other.to_device.is_some()).count() == 1 {
                let largest = around().max_by_key(|(_, it)| (it.host.shape.bytes(), it.to_device.is_some()));
                entries[index].root = largest.map_or(index, |(root, _)| root);
            }
        }
        // A view within two transfers is of the inner one.
        for index in 0..entries.len() {
            let host = &entries[index].host;
            let sent = entries.iter().filter(|other| other.to_device.is_some() && other.host.contains(host));
            if entries[index].to_device.is_none()
                && let Some(inner) = sent.min_by_key(|other| other.host.shape.bytes())
            {
                entries[index].root = inner.root;
            }
        }
        // Copies of the same memory agree only while each is as the host sent it.
        let is_as_sent = |root: usize| {
            entries[root].to_device.is_some() && entries.iter().all(|entry| entry.root != root || !entry.is_written)
        };
        for (index, entry) in entries.iter().enumerate() {
            let clashes = |other: &&Entry| {
                other.root != entry.root
                    && meets(other, &entry.host)
                    && !(is_as_sent(entry.root) && is_as_sent(other.root))
            };
            if let Some(other) = entries[..index].iter().find(clashes) {
                let found = format_args!("in the same memory as {}", other.name);
                let expected = "arrays that do not overlap, or views of one array that the graph has";
                return Err(Error::invalid(&entry.name, found, expected));
            }
        }
        Ok(())
    }
}
