package reports

import (
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// The front page leaves rows to the behaviours' own pages until it fits.
const (
	frontBytes    = 290_000
	mostFrontRows = 16
	mostFindings  = 8
	latestChanges = 4
)

type frontView struct {
	frame
	Findings []*behaviourView
	Changes  []changeView
	Studies  []*studyView
	Clients  []clientLink
	// Behaviours and Releases are counts.
	Behaviours, Releases int
}

type clientLink struct{ Title, Path string }

// studyView is one study's behaviours by client.
type studyView struct {
	ID, Title, Folder string
	Columns           []columnView
	Groups            []rowGroup
}

// rowGroup is one behaviour's rows, of which More are left out.
type rowGroup struct {
	Behaviour *behaviourView
	Table     tableView
	More      int
}

// Compact says that the table is too wide for words, so each cell has only its shape.
func (s *studyView) Compact() bool { return len(s.Columns) > mostColumns }

// Span is the number of all columns.
func (s *studyView) Span() int { return len(s.Columns) + 1 }

func (s *atlasSite) writeFront() error {
	v := frontView{frame: s.frame("What agent apps pass from an MCP server to their model", ""), Findings: s.findings(), Behaviours: len(s.behaviours)}
	v.Changes, _ = first(slices.DeleteFunc(slices.Clone(s.changes), func(c changeView) bool { return c.Kind != result.Confirmed || len(c.Sentences) == 0 }), latestChanges)
	for _, client := range s.Clients {
		v.Clients = append(v.Clients, clientLink{client.Title, clientPath(client)})
	}
	for _, h := range s.Histories {
		v.Releases += len(h.Releases)
	}
	for rows := mostFrontRows; ; rows = rows * 2 / 3 {
		v.Studies = s.studies(rows)
		if err := s.write("index.html", "front", v); err != nil || len(s.files["index.html"]) <= frontBytes || rows == 0 {
			return err
		}
	}
}

// findings has the most telling behaviour of each study, and then the next of each, while there is room.
// One in which all clients do alike counts only if there is no other kind.
func (s *atlasSite) findings() (chosen []*behaviourView) {
	least := rankAlike
	if slices.ContainsFunc(s.behaviours, func(b *behaviourView) bool { return b.Finding.rank > rankAlike }) {
		least = rankSplit
	}
	left := slices.DeleteFunc(slices.Clone(s.behaviours), func(b *behaviourView) bool { return b.Finding.rank < least })
	slices.SortStableFunc(left, func(a, b *behaviourView) int { return b.Finding.rank - a.Finding.rank })
	for len(left) > 0 && len(chosen) < mostFindings {
		taken := map[string]bool{}
		for _, b := range s.behaviours {
			if at := slices.IndexFunc(left, func(other *behaviourView) bool { return other.Study == b.Study }); at >= 0 && !taken[b.Study] {
				taken[b.Study], chosen = true, append(chosen, left[at])
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	chosen, _ = first(chosen, mostFindings)
	return chosen
}

func (s *atlasSite) studies(rows int) (all []*studyView) {
	byName := map[string]*studyView{}
	for _, b := range s.behaviours {
		if byName[b.Study] == nil {
			byName[b.Study] = &studyView{ID: elementID("study", b.Study), Title: b.StudyTitle, Folder: b.Folder}
			all = append(all, byName[b.Study])
		}
		study := byName[b.Study]
		for _, column := range b.Table.Columns {
			if !slices.ContainsFunc(study.Columns, func(other columnView) bool { return other.Agent == column.Agent }) {
				study.Columns = append(study.Columns, column)
			}
		}
	}
	for _, b := range s.behaviours {
		study := byName[b.Study]
		group := rowGroup{Behaviour: b, Table: b.linkedTable("").with(study.Columns)}
		if study.Compact() {
			// A row of shapes says little if few of its cells have one.
			group.Table.Rows = slices.DeleteFunc(group.Table.Rows, func(row rowView) bool {
				shaped := slices.DeleteFunc(slices.Clone(row.Cells), func(cell cellView) bool { return cell.Tone == toneNone })
				return 4*len(shaped) < len(b.Table.Columns)
			})
		}
		group.Table.Rows, _ = first(group.Table.Rows, rows)
		group.More = len(b.Table.Rows) - len(group.Table.Rows)
		study.Groups = append(study.Groups, group)
	}
	return all
}
