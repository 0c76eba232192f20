package want

import (
	"strings"

	"cuelang.org/go/cue"
)

// Constrains reports whether a want rules out anything that the schema allows.
func Constrains(want, schema cue.Value) bool {
	kind := want.IncompleteKind()
	if kind != cue.StructKind && kind != cue.ListKind {
		// A reference to another field of the want relates the two.
		if _, path := want.ReferencePath(); strings.Contains(path.String(), ".want.") {
			return true
		}
		if !schema.Exists() {
			return kind != cue.TopKind
		}
		return want.Subsume(schema, cue.Raw()) != nil && Show(want) != Show(schema)
	}
	if !IsLiteral(want) {
		return true
	}
	if kind == cue.ListKind {
		rest := cue.MakePath(cue.AnyIndex)
		elements, err := want.List()
		return err != nil || elements.Next() || !want.LookupPath(rest).Exists() || Constrains(want.LookupPath(rest), schema.LookupPath(rest))
	}
	fields, err := want.Fields(cue.Optional(true), cue.Patterns(true))
	if err != nil {
		return true
	}
	for fields.Next() {
		selector := cue.AnyString
		if fields.Selector().ConstraintType() != cue.PatternConstraint {
			selector = cue.Str(fields.Selector().Unquoted()).Optional()
		}
		if Constrains(fields.Value(), schema.LookupPath(cue.MakePath(selector))) {
			return true
		}
	}
	return false
}

// Allows reports whether a rate satisfies a bound.
func Allows(bound cue.Value, rate float64) bool {
	return bound.Unify(bound.Context().Encode(rate)).Validate(cue.Concrete(true)) == nil
}

// Allowed counts the rates that satisfy a bound, among steps+1 even ones from low to high.
func Allowed(bound cue.Value, low, high float64, steps int) (n int) {
	for i := range steps + 1 {
		if Allows(bound, min(high, low+(high-low)*float64(i)/float64(steps))) {
			n++
		}
	}
	return n
}
