//! The fixtures were saved by NumPy, from [[1, 2, 3], [4, 5, 6]] unless a test says otherwise.

use gpu_crossover_files::{Choices, MAX_VALUES, Note, Purpose, Refusal, Table, Values, read, write_npy};

const KEYS: Purpose = Purpose::Keys { column: None };

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/{name}.npy", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn every_type_byte_order_and_layout_gives_the_same_matrix() {
    for name in
        ["little-f2", "batch-of-one", "little-f4", "big-f8-fortran", "big-i2", "u1-fortran", "little-i8-version-2"]
    {
        let values = Values::F32(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        let expected = Table { rows: 2, cols: 3, values, notes: vec![], others: vec![] };
        assert_eq!(read(&fixture(name), Purpose::Matrix, Choices::default()), Ok(expected), "{name}");
    }
}

#[test]
fn a_column_is_picked_from_a_fortran_array() {
    let bytes = fixture("u1-fortran");
    assert!(
        matches!(read(&bytes, KEYS, Choices::default()), Err(Refusal::PickColumn { columns }) if columns.len() == 3)
    );
    assert_eq!(
        read(&bytes, Purpose::Keys { column: Some(1) }, Choices::default()).unwrap().values,
        Values::I32(vec![2, 5])
    );
}

#[test]
fn wide_keys_stay_wide_and_a_matrix_says_what_it_loses() {
    for (name, keys, example) in [
        ("inexact-f8", Values::F64(vec![0.5, 0.1]), "0.1"),
        ("inexact-i8", Values::I64(vec![1, (1 << 53) + 1]), "9007199254740993"),
    ] {
        let table = read(&fixture(name), KEYS, Choices::default()).unwrap();
        assert_eq!((table.values, table.notes), (keys, vec![]));
        let notes = read(&fixture(name), Purpose::Matrix, Choices::default()).unwrap().notes;
        assert_eq!(notes, [Note::Rounded { count: 1, example: example.into(), bits: 32 }]);
    }
}

#[test]
fn booleans_are_zeros_and_ones() {
    // Whether each element is above 2.
    let values = read(&fixture("mask"), Purpose::Matrix, Choices::default()).unwrap().values;
    assert_eq!(values, Values::F32(vec![0.0, 0.0, 1.0, 1.0, 1.0, 1.0]));
}

#[test]
fn other_arrays_are_refused_by_cause() {
    let refusal = |bytes: &[u8]| read(bytes, Purpose::Matrix, Choices::default()).unwrap_err();
    assert_eq!(refusal(&fixture("complex")), Refusal::NpyType { text: "<c8".into() });
    assert_eq!(refusal(&fixture("cube")), Refusal::Dimensions { count: 3 });
    // The header alone of a 100,000 × 100,000 array.
    assert_eq!(refusal(&fixture("huge-header")), Refusal::TooMany { count: 10_000_000_000, limit: MAX_VALUES });
    let whole = fixture("little-f4");
    for length in 6..whole.len() {
        assert_eq!(refusal(&whole[..length]), Refusal::NpyDamaged, "cut to {length} bytes");
    }
}

#[test]
fn a_written_file_reads_back() {
    let values = Values::F32(vec![19.0, 22.0, 43.0, 50.5, -0.0, f32::INFINITY]);
    let table = read(&write_npy(&values, &[3, 2]).unwrap(), Purpose::Matrix, Choices::default()).unwrap();
    assert_eq!(table, Table { rows: 3, cols: 2, values, notes: vec![], others: vec![] });
}
