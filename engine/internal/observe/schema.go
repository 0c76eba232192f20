package observe

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/align"
	"github.com/dyetrace/dyetrace/engine/internal/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/way"
	"github.com/dyetrace/dyetrace/engine/result"
)

// compareSchema says how an input schema changed, or nil if the offer shows none.
func compareSchema(sent jsondoc.Doc, offer way.Offer) *result.SchemaSeen {
	seen := &result.SchemaSeen{Form: "json", Lost: []string{}, Gained: []string{}}
	switch {
	case offer.Schema != "":
		diffJSON(seen, "", sent.Parse(), offer.Schema.Parse())
	case offer.Declaration != "":
		seen.Form = "typescript"
		d := declaration{text: offer.Declaration, lost: &seen.Lost}
		d.check("", sent.Parse())
	default:
		return nil
	}
	return seen
}

func join(path, name string) string { return strings.TrimPrefix(path+"/"+name, "/") }

func diffJSON(diff *result.SchemaSeen, path string, sent, seen gjson.Result) {
	switch {
	case sent.Raw == seen.Raw:
	case sent.IsObject() && seen.IsObject():
		before, after := sent.Map(), seen.Map()
		for key, value := range sent.ForEach {
			diffJSON(diff, join(path, key.Str), value, after[key.Str])
		}
		for key, value := range seen.ForEach {
			if !before[key.Str].Exists() {
				diffJSON(diff, join(path, key.Str), gjson.Result{}, value)
			}
		}
	case sent.IsArray() && seen.IsArray():
		before, after := sent.Array(), seen.Array()
		for i := range max(len(before), len(after)) {
			before, after = append(before, gjson.Result{}), append(after, gjson.Result{})
			diffJSON(diff, join(path, string(jsondoc.Of(i))), before[i], after[i])
		}
	case sent.Type != gjson.JSON && sent.Type == seen.Type && sent.Exists() == seen.Exists() && sent.Value() == seen.Value():
	default:
		if sent.Exists() {
			diff.Lost = append(diff.Lost, path)
		}
		// Longer values are the app's own prose, which stays out of results.
		const short = 24
		if seen.Exists() && seen.Type != gjson.JSON && len(seen.String()) <= short {
			diff.Gained = append(diff.Gained, path+"="+seen.String())
		} else if seen.Exists() {
			diff.Gained = append(diff.Gained, path)
		}
	}
}

// declaration checks a schema against a TypeScript declaration, which can be
// judged only by what it mentions: names, descriptions, values and constraints.
type declaration struct {
	text string
	seen *align.Seen
	lost *[]string
}

// constraints are the keywords that a declaration has to name for them to survive.
var constraints = []string{
	"default", "pattern", "format", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
	"multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "examples",
}

func (d *declaration) check(path string, schema gjson.Result) {
	for key, value := range schema.ForEach {
		at := join(path, key.String())
		switch keyword := key.Str; {
		case keyword == "properties":
			for name, property := range value.ForEach {
				if d.hasProperty(name.Str) {
					d.check(join(at, name.Str), property)
				} else {
					*d.lost = append(*d.lost, join(at, name.Str))
				}
			}
		case keyword == "$defs" || keyword == "definitions":
			for name, definition := range value.ForEach {
				d.check(join(at, name.Str), definition)
			}
		case keyword == "description" || keyword == "title" || keyword == "const":
			d.require(at, d.hasText(value.String()))
		case keyword == "enum":
			d.require(at, !slices.ContainsFunc(value.Array(), func(member gjson.Result) bool { return !d.hasText(member.String()) }))
		case slices.Contains(constraints, keyword):
			d.require(at, strings.Contains(d.text, "@"+keyword) || strings.Contains(d.text, keyword+": "+value.Raw))
		case value.Type == gjson.JSON && keyword != "required":
			d.check(at, value)
		}
	}
}

func (d *declaration) require(path string, present bool) {
	if !present {
		*d.lost = append(*d.lost, path)
	}
}

func (d *declaration) hasProperty(name string) bool {
	for _, form := range []string{" " + name, "{" + name, string(jsondoc.Of(name))} {
		if strings.Contains(d.text, form+":") || strings.Contains(d.text, form+"?:") {
			return true
		}
	}
	return false
}

func (d *declaration) hasText(text string) bool {
	if strings.Contains(d.text, strings.TrimSpace(text)) {
		return true
	}
	if d.seen == nil {
		d.seen = align.NewSeen(d.text)
	}
	return len(align.NewSent(text).Occurrences(d.seen)) > 0
}
