package declaration

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// SkillsExtension is where capabilities declare skills over MCP.
const SkillsExtension = `extensions.io\.modelcontextprotocol/skills`

// SkillList is the extension's list.
const SkillList Kind = "skills"

// GetSkill is its method for one entry of that.
const GetSkill = "skills/get"

// URI is the address of the skill's SKILL.md.
func (s Skill) URI() string {
	return cmp.Or(s.Entry.Get("uri").Str, "skill://"+s.Key+"/"+SkillFile)
}

// uriOf is the address of one of the skill's further files.
func (s Skill) uriOf(file File) string {
	return strings.TrimSuffix(s.URI(), SkillFile) + (&url.URL{Path: file.Path}).EscapedPath()
}

// Digest is a file's hash, as a skill's entry has it.
func (f File) Digest() string { return fmt.Sprintf("sha256:%x", sha256.Sum256(f.Bytes())) }

// Listed is the skill's entry in its server's list. A recorded one stays as it was, even if its digests are wrong.
func (s Skill) Listed() jsondoc.Doc {
	if s.Entry != "" {
		return s.Entry
	}
	type resource struct {
		URI    string `json:"uri"`
		Digest string `json:"digest"`
		Size   int    `json:"size"`
	}
	resources := []resource{{s.URI(), s.File.Digest(), len(s.File.Bytes())}}
	for _, file := range s.Files {
		resources = append(resources, resource{s.uriOf(file), file.Digest(), len(file.Bytes())})
	}
	fields, _ := s.File.FrontMatter() // a lenient reading is good enough
	return jsondoc.Doc("").With("uri", jsondoc.Of(s.URI())).With("frontmatter", jsondoc.Of(fields)).With("resources", jsondoc.Of(resources))
}

// SkillAt finds the file of a skill that has an address. text is the source of that file's body.
func (s *Server) SkillAt(uri string) (file File, text Source, found bool) {
	for _, skill := range s.Skills {
		if skill.URI() == uri && len(skill.File.Bytes()) > 0 {
			return skill.File, skill.Source(s.Origin(), SkillBody), true
		}
		if at := slices.IndexFunc(skill.Files, func(file File) bool { return skill.uriOf(file) == uri }); at >= 0 {
			return skill.Files[at], skill.Source(s.Origin(), "files", skill.Files[at].Path), true
		}
	}
	return File{}, Source{}, false
}

// RecordedSkill is an entry of skills/list, and its SKILL.md. Text is "" if the server would not give that.
type RecordedSkill struct {
	Entry jsondoc.Doc `json:"entry"`
	Text  string      `json:"text,omitempty"`
}

// replaySkills gives each skill its folder's name as its key, with a number if that is taken.
func replaySkills(recorded []RecordedSkill) (skills Skills) {
	uses := map[string]int{}
	for _, r := range recorded {
		key := path.Base(path.Dir(r.Entry.Get("uri").Str))
		if uses[key]++; uses[key] > 1 {
			key = fmt.Sprintf("%s#%d", key, uses[key])
		}
		skill := ReadSkill(key, []byte(r.Text))
		skill.Entry, skill.Description = r.Entry, r.Entry.Get("frontmatter.description").Str
		skill.Name = cmp.Or(r.Entry.Get("frontmatter.name").Str, skill.Name)
		skills = append(skills, skill)
	}
	return skills
}
