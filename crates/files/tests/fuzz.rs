//! Seeded random files. `FUZZ_CASES` sets how many.

use fastrand::Rng;
use gpu_crossover_files::{DecimalMark, Purpose, Refusal, Values, read, write_npy, write_text};

fn seeds() -> impl Iterator<Item = (u64, Rng)> {
    let cases = std::env::var("FUZZ_CASES").map_or(5000, |cases| cases.parse().unwrap());
    (0..cases).map(|seed| (seed, Rng::with_seed(seed)))
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

#[test]
fn a_table_in_any_dialect_is_read_right_or_reported_as_ambiguous() {
    let mut refused = 0;
    for (seed, mut rng) in seeds() {
        let (rows, cols) = (rng.usize(1..6), rng.usize(1..5));
        let values: Vec<f32> = (0..rows * cols).map(|_| rng.i32(-40_000..40_000) as f32 / 8.0).collect();
        let (delimiter, mark) = pick(
            &mut rng,
            &[(",", "."), (", ", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("  ", "."), (" ", ",")],
        );
        let (newline, quote) = (pick(&mut rng, &["\n", "\r\n", "\n\n"]), pick(&mut rng, &["", "\""]));
        let mut text = pick(&mut rng, &["", "\u{feff}", "Results\n", "# remark, 2\n\n"]).to_owned();
        if rng.bool() {
            text += &(vec!["name"; cols].join(delimiter) + newline);
        }
        for row in values.chunks(cols) {
            let cells: Vec<_> = row.iter().map(|value| format!("{quote}{value}{quote}").replace('.', mark)).collect();
            text += &(cells.join(delimiter) + newline);
        }
        match read(text.as_bytes(), Purpose::Matrix, None) {
            Ok(table) if format!("{:?}", table.notes).contains("CommasSeparate") => refused += 1,
            Ok(table) => assert_eq!((table.cols, table.values), (cols, Values::F32(values)), "seed {seed}: {text:?}"),
            Err(Refusal::AmbiguousMark { .. }) => refused += 1,
            Err(refusal) => panic!("seed {seed}: {text:?} gave {refusal:?}"),
        }
    }
    assert!(refused < seeds().count() / 10, "{refused} were in doubt");
}

#[test]
fn any_f32_survives_being_written_and_read() {
    for (seed, mut rng) in seeds() {
        let values = (0..6).map(|_| f32::from_bits(rng.u32(..))).map(|value| if value.is_nan() { 0.0 } else { value });
        let values = Values::F32(values.collect());
        let table = read(write_text(&values, 2).as_bytes(), Purpose::Matrix, None).unwrap();
        assert_eq!((table.values, table.notes), (values, vec![]), "seed {seed}");
    }
}

#[test]
fn garbage_gives_a_whole_table_or_a_refusal() {
    let pieces = [
        "1", "23", "456", "0", ".", ",", ";", "\t", " ", "\n", "\r", "\"", "'", "-", "e", "nan", "x", "#", "[", "]",
        "|", "１", "\u{a0}", "\u{feff}", "値",
    ];
    let npy = write_npy(&Values::I32(vec![1, 2, 3, 4]), &[2, 2]).unwrap();
    for (seed, mut rng) in seeds() {
        let text: String = (0..rng.usize(..30)).map(|_| pick(&mut rng, &pieces)).collect();
        let mut damaged = npy.clone();
        for _ in 0..rng.usize(1..4) {
            damaged[rng.usize(6..npy.len())] = if rng.bool() { rng.u8(..) } else { pick(&mut rng, b"0129(),'<>fiu") };
        }
        let purpose =
            pick(&mut rng, &[Purpose::Matrix, Purpose::Keys { column: None }, Purpose::Keys { column: Some(1) }]);
        let mark = pick(&mut rng, &[None, Some(DecimalMark::Point), Some(DecimalMark::Comma)]);
        for table in [text.as_bytes(), &damaged].into_iter().filter_map(|bytes| read(bytes, purpose, mark).ok()) {
            let count = write_text(&table.values, 1).lines().count();
            assert!(count > 0 && count == table.rows * table.cols, "seed {seed}: {text:?}");
        }
    }
}
