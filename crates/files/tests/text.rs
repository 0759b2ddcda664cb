use gpu_crossover_files::{
    Choices, Column, DecimalMark, Note, Purpose, Reading, Refusal, Table, Values, read, write_text,
};

const KEYS: Purpose = Purpose::Keys { column: None };

fn table(text: &str, purpose: Purpose) -> Table {
    read(text.as_bytes(), purpose, Choices::default()).unwrap_or_else(|refusal| panic!("{text:?}: {refusal:?}"))
}

fn refusal(text: &str, purpose: Purpose) -> Refusal {
    read(text.as_bytes(), purpose, Choices::default()).expect_err(text)
}

/// With a space between rows.
fn print(values: &Values, cols: usize) -> String {
    write_text(values, cols).trim_end().replace('\n', " ")
}

fn previews(readings: &[Reading]) -> Vec<String> {
    let show = |reading: &Reading| {
        reading.outcome.as_ref().map_or("refused".into(), |preview| print(&preview.corner, preview.corner_cols))
    };
    readings.iter().map(show).collect()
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
        assert_eq!(read(&bytes, KEYS, Choices::default()).unwrap().values, Values::I32(vec![3, 1]));
    }
}

#[test]
fn special_values_read_in_any_case() {
    let values = table("NaN\nnan\nINF\n-Infinity\n∞\n-0\n", KEYS).values;
    assert_eq!(write_text(&values, 6), "NaN,NaN,inf,-inf,inf,-0.0\n");
}

#[test]
fn dressed_numbers_read_whole() {
    for (text, keys) in [
        ("Salary\n$52,300\n$48,950\n$61,075", "52300 48950 61075"),
        ("$52,300, $48,950, $61,175", "52300 48950 61175"),
        ("Ann $52,300\nBo $48,950", "52300 48950"),
        ("name,pay\nAnn, \"$52,300\"\nBo, \"$48,950\"", "52300 48950"),
        ("$1,234.50\n-$3.50\n$-2.00\n12.00", "1234.5 -3.5 -2.0 12.0"),
        ("1,234,567\n2,345,678", "1234567 2345678"),
        ("1,234.50\n2,345.25", "1234.5 2345.25"),
        ("1.234,50\n2.345,25", "1234.5 2345.25"),
        ("1 234,50 €\n12 345,75 €", "1234.5 12345.75"),
        ("12,50 €\n3,25 €", "12.5 3.25"),
        ("R$ 1.234,50\nR$ 7,00", "1234.5 7.0"),
        ("1\u{a0}234\n2\u{a0}345", "1234 2345"),
        ("CHF 1’234.50\nCHF 2’345", "1234.5 2345.0"),
        ("12,34,567\n1,23,456", "1234567 123456"),
        ("₹1,23,456\n₹12,345", "123456 12345"),
        ("１，２００円\n▲３，４００円", "1200 -3400"),
        ("3、1、2", "3 1 2"),
        ("12%\n3.5 %", "12.0 3.5"),
        ("12,5%\n3,5%", "12.5 3.5"),
        ("(1,234.50)\n2,345.00", "-1234.5 2345.0"),
        (" ($1,234.50)\n $ -   \n $ (3.00)", "-1234.5 0.0 -3.0"),
        ("(3.25)\n(4.5)", "-3.25 -4.5"),
        ("5-\n−3\n1e−1", "-5.0 -3.0 0.1"),
        ("100 200 300", "100 200 300"),
        ("2024 sales\n5\n3", "5 3"),
        ("2024-01-15 10:30:00,3\n2024-01-16 10:30:00,4", "3 4"),
        ("Jan 5, 2024,3.5\nFeb 6, 2024,4", "3.5 4.0"),
        ("5 January 2024 7\n6 May 2024 8", "7 8"),
        ("title,genres,score\nUp,a|b,8.5\nHer,c|d,8", "8.5 8.0"),
        ("note,value\n\"two\nlines\",1\n5\" pipe,2", "1 2"),
        ("> x\n[1] 3 1\n[3] 2", "3 1 2"),
        ("x <- c(3, 1, 2)", "3 1 2"),
        ("(3, 1, 2)", "3 1 2"),
        ("Float32Array(3) [3, 1, 2]", "3 1 2"),
        ("array([3, 1,\n       2], dtype=uint8)", "3 1 2"),
        ("[3 1\n 2]", "3 1 2"),
    ] {
        assert_eq!(print(&table(text, KEYS).values, 1), keys, "{text:?}");
    }
}

#[test]
fn printed_and_typed_arrays_read_as_matrices() {
    for text in [
        "tensor([[1.0000, 2.0000],\n        [3.0000, 4.0000]], device='cuda:0', dtype=torch.float16,\n       grad_fn=<MmBackward0>)",
        "Parameter containing:\ntensor([[1., 2.],\n        [3., 4.]], requires_grad=True)",
        ">>> t\ntensor([[[1, 2],\n         [3, 4]]])",
        "tf.Tensor(\n[[1. 2.]\n [3. 4.]], shape=(2, 2), dtype=float32)",
        "Out[3]: \narray([[1, 2],\n       [3, 4]])",
        "A = np.array([[1, 2], [3, 4]], dtype=np.float32)",
        "[(1, 2), (3, 4)]",
        "// layer 1\n[[1, 2], [3, 4]]",
        "{{1,2},{3,4}};",
        "[1 2\n3 4]",
        "[1,2]\n[3,4]",
        "1,2,\n3,4,",
        "1,\t2\n3,\t4",
        "[kg],[m]\n1,2\n3,4",
        ",2023,2024\nAnn,1,2\nBo,3,4",
        "2×2 Matrix{Float64}:\n 1.0  2.0\n 3.0  4.0",
        "# A tibble: 2 × 2\n      a     b\n  <dbl> <dbl>\n1     1     2\n2     3     4",
    ] {
        assert_eq!(print(&table(text, Purpose::Matrix).values, 2), "1.0,2.0 3.0,4.0", "{text:?}");
    }
}

#[test]
fn readings_that_are_as_likely_are_all_shown() {
    for (text, purpose, expected) in [
        ("52,300\n48,950", KEYS, &["52300 48950", "52.3 48.95", "52.0,300.0 48.0,950.0"][..]),
        ("1,5\n2,25", KEYS, &["1.5 2.25", "1.0,5.0 2.0,25.0"]),
        ("7\n1,234", KEYS, &["7 1234", "7.0 1.234"]),
        ("a;1.234\nb;5", KEYS, &["1.234 5.0", "1234 5"]),
        ("€1.234\n€2.345", KEYS, &["1.234 2.345", "1234 2345"]),
        ("1.250\n980", KEYS, &["1.25 980.0", "1250 980"]),
        ("100,200,300", KEYS, &["100200300", "100 200 300"]),
        ("1,000, 2,000", KEYS, &["1000 2000", "1.0 2.0", "1 0 2 0"]),
        ("Room 12,5\nRoom 13,7", KEYS, &["12.5 13.7", "5 7"]),
        ("Ann Lee 5\nBo 3\nCy 4", KEYS, &["refused", "3 4"]),
        ("0\n1.5\n2.0", KEYS, &["0.0 1.5 2.0", "1.5 2.0"]),
        ("1,2\n3,4\n5\n7,8", Purpose::Matrix, &["1.2 3.4 5.0 7.8", "refused"]),
        ("100 200\n300", Purpose::Matrix, &["100200.0 300.0", "refused"]),
        ("1 200\n3 400", Purpose::Matrix, &["1200.0 3400.0", "1.0,200.0 3.0,400.0"]),
        ("oops;2\n3;4", Purpose::Matrix, &["refused", "3.0,4.0"]),
        ("a,\n7.5,0\n8.5,1", Purpose::Matrix, &["7.5,0.0 8.5,1.0", "7.5 8.5"]),
        ("a,date\n7,45306\n3,45325", Purpose::Matrix, &["7.0,45306.0 3.0,45325.0", "7.0 3.0"]),
        ("name,2023,2024\nAnn,5,6", Purpose::Matrix, &["2023.0,2024.0 5.0,6.0", "5.0,6.0"]),
    ] {
        let Refusal::Ambiguous { readings } = refusal(text, purpose) else { panic!("{text:?} is not in doubt") };
        assert_eq!(previews(&readings), expected, "{text:?}");
    }
}

#[test]
fn a_less_likely_reading_is_offered_and_can_be_chosen() {
    for (text, purpose, taken, other) in [
        ("1,2\n3,4", Purpose::Matrix, "1.0,2.0 3.0,4.0", "1.2 3.4"),
        ("0,1,2\n3,4,5", Purpose::Matrix, "0.0,1.0,2.0 3.0,4.0,5.0", "3.0,4.0,5.0"),
        (",a\n0,7.5\n1,8.5", Purpose::Matrix, "7.5 8.5", "0.0,7.5 1.0,8.5"),
        ("1.234\n2.345", KEYS, "1.234 2.345", "1234 2345"),
    ] {
        let first = table(text, purpose);
        assert_eq!((print(&first.values, first.cols), previews(&first.others)), (taken.into(), vec![other.into()]));
        let second = read(text.as_bytes(), purpose, first.others[0].choices).unwrap();
        assert_eq!((print(&second.values, second.cols), previews(&second.others)), (other.into(), vec![taken.into()]));
    }
}

#[test]
fn a_chosen_mark_keeps_numbers_whole() {
    for (text, purpose, mark, expected) in [
        ("52,300\n48,950", KEYS, DecimalMark::Point, "52300 48950"),
        ("52,300\n48,950", Purpose::Matrix, DecimalMark::Point, "52300.0 48950.0"),
        ("152,300", KEYS, DecimalMark::Point, "152300"),
        ("52,300\n48,950", KEYS, DecimalMark::Comma, "52.3 48.95"),
        ("1,5\n2,25", Purpose::Matrix, DecimalMark::Comma, "1.5 2.25"),
        ("1,5\n2,25", Purpose::Keys { column: Some(1) }, DecimalMark::Point, "5 25"),
        ("a;1.234\nb;5", KEYS, DecimalMark::Comma, "1234 5"),
    ] {
        let table = read(text.as_bytes(), purpose, Choices { mark: Some(mark), ..Choices::default() }).unwrap();
        assert_eq!(print(&table.values, table.cols), expected, "{text:?}");
    }
    let point = Choices { mark: Some(DecimalMark::Point), ..Choices::default() };
    assert_eq!(read(b"1,2\n3,4\n5", Purpose::Matrix, point), Err(Refusal::Ragged { line: 3, found: 1, expected: 2 }));
}

#[test]
fn all_that_is_left_out_or_respelled_is_noted() {
    let text =
        "# run 7\n2024 sales\n\tday\tsum paid\n0\t2024-01-15\t$1,234.50\n1\t2024-01-16\t$2.00\nTotal\t\t$1,236.50";
    let expected = [
        Note::Heading { line: 4 },
        Note::LinesLeftOut { count: 2, line: 1, text: "# run 7".into() },
        Note::IndexColumn { column: 1 },
        Note::TextColumn { column: 2, text: "2024-01-15".into() },
        Note::Respelled { line: 4, text: "$1,234.50".into(), number: "1234.5".into() },
        Note::Total { line: 6 },
    ];
    assert_eq!(table(text, KEYS).notes, expected);
}

#[test]
fn what_only_resembles_numbers_is_never_cut_into_them() {
    for cell in [
        "2024-01-15",
        "15.01.2024",
        "1/2",
        "10:30",
        "10:30:15.5",
        "5kg",
        "1,5kg",
        "1.2M",
        "0x10",
        "1_000",
        "5.-",
        "--5",
    ] {
        let expected = Refusal::NotANumber { line: 1, column: 1, text: cell.into() };
        assert_eq!(refusal(&format!("{cell}\n{cell}"), KEYS), expected);
    }
    for text in ["Jan 5, 2024\nFeb 6, 2024", "15 Jan 2024\n16 Feb 2024", "1.2 M\n900 K", "1, 2, x3, 4", "12 kg\n3\n4"] {
        assert!(matches!(refusal(text, KEYS), Refusal::NotANumber { line: 1, .. }), "{text:?}");
    }
}

#[test]
fn broken_structure_is_named() {
    let tight = |line, text: &str| Refusal::TightComma { line, text: text.into() };
    let mixed = |text: &str, other: &str| Refusal::MixedSigns { line: 2, text: text.into(), other: other.into() };
    for (text, expected) in [
        ("Ann,$52,300\nBo,$48,950", tight(1, "$52,300")),
        ("name,pay\nAnn,52,300\nBo,48,950", tight(2, "52,300")),
        ("[1,000, 2,000]", tight(1, "1,000, 2,000")),
        ("[1,5 2,5]", tight(1, "1,5 2,5")),
        ("$5\n€3", mixed("€3", "$5")),
        ("12%\n0.5", mixed("0.5", "12%")),
        ("\"Ann,5\nBo,3\n\"Cy\",4\nDi,7", Refusal::OpenQuote { line: 1 }),
        ("1,2,...,9", Refusal::Truncated { line: 1 }),
        ("tensor([[1., 2.],\n        ...,\n        [3., 4.]])", Refusal::Truncated { line: 2 }),
        ("[1] 5 6\n[9] 7", Refusal::Truncated { line: 2 }),
        ("[[1,2],\n[3]]", Refusal::Ragged { line: 2, found: 1, expected: 2 }),
        ("[[1,2],\n[3,4]", Refusal::Brackets { line: 2 }),
        ("[[1,2],3]", Refusal::Brackets { line: 1 }),
        ("matrix(c(1,2,3,4), nrow=2)", Refusal::Brackets { line: 1 }),
        (&"[".repeat(100_000), Refusal::Brackets { line: 1 }),
        ("[[[1,2],[3,4]],[[5,6],[7,8]]]", Refusal::Dimensions { count: 3 }),
        ("1,,3\n4,,6", Refusal::EmptyCell { line: 1, column: 2 }),
        ("a,b\n1,NA\n3,NA", Refusal::NotANumber { line: 2, column: 2, text: "NA".into() }),
    ] {
        assert_eq!(refusal(text, Purpose::Matrix), expected, "{text:.40}");
    }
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
    assert_eq!(refusal("a;b\noops;2\n3;4", Purpose::Matrix), bad(2, 1, "oops"));
    assert_eq!(refusal("1;2\n3;\n5;6", Purpose::Matrix), Refusal::EmptyCell { line: 2, column: 2 });
    assert_eq!(refusal("1 2\n3 4 5\n6 7", Purpose::Matrix), Refusal::Ragged { line: 2, found: 3, expected: 2 });
    assert_eq!(refusal("a b\n1 2 kg\n3 4\n6 7", Purpose::Matrix), Refusal::Ragged { line: 2, found: 3, expected: 2 });
    assert_eq!(refusal("only\nwords", KEYS), Refusal::NoNumbers);
    assert_eq!(refusal("", KEYS), Refusal::NoNumbers);
    assert_eq!(refusal("PK\u{3}\u{4}\0\0", KEYS), Refusal::NotText);
}

#[test]
fn keys_take_the_narrowest_type_that_changes_none() {
    for (text, values) in [
        ("0.1\n0.25", Values::F32(vec![0.1, 0.25])),
        ("16777217\n-1", Values::I32(vec![16_777_217, -1])),
        ("4294967295\n1", Values::U32(vec![u32::MAX, 1])),
        ("4294967295\n-1", Values::F64(vec![4_294_967_295.0, -1.0])),
        ("20000003.00\n1.00", Values::F64(vec![20_000_003.0, 1.0])),
        ("1700000000000.0\n0.5", Values::F64(vec![1.7e12, 0.5])),
        ("0.123456789012\n1e300", Values::F64(vec![0.123_456_789_012, 1e300])),
        ("1.000000000000000056e-01\n3.333333333333333148e-01", Values::F64(vec![0.1, 1.0 / 3.0])),
        ("9007199254740993\n-1", Values::I64(vec![(1 << 53) + 1, -1])),
        ("9007199254740993.00\n1.00", Values::I64(vec![(1 << 53) + 1, 1])),
        ("18446744073709551615\n1", Values::U64(vec![u64::MAX, 1])),
    ] {
        let table = table(text, KEYS);
        assert_eq!((table.values, table.notes), (values, vec![]), "{text:?}");
    }
}

#[test]
fn lost_precision_is_reported() {
    let rounded = |count, example: &str, bits| [Note::Rounded { count, example: example.into(), bits }];
    assert_eq!(table("18446744073709551615\n-1", KEYS).notes, rounded(1, "18446744073709551615", 64));
    assert_eq!(table("9007199254740993\n0.5", KEYS).notes, rounded(1, "9007199254740993", 64));
    assert_eq!(table("0.1234567890123456789\n1e400\n1e-400", KEYS).notes, rounded(3, "0.1234567890123456789", 64));
    assert_eq!(table("0.1\n16777217", Purpose::Matrix).notes, rounded(1, "16777217", 32));
}

#[test]
fn a_list_may_wrap_over_lines_of_any_length() {
    for text in ["12, 7, 33,\n4, 19", "12 7\n33 4 19", "12,7,33,\n4,\n19\n", "a;b\n12;7\n33;4;19"] {
        let table = table(text, Purpose::List);
        assert_eq!(gpu_crossover_files::write_text(&table.values, table.cols), "12\n7\n33\n4\n19\n", "{text:?}");
    }
}
