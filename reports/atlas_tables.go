package reports

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// questionTable is some questions side by side, as their study has asked for.
type questionTable struct {
	ID, Title string
	Columns   []*questionView
	Rows      []questionTableRow
}

// questionTableRow is one client. It has a cell for each column.
type questionTableRow struct {
	Client link
	Cells  []questionTableCell
}

// questionTableCell has no row for a client that was not asked. Its Shade goes by the place of its answer among the question's.
type questionTableCell struct {
	Row   *clientRow
	Shade tone
}

func (s *atlasSite) questionTables() (tables []*questionTable) {
	for _, q := range s.questions {
		at := slices.IndexFunc(tables, func(table *questionTable) bool {
			return table.Title == q.Table && table.Columns[0].OfGateways == q.OfGateways
		})
		if at >= 0 {
			tables[at].Columns = append(tables[at].Columns, q)
		} else if q.Table != "" {
			tables = append(tables, &questionTable{ID: elementID("table", q.Name), Title: q.Table, Columns: []*questionView{q}})
		}
	}
	for _, table := range tables {
		for _, client := range s.subjectsOf(table.Columns[0].source.Question) {
			table.addRow(client)
		}
	}
	return tables
}

// addRow leaves out a client that has none of the answers.
func (t *questionTable) addRow(client result.Client) {
	row := questionTableRow{Client: link{client.Title, clientPath(client)}}
	for _, q := range t.Columns {
		cell := questionTableCell{Row: q.rowOf(client.App)}
		if cell.Row != nil && cell.Row.Answer != "" {
			cell.Shade = shade(max(0, slices.Index(q.Answers, cell.Row.Answer)))
		}
		row.Cells = append(row.Cells, cell)
	}
	if slices.ContainsFunc(row.Cells, func(cell questionTableCell) bool { return cell.Shade != "" }) {
		t.Rows = append(t.Rows, row)
	}
}
