package findings

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// Cell has the findings of one scenario and agent by subject. A verdict's subject is its expectation's name, in quotes.
func (f *Findings) Cell(scenario, agent string) map[string]jsondoc.Doc {
	cell := maps.Clone(f.Observed[scenario][agent])
	for name, verdict := range f.Verdicts[scenario][agent] {
		cell[strconv.Quote(name)] = verdict
	}
	return cell
}

// VerdictsIn is the part of a cell that holds its verdicts.
func VerdictsIn(cell map[string]jsondoc.Doc) map[string]jsondoc.Doc {
	verdicts := maps.Clone(cell)
	maps.DeleteFunc(verdicts, func(subject string, _ jsondoc.Doc) bool { return !strings.HasPrefix(subject, `"`) })
	return verdicts
}

// Raw is a cell in the standard library's terms.
func Raw(cell map[string]jsondoc.Doc) map[string]json.RawMessage {
	raw := map[string]json.RawMessage{}
	for subject, value := range cell {
		raw[subject] = json.RawMessage(value)
	}
	return raw
}

// occurrences lists the values that a subject had in some repeats. One that was not observed has null.
func occurrences(value jsondoc.Doc) (values []jsondoc.Doc) {
	if value == "" {
		return []jsondoc.Doc{"null"}
	}
	if !value.Get("varies").IsArray() {
		return []jsondoc.Doc{value}
	}
	for _, one := range value.Get("varies").Array() {
		values = append(values, jsondoc.Doc(one.Raw))
	}
	return values
}

// Join is the cell of two cells' repeats together. A nil cell has no repeats.
func Join(a, b map[string]jsondoc.Doc) map[string]jsondoc.Doc {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	joined := map[string]jsondoc.Doc{}
	for _, subject := range keys(a, b) {
		joined[subject] = oneOrVarying(append(occurrences(a[subject]), occurrences(b[subject])...))
	}
	return joined
}

// overlap reports whether some repeat gave the same value on both sides.
func overlap(a, b jsondoc.Doc) bool {
	return a == b || slices.ContainsFunc(occurrences(a), func(value jsondoc.Doc) bool { return slices.Contains(occurrences(b), value) })
}

// Disagree reports whether two cells have a subject on which none of their repeats agree.
func Disagree(a, b map[string]jsondoc.Doc) bool {
	return slices.ContainsFunc(keys(a, b), func(subject string) bool { return !overlap(a[subject], b[subject]) })
}
