//! Seeded random files. `FUZZ_CASES` sets how many.

use fastrand::Rng;
use gpu_crossover_files::{
    Choices, DecimalMark, Note, Purpose, Reading, Refusal, Table, Values, read, write_npy, write_text,
};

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
        match read(text.as_bytes(), Purpose::Matrix, Choices::default()) {
            Ok(table) if table.cols != cols && !table.others.is_empty() => refused += 1,
            Ok(table) => assert_eq!((table.cols, table.values), (cols, Values::F32(values)), "seed {seed}: {text:?}"),
            Err(Refusal::Ambiguous { .. }) => refused += 1,
            Err(refusal) => panic!("seed {seed}: {text:?} gave {refusal:?}"),
        }
    }
    assert!(refused < seeds().count() / 10, "{refused} were in doubt");
}

/// A number of hundredths, as one country writes it.
#[derive(Clone, Copy)]
struct Spelling {
    grouper: &'static str,
    mark: &'static str,
    /// `#` stands for the digits.
    positive: &'static str,
    negative: &'static str,
    has_cents: bool,
}

impl Spelling {
    fn random(rng: &mut Rng) -> Self {
        let (grouper, mark) =
            pick(rng, &[("", "."), ("", ","), (",", "."), (".", ","), (" ", ","), ("\u{a0}", ","), ("'", ".")]);
        let (positive, negative) = pick(
            rng,
            &[
                ("#", "-#"),
                ("#", "−#"),
                ("#", "(#)"),
                ("$#", "-$#"),
                ("$#", "($#)"),
                ("# €", "-# €"),
                ("#%", "-#%"),
                ("CHF #", "CHF -#"),
            ],
        );
        Self { grouper, mark, positive, negative, has_cents: rng.bool() }
    }

    fn write(self, hundredths: i32) -> String {
        let mut digits = (hundredths.abs() / 100).to_string();
        for at in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert_str(at, self.grouper);
        }
        if self.has_cents {
            digits += &format!("{}{:02}", self.mark, hundredths.abs() % 100);
        }
        (if hundredths < 0 { self.negative } else { self.positive }).replace('#', &digits)
    }
}

/// The rule: the numbers that were meant are read, or are among the readings shown, or the text is refused.
#[test]
fn nothing_with_digits_is_silently_dropped_split_or_joined() {
    let mut straight = 0;
    for (seed, mut rng) in seeds() {
        let spelling = Spelling::random(&mut rng);
        let (rows, cols) = (rng.usize(2..7), rng.usize(1..4));
        let (most, step) = (pick(&mut rng, &[50, 999, 99_999, 2_000_000]), if spelling.has_cents { 25 } else { 100 });
        let least = if rng.bool() { 1 } else { -most };
        let meant: Vec<i32> = (0..rows * cols).map(|_| rng.i32(least * 100 / step..most * 100 / step) * step).collect();
        let separator = pick(&mut rng, &[",", ";", "\t"]);
        // No label, a pandas index, a date or a name.
        let label = |kind, row: usize| {
            [vec![], vec![row.to_string()], vec![format!("2024-01-1{row}")], vec![format!("Item {row}")]]
                .into_iter()
                .nth(kind)
                .unwrap()
        };
        let kind = rng.usize(..4);
        let mut lines = Vec::new();
        if kind == 1 || rng.bool() {
            let names =
                (0..cols).map(|col| if kind == 1 && seed % 2 == 0 { col.to_string() } else { format!("x{col}") });
            lines.push(
                label(kind, 0).into_iter().map(|_| String::new()).chain(names).collect::<Vec<_>>().join(separator),
            );
        }
        for (row, numbers) in meant.chunks(cols).enumerate() {
            let needs_quotes = |cell: &str| cell.contains(separator) && (cols > 1 || kind > 0);
            let cells = numbers.iter().map(|&number| spelling.write(number));
            let cells = cells.map(|cell| if needs_quotes(&cell) { format!("\"{cell}\"") } else { cell });
            lines.push(label(kind, row).into_iter().chain(cells).collect::<Vec<_>>().join(separator));
        }
        let text = lines.join("\n");
        let purpose = if cols == 1 && rng.bool() { Purpose::Keys { column: None } } else { Purpose::Matrix };

        let is_meant = |table: &Table| {
            let printed = write_text(&table.values, 1);
            // f32 prints 1999999.25 with fewer digits.
            let numbers = printed.lines().map(|line| line.parse::<f32>().unwrap());
            table.cols == cols && numbers.eq(meant.iter().map(|&number| (f64::from(number) / 100.0) as f32))
        };
        let leads_there =
            |reading: &Reading| read(text.as_bytes(), purpose, reading.choices).is_ok_and(|table| is_meant(&table));
        match read(text.as_bytes(), purpose, Choices::default()) {
            Ok(table) if is_meant(&table) => {
                let says_so = |note: &Note| matches!(note, Note::IndexColumn { .. } | Note::TextColumn { .. });
                assert_eq!(table.notes.iter().any(says_so), kind > 0, "seed {seed}: {text:?}");
                straight += 1;
            }
            Ok(Table { others: readings, .. }) | Err(Refusal::Ambiguous { readings }) => {
                assert!(readings.iter().any(leads_there), "seed {seed}: {text:?} as {purpose:?} gave {readings:?}");
            }
            Err(refusal) => panic!("seed {seed}: {text:?} as {purpose:?} gave {refusal:?}"),
        }
    }
    assert!(straight > seeds().count() * 8 / 10, "only {straight} were read with no question");
}

#[test]
fn any_64_bit_key_survives_being_written_and_read() {
    for (seed, mut rng) in seeds() {
        let values = match seed % 3 {
            0 => Values::F64(vec![
                0.1 + 0.2,
                Some(f64::from_bits(rng.u64(..))).filter(|real| !real.is_nan()).unwrap_or(0.0),
            ]),
            1 => Values::I64(vec![i64::MIN + 1, rng.i64(..)]),
            _ => Values::U64(vec![u64::MAX, rng.u64(..)]),
        };
        for bytes in [write_text(&values, 1).into_bytes(), write_npy(&values, &[2]).unwrap()] {
            let table = read(&bytes, Purpose::Keys { column: None }, Choices::default()).unwrap();
            assert_eq!((&table.values, table.notes), (&values, vec![]), "seed {seed}");
        }
    }
}

#[test]
fn any_f32_survives_being_written_and_read() {
    for (seed, mut rng) in seeds() {
        let values = (0..6).map(|_| f32::from_bits(rng.u32(..))).map(|value| if value.is_nan() { 0.0 } else { value });
        let values = Values::F32(values.collect());
        let table = read(write_text(&values, 2).as_bytes(), Purpose::Matrix, Choices::default()).unwrap();
        assert_eq!((table.values, table.notes), (values, vec![]), "seed {seed}");
    }
}

#[test]
fn garbage_gives_a_whole_table_or_a_refusal() {
    let pieces = [
        "1", "23", "456", "0", ".", ",", ";", "\t", " ", "\n", "\r", "\"", "'", "-", "e", "nan", "x", "#", "[", "]",
        "|", "(", ")", "$", "%", "array(", "[1] ", "...", "Total", "１", "\u{a0}", "\u{feff}", "値",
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
        let choices = Choices {
            mark,
            header: rng.bool().then(|| rng.bool()),
            index: rng.bool().then(|| rng.bool()),
            separator: None,
        };
        for table in [text.as_bytes(), &damaged].into_iter().filter_map(|bytes| read(bytes, purpose, choices).ok()) {
            let count = write_text(&table.values, 1).lines().count();
            assert!(count > 0 && count == table.rows * table.cols, "seed {seed}: {text:?}");
        }
    }
}
