package reports

import "slices"

// mostColumns is how many agents a table of a page or a comment has side by side.
const mostColumns = 8

// bands splits a number of columns into ranges of nearly equal size, none of them too wide.
func bands(columns int) (ranges [][2]int) {
	count := max(1, (columns+mostColumns-1)/mostColumns)
	for i := range count {
		ranges = append(ranges, [2]int{i * columns / count, (i + 1) * columns / count})
	}
	return ranges
}

// bands splits a wide grid into several, each with the labels of the rows.
func (g grid) bands() (parts []grid) {
	for _, band := range bands(len(g.header) - 1) {
		keep := func(row [][]string) [][]string { return slices.Concat(row[:1], row[1+band[0]:1+band[1]]) }
		part := grid{header: keep(g.header)}
		for _, row := range g.rows {
			part.rows = append(part.rows, keep(row))
		}
		parts = append(parts, part)
	}
	return parts
}

// Bands does the same for a page's table.
func (t tableView) Bands() (parts []tableView) {
	for _, band := range bands(len(t.Columns)) {
		part := tableView{Label: t.Label, Corner: t.Corner, Page: t.Page, Columns: t.Columns[band[0]:band[1]]}
		if len(t.Columns) > mostColumns {
			part.Label += ", " + part.Columns[0].Name + " to " + part.Columns[len(part.Columns)-1].Name
		}
		for _, row := range t.Rows {
			row.Cells = row.Cells[band[0]:band[1]]
			part.Rows = append(part.Rows, row)
		}
		parts = append(parts, part)
	}
	return parts
}
