use super::*;
use crate::base::ElementType;
use crate::tests::Seeded;

type Shape = fn(usize, u32) -> u32;

/// Each makes a key from its index and a random word, and takes another way through the sort.
const SHAPES: [(&str, Shape); 14] = [
    ("random", |_, word| word),
    ("floats from -1 to 1", |_, word| (word.cast_signed() as f32 / 2e9).to_bits()),
    ("sorted", |index, _| index as u32 / 3),
    ("reversed", |index, _| 1_000_000 - index as u32 / 3),
    ("nearly sorted", |index, word| if word % 100 == 0 { word >> 12 } else { 7 * index as u32 }),
    ("sorted but for one", |index, _| if index == 64 { 0 } else { index as u32 }),
    ("equal", |_, _| 0xffff_ffff),
    ("sixteen distinct", |_, word| (word >> 28).wrapping_mul(0x9e37_79b1)),
    ("runs that spill", |_, word| (word >> 17).wrapping_mul(0x9e37_79b1)),
    ("clusters", |_, word| (word >> 23).wrapping_mul(0x9e37_79b1) ^ (word & 0xff)),
    ("two bytes", |_, word| word & 0x00ff_00ff),
    ("small, with rare extremes", |index, word| {
        [word >> 10, u32::MAX, 1 << 31][usize::from(index % 50_021 < 2) * (index % 2 + 1)]
    }),
    ("mostly one key", |_, word| if word % 4 == 0 { word } else { 5 }),
    ("of every magnitude", |_, word| word >> (word % 32)),
];

fn cases() -> impl Iterator<Item = (String, Vec<u32>, KeyOrder)> {
    let mut random = Seeded(9);
    let lengths = [0, 1, 2, 65, 255, 256, 5000, (1 << 15) - 1, 1 << 15, 100_003, (1 << 19) + 7];
    SHAPES.into_iter().flat_map(move |shape| lengths.map(|length| (shape, length))).map(
        move |((name, shape), length)| {
            let element = random.pick(&[ElementType::U32, ElementType::I32, ElementType::F32]);
            let order = KeyOrder::new(element, random.coin());
            let keys = (0..length).map(|index| shape(index, random.word())).collect();
            (format!("{length} keys, {name}, {order:?}"), keys, order)
        },
    )
}

#[test]
fn keys_sort_as_the_standard_library_does_in_place_or_not() {
    for (name, keys, order) in cases() {
        let mut expected = keys.clone();
        expected.sort_by_key(|&key| order.encode(key));
        let (mut apart, mut in_place) = (vec![0xdead; keys.len()], keys.clone());
        sort(Some(&keys), &mut apart, order).unwrap();
        sort(None, &mut in_place, order).unwrap();
        assert!(apart == expected && in_place == expected, "{name}");
    }
}

#[test]
fn pairs_keep_their_order_among_equal_keys() {
    for (name, keys, order) in cases() {
        let mut indices = Vec::from_iter(0..keys.len() as u32);
        let values = Vec::from_iter(indices.iter().map(|index| !index));
        indices.sort_by_key(|&index| order.encode(keys[index as usize]));
        let pairs =
            |value: &dyn Fn(u32) -> u32| Vec::from_iter(indices.iter().map(|&at| [keys[at as usize], value(at)]));
        assert!(sort_pairs(&keys, Some(&values), order).unwrap() == pairs(&|index| !index), "{name}");
        assert!(sort_pairs(&keys, None, order).unwrap() == pairs(&|index| index), "{name}");
    }
}

#[test]
fn slots_take_spread_keys_even_where_runs_spill_and_refuse_crowded_ones() {
    let mut random = Seeded(1);
    for (copies, is_taken) in [(1, true), (2, true), (60, false)] {
        let keys = Vec::from_iter((0..6000 / copies).map(|_| random.word()).chain([0, u32::MAX])).repeat(copies);
        let mut out = vec![7; keys.len()];
        let mut slots = Slots::new(keys.len()).unwrap();
        assert_eq!(slots.sort(&mut keys.chunks(256), 0..=u32::MAX, &mut out, KeyOrder::default()), is_taken);
        let mut expected = if is_taken { keys } else { vec![7; keys.len()] };
        expected.sort_unstable();
        assert!(out == expected, "{copies} copies");
    }
}

#[test]
fn a_range_keeps_exactly_its_keys() {
    let mut kept = vec![1, 2, 3];
    for (name, keys, order) in cases().filter(|(_, keys, _)| keys.len() <= 5000) {
        for range in [0..=u32::MAX, 5..=5, 1 << 30..=1 << 31, u32::MAX..=u32::MAX] {
            keep_within(&keys, order, *range.start(), range.end() - range.start(), &mut kept).unwrap();
            assert!(kept.iter().eq(keys.iter().filter(|&&key| range.contains(&order.encode(key)))), "{name}");
        }
    }
}
