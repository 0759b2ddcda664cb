//! Prints what the page would read from a file: `cargo run -p gpu-crossover-files --example read FILE [COLUMN|all|matrix]`.

use std::process::ExitCode;

use gpu_crossover_files::{Choices, Purpose, read, write_text};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let bytes = std::fs::read(args.next().ok_or("name a file")?)?;
    let purpose = match args.next().as_deref() {
        Some("matrix") => Purpose::Matrix,
        Some("all") => Purpose::List,
        column => Purpose::Keys { column: column.map(str::parse).transpose()? },
    };
    match read(&bytes, purpose, Choices::default()) {
        Ok(table) => {
            print!("{}", write_text(&table.values, table.cols));
            table.notes.iter().for_each(|note| eprintln!("{note:?}"));
            table.others.iter().for_each(|other| eprintln!("{other:?}"));
            Ok(ExitCode::SUCCESS)
        }
        Err(refusal) => {
            eprintln!("{refusal:?}");
            Ok(ExitCode::FAILURE)
        }
    }
}
