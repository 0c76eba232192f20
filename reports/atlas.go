package reports

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/dyetrace/dyetrace/engine/result"
)

// Atlas gives the pages, the feed and the data of an atlas, by their paths. The same Atlas gives the same bytes.
func Atlas(atlas *result.Atlas) (map[string][]byte, error) {
	site := &atlasSite{Atlas: atlas, files: map[string][]byte{}}
	for _, b := range atlas.Behaviours {
		site.behaviours = append(site.behaviours, newBehaviourView(b))
	}
	site.changes = changesOf(site.behaviours)
	err := errors.Join(site.writeFront(), site.writeFeed(), site.writeData())
	err = errors.Join(err, site.write("changes.html", "changes", changesView{site.frame("Changes", ""), site.changes}))
	for _, b := range site.behaviours {
		b.frame = site.frame(b.Title, "../")
		b.Question = b.Finding.Text
		err = errors.Join(err, site.write(b.Path, "behaviour", b))
	}
	for _, client := range atlas.Clients {
		err = errors.Join(err, site.write(clientPath(client), "client", site.clientView(client)))
	}
	return site.files, err
}

type atlasSite struct {
	*result.Atlas
	behaviours []*behaviourView
	changes    []changeView
	files      map[string][]byte
}

func (s *atlasSite) frame(title, root string) frame {
	return frame{Title: title, InAtlas: true, Root: root, Generator: s.Generator}
}

func (s *atlasSite) write(path, template string, view any) error {
	var out bytes.Buffer
	err := writePage(&out, template, view)
	s.files[path] = out.Bytes()
	return err
}

// behaviourView is a behaviour's page, from which the other pages take their cells.
type behaviourView struct {
	frame
	*result.Behaviour
	// Title is the scenario's, or its name. Path is the page's own.
	Title, Path string
	Finding     headline
	// View and Table are empty if there are only histories.
	View    *pageView
	Table   tableView
	Bands   []bandFigure
	Changes []changeView
}

func newBehaviourView(b *result.Behaviour) *behaviourView {
	v := &behaviourView{Behaviour: b, Title: cmp.Or(b.Title, b.Name), Path: "behaviours/" + b.ID + ".html"}
	if b.Page != nil {
		v.View = newPageView(b.Page, "../"+b.Folder+"/")
		v.Finding, v.Table = v.View.Headline, v.View.Scenarios[0].Table
	}
	v.Bands, v.Changes = bandFigures(v), changesOf([]*behaviourView{v})
	return v
}

// linkedTable is the table for another page, with links that lead to the evidence on this one.
func (v *behaviourView) linkedTable(root string) tableView {
	table := v.Table
	table.Page = root + v.Path
	return table
}

func clientPath(client result.Client) string { return "clients/" + client.ID + ".html" }

type clientView struct {
	frame
	Sections []clientSection
	Changes  []changeView
}

// clientSection is one client's part of one behaviour.
type clientSection struct {
	Behaviour *behaviourView
	Table     tableView
	Bands     []bandFigure
}

func (s *atlasSite) clientView(client result.Client) clientView {
	v := clientView{frame: s.frame(client.Title, "../")}
	v.Changes = slices.DeleteFunc(slices.Clone(s.changes), func(c changeView) bool { return c.App != client.App })
	for _, b := range s.behaviours {
		section := clientSection{Behaviour: b, Table: b.linkedTable("../").of(client.App)}
		for _, figure := range b.Bands {
			figure.Rows = slices.DeleteFunc(slices.Clone(figure.Rows), func(row bandRow) bool { return row.App != client.App || row.File == "" })
			if len(figure.Rows) > 0 {
				section.Bands = append(section.Bands, figure)
			}
		}
		if len(section.Table.Columns)+len(section.Bands) > 0 {
			v.Sections = append(v.Sections, section)
		}
	}
	return v
}

// of keeps the columns of one app.
func (t tableView) of(app string) tableView {
	return t.with(slices.DeleteFunc(slices.Clone(t.Columns), func(column columnView) bool { return column.App != app }))
}

// with lays the table out under other columns. One that it lacks has empty cells.
func (t tableView) with(columns []columnView) tableView {
	laid := tableView{Label: t.Label, Corner: t.Corner, Page: t.Page, Columns: columns}
	for _, row := range t.Rows {
		cells := make([]cellView, len(columns))
		for i, column := range columns {
			if at := slices.IndexFunc(t.Columns, func(own columnView) bool { return own.Agent == column.Agent }); at >= 0 {
				cells[i] = row.Cells[at]
			}
		}
		row.Cells = cells
		laid.Rows = append(laid.Rows, row)
	}
	return laid
}
