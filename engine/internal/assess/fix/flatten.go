package fix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/observe/outline"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// flattenRoot gives a schema's root the properties of its branches. The schema then takes more
// than before, so the tool's description says which arguments go together.
func flattenRoot(entry jsondoc.Doc) jsondoc.Doc {
	edited := entry.WithDefault("inputSchema", "{}").WithDefault("inputSchema.type", `"object"`)
	keyword := provider.CombinatorAtRoot(entry.Get("inputSchema"))
	if keyword == "" {
		return edited
	}
	schema := outline.FromJSON(entry.At("inputSchema"))
	var branches []jsondoc.Doc
	for i := range entry.Get(inSchema(nil, keyword)).Array() {
		branch := resolved(entry, schema, []string{keyword, strconv.Itoa(i)})
		kind := branch.Get("type")
		if provider.CombinatorAtRoot(branch.Parse()) != "" || branch.Get(jsonPath("$ref")).Exists() || kind.Exists() && kind.Str != "object" {
			return entry
		}
		branches = append(branches, branch)
	}
	edited = mergeProperties(edited.Without(inSchema(nil, keyword)), branches, keyword)

	required := requiredOf(entry.At("inputSchema"))
	for _, branch := range branches {
		for _, name := range requiredOf(branch) {
			inAll := !slices.ContainsFunc(branches, func(other jsondoc.Doc) bool { return !slices.Contains(requiredOf(other), name) })
			if (inAll || keyword == "allOf") && !slices.Contains(required, name) {
				required = append(required, name)
			}
		}
	}
	if len(required) > 0 {
		edited = edited.With("inputSchema.required", jsondoc.Of(required))
	}
	return withoutOrphans(addText(edited, "description", describeBranches(branches, keyword)), schema)
}

// mergeProperties adds the branches' properties to the root's. One on which branches differ becomes a combination itself.
func mergeProperties(entry jsondoc.Doc, branches []jsondoc.Doc, keyword string) jsondoc.Doc {
	var names []string
	variants := map[string][]jsondoc.Doc{}
	for _, branch := range branches {
		for name, property := range branch.Get("properties").ForEach {
			if variants[name.Str] == nil {
				names = append(names, name.Str)
			}
			variants[name.Str] = append(variants[name.Str], jsondoc.Doc(property.Raw))
		}
	}
	if keyword != "allOf" {
		keyword = "anyOf"
	}
	for _, name := range names {
		path := inSchema(nil, "properties", name)
		all := variants[name]
		if own := entry.At(path); own != "" {
			all = append([]jsondoc.Doc{own}, all...)
		}
		entry = entry.With(path, combination(all, keyword))
	}
	return entry
}

// combination joins a property's schemas. Their descriptions go on the property, where every app keeps them.
func combination(schemas []jsondoc.Doc, keyword string) jsondoc.Doc {
	var members []jsondoc.Doc
	for _, schema := range schemas {
		if bare := schema.Without("description"); !slices.Contains(members, bare) {
			members = append(members, bare)
		}
	}
	combined := members[0]
	if len(members) > 1 {
		combined = jsondoc.Doc("").With(keyword, jsondoc.Of(members))
	}
	for _, schema := range schemas {
		combined = addText(combined, "description", schema.Get("description").Str)
	}
	return combined
}

func requiredOf(schema jsondoc.Doc) (names []string) {
	for _, name := range schema.Get("required").Array() {
		names = append(names, name.Str)
	}
	return names
}

// describeBranches says in words what the branches took, with their own descriptions.
func describeBranches(branches []jsondoc.Doc, keyword string) string {
	var lines []string
	if keyword != "allOf" {
		lines = append(lines, "Give one of these sets of arguments:")
	}
	for _, branch := range branches {
		line := branch.Get("description").Str
		if keyword != "allOf" {
			line = strings.TrimSpace("- " + cmp.Or(strings.Join(argumentsOf(branch), ", "), "none") + ". " + line)
		}
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// argumentsOf lists a branch's arguments, like `kind = "cat"` and `name (optional)`.
func argumentsOf(branch jsondoc.Doc) (arguments []string) {
	required := requiredOf(branch)
	for _, name := range required {
		if value := branch.Get(jsonPath("properties", name, "const")); value.Exists() {
			name += " = " + value.Raw
		}
		arguments = append(arguments, name)
	}
	for name := range branch.Get("properties").ForEach {
		if !slices.Contains(required, name.Str) {
			arguments = append(arguments, name.Str+" (optional)")
		}
	}
	return arguments
}
