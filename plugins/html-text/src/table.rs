//! Rows as a Markdown table.

/// The first row is the header.
pub fn markdown(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cell = |text: &String| {
        text.trim().replace('|', "\\|").lines().filter(|it| !it.trim().is_empty()).collect::<Vec<_>>().join("<br>")
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let mut table = String::new();
    for (index, row) in rows.iter().enumerate().filter(|_| width > 0) {
        let mut cells: Vec<String> = row.iter().map(cell).collect();
        if index == 0 {
            cells.resize(width, String::new());
            table += &(line(cells) + &line(vec!["---".into(); width]));
        } else {
            table += &line(cells);
        }
    }
    table
}
