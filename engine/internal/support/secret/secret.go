// Package secret keeps the user's secrets out of files and messages.
//
// A Set gathers them from the places where a user gives them (gather.go), going by each value's name and
// form (judge.go). It finds them in a text, however they are encoded (find.go), and puts a stand-in of the
// same size in their place (standin.go), so that no measurement changes.
package secret

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Set is some secrets, each with the name under which the user gave it. It is safe for concurrent use.
// A nil Set has none.
type Set struct {
	// exempt are the names whose values the user has declared to be no secrets.
	exempt []string

	mu       sync.Mutex
	index    index
	standIns standIns
	// replaced has the names of those that Replace has found.
	replaced map[string]bool
}

// NewSet makes an empty set, which ignores the values that have one of the exempt names.
func NewSet(exempt ...string) *Set {
	return &Set{exempt: exempt, index: newIndex(), standIns: newStandIns(), replaced: map[string]bool{}}
}

// Add takes a value that is known to be a secret, unless it is a placeholder such as "none".
func (s *Set) Add(name, value string) { s.add(name, value, Certain) }

func (s *Set) add(name, value string, certainty Certainty) {
	value = strings.TrimSpace(value)
	if s == nil || isPlaceholder(value) || s.isExempt(name) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.index.add(name, value, certainty)
}

func (s *Set) isExempt(name string) bool {
	return slices.ContainsFunc(s.exempt, func(exempt string) bool { return strings.EqualFold(strings.TrimLeft(exempt, "-"), name) })
}

// Match is a place where a text holds a secret.
type Match struct {
	Name       string
	Start, End int
	Certainty  Certainty
}

// Certainty says how sure it is that a match is a secret's echo.
type Certainty int

// The certainties, the lowest first.
const (
	// Word is a plain word or a short number, which any text may hold by chance.
	Word Certainty = iota
	// Doubtful is several words under a name that does not tell whether they are a passphrase or a setting.
	Doubtful
	Certain
)

// Find lists the places of the secrets in a text, in order and without overlap.
func (s *Set) Find(text string) []Match {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.index.find(text)
}

// Replace puts a stand-in in the place of each secret but a plain word.
func (s *Set) Replace(text string) string {
	return splice(text, s.Find(text), func(match Match, found string) string {
		if match.Certainty == Word {
			return found
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.replaced[match.Name] = true
		return s.standIns.of(found)
	})
}

// Replaced lists the names of the secrets that Replace has met.
func (s *Set) Replaced() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.replaced))
}

// Hide takes every secret out of a message, whose size does not matter. It must come before any cut of the message.
func (s *Set) Hide(message string) string {
	return splice(message, s.Find(message), func(Match, string) string { return "[redacted]" })
}

func splice(text string, matches []Match, replacement func(match Match, found string) string) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	done := 0
	for _, match := range matches {
		out.WriteString(text[done:match.Start] + replacement(match, text[match.Start:match.End]))
		done = match.End
	}
	return out.String() + text[done:]
}
