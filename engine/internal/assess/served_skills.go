package assess

import (
	"fmt"
	"path"
	"reflect"
	"slices"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// unaskedSkills names the apps that never ask for a server's skills.
func (a *auditor) unaskedSkills() []string {
	return a.perApp(func(v *visit) string {
		if len(v.server.Skills) == 0 || slices.Contains(v.traffic().Methods, declaration.SkillList.ListMethod()) {
			return ""
		}
		var names []string
		for _, skill := range v.server.Skills {
			names = append(names, skill.Name)
		}
		return some(names, 4)
	})
}

// invalidSkills names the skills that a client has to refuse.
func (a *auditor) invalidSkills() (lines []string) {
	if len(a.Server.Skills) > 0 && !a.Server.Greeting.Get("capabilities.resources").Exists() {
		lines = append(lines, "the server does not declare resources")
	}
	for _, skill := range a.Server.Skills {
		if fault := faultOf(skill); fault != "" {
			lines = append(lines, fmt.Sprintf("%s: %s", skill.URI(), fault))
		}
	}
	return lines
}

// faultOf says how a skill's entry breaks the extension's rules, or is "".
func faultOf(skill declaration.Skill) string {
	entry := skill.Listed()
	fields, _ := skill.File.FrontMatter() // bad YAML then differs from the entry
	own := slices.IndexFunc(entry.Get("resources").Array(), func(resource jsondoc.Value) bool { return resource.Get("uri").Str == skill.URI() })
	switch resource := entry.Get(fmt.Sprint("resources.", own)); {
	case len(skill.File.Bytes()) == 0:
		return "the server does not give its SKILL.md"
	case path.Base(path.Dir(skill.URI())) != skill.Name:
		return "its name is not that of its folder"
	case !reflect.DeepEqual(jsondoc.Of(fields).Parse().Value(), entry.Get("frontmatter").Value()):
		return "its entry's front matter is not that of its SKILL.md"
	case entry.Get("resources").Str == "dynamic":
	case own < 0:
		return "its entry does not list its SKILL.md"
	case resource.Get("digest").Str != skill.File.Digest() || resource.Get("size").Int() != int64(len(skill.File.Bytes())):
		return "its entry's digest or size is not that of its SKILL.md"
	}
	return ""
}
