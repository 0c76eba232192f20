// Package want compares a CUE constraint with what a run observed.
package want

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	cuejson "cuelang.org/go/encoding/json"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/study/cueschema"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/result"
)

// Want is a constraint, ready to be put to many runs. It is not safe for concurrent use.
type Want struct {
	value cue.Value
	reach *reach
	// judged remembers verdicts, since repeats mostly observe the same.
	judged map[string][]result.Mismatch
}

// New prepares a want.
func New(value cue.Value) *Want {
	return &Want{value: value, reach: reachOf(value), judged: map[string][]result.Mismatch{}}
}

// Reaches reports whether the want may look at the field at a path.
func (w *Want) Reaches(path ...string) bool {
	within, reached := w.reach, true
	for _, name := range path {
		within, reached = within.child(name)
		if !reached {
			break
		}
	}
	return reached
}

// Names reports whether the want is sure to look at the field at a path, which Reaches also says of a want that it cannot see into.
func (w *Want) Names(path ...string) bool {
	within := w.reach
	for _, name := range path {
		if within == nil || within.options != nil {
			return false
		}
		var reached bool
		if within, reached = within.child(name); !reached {
			return false
		}
	}
	return true
}

// Project is the part of an observation that the want looks at.
func (w *Want) Project(observed jsondoc.Doc) string {
	return strings.Clone(w.reach.project(observed.Parse()))
}

// Check returns where an observation differs from the want, and nothing if the want holds.
func (w *Want) Check(observed jsondoc.Doc) []result.Mismatch {
	projected := w.Project(observed)
	mismatches, known := w.judged[projected]
	if known {
		return mismatches
	}
	if !holds(w.value, projected) {
		mismatches = explain(w.value, gjson.Parse(projected), nil)
	}
	const remembered = 64
	if len(w.judged) < remembered {
		w.judged[projected] = mismatches
	}
	return mismatches
}

// holds needs more than unification, which would let the want supply a field that was not observed.
func holds(want cue.Value, observed string) bool {
	expression, err := cuejson.Extract("observed", []byte(observed))
	if err != nil {
		return false
	}
	got := cueschema.Context().BuildExpr(expression)
	unified := want.Unify(got)
	if unified.Validate(cue.Concrete(true)) == nil {
		// JSON leaves out the want's hidden fields and definitions, which are not about the observation.
		text, err := unified.MarshalJSON()
		same := err == nil
		jsondoc.Compare(jsondoc.Doc(text), jsondoc.Doc(observed), func(_, _, _ string) { same = false })
		if same {
			return true
		}
	}
	return unified.Validate() == nil && want.Subsume(got, cue.Final()) == nil && !IsLiteral(want)
}

// explain narrows a want that does not hold down to the values at fault.
func explain(want cue.Value, observed gjson.Result, path []cue.Selector) (mismatches []result.Mismatch) {
	descend := func(selector cue.Selector, want cue.Value, observed gjson.Result) {
		if !holds(want, observed.Raw) {
			mismatches = append(mismatches, explain(want, observed, append(slices.Clip(path), selector))...)
		}
	}
	if fields, err := want.Fields(); err == nil && observed.IsObject() && IsLiteral(want) {
		for fields.Next() {
			descend(fields.Selector(), fields.Value(), observed.Get(gjson.Escape(fields.Selector().Unquoted())))
		}
		for key, child := range observed.ForEach {
			name := cue.Str(key.Str)
			if pattern := want.LookupPath(cue.MakePath(name.Optional())); pattern.Exists() && !want.LookupPath(cue.MakePath(name)).Exists() {
				descend(name, pattern, child)
			}
		}
	}
	if len(mismatches) > 0 {
		return mismatches
	}
	mismatch := result.Mismatch{Path: cue.MakePath(path...).String(), Want: Show(want), Got: observed.Raw}
	if !observed.Exists() {
		mismatch.Got = "nothing"
	}
	if len(path) > 1 && path[0].Unquoted() == "markers" {
		mismatch.Marker = path[1].Unquoted()
	}
	return []result.Mismatch{mismatch}
}

// Show writes a constraint on one line.
func Show(value cue.Value) string { return oneLine(fmt.Sprintf("%v", value)) }

func oneLine(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		if last := out.Len() - 1; last >= 0 && line != "" && !strings.ContainsAny(out.String()[last:], "{[(") && !strings.ContainsAny(line[:1], "}])") {
			if out.String()[last] != ',' {
				out.WriteString(",")
			}
			out.WriteString(" ")
		}
		out.WriteString(line)
	}
	return out.String()
}
