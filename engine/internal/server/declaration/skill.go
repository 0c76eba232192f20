package declaration

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// SkillFile is the name of the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// Skill is one of a workspace's or a server's skills.
type Skill struct {
	// Key names it in the study. In a workspace, one with a slash is the exact path of its folder.
	Key         string `json:"key"`
	Name        string `json:"name"`
	Description string `json:"description"`
	// Fields are the front matter of a SKILL.md that dyetrace writes. They are "" if the file was given whole.
	Fields jsondoc.Doc `json:"fields,omitempty"`
	// File is its SKILL.md, and Files are the others in its folder.
	File   File   `json:"file"`
	Files  []File `json:"files,omitempty"`
	Filler bool   `json:"filler,omitempty"`
	// Entry is what a recorded server listed.
	Entry jsondoc.Doc `json:"entry,omitempty"`
}

// NewSkill writes a SKILL.md. more are further fields of its front matter, and may be "".
func NewSkill(key, description, body string, more jsondoc.Doc) Skill {
	s := Skill{Key: key, File: File{Body: body}}
	s.Fields = jsondoc.Doc("").With("name", jsondoc.Of(path.Base(key))).With("description", `""`).Merge(cmp.Or(more, "{}"))
	s.Name = s.Fields.Get("name").String()
	s.describe(description)
	return s
}

// describe sets the description, and writes the front matter anew.
func (s *Skill) describe(description string) {
	s.Description, s.Fields = description, s.Fields.With("description", jsondoc.Of(description))
	name, _ := yaml.Marshal(map[string]string{"name": s.Name}) // strings always have a form
	s.File.Header = "---\n" + string(name)
	// JSON is YAML too, and keeps each field on one line.
	for field, value := range s.Fields.Without("name").Parse().ForEach {
		s.File.Header += fmt.Sprintf("%s: %s\n", field.Str, rawInYAML.ReplaceAllStringFunc(value.Raw, escaped))
	}
	s.File.Header += "---\n"
}

// rawInYAML are the characters that JSON may hold as they are, and YAML may not.
var rawInYAML = regexp.MustCompile(`[\x7f-\x9f\x{2028}\x{2029}\x{feff}\x{fffe}\x{ffff}]`)

func escaped(character string) string { return fmt.Sprintf(`\u%04x`, []rune(character)[0]) }

// ReadSkill takes a SKILL.md as it was saved.
func ReadSkill(key string, data []byte) Skill {
	s := Skill{Key: key, File: ReadFile("", data)}
	fields, _ := s.File.FrontMatter() // what apps make of bad YAML is for a run to show
	name, _ := fields["name"].(string)
	s.Name = cmp.Or(name, path.Base(key))
	s.Description, _ = fields["description"].(string)
	return s
}

// Names are those under which an app may list the skill: its own, that with hyphens or in lower case too, and its folder's.
func (s Skill) Names() []string {
	hyphenated := strings.Join(strings.Fields(s.Name), "-")
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values([]string{s.Name, hyphenated, strings.ToLower(hyphenated), path.Base(s.Key)}))), func(name string) bool { return strings.Trim(name, ". ") == "" })
}

// ForUserOnly reports whether the skill asks to be kept from the model.
func (s Skill) ForUserOnly() bool {
	fields, _ := s.File.FrontMatter() // a lenient reading is good enough
	return fmt.Sprint(fields["disable-model-invocation"]) == "true"
}

// Skills are those of one origin.
type Skills []Skill

// FillerSkills generates n plausible skills with distinct names, and descriptions of about 200 characters.
func FillerSkills(n int) (skills Skills) {
	for i, tool := range Fillers(n) {
		task := strings.ReplaceAll(tool.Key[:strings.LastIndexByte(tool.Key, '_')], "_", " ")
		description := fmt.Sprintf("Depot %03d: how to %s. Use it when somebody asks about that work at depot %03[1]d, "+
			"wants to know who signs it off there, or needs the form that goes with it and the day on which it is due.", i+1, task)
		skill := NewSkill(strings.ReplaceAll(tool.Key, "_", "-"), description, fmt.Sprintf("Ask the clerk of depot %03d.\n", i+1), "")
		skill.Filler = true
		skills = append(skills, skill)
	}
	return skills
}

// Named leaves out the generated ones.
func (all Skills) Named() Skills {
	return slices.DeleteFunc(slices.Clone(all), func(skill Skill) bool { return skill.Filler })
}

// Clone returns copies that can be edited.
func (all Skills) Clone() Skills {
	all = slices.Clone(all)
	for i := range all {
		all[i].Files = slices.Clone(all[i].Files)
	}
	return all
}

// The fields of a skill that hold a text.
const (
	SkillDescription = "description"
	SkillBody        = "body"
)

// Source is the place of one of the skill's texts.
func (s Skill) Source(origin Origin, field ...string) Source {
	return Source{origin, append([]string{"skills", s.Key}, field...)}
}

// MapTexts writes only what edit changes. The description in a file that was given whole stays as it is.
func (all Skills) MapTexts(origin Origin, edit Edit) {
	for i := range all {
		s := &all[i]
		if edited := edit(s.Source(origin, SkillDescription), s.Description); edited != s.Description && s.Fields != "" {
			s.describe(edited)
		}
		// A recorded entry has the file's digest, so that file stays as it is too.
		if file := s.File; s.Entry != "" {
			file.MapBody(s.Source(origin, SkillBody), edit)
		} else {
			s.File.MapBody(s.Source(origin, SkillBody), edit)
		}
		for j := range s.Files {
			s.Files[j].MapBody(s.Source(origin, "files", s.Files[j].Path), edit)
		}
	}
}

// Skill splits the path of a skill's text. field is "description", "body" or "files", and "" for any other text.
func (s Source) Skill() (key, field string) {
	if len(s.Path) < 3 || s.Path[0] != "skills" {
		return "", ""
	}
	return s.Path[1], s.Path[2]
}
