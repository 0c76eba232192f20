package want

import (
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// reach is the part of an observation that a want looks at. CUE is handed only that part,
// which is quick, and which lets a want be built from a #Definition: CUE closes those,
// so it would refuse every observed field that they do not name. A nil reach is the whole value.
type reach struct {
	fields   []branch
	patterns []pattern
	// elements are for a list's first elements, and rest for the others.
	elements []*reach
	rest     *reach
	// everyField says that a validator looks at all fields, even if the others are named.
	everyField bool
	// options are the sides of a disjunction. The first that holds gives the reach.
	options []*Want
	// each has the reach of each list.Contains in an expression of nothing else. The list is projected once for each.
	each []*reach
}

type branch struct {
	name  string
	reach *reach
}

type pattern struct {
	names cue.Value
	reach *reach
}

// openField is the observation that has no fixed fields. There a closed want means "these and no others".
const openField = "arguments"

func reachOf(value cue.Value) *reach {
	if !IsLiteral(value) {
		return reachOfExpression(value)
	}
	r := &reach{}
	switch KindOf(value) {
	case cue.StructKind:
		for name, field := range Fields(value) {
			switch {
			case name.ConstraintType() == cue.PatternConstraint:
				r.patterns = append(r.patterns, pattern{name.Pattern(), reachOf(field)})
			case name.Unquoted() == openField:
				r.fields = append(r.fields, branch{openField, nil})
			default:
				r.fields = append(r.fields, branch{name.Unquoted(), reachOf(field)})
			}
		}
	case cue.ListKind:
		for elements, err := value.List(); err == nil && elements.Next(); {
			r.elements = append(r.elements, reachOf(elements.Value()))
		}
		if rest := value.LookupPath(cue.MakePath(cue.AnyIndex)); rest.Exists() {
			r.rest = reachOf(rest)
		}
	default:
		return nil
	}
	return r
}

// reachOfExpression is the whole value, unless a definition or a list.Contains within a disjunction or a validator needs less.
func reachOfExpression(value cue.Value) *reach {
	if element, isContains := contained(value); isContains {
		// CUE compares whole elements, so it gets only the fields that this one names.
		r := &reach{rest: &reach{}}
		for name := range Fields(element) {
			r.rest.fields = append(r.rest.fields, branch{name.Unquoted(), nil})
		}
		return r
	}
	operands := Operands(value)
	if !slices.ContainsFunc(operands, isExact) {
		return nil
	}
	op, _ := cue.Dereference(value).Expr()
	r := &reach{}
	if allContain(operands) {
		for _, operand := range operands {
			if !isAnyList(operand) {
				r.each = append(r.each, reachOf(operand))
			}
		}
		return r
	}
	for _, operand := range operands {
		if op == cue.OrOp {
			r.options = append(r.options, New(operand))
		} else if other := reachOf(operand); other == nil {
			r.everyField = true
		} else {
			r.merge(other)
		}
	}
	// A list's validator, such as list.MatchN, puts its operand to each element.
	if op == cue.CallOp && r.rest == nil {
		r.rest = &reach{fields: r.fields, patterns: r.patterns, options: r.options}
	}
	return r
}

func (r *reach) merge(other *reach) {
	for _, b := range other.fields {
		switch at := slices.IndexFunc(r.fields, func(own branch) bool { return own.name == b.name }); {
		case at < 0:
			r.fields = append(r.fields, b)
		case r.fields[at].reach != nil && b.reach != nil:
			r.fields[at].reach.merge(b.reach)
		default:
			r.fields[at].reach = nil
		}
	}
	r.patterns, r.options = append(r.patterns, other.patterns...), append(r.options, other.options...)
	if r.elements == nil {
		r.elements = other.elements
	}
	if r.rest == nil {
		r.rest = other.rest
	} else if other.rest != nil {
		r.rest.merge(other.rest)
	}
	r.everyField = r.everyField || other.everyField
}

// isExact reports whether any part of a want fails on a field that it does not name: a closed struct, or list.Contains of a struct.
func isExact(value cue.Value) bool {
	if _, isContains := contained(value); isContains {
		return true
	}
	if !IsLiteral(value) {
		return slices.ContainsFunc(Operands(value), isExact)
	}
	for name, field := range Fields(value) {
		if (name.ConstraintType() == cue.PatternConstraint || name.Unquoted() != openField) && isExact(field) {
			return true
		}
	}
	return KindOf(value) == cue.StructKind && !value.Allows(cue.Str("\x00")) || slices.ContainsFunc(Elements(value), isExact)
}

// child is the reach within a field, and whether the field is looked at at all.
func (r *reach) child(name string) (within *reach, reached bool) {
	if r == nil || r.options != nil {
		return nil, true
	}
	var found []*reach
	for _, b := range r.fields {
		if b.name == name {
			found = append(found, b.reach)
		}
	}
	// A named field has had the patterns applied to it already.
	for _, p := range r.patterns {
		if len(found) == 0 || r.everyField || !slices.ContainsFunc(r.fields, func(b branch) bool { return b.name == name }) {
			if Matches(p.names, name) {
				found = append(found, p.reach)
			}
		}
	}
	if len(found) == 0 || slices.Contains(found, nil) {
		return nil, len(found) > 0 || r.everyField
	}
	if len(found) == 1 {
		return found[0], true
	}
	within = &reach{}
	for _, other := range found {
		within.merge(other)
	}
	return within, true
}

// project is the JSON of the part of an observed value that is reached.
func (r *reach) project(observed gjson.Result) string {
	if r == nil || observed.Type != gjson.JSON {
		return observed.Raw
	}
	for _, option := range r.options {
		if projected := option.reach.project(observed); holds(option.value, projected) {
			return projected
		}
	}
	if r.options != nil && observed.IsObject() {
		return observed.Raw
	}
	var kept []string
	if r.each != nil && observed.IsArray() {
		for _, part := range r.each {
			for _, element := range observed.ForEach {
				kept = append(kept, part.rest.project(element))
			}
		}
		return "[" + strings.Join(kept, ",") + "]"
	}
	for key, child := range observed.ForEach {
		if observed.IsArray() && len(kept) < len(r.elements) {
			kept = append(kept, r.elements[len(kept)].project(child))
		} else if observed.IsArray() {
			kept = append(kept, r.rest.project(child))
		} else if within, reached := r.child(key.Str); reached {
			kept = append(kept, string(jsondoc.Of(key.Str))+":"+within.project(child))
		}
	}
	if observed.IsArray() {
		return "[" + strings.Join(kept, ",") + "]"
	}
	return "{" + strings.Join(kept, ",") + "}"
}
