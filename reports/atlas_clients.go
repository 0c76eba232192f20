package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

func clientPath(client result.Client) string { return kindOf(client) + "s/" + client.ID + ".html" }

func kindOf(client result.Client) string {
	return result.Question{OfGateways: client.IsGateway}.Subject()
}

// clientView is the page of a client or a gateway.
type clientView struct {
	frame
	Client result.Client
	// Differs has the questions on which more than half of the clients agree and this one does not, and Alike those on which it does.
	// Split has those with no such majority, or with no other client.
	Differs, Split, Alike, Unmeasured []clientEntry
	// Unasked are the questions that no study put to it.
	Unasked []*questionView
	// Tables are its part of the scenarios without a question.
	Tables  []clientTable
	Changes []changeView
	// Behaviours are the scenarios that were run through a gateway.
	Behaviours []*behaviourView
}

// clientEntry is a client's answer to one question, in a sentence that sets it beside the others'.
type clientEntry struct {
	Question *questionView
	*clientRow
	Sentence string
}

type clientTable struct {
	Behaviour *behaviourView
	Tables    []tableView
	Bands     []bandFigure
}

func (s *atlasSite) clientView(client result.Client) clientView {
	v := clientView{Client: client, Changes: s.changesWhere(func(c changeView) bool { return c.App == client.App })}
	questions := s.questionsOf(client.IsGateway)
	for _, q := range questions {
		if row := q.rowOf(client.App); row == nil {
			v.Unasked = append(v.Unasked, q)
		} else {
			v.add(q, row)
		}
	}
	for _, b := range s.behaviours {
		if client.IsGateway && b.goesThrough(client.App) {
			v.Behaviours = append(v.Behaviours, b)
		}
		if table := b.partOf(client.App); len(b.Asks) == 0 && len(table.Tables)+len(table.Bands) > 0 {
			v.Tables = append(v.Tables, table)
		}
	}
	summary := fmt.Sprintf("It has an answer to %s of %s, and differs from most %ss in %s.",
		thousands(len(v.Differs)+len(v.Split)+len(v.Alike)), Count(len(questions), "question"), kindOf(client), thousands(len(v.Differs)))
	v.frame = s.frame(client.Title, summary, subfolder)
	return v
}

func (v *clientView) add(q *questionView, row *clientRow) {
	entry := clientEntry{q, row, fmt.Sprintf("For %s the answer is “%s”", strings.TrimSpace(row.Title+" "+row.Version+" "+row.Setting), row.Text())}
	own := q.GroupOf(row.Reading)
	share := func(group int) string {
		return fmt.Sprintf("%d of %d %ss", len(q.Groups[group].Clients), q.Measured(), q.Subject())
	}
	list := &v.Split
	switch {
	case own < 0:
		entry.Sentence, list = row.Text(), &v.Unmeasured
	case q.Measured() == 1:
	case q.Most() == nil && len(q.Groups[own].Clients) == 1:
		entry.Sentence += fmt.Sprintf(", which none of the other %d gives", q.Measured()-1)
	case q.Most() != nil && own > 0:
		entry.Sentence, list = entry.Sentence+fmt.Sprintf(", while for %s it is “%s”", share(0), q.Groups[0].Text), &v.Differs
	case row.Own != "":
		entry.Sentence += fmt.Sprintf(", and for %s in all it is “%s”", share(own), q.Groups[own].Text)
	default:
		entry.Sentence += ", as for " + share(own) + " in all"
	}
	if own == 0 && q.Most() != nil && q.Measured() > 1 {
		list = &v.Alike
	}
	entry.Sentence += "."
	*list = append(*list, entry)
}

func (b *behaviourView) goesThrough(gateway string) bool {
	return b.Page != nil && slices.ContainsFunc(b.Page.Results.Runs, func(run result.Run) bool {
		return slices.ContainsFunc(run.Gateways, func(g result.Gateway) bool { return g.Name == gateway })
	})
}

// partOf is one app's columns and bands.
func (b *behaviourView) partOf(app string) clientTable {
	part := clientTable{Behaviour: b}
	for _, table := range b.tables() {
		if table.Page = subfolder + b.Path; len(table.of(app).Columns) > 0 {
			part.Tables = append(part.Tables, table.of(app))
		}
	}
	for _, figure := range b.Bands {
		if figure.Rows = slices.DeleteFunc(slices.Clone(figure.Rows), func(row bandRow) bool { return row.App != app }); len(figure.Rows) > 0 {
			part.Bands = append(part.Bands, figure)
		}
	}
	return part
}

// tables are those of the behaviour's results that have rows.
func (b *behaviourView) tables() []tableView {
	if b.View == nil {
		return nil
	}
	return slices.DeleteFunc([]tableView{b.View.Scenarios[0].Table, b.View.Scenarios[0].Shown}, func(t tableView) bool { return len(t.Rows) == 0 })
}

// compareView is the page with the clients side by side. Its script hides those that the reader has not chosen.
type compareView struct {
	frame
	Clients []result.Client
	Topics  []topicView
}

// Span is the number of all columns.
func (v compareView) Span() int { return len(v.Clients) + 1 }

// Cells has a question's row for each client, and nil for one that was not asked.
func (v compareView) Cells(q *questionView) (cells []*clientRow) {
	for _, client := range v.Clients {
		cells = append(cells, q.rowOf(client.App))
	}
	return cells
}

func (s *atlasSite) compareView() compareView {
	return compareView{s.frame("Clients side by side", "Choose a few clients, and see their answers next to each other.", ""), s.Clients, byTopic(s.questionsOf(false))}
}
