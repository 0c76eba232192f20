// Package marker puts marker words and position-coded padding into the strings of servers and workspaces.
package marker

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
	"github.com/dyetrace/dyetrace/engine/internal/support/suggest"
	"github.com/dyetrace/dyetrace/engine/internal/workspace"
)

// Positions that are not a number of code points.
const (
	Start = 0
	End   = -1
)

// Marker is a study's request for a word in a string.
type Marker struct {
	Name string `json:"name"`
	In   string `json:"in"`
	// At is a position in code points, or End.
	At     int    `json:"at,omitempty"`
	Length int    `json:"length,omitempty"`
	Fill   string `json:"fill,omitempty"`
	// Text is the author's own words, if any.
	Text string `json:"text,omitempty"`
	// Search asks for the largest length at which the string arrives whole.
	Search bool `json:"search,omitempty"`
	// Title is for readers, and changes no run.
	Title string `json:"-"`
}

// Shortest stands for the least length that a string can have with its markers in it.
const Shortest = -1

// Probing gives the markers with another length for the one that is searched. A length of 0 changes nothing.
func Probing(markers []Marker, length int) []Marker {
	markers = slices.Clone(markers)
	for i, m := range markers {
		if m.Search && length != 0 {
			markers[i].Length = max(length, 0)
		}
	}
	return markers
}

// Placed says what a marker's word is and where it went.
type Placed struct {
	Name string `json:"name"`
	Word string `json:"word"`
	// Own says that the author chose the word, so it need not be unique in a request.
	Own   bool   `json:"own,omitempty"`
	Sites []Site `json:"sites"`
	// Search says that the capture's probes are about this marker.
	Search bool `json:"search,omitempty"`
}

// Site is one string that holds a marker, and the word's position in it in code points.
type Site struct {
	Path string `json:"path"`
	At   int    `json:"at"`
}

// Error blames one field of one marker.
type Error struct {
	Marker, Field, Message string
}

func (e *Error) Error() string { return e.Message }

func blame(m *Marker, field, format string, args ...any) *Error {
	return &Error{m.Name, field, fmt.Sprintf(format, args...)}
}

// word is the same for every run of a scenario, and unlike any word of a language.
func (m *Marker) word(seed string) string {
	if m.Text != "" {
		return m.Text
	}
	sum := sha256.Sum256([]byte(seed + "\x00" + m.Name))
	return "DYE" + base32.StdEncoding.EncodeToString(sum[:])[:9]
}

// Place returns copies of the servers and workspaces with the markers in them. Words derive from seed.
func Place(seed string, originals workspace.Origins, markers []Marker) (workspace.Origins, []Placed, *Error) {
	if len(markers) == 0 {
		return originals, nil, nil
	}
	marked := withBlanks(originals, markers)
	texts := marked.Texts()
	placed := make([]Placed, len(markers))
	for i, m := range markers {
		placed[i] = Placed{Name: m.Name, Word: m.word(seed), Own: m.Text != "", Search: m.Search}
	}
	finals := map[string]string{}
	budget := limits.MarkedText
	for _, text := range texts {
		var words []*word
		for i := range markers {
			if text.Source.Matches(markers[i].In) && !isIdentity(text.Source) {
				words = append(words, &word{Marker: &markers[i], placed: &placed[i], runes: []rune(placed[i].Word)})
			}
		}
		if len(words) == 0 {
			continue
		}
		final, err := compose(text, words, len(finals))
		if err != nil {
			return originals, nil, err
		}
		budget -= len(final)
		if budget < 0 {
			return originals, nil, blame(words[0].Marker, "length", "the scenario's marked strings pass the limit of %d code points in all", limits.MarkedText)
		}
		finals[text.Source.String()] = string(final)
	}
	for i := range markers {
		if err := checkSites(&markers[i], placed[i], marked, texts, finals); err != nil {
			return originals, nil, err
		}
	}
	return marked, placed, replace(marked, finals, markers)
}

// replace swaps in the final strings, which are given by path. It fails if one of them may not change.
func replace(marked workspace.Origins, finals map[string]string, markers []Marker) *Error {
	for _, holder := range marked.Holders() {
		holder.MapTexts(func(source declaration.Source, text string) string { return cmp.Or(finals[source.String()], text) })
	}
	for _, text := range marked.Texts() {
		if final := finals[text.Source.String()]; final != "" && final != text.Value {
			m := &markers[slices.IndexFunc(markers, func(m Marker) bool { return text.Source.Matches(m.In) })]
			return blame(m, "in", "%s cannot hold a marker, because its file has to stay as it was saved; follow it under texts", text.Source)
		}
	}
	return nil
}

// withBlanks clones the origins, and gives them the undeclared strings that markers name.
func withBlanks(originals workspace.Origins, markers []Marker) workspace.Origins {
	marked := originals.Clone()
	for _, holder := range marked.Holders() {
		for _, blank := range holder.Blanks() {
			if slices.ContainsFunc(markers, func(m Marker) bool { return blank.Source.Matches(m.In) }) {
				blank.Create()
			}
		}
	}
	return marked
}

// isIdentity reports whether the scripted model has to utter the string, which a marker rules out.
func isIdentity(source declaration.Source) bool {
	kind, _, field, ok := source.Item()
	if !ok || len(field) != 1 {
		return false
	}
	return field[0] == "uri" || field[0] == "uriTemplate" || field[0] == "name" && (kind == declaration.Tools || kind == declaration.Prompts)
}

// checkSites refuses a marker that went nowhere, or whose own words stand somewhere else too.
func checkSites(m *Marker, placed Placed, marked workspace.Origins, texts []declaration.Text, finals map[string]string) *Error {
	if len(placed.Sites) == 0 {
		var paths []string
		for _, text := range texts {
			if !isIdentity(text.Source) {
				paths = append(paths, text.Source.String())
			} else if text.Source.Matches(m.In) {
				return blame(m, "in", "%q cannot hold a marker, because the scripted model has to say it", m.In)
			}
		}
		for _, holder := range marked.Holders() {
			for _, blank := range holder.Blanks() {
				paths = append(paths, blank.Source.String())
			}
		}
		return blame(m, "in", "%q names no string of this scenario's servers or workspaces%s", m.In, suggest.Hint(m.In, paths))
	}
	if !placed.Own {
		return nil
	}
	for _, text := range texts {
		allowed := 0
		if text.Source.Matches(m.In) {
			allowed = 1
		}
		if strings.Count(cmp.Or(finals[text.Source.String()], text.Value), m.Text) > allowed {
			return blame(m, "text", "these words also stand in %s, so a sighting could come from either", text.Source)
		}
	}
	return nil
}
