package fix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// The edits of a tool's entry. Each keeps every description, and returns an entry that it cannot edit as it is.

// jsonPath is a path for gjson and sjson, the second of which gives a leading colon a meaning.
func jsonPath(names ...string) string {
	escaped := make([]string, len(names))
	for i, name := range names {
		escaped[i] = strings.ReplaceAll(gjson.Escape(name), ":", `\:`)
	}
	return strings.Join(escaped, ".")
}

// inSchema is the jsonPath, within a tool's entry, of a place in its input schema.
func inSchema(place []string, more ...string) string {
	return jsonPath(slices.Concat([]string{"inputSchema"}, place, more)...)
}

// addText appends a line to the description at a path, unless that has it already.
func addText(entry jsondoc.Doc, path, text string) jsondoc.Doc {
	earlier := entry.Get(path).Str
	if strings.Contains(earlier, text) {
		return entry
	}
	if earlier != "" {
		text = earlier + "\n" + text
	}
	return entry.With(path, jsondoc.Of(text))
}

// moveDescription moves the description at a field to the properties that it is about, or from the root to the tool.
func moveDescription(entry jsondoc.Doc, field []string) jsondoc.Doc {
	owner, text := field[:len(field)-1], entry.Get(inSchema(field)).Str
	holders := outline.FromJSON(entry.At("inputSchema")).Holders(field)
	edited := entry.Without(inSchema(field))
	for _, holder := range holders {
		path := "description"
		if len(holder.Path) > 0 {
			path = inSchema(holder.Path, "description")
		}
		edited = addText(edited, path, lead(entry, owner, holder)+text)
		if !strings.Contains(edited.Get(path).Str, text) {
			return entry
		}
	}
	if len(holders) == 0 {
		return entry
	}
	return edited
}

// lead says which part of a property a moved description is about, where its new place would not show that.
func lead(entry jsondoc.Doc, owner []string, holder outline.Holder) string {
	schema := entry.Get(inSchema(owner))
	isBranch := len(owner) > 1 && (owner[len(owner)-2] == "anyOf" || owner[len(owner)-2] == "oneOf")
	part := ""
	switch {
	case !isBranch:
	case schema.Get("const").Exists():
		part = schema.Get("const").Raw
	case entry.Get(inSchema(holder.Path, "description")).Exists() || len(entry.Get(inSchema(owner[:len(owner)-1])+".#.description").Array()) > 1:
		// It will stand beside other descriptions.
		part = "As " + cmp.Or(schema.Get("title").Str, schema.Get("type").Str, "one alternative")
	}
	switch {
	case holder.OfItems && part != "":
		return "Each item. " + part + ": "
	case holder.OfItems:
		return "Each item: "
	case part != "":
		return part + ": "
	}
	return ""
}

// resolved is the schema at a place or, if that has a $ref, its target with the place's own keywords on top.
func resolved(entry jsondoc.Doc, schema *outline.Schema, place []string) jsondoc.Doc {
	own := entry.At(inSchema(place))
	target, refers := schema.Target(place)
	if !refers || len(target) <= len(place) && slices.Equal(target, place[:len(target)]) {
		return own
	}
	if merged, ok := combine(own.Without(jsonPath("$ref")), entry.At(inSchema(target))); ok {
		return merged
	}
	return own
}

// combine gives one schema the keywords of another that applies with it. It fails if they disagree on one.
func combine(schema, other jsondoc.Doc) (_ jsondoc.Doc, ok bool) {
	for keyword, value := range other.Parse().ForEach {
		switch own := schema.At(jsonPath(keyword.Str)); {
		case keyword.Str == "description":
			schema = addText(schema, "description", value.Str)
		case own == "":
			schema = schema.With(jsonPath(keyword.Str), jsondoc.Doc(value.Raw))
		case own != jsondoc.Doc(value.Raw) && keyword.Str != "title":
			return "", false
		}
	}
	return schema, other.Parse().IsObject()
}

// inlineLevels takes out the levels that say nothing: an anyOf that is a branch of an anyOf, and a
// combination of one schema. The schema takes the same values as before.
func inlineLevels(entry jsondoc.Doc) jsondoc.Doc {
	const mostSteps = 200 // unions that refer to each other would never end
	before := outline.FromJSON(entry.At("inputSchema"))
	edited := entry
	for range mostSteps {
		next := inlineOneLevel(edited)
		if next == edited {
			return withoutOrphans(edited, before)
		}
		edited = next
	}
	return entry
}

func inlineOneLevel(entry jsondoc.Doc) jsondoc.Doc {
	schema := outline.FromJSON(entry.At("inputSchema"))
	for _, place := range schema.Places() {
		own := entry.At(inSchema(place))
		member := func(keyword string, i int) jsondoc.Doc {
			return resolved(entry, schema, slices.Concat(place, []string{keyword, strconv.Itoa(i)}))
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			if own.Get(keyword+".#").Int() != 1 {
				continue
			}
			if merged, ok := combine(own.Without(keyword), member(keyword, 0)); ok && !own.Get("properties").Exists() {
				return entry.With(inSchema(place), merged)
			}
		}
		var branches []jsondoc.Doc
		spliced := false
		for i, branch := range own.Get("anyOf").Array() {
			inner := member("anyOf", i)
			if !inner.Get("anyOf").IsArray() || inner.Without("anyOf").Without("title").Without("description").Compact() != "{}" {
				branches = append(branches, jsondoc.Doc(branch.Raw))
				continue
			}
			own, spliced = addText(own, "description", inner.Get("description").Str), true
			for _, lifted := range inner.Get("anyOf").Array() {
				branches = append(branches, jsondoc.Doc(lifted.Raw))
			}
		}
		if spliced {
			return entry.With(inSchema(place), own.With("anyOf", jsondoc.Of(branches)))
		}
	}
	return entry
}

// withoutOrphans removes the definitions that were in use before an edit, and that nothing mentions any more.
func withoutOrphans(entry jsondoc.Doc, before *outline.Schema) jsondoc.Doc {
	after := outline.FromJSON(entry.At("inputSchema"))
	for _, keyword := range []string{"$defs", "definitions"} {
		for name := range entry.Get(inSchema(nil, keyword)).ForEach {
			place := []string{keyword, name.Str}
			if before.InUse(place) && !after.InUse(place) && !strings.Contains(string(entry), "#/"+keyword+"/"+name.Str) {
				entry = entry.Without(inSchema(place))
			}
		}
		if entry.At(inSchema(nil, keyword)).Compact() == "{}" {
			entry = entry.Without(inSchema(nil, keyword))
		}
	}
	return entry
}
