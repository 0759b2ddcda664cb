use gpu_crossover_files::{Column, DecimalMark, Note, Purpose, Refusal, Table, Values, read, write_text};

const KEYS: Purpose = Purpose::Keys { column: None };

fn table(text: &str, purpose: Purpose) -> Table {
    read(text.as_bytes(), purpose, None).unwrap_or_else(|refusal| panic!("{text:?}: {refusal:?}"))
}

fn refusal(text: &str, purpose: Purpose) -> Refusal {
    read(text.as_bytes(), purpose, None).expect_err(text)
}

#[test]
fn a_column_reads_alike_however_it_was_saved() {
    for text in [
        "1.5\n-2\n1250.25\n",
        "1.5\r\n-2\r\n1250.25",
        "1.5\r-2\r1250.25",
        "\u{feff}1.5\n-2\n1250.25",
        "1,5\n-2\n1250,25",
        "1,5\n-2\n1.250,25",
        "1,5\n−2\n1\u{202f}250,25",
        "1.5\n-2\n1,250.25",
        "1.5\n-2\n1'250.25",
        "\"1,5\"\n\"-2\"\n\"1250,25\"",
        "15e-1\n-2E0\n+1.25025e+03",
        "１．５\n－２\n１２５０．２５",
        "Run 7 of 2024, by day\n\nvalue\n\n1.5\n\n-2\n  1250.25  \n\n",
        "# from savetxt\n1.5\n# a remark\n-2\n1250.25",
        "```csv\n1.5\n-2\n1250.25\n```",
        "a;1.5\nb;-2\nc;1250.25\nTotal;1249.75",
        "1.5,\n-2,\n1250.25,",
        "1.5, -2, 1250.25",
        "1,5;-2;1250,25",
        "1.5 -2\t1250.25",
        "[1.5,-2,1250.25]",
        "name,value\n\"Doe, J\",1.5\nRoe,-2\nPoe,1250.25",
        "sep=;\ndate;value\n01.02.2024;1,5\n02.02.2024;-2\n03.02.2024;1250,25",
    ] {
        assert_eq!(table(text, KEYS).values, Values::F32(vec![1.5, -2.0, 1250.25]), "{text:?}");
    }
}

#[test]
fn a_matrix_reads_alike_however_it_was_saved() {
    for text in [
        "1.5,2\n3,4\n5,6",
        "[[1.5,2],[3,4],[5,6]]",
        "[[1.5 2. ]\n [3.  4. ]\n [5.  6. ]]",
        "[1.5 2; 3 4; 5 6]",
        "1,5;2\n3;4\n5;6",
        "1,5\t2\n3\t4\n5\t6",
        "1,5 2\n3 4\n5 6",
        "  1.5   2\n  3     4\n  5     6",
        "\"1,5\",\"2\"\n\"3\",\"4\"\n\"5\",\"6\"",
        "Weights,\nExported,2024\n,\nx,y\n1.5,2\n,\n3,4\n5,6",
        ";a;b;\nr1;1,5;2;\nr2;3;4;\nr3;5;6;",
    ] {
        let Table { rows, cols, values, .. } = table(text, Purpose::Matrix);
        assert_eq!((rows, cols, values), (3, 2, Values::F32(vec![1.5, 2.0, 3.0, 4.0, 5.0, 6.0])), "{text:?}");
    }
}

#[test]
fn utf16_reads_in_either_byte_order() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = "\u{feff}値\r\n3\r\n1\r\n".encode_utf16().flat_map(to_bytes).collect();
        assert_eq!(read(&bytes, KEYS, None).unwrap().values, Values::I32(vec![3, 1]));
    }
}

#[test]
fn special_values_read_in_any_case() {
    let values = table("NaN\nnan\nINF\n-Infinity\n∞\n-0\n", KEYS).values;
    assert_eq!(write_text(&values, 6), "NaN,NaN,inf,-inf,inf,-0.0\n");
}

#[test]
fn doubtful_marks_are_refused_until_the_reader_chooses() {
    let doubt = |line, text: &str| Refusal::AmbiguousMark { line, text: text.into() };
    assert_eq!(refusal("\n1,5\n2,25", KEYS), doubt(2, "1,5"));
    assert_eq!(refusal("7\n1,234\n12,345", KEYS), doubt(2, "1,234"));
    assert_eq!(refusal("a;1.234\nb;5", KEYS), doubt(1, "1.234"));

    let with = |text: &str, purpose, mark| read(text.as_bytes(), purpose, Some(mark)).unwrap().values;
    assert_eq!(with("1,5\n2,25", KEYS, DecimalMark::Comma), Values::F32(vec![1.5, 2.25]));
    assert_eq!(with("1,5\n2,25", Purpose::Keys { column: Some(1) }, DecimalMark::Point), Values::I32(vec![5, 25]));
    assert_eq!(with("7\n1,234", KEYS, DecimalMark::Point), Values::I32(vec![7, 1234]));
    assert_eq!(with("a;1.234\nb;5", KEYS, DecimalMark::Comma), Values::I32(vec![1234, 5]));
}

#[test]
fn a_matrix_of_two_whole_columns_is_read_with_a_note() {
    let read = table("1,2\n3,4", Purpose::Matrix);
    assert_eq!((read.rows, read.cols), (2, 2));
    assert_eq!(read.notes, [Note::CommasSeparate { line: 1, text: "1,2".into() }]);
}

#[test]
fn with_several_columns_the_reader_picks_one() {
    let text = "id,name,score\n1,Ann,9.5\n2,Bo,\n3,Cy,7";
    let column = |index, name: &str| Column { index, name: name.into() };
    assert_eq!(refusal(text, KEYS), Refusal::PickColumn { columns: vec![column(0, "id"), column(2, "score")] });
    let scores = table(text, Purpose::Keys { column: Some(2) });
    assert_eq!(scores.values, Values::F32(vec![9.5, 7.0]));
    assert_eq!(scores.notes, [Note::Heading { line: 2 }, Note::EmptyCells { count: 1 }]);
}

#[test]
fn mistakes_are_named_with_their_line() {
    let bad = |line, column, text: &str| Refusal::NotANumber { line, column, text: text.into() };
    assert_eq!(refusal("1\r\n\r\n\r\n2x\r\n3", KEYS), bad(4, 1, "2x"));
    assert_eq!(refusal("1.2.3\n4\n5", KEYS), bad(1, 1, "1.2.3"));
    assert_eq!(refusal("1\n#N/A\n3", KEYS), bad(2, 1, "#N/A"));
    assert_eq!(refusal("n/a\n1\n3", KEYS), bad(1, 1, "n/a"));
    assert_eq!(refusal("id,value\na,#DIV/0!\nb,3", KEYS), bad(2, 2, "#DIV/0!"));
    assert_eq!(refusal("id,value\na,about 1.5\nb,2", KEYS), bad(2, 2, "about 1.5"));
    assert_eq!(refusal("1.5\n2,5\n3.5", KEYS), bad(2, 1, "2,5"));
    assert_eq!(refusal("oops;2\n3;4", Purpose::Matrix), bad(1, 1, "oops"));
    assert_eq!(refusal("1;2\n3;\n5;6", Purpose::Matrix), Refusal::EmptyCell { line: 2, column: 2 });
    assert_eq!(refusal("1 2\n3 4 5\n6 7", Purpose::Matrix), Refusal::Ragged { line: 2, found: 3, expected: 2 });
    assert_eq!(refusal("1 2 kg\n3 4\n6 7", Purpose::Matrix), Refusal::Ragged { line: 1, found: 3, expected: 2 });
    assert_eq!(refusal("only\nwords", KEYS), Refusal::NoNumbers);
    assert_eq!(refusal("", KEYS), Refusal::NoNumbers);
    assert_eq!(refusal("PK\u{3}\u{4}\0\0", KEYS), Refusal::NotText);
}

#[test]
fn lost_precision_is_reported_and_whole_keys_lose_none() {
    let rounded = |count, example: &str| [Note::Rounded { count, example: example.into() }];
    assert_eq!(table("0.1\n0.25\n1e10", KEYS).notes, []);
    assert_eq!(table("0.1\n0.123456789012\n1e300", KEYS).notes, rounded(2, "0.123456789012"));
    assert_eq!(table("16777217\n-1", KEYS).values, Values::I32(vec![16_777_217, -1]));
    assert_eq!(table("4294967295\n1", KEYS).values, Values::U32(vec![u32::MAX, 1]));
    assert_eq!(table("4294967295\n-1", KEYS).notes, rounded(1, "4294967295"));
    assert_eq!(table("16777217", Purpose::Matrix).notes, rounded(1, "16777217"));
}
