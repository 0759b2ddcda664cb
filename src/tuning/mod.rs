//! The shapes that kernels can take, and a device's choice among them. Profiles store this, so it is a format too.

pub(crate) mod radix;
pub(crate) mod tile;

pub(crate) use radix::{RADIX_POLICIES, RadixPolicy};
pub(crate) use tile::{TILE_POLICIES, TilePolicy};

use crate::base::limits::{Capabilities, DEFAULT_WORKGROUP_BYTES, Family};
use crate::base::{Error, Result, position};

/// The widths that the tuner tries: a phone or an integrated GPU, a laptop's own, and a desktop's or a server's.
pub(crate) const UNIT_CHOICES: [u32; 3] = [8, 32, 128];
const MAX_UNITS: u32 = 256;

/// Which shapes of the kernels a device uses. [`Device::tune`](crate::Device::tune) finds the best.
///
/// To keep one, store [`VERSION`](Self::VERSION) and its three values, and give them to [`restore`](Self::restore).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    pub(crate) radix: &'static RadixPolicy,
    pub(crate) tile: &'static TilePolicy,
    pub(crate) units: u32,
}

impl Tuning {
    /// The version of the stored form.
    pub const VERSION: u32 = 1;

    /// Rebuilds a tuning from its stored values.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a version, a name or a width that this release does not know.
    pub fn restore(version: u32, sort: &str, matmul: &str, units: u32) -> Result<Self> {
        if version != Self::VERSION {
            return Err(Error::invalid("profile.version", version, Self::VERSION));
        }
        if !(1..=MAX_UNITS).contains(&units) {
            return Err(Error::invalid("profile.units", units, format_args!("1 to {MAX_UNITS}")));
        }
        let radix = RADIX_POLICIES[position("profile.sort", sort, &RADIX_POLICIES.map(|policy| policy.name))?];
        let tile = TILE_POLICIES[position("profile.matmul", matmul, &TILE_POLICIES.map(|policy| policy.name))?];
        Ok(Self { radix, tile, units })
    }

    /// The name of the radix sort's policy.
    pub fn sort(&self) -> &'static str {
        self.radix.name
    }

    /// The name of the product's largest tile.
    pub fn matmul(&self) -> &'static str {
        self.tile.name
    }

    /// About how many workgroups the GPU runs side by side.
    pub fn units(&self) -> u32 {
        self.units
    }

    /// The plainest kernels, which need nothing beyond WebGPU's defaults.
    pub(crate) fn portable(family: Family) -> Self {
        let [small, medium, large] = UNIT_CHOICES;
        let (tile, units) = match family {
            Family::Phone | Family::Integrated | Family::Software => (&tile::TILE_64_LIGHT, small),
            Family::Apple => (&tile::TILE_64_LIGHT, 2 * small),
            Family::Other => (&tile::TILE_64, medium),
            Family::Nvidia => (&tile::TILE_64, large),
        };
        Self { radix: &radix::MASKS_14, tile, units }
    }

    /// NVIDIA's is measured. The others follow what CLBlast and PlayCanvas found best on such GPUs.
    pub(crate) fn default_for(family: Family) -> Self {
        let portable = Self::portable(family);
        match family {
            Family::Nvidia => Self { radix: &radix::ARRIVAL_16_LONGER, tile: &tile::TILE_128_WIDE, ..portable },
            Family::Apple => Self { radix: &radix::NIBBLES_13_X8, tile: &tile::TILE_32_DEEP, ..portable },
            Family::Phone => Self { radix: &radix::NIBBLES_9, tile: &tile::DIRECT_32, ..portable },
            Family::Integrated => Self { tile: &tile::TILE_64_MEDIUM, ..portable },
            Family::Software | Family::Other => portable,
        }
    }

    /// Swaps whatever the device has no room for, so that any profile opens on any device.
    pub(crate) fn fitted_to(self, capabilities: &Capabilities) -> Self {
        let portable = Self::portable(capabilities.family);
        let fits = |bytes| bytes <= capabilities.workgroup_bytes.max(DEFAULT_WORKGROUP_BYTES);
        let mut sorts = std::iter::successors(Some(self.radix), |radix| radix.stand_in);
        Self {
            radix: sorts
                .find(|radix| fits(radix.workgroup_bytes()) && radix.most_threads() <= capabilities.workgroup_threads)
                .unwrap_or(portable.radix),
            tile: if fits(self.tile.workgroup_bytes()) { self.tile } else { portable.tile },
            ..self
        }
    }
}

#[test]
fn a_sort_gives_way_where_memory_or_threads_are_short() {
    let sort_with = |workgroup_bytes, workgroup_threads| {
        let (family, binding_bytes, max_elements) = (Family::Nvidia, 1 << 27, 1 << 25);
        let offer =
            Capabilities { family, workgroup_bytes, workgroup_threads, binding_bytes, max_elements, timestamps: false };
        Tuning::default_for(family).fitted_to(&offer).sort()
    };
    assert_eq!(sort_with(49_152, 1024), "arrival-16-longer");
    assert_eq!(sort_with(49_152, 256), "arrival-16-long");
    assert_eq!(sort_with(32_768, 1024), "arrival-16-long");
    assert_eq!(sort_with(16_384, 256), "arrival-14");
}
