//! What pandas, NumPy and R wrote. Each fixture holds several outputs, each under a line of `~~~` and its name.

use gpu_crossover_files::{Choices, Purpose, Refusal, Table, Values, read};

fn outputs(fixture: &str) -> Vec<(String, String)> {
    let path = format!("{}/tests/fixtures/printed/{fixture}.txt", env!("CARGO_MANIFEST_DIR"));
    let all = std::fs::read_to_string(path).unwrap();
    let outputs: Vec<_> = all.split("~~~ ").filter_map(|output| output.split_once('\n')).collect();
    assert!(outputs.len() >= 5);
    outputs.into_iter().map(|(name, text)| (name.to_owned(), text.to_owned())).collect()
}

fn is_the_matrix(table: &Table) -> bool {
    (table.cols, &table.values) == (2, &Values::F32(vec![1.5, 2.0, 3.0, -4.0, 5.0, 6.25]))
}

#[test]
fn a_matrix_comes_without_its_labels() {
    for (name, text) in outputs("matrices") {
        let table = read(text.as_bytes(), Purpose::Matrix, Choices::default());
        assert!(table.as_ref().is_ok_and(is_the_matrix), "{name}: {table:?}");
    }
}

#[test]
fn keys_come_without_their_index() {
    for (name, text) in outputs("keys") {
        let table = read(text.as_bytes(), Purpose::Keys { column: None }, Choices::default());
        assert_eq!(table.map(|table| table.values), Ok(Values::F32(vec![1.5, -2.0, 1250.25])), "{name}");
    }
}

#[test]
fn labels_that_may_be_data_are_for_the_reader_to_judge() {
    for (name, text) in outputs("doubtful") {
        let read_with = |choices| read(text.as_bytes(), Purpose::Matrix, choices);
        let Err(Refusal::Ambiguous { readings }) = read_with(Choices::default()) else {
            panic!("{name} was not put in doubt")
        };
        let found: Vec<bool> =
            readings.iter().map(|reading| is_the_matrix(&read_with(reading.choices).unwrap())).collect();
        assert_eq!(found, [false, true], "{name}");
    }
}

#[test]
fn a_printout_that_leaves_numbers_out_is_refused() {
    for (name, text) in outputs("truncated") {
        for purpose in [Purpose::Matrix, Purpose::Keys { column: Some(1) }] {
            let outcome = read(text.as_bytes(), purpose, Choices::default());
            let is_whole_column = purpose != Purpose::Matrix && name == "cut-pdcols";
            assert_eq!(matches!(outcome, Err(Refusal::Truncated { .. })), !is_whole_column, "{name}: {outcome:?}");
        }
    }
}
