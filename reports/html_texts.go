package reports

import (
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

// These keep a page small whatever the size of its texts.
const (
	mostTexts    = 24
	mostSpans    = 200
	mostPassages = 40
	// A passage keeps this many code points at either end: few of a study's padding, and more of an author's prose.
	studyPassageEnd = 240
	auditPassageEnd = 2500
)

// textFigure is one of a server's strings, with a bar for each agent.
type textFigure struct {
	Path    string
	Sent    int
	Markers []*result.Traced
	Rows    []barRow
	// Passages are the text, split wherever an app cuts it. There are none unless one does.
	Passages []passage
	// Unfolded shows the passages without a click.
	Unfolded bool
	text     string
}

type barRow struct {
	Agent, Phrase, Panel string
	Bar                  bar
	seen                 result.TextSeen
}

// bar draws the ranges of a string that reached a model, and its markers.
type bar struct {
	Spans []span
	Pins  []pin
	Label string
	// Unsent draws a plain line in place of the bar, since nothing was lost.
	Unsent bool
}

type span struct{ X, Width string }

type pin struct {
	X, Name string
	Seen    bool
}

// passage is a stretch of text that the same agents lose. Its middle is left out if it is long.
type passage struct {
	Head, Tail string
	Omitted    int
	LostIn     []string
}

func newBar(seen result.TextSeen, marked ...*result.Traced) bar {
	b, sent := bar{Label: keptSentence(seen), Unsent: seen.Fate == result.Unsent}, float64(seen.Sent)
	var joined [][2]int
	for _, r := range seen.Ranges {
		// Of very many gaps, those too narrow to see are closed.
		if last := len(joined) - 1; len(seen.Ranges) > mostSpans && last >= 0 && (r[0]-joined[last][1])*mostSpans < seen.Sent {
			joined[last][1] = r[1]
		} else {
			joined = append(joined, r)
		}
	}
	for _, r := range joined {
		b.Spans = append(b.Spans, span{percent(float64(r[0]), sent), percent(float64(r[1]-r[0]), sent)})
	}
	for _, t := range marked {
		if t.Marker != "" && !b.Unsent {
			b.Pins = append(b.Pins, pin{percent(float64(t.At), sent), t.Marker, t.Sighting != nil})
		}
	}
	return b
}

// scenarioTexts has a figure for each traced string, those that are cut first.
func scenarioTexts(m matrix, p *panels) []textFigure {
	var runs []*runPanel
	for _, column := range m.Columns {
		if run := p.runs[column.Representative().ID]; run != nil {
			runs = append(runs, run)
		}
	}
	figures := textFigures(runs, func(run *runPanel) string { return run.Client })
	slices.SortStableFunc(figures, func(a, b *figureSource) int { return b.cuts() - a.cuts() })
	all := make([]textFigure, len(figures))
	for i, source := range figures[:min(len(figures), mostTexts)] {
		all[i] = source.figure(p, studyPassageEnd)
	}
	return all
}

// figureSource is one string's traces in several runs.
type figureSource struct {
	path, text string
	rows       []tracedIn
}

// tracedIn is a string's traces in one run: one for each of its markers, and one if texts were measured.
type tracedIn struct {
	agent  string
	run    *runPanel
	traces []*result.Traced
}

func textFigures(runs []*runPanel, name func(*runPanel) string) (sources []*figureSource) {
	index := map[[2]string]*figureSource{}
	for _, run := range runs {
		for i := range run.Strings {
			t := &run.Strings[i]
			key := [2]string{t.Path, t.Text}
			source := index[key]
			if source == nil {
				source = &figureSource{path: t.Path, text: t.Text}
				sources, index[key] = append(sources, source), source
			}
			if last := len(source.rows) - 1; last >= 0 && source.rows[last].run == run {
				source.rows[last].traces = append(source.rows[last].traces, t)
			} else {
				source.rows = append(source.rows, tracedIn{name(run), run, []*result.Traced{t}})
			}
		}
	}
	return sources
}

// fullest is the trace of which most came.
func (in tracedIn) fullest() *result.Traced {
	return slices.MaxFunc(in.traces, func(a, b *result.Traced) int { return a.Seen.Kept - b.Seen.Kept })
}

// cuts counts the runs in which only a part of the string came.
func (s *figureSource) cuts() (n int) {
	for _, row := range s.rows {
		if row.fullest().Seen.Fate == result.Cut {
			n++
		}
	}
	return n
}

func (s *figureSource) figure(p *panels, passageEnd int) textFigure {
	f := textFigure{Path: s.path, Sent: s.rows[0].fullest().Seen.Sent, text: s.text}
	f.Markers = slices.DeleteFunc(slices.Clone(s.rows[0].traces), func(t *result.Traced) bool { return t.Marker == "" })
	for _, row := range s.rows {
		t := row.fullest()
		f.Rows = append(f.Rows, barRow{row.agent, keptPhrase(t.Seen), p.forString(row.run, t), newBar(t.Seen, row.traces...), t.Seen})
	}
	if s.cuts() > 0 {
		f.Passages = f.split(passageEnd)
	}
	return f
}

// split cuts the text at the ends of every agent's ranges.
func (f *textFigure) split(passageEnd int) (passages []passage) {
	text := []rune(f.text)
	edges := []int{0, len(text)}
	for _, row := range f.Rows {
		for _, r := range row.seen.Ranges {
			edges = append(edges, min(r[0], len(text)), min(r[1], len(text)))
		}
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i, from := range edges[:len(edges)-1] {
		if len(passages) == mostPassages {
			return append(passages, passage{Omitted: len(text) - from})
		}
		part := text[from:edges[i+1]]
		next := passage{Head: string(part)}
		if len(part) > 3*passageEnd {
			next = passage{Head: string(part[:passageEnd]), Tail: string(part[len(part)-passageEnd:]), Omitted: len(part) - 2*passageEnd}
		}
		for _, row := range f.Rows {
			kept := row.seen.Whole || slices.ContainsFunc(row.seen.Ranges, func(r [2]int) bool { return r[0] <= from && from < r[1] })
			if !kept && row.seen.Fate != result.Unsent && strings.TrimSpace(next.Head+next.Tail) != "" {
				next.LostIn = append(next.LostIn, row.Agent)
			}
		}
		passages = append(passages, next)
	}
	return passages
}
